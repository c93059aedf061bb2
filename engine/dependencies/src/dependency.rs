//! The entries of an inventory. The comments on the enums become the JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_behaviour::FactId;
use soulsieve_package::FileId;
use soulsieve_text::span::Span;

use crate::{Ecosystem, Spec};

/// Where in a package something is named.
#[derive(Debug, Clone)]
pub struct Place {
    pub file: FileId,
    pub span: Span,
    /// The fact of the command or the write that names it, if code does.
    pub fact: Option<FactId>,
    /// Only a document shows it, and no code runs it.
    pub is_documented: bool,
}

/// One mention of a package that is pulled in.
#[derive(Debug, Clone)]
pub struct Dependency {
    pub spec: Spec,
    pub place: Place,
    pub declared: Declared,
    /// Only the package's developers need it.
    pub is_dev: bool,
    /// Only another dependency asks for it.
    pub is_indirect: bool,
    /// A lock file or a manifest has another entry for it, which says more.
    pub is_superseded: bool,
    /// A lock file takes it from an address, or under a name, that nothing asked for.
    pub is_diverted: bool,
    /// Its lock file takes more packages from another registry.
    pub is_a_stray: bool,
    pub advisories: Vec<Advisory>,
}

/// Where a dependency is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Declared {
    /// A list that its author keeps.
    Manifest,
    /// A lock file, or the package itself in `node_modules`.
    Lock,
    /// A command that installs it.
    Command,
    /// A command that fetches and runs it, unless it is installed.
    Run,
}

/// What is known against a dependency.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Advisory {
    pub id: String,
    pub aliases: Vec<String>,
    pub summary: String,
    /// The next version that is not affected.
    pub fixed: Option<String>,
    pub is_malware: bool,
    /// False if only some of the versions that may be installed are affected.
    pub is_certain: bool,
}

/// A registry that is used in place of the user's own, or beside it.
#[derive(Debug, Clone)]
pub struct Registry {
    pub ecosystem: Ecosystem,
    pub url: String,
    pub role: Role,
    pub place: Place,
}

/// What a registry is used for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "RegistryRole")]
pub enum Role {
    /// It serves the package's own installs.
    Replacing,
    /// It is asked beside the usual one, and can answer for any name.
    Extra,
    /// It is written into the user's settings, for all later installs.
    Lasting,
}

/// A part of a manifest that was not understood.
#[derive(Debug, Clone)]
pub struct ManifestFault {
    pub place: Place,
    pub why: String,
}

impl Dependency {
    pub(crate) fn new(spec: Spec, place: Place, declared: Declared) -> Self {
        Self {
            spec,
            place,
            declared,
            is_dev: false,
            is_indirect: declared == Declared::Lock,
            is_superseded: false,
            is_diverted: false,
            is_a_stray: false,
            advisories: Vec::new(),
        }
    }
}
