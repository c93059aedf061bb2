//! Estimates how likely a package is to be malicious, which orders the queue.
//!
//! Each piece of evidence adds or takes points, as it would log-odds. The points are no
//! probability, and only their order is used.

use std::collections::BTreeSet;

use soulsieve_base::{Confidence, Severity};
use soulsieve_scanner::Finding;

use crate::{CaseId, Group, Level, Moderation, Verdict};

const HOSTILE: i32 = 60;
/// What a warning about an attack, an imitated name or a loose tie to a campaign is worth by
/// itself.
const SUSPICIOUS: i32 = 30;
const UNCHECKED: i32 = 10;
const CARELESS: i32 = 5;

const STRONG: i32 = 10;
const WEAK: i32 = 4;
/// A flow of more steps is more often one that the analysis has only supposed.
const LONG_FLOW: usize = 4;
/// Each file is one more chance of a false alarm, while most attacks come in small packages.
const MANY_FILES: usize = 20;
/// An agent has little cause to obey what stands in these.
const DATA_ENDINGS: [&str; 7] =
    [".json", ".jsonl", ".csv", ".txt", ".log", ".html", "changelog.md"];

/// Adds up the points whose conditions hold.
fn points_if<const N: usize>(evidence: [(bool, i32); N]) -> i32 {
    evidence.into_iter().filter(|&(holds, _)| holds).map(|(_, points)| points).sum()
}

/// The points for a report. `signs` are its findings that show signs of an attack, the gravest
/// first.
pub(crate) fn of_findings(
    level: Level,
    signs: &[&Finding],
    is_incomplete: bool,
    discusses_attacks: bool,
) -> i32 {
    let gravest =
        signs.iter().filter(|finding| finding.supported_threat() == signs[0].supported_threat());
    let Some(best) = gravest.map(|finding| of_finding(finding)).max() else {
        return points_if([(level == Level::Careless, CARELESS), (is_incomplete, UNCHECKED)]);
    };
    let unexcused = signs.iter().filter(|finding| finding.reason.is_none());
    let rules = unexcused.map(|finding| &finding.code).collect::<BTreeSet<_>>().len();
    let base = if level == Level::Hostile { HOSTILE } else { SUSPICIOUS };
    base + best + points_if([(rules >= 2, WEAK), (rules >= 3, WEAK), (discusses_attacks, -STRONG)])
}

fn of_finding(finding: &Finding) -> i32 {
    let first = finding.locations.first();
    let has_an_address = first.is_some_and(|location| !location.addresses.is_empty());
    let file = finding.file.as_deref().unwrap_or_default().to_ascii_lowercase();
    let is_text_in_data =
        finding.steps.is_empty() && DATA_ENDINGS.iter().any(|ending| file.ends_with(ending));
    let mut hosts = first
        .iter()
        .flat_map(|location| &location.addresses)
        .filter_map(|url| url.split('/').next());
    points_if([
        (finding.severity == Severity::Error && finding.reason.is_none(), WEAK),
        (finding.confidence == Some(Confidence::High), WEAK),
        (finding.confidence == Some(Confidence::Low), -WEAK),
        // A context check has lowered the finding.
        (finding.reason.is_some(), -WEAK),
        // Words can be quoted, but an attack needs somewhere to send to or fetch from.
        (has_an_address, WEAK),
        (hosts.any(|host| host.parse::<std::net::IpAddr>().is_ok()), WEAK),
        (finding.steps.len() > LONG_FLOW, -WEAK),
        (is_text_in_data, -STRONG),
    ])
}

impl Moderation {
    /// The points for a package: those of its report, and those for what the rest of the run says
    /// of it.
    pub(crate) fn suspicion(&self, id: CaseId) -> i32 {
        let case = &self.cases[id];
        let is_tied = case.campaign.is_some() || case.imitates.is_some();
        let base =
            if is_tied { case.assessment.points.max(SUSPICIOUS) } else { case.assessment.points };
        let files = case.features.as_ref().map_or(0, |features| features.files().count());
        base + points_if([
            (base >= SUSPICIOUS && files > MANY_FILES, -WEAK),
            (case.campaign.is_some(), STRONG),
            (case.imitates.is_some(), WEAK),
            (base >= SUSPICIOUS && self.malicious_accounts.contains(case.account()), STRONG),
        ])
    }

    /// The points for a campaign. Many packages that do the same are less likely to be a false
    /// alarm than any one of them.
    pub(crate) fn suspicion_of_campaign(&self, campaign: &Group) -> i32 {
        let of_members = campaign.members.iter().map(|&id| self.suspicion(id)).max().unwrap_or(0);
        // Hardly anyone adds one thing to copies of many strangers' packages in good faith.
        let least = if campaign.alters_many { HOSTILE + 2 * STRONG } else { HOSTILE };
        of_members.max(least) + WEAK * campaign.members.len().ilog2().cast_signed()
    }

    /// The publishers that have a package that was marked malicious, or a hostile one in a
    /// campaign.
    pub(crate) fn find_malicious_accounts(&self) -> BTreeSet<String> {
        let malicious = self.cases.iter().filter(|case| match case.verdict() {
            Some(verdict) => verdict == Verdict::Malicious,
            None => case.campaign.is_some() && case.assessment.level == Level::Hostile,
        });
        malicious.filter_map(|case| case.publisher.clone()).collect()
    }
}
