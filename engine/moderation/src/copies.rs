//! Finds which packages are copies of which.
//!
//! A copy with something added is longer than its original, so packages are taken from the shortest
//! on. Each is compared only with the few earlier ones that share one of its smallest hashes, which
//! keeps the work linear however many copies there are.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use smallvec::SmallVec;

use crate::{Case, CaseId, Cases, Group, GroupKind, Sketch, names};

/// How many of a sketch's hashes are keys by which it can be found.
const KEYS: usize = 12;
const CASES_FOR_EACH_KEY: usize = 4;
/// A copy holds at least this share of its original.
const HOLDS: f32 = 0.75;
/// At least this share of a copy comes from its original.
const MADE_OF: f32 = 0.3;
/// From this share on, a copy counts as holding all of its original.
const HOLDS_ALL: f32 = 0.9;
/// Two packages are related if one holds this much of the other.
const RELATED: f32 = 0.25;

fn sketch(case: &Case) -> Option<&Sketch> {
    case.features.as_ref().map(|features| &features.sketch).filter(|sketch| sketch.size > 0)
}

/// Sets the `original` of every case that is a copy.
pub(crate) fn find_originals(cases: &mut Cases) {
    let mut order: Vec<CaseId> =
        cases.indices().filter(|&id| sketch(&cases[id]).is_some()).collect();
    order.sort_by_cached_key(|&id| {
        let case = &cases[id];
        let files = case.features.as_ref().map(|features| features.files.len());
        (sketch(case).map(|sketch| sketch.size), files, case.published.unwrap_or(i64::MAX), id)
    });
    let mut earlier_by_key: HashMap<u32, SmallVec<[u32; CASES_FOR_EACH_KEY]>> =
        HashMap::with_capacity(KEYS * order.len());
    let mut candidates: Vec<u32> = Vec::new();
    for (rank, &id) in (0..).zip(&order) {
        let Some(own_sketch) = sketch(&cases[id]) else { continue };
        candidates.clear();
        for &key in own_sketch.hashes.iter().take(KEYS) {
            let holders = earlier_by_key.entry(key).or_default();
            candidates.extend_from_slice(holders);
            if holders.len() < CASES_FOR_EACH_KEY {
                holders.push(rank);
            }
        }
        candidates.sort_unstable();
        candidates.dedup();
        let alike = candidates.iter().filter_map(|&rank| {
            let other = order[rank as usize];
            let (holds, made_of) = sketch(&cases[other])?.overlap(own_sketch);
            (holds >= HOLDS && made_of >= MADE_OF).then(|| {
                let is_near = names::are_near(&cases[id].package, &cases[other].package);
                (Reverse((holds >= HOLDS_ALL, is_near)), rank, other)
            })
        });
        cases[id].original = alike.min().map(|(.., other)| other);
    }
}

/// The package at which a chain of copies begins.
fn root(cases: &Cases, id: CaseId) -> CaseId {
    std::iter::successors(Some(id), |&id| cases[id].original).last().unwrap_or(id)
}

/// Counts the unrelated packages that these cases descend from, up to `enough`.
///
/// The versions of one large package may fall into several families, so the families' roots are
/// compared as well.
pub(crate) fn count_unrelated(
    cases: &Cases,
    ids: impl Iterator<Item = CaseId>,
    enough: usize,
) -> usize {
    let are_related = |a: CaseId, b: CaseId| {
        let overlap = sketch(&cases[a]).zip(sketch(&cases[b])).map(|(a, b)| a.overlap(b));
        a == b || overlap.is_some_and(|(of_a, of_b)| of_a.max(of_b) >= RELATED)
    };
    let mut unrelated: Vec<CaseId> = Vec::new();
    for root in ids.map(|id| root(cases, id)) {
        if unrelated.len() == enough {
            break;
        }
        if unrelated.iter().all(|&other| !are_related(root, other)) {
            unrelated.push(root);
        }
    }
    unrelated.len()
}

/// The groups of copies outside campaigns, the largest first.
///
/// An original goes on growing after it was forked. So where all dates are known, the oldest of a
/// family becomes the original of the others.
pub(crate) fn families(cases: &mut Cases) -> Vec<Group> {
    let mut by_root: BTreeMap<CaseId, Vec<CaseId>> = BTreeMap::new();
    for (id, case) in cases.iter_enumerated() {
        if case.original.is_some() && case.campaign.is_none() {
            let root = root(cases, id);
            by_root.entry(root).or_insert_with(|| vec![root]).push(id);
        }
    }
    let families = by_root.into_values().map(|mut members| {
        if members.iter().all(|&id| cases[id].published.is_some() && cases[id].campaign.is_none()) {
            members.sort_by_key(|&id| cases[id].published);
            let oldest = members[0];
            for &id in &members {
                cases[id].original = (id != oldest).then_some(oldest);
            }
        }
        let id = format!("f{}", &blake3::hash(cases[members[0]].package.as_bytes()).to_hex()[..8]);
        Group {
            id,
            kind: GroupKind::Copies,
            members,
            unsupported: BTreeSet::new(),
            signs: Vec::new(),
            alters_many: false,
        }
    });
    let mut families: Vec<Group> = families.collect();
    families.sort_by_key(|family| Reverse(family.members.len()));
    families
}
