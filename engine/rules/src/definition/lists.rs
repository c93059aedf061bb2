//! The entries of a pack's lists, as written: terms, owners of secrets, homes and indicator files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_behaviour::Glob;
use soulsieve_matcher::IndicatorKind;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a phrase in quotes, or `regex: PATTERN`")]
pub enum TermDefinition {
    /// Words, with `(a|b)`, `stem*`, `optional?`, `<other-list>` and gaps such as `~3`.
    Phrase(String),
    /// A pattern that matches the folded text from the start of a word.
    Regex { regex: String },
}

/// A service's secrets, and where that service takes them.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Owner {
    /// Names of variables, and paths of files.
    pub(crate) secrets: Vec<Glob>,
    /// Registrable domains.
    pub(crate) hosts: Vec<String>,
}

/// The real home of an agent host or a tool.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Home {
    /// The names that people trust it by, in lower case and without hyphens.
    #[serde(default)]
    pub(crate) names: Vec<String>,
    /// Domains with their subdomains, and accounts such as `github.com/acme`.
    pub(crate) at: Vec<String>,
}

/// A text file in the pack's folder, with one entry a line.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "IndicatorList")]
pub struct ListDefinition {
    pub kind: ListKind,
    /// Its path below the pack's folder.
    pub file: String,
}

/// What an indicator list holds.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ListKind {
    /// Host names, each with its subdomains.
    Hosts,
    /// IPv4 and IPv6 addresses, networks and ranges.
    Addresses,
    /// URLs, each with what lies below it, under any scheme and port.
    Urls,
    /// The SHA-256 of files.
    Hashes,
    /// Exact strings of at least 8 bytes.
    Strings,
}

impl From<ListKind> for IndicatorKind {
    fn from(kind: ListKind) -> Self {
        match kind {
            ListKind::Hosts => Self::Hosts,
            ListKind::Addresses => Self::Addresses,
            ListKind::Urls => Self::Urls,
            ListKind::Hashes => Self::Hashes,
            ListKind::Strings => Self::Strings,
        }
    }
}
