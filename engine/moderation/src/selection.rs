//! Which members of a group one verdict may take.

use std::collections::{BTreeSet, HashMap};

use crate::{CaseId, Group, GroupKind, Level, Mark, Moderation, Verdict};

/// A group's members, divided for one verdict.
#[derive(Debug, Default)]
pub struct Selection {
    /// The members that the verdict covers.
    pub taken: Vec<CaseId>,
    /// The members that the verdict does not cover, each with the reason.
    pub left: Vec<(CaseId, &'static str)>,
}

impl Moderation {
    /// Divides a group's members into those that `verdict` may cover and the rest.
    pub fn select(&self, group: &Group, verdict: Verdict) -> Selection {
        let passages = |id: CaseId| {
            let flagged = self.cases[id].assessment.flagged();
            flagged.filter(|mark| matches!(mark, Mark::Passage(_))).collect::<BTreeSet<_>>()
        };
        let mut holder_counts: HashMap<Mark<'_>, usize> = HashMap::new();
        for mark in group.members.iter().flat_map(|&id| passages(id)) {
            *holder_counts.entry(mark).or_default() += 1;
        }
        let passages_of_original = passages(group.members[0]);
        let downloads_of_original = self.cases[group.members[0]].downloads();
        let objection = |id: CaseId| {
            let case = &self.cases[id];
            match (verdict, group.kind) {
                (Verdict::Undecided, _) => case.decision.is_none().then_some("it has no verdict"),
                _ if case.verdict().is_some_and(|earlier| earlier != verdict) => {
                    Some("it has the opposite verdict")
                }
                (Verdict::Malicious, GroupKind::Campaign) => {
                    (!group.supports(id)).then_some("the evidence on it is too weak")
                }
                (Verdict::Malicious, GroupKind::Copies) if id == group.members[0] => {
                    Some("it is likely the original")
                }
                (Verdict::Malicious, GroupKind::Copies) => {
                    (case.assessment.level != Level::Hostile).then_some("it has no hostile finding")
                }
                (Verdict::Cleared, GroupKind::Campaign) => {
                    let has_its_own = passages(id).iter().any(|mark| holder_counts[mark] == 1);
                    has_its_own.then_some("it has a sign of an attack that no other member has")
                }
                (Verdict::Cleared, GroupKind::Copies)
                    if !case.downloads().is_subset(&downloads_of_original) =>
                {
                    Some("it adds a download")
                }
                (Verdict::Cleared, GroupKind::Copies) => (!passages(id)
                    .is_subset(&passages_of_original))
                .then_some("it adds a sign of an attack"),
            }
        };
        let mut selection = Selection::default();
        for &id in &group.members {
            match objection(id) {
                Some(why) => selection.left.push((id, why)),
                None => selection.taken.push(id),
            }
        }
        selection
    }
}
