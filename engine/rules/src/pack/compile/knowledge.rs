//! Works out which lists of values, hosts and other knowledge each pack sees.

use std::sync::Arc;

use index_vec::IndexVec;

use crate::knowledge::{Knowledge, SharedLists};
use crate::pack::{Pack, PackId, Packs, Problem};

/// The knowledge of each pack. An extension reaches back to every pack that sees the same list.
pub(super) fn compile(
    packs: &Packs,
    problems: &mut Vec<Problem>,
) -> IndexVec<PackId, Arc<Knowledge>> {
    let mut by_pack: Vec<Knowledge> = Vec::new();
    for pack in packs {
        extend_earlier_packs(&mut by_pack, pack, problems);
        let mut knowledge = by_pack.last().cloned().unwrap_or_default();
        add_own_lists(&mut knowledge, pack);
        by_pack.push(knowledge);
    }
    by_pack.into_iter().map(Arc::new).collect()
}

fn extend_earlier_packs(earlier: &mut [Knowledge], pack: &Pack, problems: &mut Vec<Problem>) {
    for (source, section) in pack.sections.parsed.iter() {
        let missing = |what: &str, name: &str| {
            let why = format!("there is no earlier list of {what} `{name}` to extend");
            source.problem(why, &["extend", name])
        };
        for (name, additions) in &section.extend.values {
            let lists = earlier.iter_mut().map(|knowledge| &mut knowledge.values);
            if !extend_list(lists, name, additions) {
                problems.push(missing("values", name));
            }
        }
        for (name, additions) in &section.extend.hosts {
            let lists = earlier.iter_mut().map(|knowledge| &mut knowledge.hosts);
            if !extend_list(lists, name, additions) {
                problems.push(missing("hosts", name));
            }
        }
        for knowledge in earlier.iter_mut() {
            knowledge.homes.extend(section.extend.homes.iter().cloned());
            knowledge.popular.extend(section.popular.iter().cloned());
        }
    }
}

fn add_own_lists(knowledge: &mut Knowledge, pack: &Pack) {
    for (_, section) in pack.sections.parsed.iter() {
        knowledge.values.extend(section.values.clone());
        knowledge.hosts.extend(section.hosts.clone());
        knowledge.owners.extend(section.owners.iter().cloned());
        knowledge.homes.extend(section.homes.iter().cloned());
        knowledge.installers.splice(..0, section.installers.iter().cloned());
        knowledge.popular.extend(section.popular.iter().cloned());
    }
    knowledge.indicators.extend(pack.indicators.clone());
}

/// Adds to the latest list of this name, in every pack that shares that list. Returns false if no
/// pack has such a list.
fn extend_list<'a, T: Clone + 'a>(
    by_pack: impl DoubleEndedIterator<Item = &'a mut SharedLists<T>>,
    name: &str,
    additions: &[T],
) -> bool {
    let mut lists = by_pack.rev().filter_map(|lists| lists.get_mut(name)).peekable();
    let Some(latest) = lists.peek() else { return false };
    let original = Arc::clone(latest);
    let extended = Arc::new([&original, additions].concat());
    for list in lists {
        if Arc::ptr_eq(list, &original) {
            *list = extended.clone();
        }
    }
    true
}
