//! Loads a pack's indicator lists from their files.

use std::collections::BTreeMap;
use std::sync::Arc;

use soulsieve_matcher::Indicators;

use super::{PackError, PackFiles, Source};
use crate::definition::{ListDefinition, Section};

/// Parsed indicator lists, by name.
pub(super) type IndicatorLists = BTreeMap<String, Arc<Indicators>>;

/// Adds the files that the lists name to the pack, and parses them. No other file is added, so
/// notes beside a pack never change its digest.
pub(super) fn load(
    files: &mut PackFiles,
    sections: &[(Source, Section)],
) -> Result<IndicatorLists, PackError> {
    let mut lists = IndicatorLists::new();
    let mut list_paths = Vec::new();
    let mut problems = Vec::new();
    for (source, section) in sections {
        for (name, ListDefinition { kind, file }) in &section.indicators {
            let problem = |why: &str| source.problem(why, &["indicators", name, file]);
            let path = match files.add_list_file(file) {
                Ok(path) => path,
                Err(why) => {
                    problems.push(problem(&format!("{file}: {why}")));
                    continue;
                }
            };
            let parsed = files.source(&path).and_then(|list| {
                Indicators::parse((*kind).into(), &list.text).map_err(|(line, why)| {
                    list.problem_at(format!("list {name}: {why}"), Some(line))
                })
            });
            list_paths.push(path);
            match parsed {
                Ok(list) => {
                    if lists.insert(name.clone(), Arc::new(list)).is_some() {
                        problems.push(problem(&format!("two lists are called {name}")));
                    }
                }
                Err(problem) => problems.push(problem),
            }
        }
    }
    problems.extend(files.stray_entry(&list_paths));
    if problems.is_empty() { Ok(lists) } else { Err(PackError { problems }) }
}
