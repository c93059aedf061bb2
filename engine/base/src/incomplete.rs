//! What a scan could not check.

use serde::{Deserialize, Serialize};

/// Something that was not checked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Incomplete {
    /// The file, relative to the package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The rule that could not finish.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// What was not checked, and why.
    pub message: String,
}

impl Incomplete {
    /// Says why a file, or with `None` the package, was not checked in full.
    pub fn new(file: Option<String>, message: impl Into<String>) -> Self {
        Self { file, rule: None, message: message.into() }
    }
}
