//! The scale on which moderation orders packages.

use serde::Serialize;

/// A report's threat, with a place in the order for a report whose threat is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    None,
    Careless,
    /// Some of the package was not checked.
    Unknown,
    Suspicious,
    Hostile,
}
