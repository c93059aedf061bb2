//! Finds where a profile differs from what has been learned.

use serde::{Deserialize, Serialize};
use soulsieve_persona::profile::Profile;

use crate::dimension::{Dimension, STRONGEST, level_of};
use crate::matrix::Matrices;

/// One sentence of a profile, to be added, replaced or removed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Proposal {
    /// The dimension that the sentence is about.
    pub(crate) id: Dimension,
    value: f64,
    section: String,
    removes: Option<String>,
    adds: Option<String>,
    evidence: Vec<String>,
    /// The change is a large drift, which a person must approve.
    pub(crate) needs_approval: bool,
}

impl Proposal {
    pub(crate) fn apply_to(&self, profile: &mut Profile) {
        if let Some(old) = &self.removes {
            profile.remove_item(old);
        }
        if let Some(new) = &self.adds {
            profile.add_item(self.id.section(), new);
        }
    }
}

/// One proposal for each dimension whose level in the profile differs from the learned level.
pub(crate) fn proposals(matrices: &Matrices, profile: &Profile) -> Vec<Proposal> {
    let propose = |dimension: Dimension| {
        let (value, evidence) = matrices.of(dimension);
        let current = dimension.level_in(profile);
        let wanted = level_of(value);
        (current != wanted).then(|| Proposal {
            id: dimension,
            value,
            section: dimension.section().title().to_owned(),
            removes: dimension.sentence(current),
            adds: dimension.sentence(wanted),
            evidence: evidence.to_vec(),
            needs_approval: wanted.abs() == STRONGEST || (wanted - current).abs() >= STRONGEST,
        })
    };
    Dimension::ALL.into_iter().filter_map(propose).collect()
}
