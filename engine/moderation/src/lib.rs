//! What an operator needs after a run: which packages belong together, which to look at first, and
//! what was decided about them. All of it is worked out from the database, in a few passes over the
//! run.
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
mod level;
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
pub use assessment::Assessment;
pub use campaigns::{Reason, SharedSign};
pub use decision::{Decision, Evidence, Ruling, Verdict};
use index_vec::IndexVec;
pub use indicator_pack::IndicatorPack;
use inheritance::Inheritance;
pub use level::Level;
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
    /// A group's place in [`Moderation::groups`].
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
    /// The publishers of packages that were marked malicious, or are hostile and in a campaign.
    malicious_accounts: BTreeSet<String>,
}

/// One package of a run. Its name and publisher are not escaped.
#[derive(Debug)]
pub struct Case {
    pub package: String,
    pub publisher: Option<String>,
    /// When the package was published, in milliseconds since 1970.
    published: Option<i64>,
    /// The row that has its report.
    pub(crate) result: i64,
    content: Option<Digest>,
    pub assessment: Arc<Assessment>,
    /// Absent in runs of format 1, and in those imported from JSON lines.
    features: Option<Features>,
    /// The package that this one is likely a copy of.
    pub original: Option<CaseId>,
    pub imitates: Option<Imitation>,
    pub campaign: Option<GroupId>,
    /// The latest verdict on its name, and whether that still holds.
    pub decision: Option<(Decision, bool)>,
}

/// A campaign, or a family of copies.
#[derive(Debug)]
pub struct Group {
    /// The id stays the same in every run that has the group's first sign, or its original.
    pub id: String,
    pub kind: GroupKind,
    /// In a family the original comes first.
    pub members: Vec<CaseId>,
    /// The members whose ties to the campaign are too weak for a verdict on the campaign to cover
    /// them.
    unsupported: BTreeSet<CaseId>,
    /// What a campaign's members share.
    pub signs: Vec<SharedSign>,
    /// Whether the campaign's signs were added to copies of many unrelated packages.
    alters_many: bool,
}

impl Group {
    /// Whether a verdict on the group may cover this member.
    pub fn supports(&self, member: CaseId) -> bool {
        !self.unsupported.contains(&member)
    }

    /// Whether the member stands in the campaign's row of the queue. A member that a verdict on the
    /// campaign would not cover has a row of its own.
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

    /// The package's publisher. A package without a publisher counts as an account of its own.
    fn account(&self) -> &str {
        self.publisher.as_deref().unwrap_or(&self.package)
    }

    /// The verdict on the package, if that still holds.
    pub fn verdict(&self) -> Option<Verdict> {
        self.decision.as_ref().filter(|(_, holds)| *holds).map(|(decision, _)| decision.verdict)
    }

    /// Whether the package's features list all of its marks, or `None` if it has no features.
    pub fn is_known_in_full(&self) -> Option<bool> {
        self.features.as_ref().map(|features| !features.is_cut_short)
    }
}

impl Moderation {
    /// Works out the copies, campaigns, imitations and verdicts of a run. Fails if the run is
    /// unfinished.
    pub fn open(store: &Store, run: Run, provenance: Provenance<'_>) -> Result<Self, StoreError> {
        let stored = tables::packages(store, &run, Assessment::of)?;
        let cases = stored.into_iter().map(Case::new).collect();
        let mut moderation =
            Self { cases, run, groups: IndexVec::new(), malicious_accounts: BTreeSet::new() };
        let cases = &mut moderation.cases;
        for case in cases.iter_mut() {
            provenance.complete(case);
        }
        copies::find_originals(cases);
        moderation.groups = campaigns::find(cases).into();
        for (id, campaign) in moderation.groups.iter_enumerated() {
            for &member in &campaign.members {
                cases[member].campaign = Some(id);
            }
        }
        moderation.groups.extend(copies::families(cases));
        names::find_imitations(cases);
        moderation.apply_verdicts(store)?;
        moderation.malicious_accounts = moderation.find_malicious_accounts();
        moderation.rank_campaigns();
        Ok(moderation)
    }

    /// The report on one of its cases.
    pub fn report(&self, store: &Store, case: &Case) -> Result<Report, StoreError> {
        tables::report(store, &self.run, case.result, &case.package)
    }

    /// The package of this name. If several have the name, this is the most suspect, since a
    /// verdict applies to the name.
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
