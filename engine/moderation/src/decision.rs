//! Operators' verdicts, and the evidence that is stored with them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use soulsieve_scanner::{Behaviour, Finding, Report};

use crate::{Case, CaseId, Indicator, Inheritance, Mark, Moderation};
use soulsieve_store::{Digest, Store, StoreError};

/// What an operator has decided about a package.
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
    /// When the verdict was given, in RFC 3339.
    pub at: String,
    pub why: String,
    /// The campaign that the package was in.
    pub campaign: Option<String>,
    /// The decision's row, once it is stored.
    #[serde(skip)]
    pub(crate) id: i64,
    #[serde(skip)]
    pub(crate) content: Option<Digest>,
    /// The hosts that the package linked to or contacted, with one on each line.
    #[serde(skip)]
    pub(crate) hosts: String,
    /// The URLs of the package's downloads, with one on each line. Release 0.2.0 did not keep them.
    #[serde(skip)]
    pub(crate) downloads: Option<String>,
}

impl Decision {
    /// A decision on a package of which only the name is known.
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
    /// Records this ruling on a package that is in no run any more. `store` must be open to write.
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
    /// The indicators by which the package can be recognised again.
    pub indicators: BTreeSet<Indicator>,
    pub findings: Vec<Finding>,
    pub behaviour: Behaviour,
}

impl Moderation {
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
                downloads: Some(case.downloads().into_iter().collect::<Vec<_>>().join("\n")),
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

    /// The indicators of a package: its own signs and those of its campaign that it has. All of
    /// its hosts are taken only if none of those signs is a link.
    fn indicators(&self, id: CaseId, inheritance: &Inheritance<'_>) -> BTreeSet<Indicator> {
        let case = &self.cases[id];
        let added: Vec<_> = inheritance.added(id).into_iter().map(|(mark, _)| mark).collect();
        let is_added = |mark: &Mark<'_>| added.binary_search(mark).is_ok();
        let is_not_inherited = |mark: &Mark<'_>| case.original.is_none() || is_added(mark);

        // Beside an attack, a warning is more likely about something else.
        let mut marks: Vec<_> = case.assessment.hostile_marks().collect();
        if marks.is_empty() {
            marks.extend(case.assessment.flagged());
        }
        marks.extend(main_and_flagged_files(case));
        marks.retain(is_not_inherited);
        marks.extend(case.own_marks().filter(is_added));

        if let Some(campaign) = self.campaign_of(id) {
            let signs: BTreeSet<_> = campaign.signs.iter().map(|sign| &sign.indicator).collect();
            let candidates = case.own_marks().flat_map(Mark::with_wider);
            marks.extend(candidates.filter(|mark| signs.contains(&Indicator::of(*mark, case))));
        }
        if !marks.iter().any(|mark| mark.is_link()) {
            marks.extend(case.hosts().into_iter().map(Mark::Host).filter(is_not_inherited));
        }
        marks.retain(|&mark| {
            !matches!(mark, Mark::Passage(_)) && !case.assessment.is_a_service(mark)
        });
        marks.into_iter().map(|mark| Indicator::of(mark, case)).collect()
    }
}

/// The package's main document, which is its first file, and its files with signs of an attack.
fn main_and_flagged_files(case: &Case) -> Vec<Mark<'_>> {
    let Some(features) = &case.features else { return Vec::new() };
    let mut marks = Vec::new();
    for (index, (hash, key)) in features.files().enumerate() {
        if index == 0 || case.assessment.files.iter().any(|flagged| flagged == key) {
            marks.push(Mark::File(hash));
        }
    }
    marks
}
