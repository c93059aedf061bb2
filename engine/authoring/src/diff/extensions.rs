//! What changed in a pack's additions to other packs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use soulsieve_rules::pack::{Pack, RuleDefinition};

use super::{Bump, Change, ChangeKind, Shared, compare};

pub(super) fn changes(
    old: &Pack,
    new: &Pack,
    built_in: &[Pack],
    shared: &[Shared; 2],
) -> Vec<Change> {
    let originals: BTreeMap<_, _> = built_in
        .iter()
        .flat_map(|pack| pack.sections.rules())
        .map(|rule| (&rule.id, rule))
        .collect();
    let extended = |pack: &Pack| -> BTreeMap<String, RuleDefinition> {
        let all = pack
            .sections
            .extensions()
            .filter_map(|(_, one)| Some(one.as_rule(originals.get(&one.id)?)));
        all.map(|rule| (rule.id.clone(), rule)).collect()
    };
    let of_rules = between(extended(old), extended(new), |id, before, after| {
        let original = originals[&id.to_owned()];
        let is_raised = after.unwrap_or(original).severity > before.unwrap_or(original).severity;
        let (what, bump) = match before.zip(after) {
            Some((before, after)) => compare(before, after, shared)?,
            None => (Vec::new(), if is_raised { Bump::Major } else { Bump::Minor }),
        };
        Some((format!("the extension of “{}”", original.title), what, bump))
    });
    let of_lists = between(added_entries(old), added_entries(new), |_, before, after| {
        (before != after).then(|| ("the additions to this list".into(), Vec::new(), Bump::Minor))
    });
    [of_rules, of_lists].concat()
}

fn added_entries(pack: &Pack) -> BTreeMap<String, String> {
    let terms = pack.sections.added_terms().map(|(_, name, terms)| (name, json!(terms)));
    let others = pack.sections.named_lists(&pack.files).into_iter().filter(|list| list.is_added);
    let mut all = BTreeMap::<String, String>::new();
    for (name, entries) in terms.chain(others.map(|list| (list.name, json!(list.entries)))) {
        all.entry(name.clone()).or_default().push_str(&entries.to_string());
    }
    all
}

/// `describe` gives a change's title, causes and bump.
fn between<T>(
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
