//! The record of each change to a profile.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::proposal::Proposal;

/// One change to a user's profile, as the state records it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Version {
    pub(crate) version_tag: String,
    /// The snapshot of the files before the change.
    pub(crate) previous_tag: String,
    pub(crate) created: Timestamp,
    pub(crate) operation: Operation,
    pub(crate) package: String,
    pub(crate) changes: Vec<Proposal>,
}

/// The operation that made a version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Operation {
    SynthesizeProfile,
    EvolveSoul,
    Rollback,
}
