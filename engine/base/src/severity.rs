//! How much a finding weighs.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much a finding weighs.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Costs nothing.
    Info,
    /// Costs 5 points.
    Warning,
    /// Costs 25 points and fails the scan.
    Error,
}

impl Severity {
    /// The points that a finding of this severity takes off a score.
    pub fn penalty(self) -> u32 {
        match self {
            Self::Error => 25,
            Self::Warning => 5,
            Self::Info => 0,
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}
