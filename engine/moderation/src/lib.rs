//! What an operator needs after a run: which packages belong together, which to look at first, and
//! what was decided about them. All of it is worked out from the database, in a few passes over the run.
//!
//! | Word | Meaning |
//! |---|---|
//! | features | What a run keeps of a package's content: a sketch and its marks |
//! | sketch | A sample of its main document, by which copies are known |
//! | [mark](Mark) | A host, URL, file, line or flagged passage that it has |
//! | sign | A rare mark that a hostile finding points at, or that a copy adds to a stranger's package |
//! | campaign | Packages that share signs |
//! | [case](Case) | A package with all of that |

#![warn(unreachable_pub)]

mod additions;
mod assessment;
mod campaigns;
mod clearance;
mod copies;
mod decision;
mod decision_table;
mod indicator_pack;
mod inheritance;
mod marks;
mod membership;
mod names;
mod pivot;
mod publisher;
mod queue;
mod selection;
mod signs;
mod suspicion;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use additions::{AddedFile, Additions};
pub use assessment::{Assessment, Level};
pub use campaigns::{Reason, SharedSign};
pub use decision::{Decision, Evidence, Ruling, Verdict};
use index_vec::IndexVec;
pub use indicator_pack::IndicatorPack;
use inheritance::Inheritance;
pub use marks::Indicator;
pub use names::Imitation;
pub use pivot::Pivot;
pub use publisher::{Provenance, PublisherPattern};
pub use queue::Row;
pub use selection::Selection;
use serde::Serialize;
use soulsieve_scanner::Report;
pub use soulsieve_similarity::Mark;
use soulsieve_similarity::{Features, Sketch, Usage};

use soulsieve_store::tables::{self, StoredPackage};
use soulsieve_store::{Digest, Run, Store, StoreError};

index_vec::define_index_type! {
    /// A package's place in its run, by name.
    pub struct CaseId = u32;
}

index_vec::define_index_type! {
    /// A group's place in its moderation.
    pub struct GroupId = u32;
}

type Cases = IndexVec<CaseId, Case>;

/// One run, ready to be moderated.
#[derive(Debug)]
pub struct Moderation {
    pub run: Run,
    pub cases: Cases,
    /// Campaigns, the gravest first, and then families of copies, the largest first.
    pub groups: IndexVec<GroupId, Group>,
    condemned_accounts: BTreeSet<String>,
}

/// One package of a run. Its name and publisher are not escaped.
#[derive(Debug)]
pub struct Case {
    pub package: String,
    pub publisher: Option<String>,
    /// In milliseconds since 1970.
    published: Option<i64>,
    /// The row that has its report.
    pub(crate) result: i64,
    content: Option<Digest>,
    pub assessment: Arc<Assessment>,
    /// Absent in runs of format 1, and in those imported from JSON lines.
    features: Option<Features>,
    /// What it is likely a copy of.
    pub original: Option<CaseId>,
    pub imitates: Option<Imitation>,
    pub campaign: Option<GroupId>,
    /// The latest verdict on its name, and whether that still holds.
    pub decision: Option<(Decision, bool)>,
}

#[derive(Debug)]
pub struct Group {
    /// The same in every run in which its first sign, or its original, is.
    pub id: String,
    pub kind: GroupKind,
    /// In a family the original comes first.
    pub members: Vec<CaseId>,
    /// The members that too little ties to a campaign for a verdict on it to take them.
    unsupported: BTreeSet<CaseId>,
    /// What a campaign's members share.
    pub signs: Vec<SharedSign>,
    /// Its signs were added to copies of many unrelated packages.
    alters_many: bool,
}

impl Group {
    pub fn supports(&self, member: CaseId) -> bool {
        !self.unsupported.contains(&member)
    }

    /// Whether the member stands in the campaign's row of the queue. One that a verdict would leave behind has its own.
    pub fn has_in_its_row(&self, member: CaseId) -> bool {
        self.supports(member) || self.unsupported.len() == self.members.len()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupKind {
    Campaign,
    Copies,
}

impl Case {
    fn new(stored: StoredPackage<Assessment>) -> Self {
        let StoredPackage { package, result, content, listing, summary: assessment, features } =
            stored;
        Self {
            package,
            publisher: listing.publisher,
            published: listing.published.as_deref().and_then(publisher::milliseconds),
            result,
            content,
            assessment,
            features,
            original: None,
            imitates: None,
            campaign: None,
            decision: None,
        }
    }

    /// Its publisher. A package without one is taken to be the only one of its own.
    fn account(&self) -> &str {
        self.publisher.as_deref().unwrap_or(&self.package)
    }

    /// The verdict on it, if that still holds.
    pub fn verdict(&self) -> Option<Verdict> {
        self.decision.as_ref().filter(|(_, holds)| *holds).map(|(decision, _)| decision.verdict)
    }

    /// `None` if it has no features. Otherwise whether that lists all of its marks.
    pub fn is_known_in_full(&self) -> Option<bool> {
        self.features.as_ref().map(|features| !features.is_cut_short)
    }
}

impl Moderation {
    /// Fails if the run is unfinished.
    pub fn open(store: &Store, run: Run, provenance: Provenance<'_>) -> Result<Self, StoreError> {
        let stored = tables::packages(store, &run, Assessment::of)?;
        let cases = stored.into_iter().map(Case::new).collect();
        let mut moderation =
            Self { cases, run, groups: IndexVec::new(), condemned_accounts: BTreeSet::new() };
        let cases = &mut moderation.cases;
        cases.iter_mut().for_each(|case| provenance.complete(case));
        copies::find_originals(cases);
        moderation.groups = campaigns::find(cases).into();
        for (id, campaign) in moderation.groups.iter_enumerated() {
            campaign.members.iter().for_each(|&member| cases[member].campaign = Some(id));
        }
        moderation.groups.extend(copies::families(cases));
        names::find_imitations(cases);
        moderation.apply_verdicts(store)?;
        moderation.condemned_accounts = moderation.find_condemned_accounts();
        moderation.rank_campaigns();
        Ok(moderation)
    }

    /// The report on one of its cases.
    pub fn report(&self, store: &Store, case: &Case) -> Result<Report, StoreError> {
        tables::report(store, &self.run, case.result, &case.package)
    }

    /// The package of this name. Of several it is the gravest, since a verdict is on the name.
    pub fn find(&self, package: &str) -> Option<CaseId> {
        let first = self.cases.raw.partition_point(|case| *case.package < *package);
        let from_there = (first..self.cases.len()).map(CaseId::new);
        let namesakes = from_there.take_while(|&id| self.cases[id].package == package);
        namesakes.min_by_key(|&id| std::cmp::Reverse(self.suspicion(id)))
    }

    pub fn group(&self, id: &str) -> Option<&Group> {
        self.groups.iter().find(|group| group.id == id)
    }
}
