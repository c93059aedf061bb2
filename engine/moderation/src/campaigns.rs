//! Groups packages by their [signs](crate::signs).
//!
//! The sign with the most packages founds a campaign. Each later sign is added to the campaign that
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
    /// How many members have the sign.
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

/// A campaign while it is being put together.
#[derive(Default)]
struct Campaign<'a, 's> {
    /// The packages that its signs count against. Other members are added at the end.
    founders: BTreeSet<CaseId>,
    /// The signs that would each found a campaign by themselves.
    signs: Vec<&'s Sign<'a>>,
    /// The signs that are only shown, such as a repository that serves the same dropper to one
    /// member.
    lesser_signs: Vec<&'s Sign<'a>>,
}

/// A sign, with those of a campaign's members that have it.
type ShownSign<'s, 'a> = (&'s Sign<'a>, Vec<Holder>);

/// Which campaign each package is in.
type Assignment = HashMap<CaseId, usize>;

pub(crate) fn find(cases: &Cases) -> Vec<Group> {
    let signs = signs::find(cases);
    let mut ranked: Vec<_> =
        signs.iter().map(|sign| (sign, sign.founders(cases, |_| true))).collect();
    ranked.sort_by_key(|(_, founders)| Reverse(founders.len()));

    let mut campaigns: Vec<Campaign<'_, '_>> = Vec::new();
    let mut assigned = Assignment::new();
    for (sign, founders) in ranked {
        if founders.is_empty() {
            if let Some(campaign) = campaign_for_lesser_sign(sign, &assigned) {
                campaigns[campaign].lesser_signs.push(sign);
            }
            continue;
        }
        let is_free = |id: CaseId| !assigned.contains_key(&id);
        let unassigned_founders = sign.founders(cases, is_free);
        let (campaign, newcomers) = match campaign_with_half_of(founders.iter().copied(), &assigned)
        {
            Some(campaign) if unassigned_founders.len() * 2 < founders.len() => {
                (campaign, founders.into_iter().filter(|&id| is_free(id)).collect())
            }
            _ if unassigned_founders.is_empty() => continue,
            _ => {
                campaigns.push(Campaign::default());
                (campaigns.len() - 1, unassigned_founders)
            }
        };
        assigned.extend(newcomers.iter().map(|&id| (id, campaign)));
        campaigns[campaign].founders.extend(newcomers);
        campaigns[campaign].signs.push(sign);
    }
    let numbered = campaigns.into_iter().enumerate();
    numbered.map(|(number, campaign)| campaign.into_group(cases, number, &mut assigned)).collect()
}

/// The campaign that has at least half of these packages.
fn campaign_with_half_of(
    ids: impl Iterator<Item = CaseId>,
    assigned: &Assignment,
) -> Option<usize> {
    let mut counts: BTreeMap<Option<usize>, usize> = BTreeMap::new();
    for id in ids {
        *counts.entry(assigned.get(&id).copied()).or_default() += 1;
    }
    let total: usize = counts.values().sum();
    counts.into_iter().find_map(|(campaign, count)| campaign.filter(|_| 2 * count >= total))
}

/// The campaign with which to show a sign that is too weak to found a campaign.
fn campaign_for_lesser_sign(sign: &Sign<'_>, assigned: &Assignment) -> Option<usize> {
    let matters = |holder: &&Holder| match sign.mark {
        Mark::Account(_) => true,
        Mark::Host(_) | Mark::Url(_) => {
            holder.is_flagged || (holder.has_added && holder.usage == Usage::Download)
        }
        _ => false,
    };
    campaign_with_half_of(sign.holders.iter().filter(matters).map(|holder| holder.id), assigned)
}

impl<'a> Campaign<'a, '_> {
    fn into_group(self, cases: &Cases, number: usize, assigned: &mut Assignment) -> Group {
        let claim = |id: CaseId| *assigned.entry(id).or_insert(number) == number;
        let members = membership::find(cases, &self.signs, &self.founders, claim);
        let unsupported = members.iter().filter(|(_, member)| !member.is_supported);
        let adders = members.iter().filter(|(_, member)| member.has_added);
        let shown = self.shown_signs(&members);
        let (first_sign, _) = shown[0];
        Group {
            id: id_of(first_sign.mark),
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

    /// The signs to show, each with the members that have it. Links come first, and then the
    /// commonest signs.
    fn shown_signs(&self, members: &BTreeMap<CaseId, Member>) -> Vec<ShownSign<'_, 'a>> {
        let mut shown = Vec::new();
        for &sign in self.signs.iter().chain(&self.lesser_signs) {
            let holders = sign.holders.iter().filter(|holder| members.contains_key(&holder.id));
            let holders: Vec<Holder> = holders.copied().collect();
            if !holders.is_empty() {
                shown.push((sign, holders));
            }
        }
        self.drop_redundant(&mut shown);
        shown.sort_by_key(|(sign, holders)| {
            (!sign.mark.is_link(), Reverse(holders.len()), sign.mark)
        });
        // The first line stands for its whole block, so the other lines are dropped.
        let mut has_a_line = false;
        shown.retain(|(sign, _)| {
            let is_a_line = matches!(sign.mark, Mark::Line(_));
            let is_a_further_line = is_a_line && has_a_line;
            has_a_line |= is_a_line;
            !is_a_further_line
        });
        shown
    }

    /// Drops the signs that say no more than another sign does.
    fn drop_redundant(&self, shown: &mut Vec<ShownSign<'_, 'a>>) {
        // A domain says nothing more than its one subdomain does.
        let implied: BTreeSet<_> = shown
            .iter()
            .filter_map(|(sign, holders)| Some((sign.mark.wider()?, holders.len())))
            .collect();
        shown.retain(|(sign, holders)| !implied.contains(&(sign.mark, holders.len())));

        // Where the same members have a host and a path on it, the host is shown if it founds the
        // campaign, and otherwise the path is.
        let founds = |mark: Mark<'_>| self.signs.iter().any(|sign| sign.mark == mark);
        let sizes: BTreeSet<_> =
            shown.iter().map(|(sign, holders)| (sign.mark, holders.len())).collect();
        let hosts_of_urls: BTreeSet<_> =
            sizes.iter().filter_map(|&(mark, size)| Some((mark.host()?, size))).collect();
        shown.retain(|(sign, holders)| match (sign.mark, sign.mark.host()) {
            (_, Some(host)) => !(sizes.contains(&(host, holders.len())) && founds(host)),
            (Mark::Host(_), _) => {
                !hosts_of_urls.contains(&(sign.mark, holders.len())) || founds(sign.mark)
            }
            // Flagged lines only lead to the links, so they are shown only if there is no link.
            (Mark::Passage(_), _) => !self.signs.iter().any(|sign| sign.mark.is_link()),
            _ => true,
        });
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
