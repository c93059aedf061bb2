//! Works out which stored verdicts still hold. Only a clearance can lapse.
//!
//! A cleared package is compared with the evidence that was stored beside the verdict, and never
//! with a message, whose wording a later release may change.

use std::collections::{BTreeSet, HashMap};

use soulsieve_base::Location;
use soulsieve_scanner::{Behaviour, Finding, Report};

use soulsieve_store::{Store, StoreError, tables};

use crate::{Case, Decision, Evidence, Moderation, Verdict};

impl Moderation {
    /// Gives each case the latest verdict on its name, and notes whether that verdict still holds.
    pub(crate) fn apply_verdicts(&mut self, store: &Store) -> Result<(), StoreError> {
        let decisions = Decision::all(store)?;
        let latest: HashMap<&str, &Decision> =
            decisions.iter().map(|decision| (&*decision.package, decision)).collect();
        for case in &mut self.cases {
            let Some(&decision) = latest.get(&*case.package) else { continue };
            let holds = match decision.verdict {
                Verdict::Undecided => continue,
                Verdict::Malicious => true,
                Verdict::Cleared => {
                    let report = tables::report(store, &self.run, case.result, &case.package)?;
                    clearance_holds(decision, &decision.evidence(store)?, case, &report)
                }
            };
            case.decision = Some((decision.clone(), holds));
        }
        Ok(())
    }
}

fn clearance_holds(decision: &Decision, evidence: &Evidence, case: &Case, report: &Report) -> bool {
    let mut alarms = report.errors.iter().chain(&report.warnings);
    let cleared = |finding: &Finding| {
        evidence.findings.iter().find(|old| {
            (&old.code, &old.category, &old.file)
                == (&finding.code, &finding.category, &finding.file)
                && old.severity >= finding.severity
        })
    };
    // A later release may see more in the same bytes, but only a new finding is worth a second
    // look.
    if decision.content.is_some() && decision.content == case.content {
        return alarms.all(|finding| cleared(finding).is_some());
    }
    // A link that is added to prose changes neither findings nor behaviour.
    let known_hosts = decision.hosts.lines().collect::<BTreeSet<_>>();
    let has_new_host = case.hosts().iter().any(|host| !known_hosts.contains(host));
    let has_new_download = decision
        .downloads
        .as_ref()
        .is_some_and(|known| !case.downloads().is_subset(&known.lines().collect()));
    // What was not checked may have changed in any way.
    let may_be_worse = decision.content != case.content
        && (case.campaign.is_some()
            || case.assessment.is_incomplete
            || has_new_host
            || has_new_download);
    !may_be_worse
        && alarms.all(|finding| cleared(finding).is_some_and(|old| covers(old, finding)))
        && actions(&report.behaviour).is_subset(&actions(&evidence.behaviour))
}

/// Whether every occurrence of the `new` finding was already in the `old` finding.
fn covers(old: &Finding, new: &Finding) -> bool {
    // A fingerprint may take in what the rule says of a place, so the same text counts too.
    let is_known = |location: &Location| {
        old.locations.iter().any(|known| {
            known.fingerprint == location.fingerprint || known.excerpt == location.excerpt
        })
    };
    // Past the limit on locations, only the count shows that there are more.
    new.occurrences <= old.occurrences && new.locations.iter().all(is_known)
}

/// Release 0.2.0 stored neither what is unknown nor what is deleted, so those cannot be compared.
fn actions(behaviour: &Behaviour) -> BTreeSet<(&str, bool, &str)> {
    let lists = behaviour.lists().filter(|(name, _)| !["unknown", "deletes"].contains(name));
    lists
        .flat_map(|(name, actions)| {
            actions.iter().map(move |action| (name, action.documented, &*action.value))
        })
        .collect()
}
