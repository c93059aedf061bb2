//! Joins packages that share a rare sign.
//!
//! Sharing a host says little: ten honest skills may call one weather service. A mark is a *sign* in
//! a package if a finding about an attack points at it, or if the package is a copy and its original
//! lacks it. A mark *links* all who hold it if it is a sign in two or more, and in most of them.
//! Forks of a later version also add the same things, so without a finding the copies must be of
//! different originals.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::copies::root;
use super::marks::with_wider;
use super::{CaseId, Cases, Group, GroupKind, Inheritance, Mark, Urgency};

#[derive(Default)]
struct Tally {
    /// In how many packages it is a sign.
    signs: usize,
    is_flagged: bool,
    /// The roots of the copies that add it.
    originals: BTreeSet<CaseId>,
    holders: Vec<CaseId>,
}

pub(super) fn find(cases: &Cases) -> Vec<Group> {
    let inheritance = Inheritance::new(cases);
    let mut links = links(cases, &inheritance);
    spare_originals(cases, &inheritance, &mut links);
    // Each case points at another of its campaign, and the first at itself.
    let mut leader: Vec<usize> = (0..cases.len()).collect();
    let first = |leader: &mut [usize], id: CaseId| {
        let mut at = id.index();
        while leader[at] != at {
            leader[at] = leader[leader[at]];
            at = leader[at];
        }
        at
    };
    for pair in links.iter().flat_map(|(_, tally)| tally.holders.array_windows()) {
        let [a, b] = pair.map(|id| first(&mut leader, id));
        leader[a.max(b)] = a.min(b);
    }
    let mut by_first: BTreeMap<usize, Vec<(Mark<'_>, Tally)>> = BTreeMap::new();
    for link in links {
        by_first.entry(first(&mut leader, link.1.holders[0])).or_default().push(link);
    }
    by_first.into_values().map(|links| campaign(cases, links)).collect()
}

fn links<'a>(cases: &'a Cases, inheritance: &Inheritance<'a>) -> Vec<(Mark<'a>, Tally)> {
    let mut tallies: HashMap<Mark<'_>, Tally> = HashMap::new();
    for (id, case) in cases.iter_enumerated() {
        let flagged = with_wider(case.standing.flagged());
        let added = inheritance.added(id);
        for &mark in BTreeSet::from_iter(flagged.iter().chain(&added)) {
            let tally = tallies.entry(mark).or_default();
            tally.signs += 1;
            tally.is_flagged |= flagged.binary_search(&mark).is_ok();
            tally.originals.extend(added.binary_search(&mark).is_ok().then(|| root(cases, id)));
        }
    }
    tallies.retain(|_, tally| tally.signs >= 2 && (tally.is_flagged || tally.originals.len() >= 2));
    for (id, case) in cases.iter_enumerated() {
        for mark in case.own_marks().flat_map(|mark| [Some(mark), mark.wider()]).flatten() {
            if let Some(tally) =
                tallies.get_mut(&mark).filter(|tally| tally.holders.last() != Some(&id))
            {
                tally.holders.push(id);
            }
        }
    }
    tallies.into_iter().filter(|(_, tally)| 2 * tally.signs > tally.holders.len()).collect()
}

/// An altered copy also has all that its honest original has, a false alarm included, and must not
/// pull that original into its campaign. Only what is hostile, and beyond that one family, still links it.
fn spare_originals<'a>(
    cases: &Cases,
    inheritance: &Inheritance<'a>,
    links: &mut Vec<(Mark<'a>, Tally)>,
) {
    let adders = links.iter().flat_map(|(mark, tally)| {
        tally.holders.iter().filter(|&&id| inheritance.is_new_in(id, mark))
    });
    let altered: BTreeSet<CaseId> = adders.copied().collect();
    for (mark, tally) in links.iter_mut() {
        let family = root(cases, tally.holders[0]);
        let is_widespread = tally.holders.iter().any(|&id| root(cases, id) != family);
        let is_hostile = |id: CaseId| cases[id].standing.urgency == Urgency::Hostile;
        tally.holders.retain(|&id| {
            !altered.contains(&id)
                || inheritance.is_new_in(id, mark)
                || is_widespread && cases[id].original.is_some_and(is_hostile)
        });
    }
    links.retain(|(_, tally)| tally.holders.len() >= 2);
}

fn campaign(cases: &Cases, mut links: Vec<(Mark<'_>, Tally)>) -> Group {
    // A domain says nothing more than its one subdomain does.
    let narrower =
        links.iter().filter_map(|(mark, tally)| Some((mark.wider()?, tally.holders.len())));
    let implied: BTreeSet<(Mark<'_>, usize)> = narrower.collect();
    links.retain(|(mark, tally)| !implied.contains(&(*mark, tally.holders.len())));
    links.sort_by_key(|(mark, tally)| (Reverse(tally.holders.len()), *mark));
    let members: BTreeSet<CaseId> =
        links.iter().flat_map(|(_, tally)| &tally.holders).copied().collect();
    let originals = links.iter().map(|(_, tally)| tally.originals.len()).max().unwrap_or(0);
    let name = match links[0].0 {
        Mark::Host(text) | Mark::Url(text) | Mark::Passage(text) => text.as_bytes(),
        Mark::File(hash) => hash,
    };
    let links = links
        .iter()
        .map(|(mark, tally)| (mark.to_indicator(&cases[tally.holders[0]]), tally.holders.len()));
    Group {
        id: format!("c{}", &blake3::hash(name).to_hex()[..8]),
        kind: GroupKind::Campaign,
        members: members.into_iter().collect(),
        links: links.collect(),
        originals,
        urgency: Urgency::None,
    }
}
