//! Operators' verdicts, and how long they hold.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use soulsieve_scanner::{Behaviour, Finding, Report};

use crate::{CaseId, Indicator, Inheritance, Mark, Moderation, clearance};
use soulsieve_store::{Digest, Store, StoreError};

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
    /// Its row, once it is stored.
    #[serde(skip)]
    pub(crate) id: i64,
    #[serde(skip)]
    pub(crate) content: Option<Digest>,
    /// Those that it linked to or contacted, one a line.
    #[serde(skip)]
    pub(crate) hosts: String,
    /// The same for the URLs of its downloads. Release 0.2.0 did not keep them.
    #[serde(skip)]
    pub(crate) downloads: Option<String>,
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
            id: 0,
            content: None,
            hosts: String::new(),
            downloads: None,
        }
    }
}

impl Ruling<'_> {
    /// Records it on a package that is in no run any more. `store` must be open to write.
    pub fn record_for_absent(self, store: &Store, package: &str) -> Result<(), StoreError> {
        Decision::insert_all(store, &[(Decision::new(package, self), Evidence::default())])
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

impl Moderation {
    /// Gives each case the latest verdict on its name.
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
                    let report = soulsieve_store::tables::report(
                        store,
                        &self.run,
                        case.result,
                        &case.package,
                    )?;
                    clearance::holds(decision, &decision.evidence(store)?, case, &report)
                }
            };
            case.decision = Some((decision.clone(), holds));
        }
        Ok(())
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
                content: case.content,
                hosts: case.hosts().join("\n"),
                downloads: Some(Vec::from_iter(case.downloads()).join("\n")),
                ..Decision::new(&case.package, ruling)
            };
            let Report { errors, warnings, behaviour, .. } = self.report(store, case)?;
            let evidence = Evidence {
                publisher: case.publisher.clone(),
                original: case.original.map(|original| self.cases[original].package.clone()),
                indicators: self.indicators(id, &inheritance),
                findings: [errors, warnings].concat(),
                behaviour,
            };
            Ok((decision, evidence))
        });
        Decision::insert_all(store, &decisions.collect::<Result<Vec<_>, StoreError>>()?)
    }

    /// Its signs and its campaign's. Only a package without any gives all of its hosts.
    fn indicators(&self, id: CaseId, inheritance: &Inheritance<'_>) -> BTreeSet<Indicator> {
        let added = Vec::from_iter(inheritance.added(id).into_iter().map(|(mark, _)| mark));
        let case = &self.cases[id];
        let is_its_own =
            |mark: &Mark<'_>| case.original.is_none() || added.binary_search(mark).is_ok();
        let flagged_files =
            case.features.iter().flat_map(|features| features.files().enumerate()).filter_map(
                |(place, (hash, key))| {
                    (place == 0 || case.assessment.files.iter().any(|flagged| flagged == key))
                        .then_some(Mark::File(hash))
                },
            );
        let new = case.own_marks().filter(|mark| added.binary_search(mark).is_ok());
        // Beside an attack, a warning is more likely about something else.
        let mut flagged = Vec::from_iter(case.assessment.hostile_marks());
        if flagged.is_empty() {
            flagged.extend(case.assessment.flagged());
        }
        let mut marks =
            Vec::from_iter(flagged.into_iter().chain(flagged_files).filter(is_its_own).chain(new));
        let signs = self.campaign_of(id).into_iter().flat_map(|campaign| &campaign.signs);
        let signs: BTreeSet<&Indicator> = signs.map(|sign| &sign.indicator).collect();
        let all = case.own_marks().flat_map(Mark::with_wider);
        marks.extend(all.filter(|mark| signs.contains(&Indicator::of(*mark, case))));
        if !marks.iter().any(|mark| mark.is_link()) {
            marks.extend(case.hosts().into_iter().map(Mark::Host).filter(is_its_own));
        }
        marks.retain(|&mark| {
            !matches!(mark, Mark::Passage(_)) && !case.assessment.is_a_service(mark)
        });
        marks.into_iter().map(|mark| Indicator::of(mark, case)).collect()
    }
}
