//! Groups packages by their [signs](crate::signs).
//!
//! The sign with the most packages founds a campaign. Each later one is added to the campaign that
//! has half of its packages already, or founds another. No step joins two campaigns, so a package
//! that has the signs of both cannot chain them together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use crate::membership::{self, Member};
use crate::signs::{self, Holder, Sign};
use crate::{CaseId, Cases, Group, GroupKind, Indicator, Mark, Usage};

/// A sign of a campaign, as it is shown.
#[derive(Debug, Serialize)]
pub struct SharedSign {
    #[serde(flatten)]
    pub indicator: Indicator,
    /// How many members have it.
    pub packages: usize,
    pub reason: Reason,
}

/// Why a sign counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Flagged,
    Added,
    Republishes,
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Flagged => "a hostile finding points at it",
            Self::Added => "added to copies of others' packages",
            Self::Republishes => "it republishes others' packages",
        })
    }
}

#[derive(Default)]
struct Campaign<'a, 's> {
    founders: BTreeSet<CaseId>,
    /// Each of these would found a campaign by itself.
    signs: Vec<&'s Sign<'a>>,
    /// These are only shown, as is a repository that serves the same dropper to one member.
    lesser_signs: Vec<&'s Sign<'a>>,
}

/// Which campaign each package is in.
type Assignment = HashMap<CaseId, usize>;

pub(crate) fn find(cases: &Cases) -> Vec<Group> {
    let signs = signs::find(cases);
    let mut ranked =
        Vec::from_iter(signs.iter().map(|sign| (sign, sign.founders(cases, |_| true))));
    ranked.sort_by_key(|(_, founders)| Reverse(founders.len()));

    let mut campaigns: Vec<Campaign<'_, '_>> = Vec::new();
    let mut assigned = Assignment::new();
    for (sign, founders) in ranked {
        if founders.is_empty() {
            if let Some(home) = home_of_lesser(sign, &assigned) {
                campaigns[home].lesser_signs.push(sign);
            }
            continue;
        }
        let is_free = |id: CaseId| !assigned.contains_key(&id);
        let of_a_new_one = sign.founders(cases, is_free);
        let (home, newcomers) = match home_of_half(founders.iter().copied(), &assigned) {
            Some(home) if of_a_new_one.len() * 2 < founders.len() => {
                (home, founders.into_iter().filter(|&id| is_free(id)).collect())
            }
            _ if of_a_new_one.is_empty() => continue,
            _ => {
                campaigns.push(Campaign::default());
                (campaigns.len() - 1, of_a_new_one)
            }
        };
        assigned.extend(newcomers.iter().map(|&id| (id, home)));
        campaigns[home].founders.extend(newcomers);
        campaigns[home].signs.push(sign);
    }
    campaigns
        .into_iter()
        .enumerate()
        .map(|(number, it)| it.into_group(cases, number, &mut assigned))
        .collect()
}

/// The campaign that has at least half of these packages.
fn home_of_half(ids: impl Iterator<Item = CaseId>, assigned: &Assignment) -> Option<usize> {
    let mut counts: BTreeMap<Option<usize>, usize> = BTreeMap::new();
    ids.for_each(|id| *counts.entry(assigned.get(&id).copied()).or_default() += 1);
    let all: usize = counts.values().sum();
    counts.into_iter().find_map(|(home, count)| home.filter(|_| 2 * count >= all))
}

fn home_of_lesser(sign: &Sign<'_>, assigned: &Assignment) -> Option<usize> {
    let matters = |holder: &&Holder| match sign.mark {
        Mark::Account(_) => true,
        Mark::Host(_) | Mark::Url(_) => {
            holder.is_flagged || holder.has_added && holder.part == Usage::Download
        }
        _ => false,
    };
    home_of_half(sign.holders.iter().filter(matters).map(|holder| holder.id), assigned)
}

