//! Which packages to look at first.

use std::cmp::Reverse;

use serde::Serialize;
use soulsieve_base::{Severity, Threat};
use soulsieve_scanner::Finding;

use super::names::Likeness;
use super::{CaseId, Docket, Group, GroupId, GroupKind, Verdict};

/// From so many unrelated originals on, adding one thing to copies of each is no accident.
const MANY_ORIGINALS: usize = 3;

/// Why a package is in the queue, the least pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Urgency {
    /// It is not.
    None,
    /// Leaks or risky practice.
    Careless,
    /// Some of it was not checked.
    Unchecked,
    /// A warning about an attack, an imitated name, or a link to others.
    Doubtful,
    /// An error that shows signs of an attack.
    Suspicious,
    /// Its campaign has hostile members, or alters copies of many packages.
    Campaign,
    Hostile,
}

impl Urgency {
    pub(super) fn of(gravest: Option<&Finding>, is_incomplete: bool) -> Self {
        match gravest.map(|finding| (finding.supported_threat(), finding.severity)) {
            Some((Threat::Hostile, _)) => Self::Hostile,
            Some((Threat::Suspicious, Severity::Error)) => Self::Suspicious,
            Some((Threat::Suspicious, _)) => Self::Doubtful,
            _ if is_incomplete => Self::Unchecked,
            Some((Threat::Careless, _)) => Self::Careless,
            _ => Self::None,
        }
    }
}

impl Docket {
    /// Weighs each campaign by its members, and puts the gravest first.
    pub(super) fn rank_campaigns(&mut self) {
        let count = self.groups.raw.partition_point(|group| group.kind == GroupKind::Campaign);
        let campaigns = &mut self.groups.raw[..count];
        for campaign in campaigns.iter_mut() {
            let is_condemned = |&id: &CaseId| match self.cases[id].verdict() {
                Some(verdict) => verdict == Verdict::Malicious,
                None => self.cases[id].standing.urgency == Urgency::Hostile,
            };
            let is_grave =
                campaign.originals >= MANY_ORIGINALS || campaign.members.iter().any(is_condemned);
            campaign.urgency = if is_grave { Urgency::Campaign } else { Urgency::Doubtful };
        }
        campaigns.sort_by_key(|campaign| Reverse((campaign.urgency, campaign.members.len())));
        for (id, campaign) in campaigns.iter().enumerate() {
            campaign
                .members
                .iter()
                .for_each(|&member| self.cases[member].campaign = Some(GroupId::new(id)));
        }
    }

    pub fn campaign_of(&self, id: CaseId) -> Option<&Group> {
        self.cases[id].campaign.map(|campaign| &self.groups[campaign])
    }

    pub fn urgency(&self, id: CaseId) -> Urgency {
        let case = &self.cases[id];
        let by_name = case.imitates.map(|_| Urgency::Doubtful);
        let by_campaign = self.campaign_of(id).map(|campaign| campaign.urgency);
        by_name
            .max(by_campaign)
            .map_or(case.standing.urgency, |more| more.max(case.standing.urgency))
    }

    /// The packages with something against them, the most dangerous first.
    pub fn queue(&self, with_decided: bool) -> Vec<CaseId> {
        let is_open = |&id: &CaseId| match self.cases[id].verdict() {
            Some(_) => with_decided,
            None => self.urgency(id) > Urgency::None,
        };
        let mut queue: Vec<CaseId> = self.cases.indices().filter(is_open).collect();
        queue.sort_by_cached_key(|&id| {
            let standing = &self.cases[id].standing;
            let urgency = self.urgency(id);
            // What only its campaign raises stays with the rest of that.
            let campaign = self.cases[id].campaign.filter(|_| urgency == Urgency::Campaign);
            (
                Reverse(urgency),
                campaign,
                Reverse((standing.urgency, standing.confidence)),
                standing.score,
                id,
            )
        });
        queue
    }

    /// What speaks against a package beside its findings. Names in it are not escaped.
    pub fn notes(&self, id: CaseId) -> Vec<String> {
        let case = &self.cases[id];
        let name = |id: CaseId| &self.cases[id].package;
        let mut notes = Vec::new();
        notes.extend(self.campaign_of(id).map(|campaign| {
            format!("one of {} in campaign {}", campaign.members.len(), campaign.id)
        }));
        notes.extend(case.imitates.map(|imitation| match imitation.how {
            Likeness::Name => format!("its name imitates {}", name(imitation.of)),
            Likeness::Publisher => {
                format!("its publisher's name imitates that of {}", name(imitation.of))
            }
            Likeness::AlteredCopy => {
                format!("an altered copy of {}, under a near name", name(imitation.of))
            }
        }));
        let is_told = case.imitates.is_some_and(|imitation| imitation.how == Likeness::AlteredCopy);
        notes.extend(
            case.original
                .filter(|_| !is_told)
                .map(|original| format!("a copy of {}", name(original))),
        );
        notes.extend(case.decision.as_ref().map(|(decision, holds)| {
            let lapse = if *holds { "" } else { ", and has changed since" };
            format!(
                "marked {} by {} at {}{lapse}: {}",
                decision.verdict, decision.who, decision.at, decision.why
            )
        }));
        notes
    }
}
