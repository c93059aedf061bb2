//! Compiles the regexes of all rules.

use std::sync::Arc;

use crate::matcher::{Pattern, PatternSet};
use crate::pack::{Pack, Problem, Written};

#[derive(Debug)]
pub(crate) struct Patterns {
    pub(crate) raw: Arc<PatternSet>,
    pub(crate) folded: PatternSet,
    /// For files as they were saved, and not for their payloads.
    pub(crate) undecoded: PatternSet,
    /// What every masking rule matches, whether or not it is in use: switching a rule off must not
    /// put secrets into other rules' excerpts.
    pub(crate) masks: Vec<Arc<Pattern>>,
}

impl Patterns {
    /// Rules are numbered by their place among those in use.
    pub(super) fn compile(
        packs: &[Pack],
        rules: &[Written<'_>],
        problems: &mut Vec<Problem>,
    ) -> Self {
        let (mut raw, mut folded, mut undecoded, mut masks, mut index) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), 0);
        for rule in rules.iter().filter(|rule| rule.is_used || rule.definition.mask) {
            let matches = &rule.definition.matches;
            let mut parse = |sources: &[String], parse: fn(&str) -> Result<Pattern, String>| {
                let parsed = sources.iter().filter_map(|source| {
                    let checked = |pattern: Pattern| {
                        if packs[rule.pack_index].is_built_in {
                            Ok(pattern)
                        } else {
                            pattern.check().map(|()| pattern)
                        }
                    };
                    let pattern = parse(source)
                        .and_then(checked)
                        .map_err(|why| problems.push(rule.problem(why, source)));
                    Some((index, Arc::new(pattern.ok()?)))
                });
                parsed.collect::<Vec<_>>()
            };
            let (own, imported) = (
                parse(&matches.regex, Pattern::parse),
                parse(&matches.javascript_regex, Pattern::parse_javascript),
            );
            masks.extend(
                own.iter()
                    .chain(&imported)
                    .filter(|_| rule.definition.mask)
                    .map(|(_, pattern)| pattern.clone()),
            );
            if rule.is_used {
                raw.extend(own);
                undecoded.extend(imported);
                folded.extend(parse(&matches.folded_regex, Pattern::parse));
                index += 1;
            }
        }
        let [raw, folded, undecoded] = [raw, folded, undecoded].map(PatternSet::new);
        Self { raw: Arc::new(raw), folded, undecoded, masks }
    }
}
