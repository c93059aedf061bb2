//! The `fact` and `flow` rule kinds, as written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_behaviour::{FactKind, HostKind, Trait};

/// Every condition that is given must hold, through any one of its values.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct FactDefinition {
    pub(crate) kind: Kinds,
    /// Its value is in one of these lists of `values`.
    #[serde(default, rename = "in")]
    pub(crate) lists: Vec<String>,
    #[serde(default)]
    pub(crate) not_in: Vec<String>,
    /// A regex that its value matches.
    pub(crate) regex: Option<String>,
    /// Its value is a secret that `owners` lists.
    #[serde(default)]
    pub(crate) owned: bool,
    /// The kind of host that it contacts.
    #[serde(default)]
    pub(crate) host: Vec<HostKind>,
    /// Its host is in one of these lists of `hosts` or `indicators`, or below one that is.
    #[serde(default)]
    pub(crate) host_in: Vec<String>,
    /// The scheme of its address.
    #[serde(default)]
    pub(crate) scheme: Vec<String>,
    /// It has all of these traits.
    #[serde(default)]
    pub(crate) with: Vec<Trait>,
    /// It has none of these.
    #[serde(default)]
    pub(crate) without: Vec<Trait>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a kind of fact such as `reads` or `contacts`, or a list of them")]
pub(crate) enum Kinds {
    One(FactKind),
    Any(Vec<FactKind>),
}

/// Data from one fact reaches another.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FlowDefinition {
    pub(crate) from: FactDefinition,
    pub(crate) to: FactDefinition,
    /// All of the data gets there, and not just a field or a line of it.
    #[serde(default)]
    pub(crate) whole: bool,
    /// The data is not the own secret of the service that it goes to.
    #[serde(default)]
    pub(crate) foreign: bool,
}
