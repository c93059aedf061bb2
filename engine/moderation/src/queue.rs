//! Which packages to look at first.

use std::cmp::Reverse;

use crate::names::Likeness;
use crate::{CaseId, Group, GroupId, GroupKind, Level, Moderation};

/// One thing for a moderator to decide: a package, or a campaign.
#[derive(Debug)]
pub struct Row {
    pub campaign: Option<GroupId>,
    /// The row's packages, the most suspect first. There is at least one.
    pub packages: Vec<CaseId>,
}

impl Moderation {
    /// Puts the most suspect campaign first.
    pub(crate) fn rank_campaigns(&mut self) {
        let mut groups = std::mem::take(&mut self.groups.raw);
        let count = groups.partition_point(|group| group.kind == GroupKind::Campaign);
        groups[..count]
            .sort_by_cached_key(|campaign| Reverse(self.suspicion_of_campaign(campaign)));
        for (id, campaign) in groups[..count].iter().enumerate() {
            for &member in &campaign.members {
                self.cases[member].campaign = Some(GroupId::new(id));
            }
        }
        self.groups.raw = groups;
    }

    pub fn campaign_of(&self, id: CaseId) -> Option<&Group> {
        self.cases[id].campaign.map(|campaign| &self.groups[campaign])
    }

    /// The threat in a package's report, which a campaign or an imitated name raises to
    /// `suspicious`.
    pub fn level(&self, id: CaseId) -> Level {
        let case = &self.cases[id];
        let is_tied = case.campaign.is_some() || case.imitates.is_some();
        case.assessment.level.max(if is_tied { Level::Suspicious } else { Level::None })
    }

    /// The level of a campaign's gravest member. A family of copies has no level, since copying is
    /// no fault.
    pub fn level_of_group(&self, group: &Group) -> Level {
        let gravest = group.members.iter().map(|&id| self.level(id)).max();
        gravest.filter(|_| group.kind == GroupKind::Campaign).unwrap_or(Level::None)
    }

    /// Every package and campaign that has something against it, the likeliest to be malicious
    /// first.
    pub fn queue(&self, with_decided: bool) -> Vec<Row> {
        let is_open = |&id: &CaseId| match self.cases[id].verdict() {
            Some(_) => with_decided,
            None => self.level(id) > Level::None,
        };
        let mut open: Vec<CaseId> = self.cases.indices().filter(is_open).collect();
        open.sort_by_cached_key(|&id| {
            (Reverse(self.suspicion(id)), self.cases[id].assessment.score)
        });

        let mut of_campaigns = vec![Vec::new(); self.groups.len()];
        let mut alone = Vec::new();
        for id in open {
            match self.cases[id].campaign.filter(|&group| self.groups[group].has_in_its_row(id)) {
                Some(campaign) => of_campaigns[campaign.index()].push(id),
                None => alone.push(Row { campaign: None, packages: vec![id] }),
            }
        }
        let campaigns =
            self.groups.indices().zip(of_campaigns).filter(|(_, packages)| !packages.is_empty());
        let campaigns = campaigns.map(|(id, packages)| Row { campaign: Some(id), packages });
        let mut rows: Vec<Row> = campaigns.chain(alone).collect();
        rows.sort_by_cached_key(|row| {
            Reverse(match row.campaign {
                Some(campaign) => self.suspicion_of_campaign(&self.groups[campaign]),
                None => self.suspicion(row.packages[0]),
            })
        });
        rows
    }

    /// What speaks against a package beside its findings. Names in it are not escaped.
    pub fn notes(&self, id: CaseId) -> Vec<String> {
        let case = &self.cases[id];
        let name = |id: CaseId| &self.cases[id].package;
        let mut notes = Vec::new();
        if let Some(campaign) = self.campaign_of(id) {
            let doubt =
                if campaign.supports(id) { "" } else { ", on too little evidence for a verdict" };
            let size = campaign.members.len();
            notes.push(format!("one of {size} in campaign {}{doubt}", campaign.id));
        }
        if let Some(imitation) = case.imitates {
            notes.push(match imitation.how {
                Likeness::Name => format!("its name imitates {}", name(imitation.of)),
                Likeness::Publisher => {
                    format!("its publisher's name imitates that of {}", name(imitation.of))
                }
                Likeness::AlteredCopy => {
                    format!("an altered copy of {}, under a near name", name(imitation.of))
                }
            });
        }
        let is_noted_as_a_copy =
            case.imitates.is_some_and(|imitation| imitation.how == Likeness::AlteredCopy);
        if !is_noted_as_a_copy && let Some(original) = case.original {
            notes.push(format!("a copy of {}", name(original)));
        }
        if let Some((decision, holds)) = &case.decision {
            let lapse = if *holds { "" } else { ", and has changed since" };
            notes.push(format!(
                "marked {} by {} at {}{lapse}: {}",
                decision.verdict, decision.who, decision.at, decision.why
            ));
        }
        notes
    }
}
