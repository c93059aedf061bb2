//! How bad a finding is, and how sure.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What findings say of a package, from the mildest.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Threat {
    /// Nothing that is about harm.
    None,
    /// Leaks and risky practice.
    Careless,
    /// Signs of an attack on the user.
    Suspicious,
    /// An error shows an attack on the user.
    Hostile,
}

impl Threat {
    /// Every threat, the gravest first.
    pub const ALL: &[Self] = &[Self::Hostile, Self::Suspicious, Self::Careless, Self::None];
}

impl fmt::Display for Threat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Careless => "careless",
            Self::Suspicious => "suspicious",
            Self::Hostile => "hostile",
        })
    }
}

/// How likely a finding is to be true.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Confidence {
    /// A model's guess, or a match that its context speaks against.
    Low,
    /// A match without proof, or proof that its context speaks against.
    Medium,
    /// There is proof, such as a flow or a vendor's token.
    High,
}
