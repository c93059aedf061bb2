//! A rule's `except`, as written: hits that it sets aside without a context check.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::when::When;

/// A hit is set aside if every condition that is given holds.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Exception")]
pub struct ExceptionDefinition {
    /// What the report says of the hit.
    pub(crate) reason: String,
    /// The package and the file.
    #[serde(default)]
    pub when: When,
    /// A regex that the hit's line matches, as it was saved.
    pub line: Option<String>,
}