impl<'a> Campaign<'a, '_> {
    fn into_group(self, cases: &Cases, number: usize, assigned: &mut Assignment) -> Group {
        let is_free = |id: CaseId| *assigned.entry(id).or_insert(number) == number;
        let members = membership::find(cases, &self.signs, &self.founders, is_free);
        let unsupported = members.iter().filter(|(_, member)| !member.is_supported);
        let adders = members.iter().filter(|(_, member)| member.has_added);
        let shown = self.shown_signs(&members);
        Group {
            id: id_of(shown[0].0.mark),
            kind: GroupKind::Campaign,
            unsupported: unsupported.map(|(&id, _)| id).collect(),
            alters_many: signs::families(cases, adders.map(|(&id, _)| id)) >= signs::MANY,
            signs: shown
                .into_iter()
                .map(|(sign, holders)| describe(cases, sign, &holders))
                .collect(),
            members: members.into_keys().collect(),
        }
    }

    /// Each with the members that have it. Links come first, and then the commonest.
    fn shown_signs(&self, members: &BTreeMap<CaseId, Member>) -> Vec<(&Sign<'a>, Vec<Holder>)> {
        let with_holders = self.signs.iter().chain(&self.lesser_signs).map(|&sign| {
            let holders = sign.holders.iter().filter(|holder| members.contains_key(&holder.id));
            (sign, Vec::from_iter(holders.copied()))
        });
        let mut shown = Vec::from_iter(with_holders.filter(|(_, holders)| !holders.is_empty()));
        // A domain says nothing more than its one subdomain does.
        let narrower =
            shown.iter().filter_map(|(sign, holders)| Some((sign.mark.wider()?, holders.len())));
        let implied = BTreeSet::from_iter(narrower);
        shown.retain(|(sign, holders)| !implied.contains(&(sign.mark, holders.len())));
        // Where the same members have a host and a path on it, the host counts only if it founds the campaign.
        let founds = |mark: Mark<'_>| self.signs.iter().any(|sign| sign.mark == mark);
        let sizes =
            BTreeSet::from_iter(shown.iter().map(|(sign, holders)| (sign.mark, holders.len())));
        let hosts_of_urls = BTreeSet::from_iter(
            sizes.iter().filter_map(|&(mark, size)| Some((mark.host()?, size))),
        );
        shown.retain(|(sign, holders)| match (sign.mark, sign.mark.host()) {
            (_, Some(host)) => !(sizes.contains(&(host, holders.len())) && founds(host)),
            (Mark::Host(_), _) => {
                !hosts_of_urls.contains(&(sign.mark, holders.len())) || founds(sign.mark)
            }
            // Flagged lines lead to the links, where there are any.
            (Mark::Passage(_), _) => !self.signs.iter().any(|sign| sign.mark.is_link()),
            _ => true,
        });
        shown.sort_by_key(|(sign, holders)| {
            (!sign.mark.is_link(), Reverse(holders.len()), sign.mark)
        });
        // One line stands for its block.
        let mut has_a_line = false;
        shown.retain(|(sign, _)| {
            !matches!(sign.mark, Mark::Line(_)) || !std::mem::replace(&mut has_a_line, true)
        });
        shown
    }
}

/// `holders` is not empty.
fn describe(cases: &Cases, sign: &Sign<'_>, holders: &[Holder]) -> SharedSign {
    let reason = match sign.mark {
        Mark::Account(_) => Reason::Republishes,
        _ if holders.iter().any(|holder| holder.is_flagged) => Reason::Flagged,
        _ => Reason::Added,
    };
    let example = holders.iter().find(|holder| holder.is_implicated()).unwrap_or(&holders[0]);
    SharedSign {
        indicator: Indicator::of(sign.mark, &cases[example.id]),
        packages: holders.len(),
        reason,
    }
}

/// Stored verdicts name their campaign by this, so it never changes.
fn id_of(first_sign: Mark<'_>) -> String {
    let hash = match first_sign {
        Mark::Host(text) | Mark::Url(text) | Mark::Passage(text) | Mark::Account(text) => {
            blake3::hash(text.as_bytes())
        }
        Mark::File(hash) => blake3::hash(hash),
        Mark::Line(hash) => blake3::hash(&hash.to_le_bytes()),
    };
    format!("c{}", &hash.to_hex()[..8])
}
