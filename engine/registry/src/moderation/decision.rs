//! Operators' verdicts, and how long they hold.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use soulsieve_scanner::{Behaviour, Finding, Report};

use super::{Case, CaseId, Docket, Indicator, Inheritance, Mark};
use crate::store::{Digest, Store, StoreError};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Malicious,
    Cleared,
    /// An earlier verdict is taken back.
    Undecided,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// What an operator says of some packages.
#[derive(Debug, Clone, Copy)]
pub struct Ruling<'a> {
    pub verdict: Verdict,
    pub who: &'a str,
    pub why: &'a str,
}

/// A verdict on one package.
#[derive(Debug, Clone, Serialize)]
pub struct Decision {
    pub package: String,
    pub verdict: Verdict,
    pub who: String,
    /// In RFC 3339.
    pub at: String,
    pub why: String,
    /// The campaign that it was in.
    pub campaign: Option<String>,
    #[serde(skip)]
    pub(crate) basis: Digest,
    #[serde(skip)]
    pub(crate) content: Option<Digest>,
    /// Those that it linked to or contacted, one a line.
    #[serde(skip)]
    pub(crate) hosts: String,
}

impl Decision {
    /// On a package of which nothing more is known than its name.
    fn new(package: &str, ruling: Ruling<'_>) -> Self {
        Self {
            package: package.to_owned(),
            verdict: ruling.verdict,
            who: ruling.who.to_owned(),
            at: jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
            why: ruling.why.to_owned(),
            campaign: None,
            basis: Digest::default(),
            content: None,
            hosts: String::new(),
        }
    }

    fn holds_for(&self, case: &Case) -> bool {
        // A link that is added to prose changes neither findings nor behaviour.
        let has_new_host = || {
            let known: BTreeSet<&str> = self.hosts.lines().collect();
            case.hosts().iter().any(|host| !known.contains(host))
        };
        // What was not checked may have changed in any way.
        let may_be_worse = self.content != case.content
            && (case.campaign.is_some() || case.standing.is_incomplete || has_new_host());
        self.verdict == Verdict::Malicious || self.basis == case.standing.basis && !may_be_worse
    }
}

impl Ruling<'_> {
    /// Records it on a package that is in no run any more. `store` must be open to write.
    pub fn record_for_absent(self, store: &Store, package: &str) -> Result<(), StoreError> {
        store.decide(&[(Decision::new(package, self), Evidence::default())])
    }
}

/// What was known of a package when it was judged. It outlasts the package and the run.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Evidence {
    pub publisher: Option<String>,
    pub original: Option<String>,
    /// What would know it again.
    pub indicators: BTreeSet<Indicator>,
    pub findings: Vec<Finding>,
    pub behaviour: Behaviour,
}

impl Docket {
    pub(super) fn apply(&mut self, decisions: Vec<Decision>) {
        let latest: HashMap<&str, &Decision> =
            decisions.iter().map(|decision| (&*decision.package, decision)).collect();
        for case in &mut self.cases {
            let decision = latest
                .get(&*case.package)
                .filter(|decision| decision.verdict != Verdict::Undecided);
            case.decision = decision.map(|&decision| (decision.clone(), decision.holds_for(case)));
        }
    }

    /// Records one verdict on all of these packages. `store` must be open to write.
    pub fn decide(
        &self,
        store: &Store,
        packages: &[CaseId],
        ruling: Ruling<'_>,
    ) -> Result<(), StoreError> {
        let inheritance = Inheritance::new(&self.cases);
        let decisions = packages.iter().map(|&id| {
            let case = &self.cases[id];
            let decision = Decision {
                campaign: self.campaign_of(id).map(|campaign| campaign.id.clone()),
                basis: case.standing.basis,
                content: case.content,
                hosts: case.hosts().join("\n"),
                ..Decision::new(&case.package, ruling)
            };
            let Report { errors, warnings, behaviour, .. } = store.report(&self.run, case)?;
            let evidence = Evidence {
                publisher: case.publisher.clone(),
                original: case.original.map(|original| self.cases[original].package.clone()),
                indicators: self.indicators(id, &inheritance.added(id)),
                findings: [errors, warnings].concat(),
                behaviour,
            };
            Ok((decision, evidence))
        });
        store.decide(&decisions.collect::<Result<Vec<_>, StoreError>>()?)
    }

    /// Its signs and its campaign's links. Only a package without any gives all of its hosts.
    fn indicators(&self, id: CaseId, added: &[Mark<'_>]) -> BTreeSet<Indicator> {
        let case = &self.cases[id];
        let is_its_own =
            |mark: &Mark<'_>| case.original.is_none() || added.binary_search(mark).is_ok();
        let flagged_files =
            case.dossier.iter().flat_map(|dossier| dossier.files().enumerate()).filter_map(
                |(place, (hash, key))| {
                    (place == 0 || case.standing.files.iter().any(|flagged| flagged == key))
                        .then_some(Mark::File(hash))
                },
            );
        let new = case.own_marks().filter(|mark| added.binary_search(mark).is_ok());
        let mut marks: Vec<Mark<'_>> =
            case.standing.flagged().chain(flagged_files).filter(is_its_own).chain(new).collect();
        let links = self.campaign_of(id).into_iter().flat_map(|campaign| &campaign.links);
        let links: BTreeSet<&Indicator> = links.map(|(link, _)| link).collect();
        marks.extend(
            case.marks().into_iter().filter(|mark| links.contains(&mark.to_indicator(case))),
        );
        if !marks.iter().any(|mark| matches!(mark, Mark::Host(_) | Mark::Url(_))) {
            marks.extend(case.hosts().into_iter().map(Mark::Host).filter(is_its_own));
        }
        // Anyone can use a paste site, but a tunnel's subdomain is one person's.
        marks.retain(|mark| match mark {
            Mark::Host(host) => {
                mark.wider().is_some()
                    || !case.standing.services.iter().any(|service| service == host)
            }
            Mark::Passage(_) => false,
            _ => true,
        });
        marks.into_iter().map(|mark| mark.to_indicator(case)).collect()
    }
}
