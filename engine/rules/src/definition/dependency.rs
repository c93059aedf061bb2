//! The `dependency` and `registry` rule kinds, as written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_behaviour::HostKind;
use soulsieve_dependencies::{Declared, Ecosystem, Role};

/// Every condition that is given must hold, through any one of its values.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct DependencyDefinition {
    pub(crate) ecosystem: Vec<Ecosystem>,
    /// A regex that its name matches.
    pub(crate) regex: Option<String>,
    /// Where it is named.
    pub(crate) declared: Vec<Declared>,
    /// Whether every install gets the same content.
    pub(crate) pinned: Option<bool>,
    /// Whether a hash fixes its content.
    pub(crate) hashed: Option<bool>,
    /// It comes from such an address.
    pub(crate) from: Option<AddressDefinition>,
    pub(crate) is: Option<Sign>,
}

/// Every condition that is given must hold, through any one of its values.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct RegistryDefinition {
    pub(crate) ecosystem: Vec<Ecosystem>,
    pub(crate) role: Vec<Role>,
    /// Whether only a document shows it.
    pub(crate) documented: Option<bool>,
    pub(crate) at: AddressDefinition,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct AddressDefinition {
    pub(crate) host: Vec<HostKind>,
    /// Its host is in one of these lists of `hosts` or `indicators`.
    pub(crate) host_in: Vec<String>,
    /// It is in none of these.
    pub(crate) host_not_in: Vec<String>,
    pub(crate) scheme: Vec<String>,
    /// Whether its domain is named after the ecosystem or one of its tools, as the usual registry's is.
    pub(crate) own_name: Option<bool>,
}

/// What is known against a dependency.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Sign {
    /// Its name is one slip from one under `popular`.
    NearPopular,
    /// Its name is one slip from a library that the code imports and nothing declares, or it has a popular name and is another package or comes from an address.
    InPlaceOfAnother,
    /// A lock file takes it from an address, or under a name, that nothing asked for.
    Diverted,
    /// A lock file takes it from another registry than most of its packages.
    Stray,
    /// A lock file names the registry that it comes from.
    Routed,
    /// An advisory calls it malware.
    Malware,
    /// An advisory calls some of the versions malware that it may get, and it is not popular.
    PerhapsMalware,
    /// An advisory names a fault in its version.
    Vulnerable,
    /// Its manifest is not understood at this place. No other key applies.
    Unreadable,
}

impl DependencyDefinition {
    pub(crate) fn needs_advisories(&self) -> bool {
        matches!(self.is, Some(Sign::Malware | Sign::PerhapsMalware | Sign::Vulnerable))
    }
}
