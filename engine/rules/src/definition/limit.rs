//! The `limit` rule kind, as written: what a package may do, as entries to allow or deny.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An entry is a hit if it is denied, or if something is allowed and it is not. With neither, every entry is a hit.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Limit")]
pub struct LimitDefinition {
    pub on: Limited,
    #[serde(default)]
    pub(crate) allow: Vec<String>,
    #[serde(default)]
    pub(crate) deny: Vec<String>,
    /// Names of lists of `hosts`, `indicators` or `values`.
    #[serde(default)]
    pub(crate) allow_lists: Vec<String>,
    #[serde(default)]
    pub(crate) deny_lists: Vec<String>,
    /// What is in these lists is no entry at all.
    #[serde(default)]
    pub(crate) skip_lists: Vec<String>,
    /// What only a document shows is no entry.
    #[serde(default)]
    pub(crate) skip_documents: bool,
}

/// What a limit is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Limited {
    /// The hosts that it contacts, or takes packages from.
    Hosts,
    /// The files that it reads.
    Reads,
    /// The files that it writes or deletes.
    Writes,
    /// The variables that it takes from the environment.
    Variables,
    /// The programs that it runs, other than its own scripts.
    Commands,
    /// The tools and permissions that it asks its host for.
    Grants,
    /// The commands and addresses of its MCP servers.
    Servers,
    /// What it sets to start by itself.
    Startup,
    /// Its licence, or `none`.
    Licenses,
    /// Who it comes from, or `unknown`.
    Publishers,
    /// The dependencies that are not pinned.
    Unpinned,
    /// The files that it reads, but for its own keys to its own services.
    ForeignFiles,
    /// The variables that it takes, but for its own keys to its own services.
    ForeignVariables,
    /// Requests to a host that is not constant.
    ComputedHosts,
    /// Programs and code that are not constant.
    ComputedCommands,
    /// Files read at a path whose start is not constant.
    ComputedReads,
    /// Files written or deleted at such a path.
    ComputedWrites,
    /// Variables whose name is not constant, and the whole environment.
    ComputedVariables,
    /// The libraries that no model describes.
    UnknownLibraries,
    /// Code in a language that is not parsed, with faults in its syntax, or too entangled to follow in detail.
    UnknownCode,
}
