//! What changed in a pack's additions to other packs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use soulsieve_rules::pack::{Pack, RuleDefinition};

use super::{Bump, Change, ChangeKind, SharedDefinitions, compare};

pub(super) fn changes(
    old: &Pack,
    new: &Pack,
    built_in: &[Pack],
    shared: &[SharedDefinitions; 2],
) -> Vec<Change> {
    let originals: BTreeMap<_, _> = built_in
        .iter()
        .flat_map(|pack| pack.sections.rules())
        .map(|rule| (&rule.id, rule))
        .collect();
    let extended = |pack: &Pack| -> BTreeMap<String, RuleDefinition> {
        let rules = pack
            .sections
            .extensions()
            .filter_map(|(_, extension)| Some(extension.as_rule(originals.get(&extension.id)?)));
        rules.map(|rule| (rule.id.clone(), rule)).collect()
    };
    let of_rules = diff_maps(extended(old), extended(new), |id, before, after| {
        let original = originals[&id.to_owned()];
        let is_raised = after.unwrap_or(original).severity > before.unwrap_or(original).severity;
        let (what, bump) = match before.zip(after) {
            Some((before, after)) => compare(before, after, shared)?,
            None => (Vec::new(), if is_raised { Bump::Major } else { Bump::Minor }),
        };
        Some((format!("the extension of “{}”", original.title), what, bump))
    });
    let of_lists = diff_maps(added_entries(old), added_entries(new), |_, before, after| {
        (before != after).then(|| ("the additions to this list".into(), Vec::new(), Bump::Minor))
    });
    [of_rules, of_lists].concat()
}

/// The entries that the pack adds to earlier lists, as one text for each list.
fn added_entries(pack: &Pack) -> BTreeMap<String, String> {
    let terms = pack.sections.added_terms().map(|(_, name, terms)| (name, json!(terms)));
    let others = pack.sections.named_lists(&pack.files).into_iter().filter(|list| list.is_added);
    let mut by_list = BTreeMap::<String, String>::new();
    for (name, entries) in terms.chain(others.map(|list| (list.name, json!(list.entries)))) {
        by_list.entry(name.clone()).or_default().push_str(&entries.to_string());
    }
    by_list
}

/// The changes between two maps. `describe` gives a change's title, causes and bump, or `None` if
/// nothing changed.
fn diff_maps<T>(
    before: BTreeMap<String, T>,
    after: BTreeMap<String, T>,
    describe: impl Fn(&str, Option<&T>, Option<&T>) -> Option<(String, Vec<String>, Bump)>,
) -> Vec<Change> {
    let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let changes = names.into_iter().filter_map(|name| {
        let (title, what, bump) = describe(name, before.get(name), after.get(name))?;
        let kind = match (before.contains_key(name), after.contains_key(name)) {
            (false, _) => ChangeKind::Added,
            (_, false) => ChangeKind::Removed,
            _ => ChangeKind::Changed,
        };
        Some(Change { rule: name.clone(), title, kind, what, bump })
    });
    changes.collect()
}
