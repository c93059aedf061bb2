//! A package's dependencies and MCP servers, as reports give them.

use std::ops::Not;

use serde::{Deserialize, Serialize};

/// A package that the scanned package needs, at the place where it is first named.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dependency {
    /// Its name, with its version or range.
    pub value: String,
    /// `npm`, `pypi`, `cargo`, `golang`, `gem`, `conda`, `brew`, `docker`, `system` or `skill`.
    pub ecosystem: String,
    /// Its name.
    pub name: String,
    /// Its package URL.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub purl: Option<String>,
    /// The one version that is installed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The versions that are asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<String>,
    /// `registry`, `url`, `git` or `path`.
    pub source: String,
    /// Where it comes from, unless that is left to the user's own registry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Whether every install gets the same content.
    pub pinned: bool,
    /// Whether only another dependency asks for it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub indirect: bool,
    /// Whether only the package's developers need it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub dev: bool,
    /// The file, relative to the package.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// Whether only a document shows it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub documented: bool,
    /// The advisories that affect it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub advisories: Vec<Advisory>,
}

/// An OSV record that affects a dependency.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Advisory {
    /// The record's id.
    pub id: String,
    /// Other ids of the same fault.
    pub aliases: Vec<String>,
    /// What the advisory is about.
    pub summary: String,
    /// The next version that the advisory does not affect.
    pub fixed: Option<String>,
    /// Whether the dependency is malware, and does not just have a fault.
    pub malware: bool,
}

/// An MCP server that a package sets up.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct McpServer {
    /// Its name.
    pub value: String,
    /// The command line that starts it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Its address, if it is remote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The package URL of what that command fetches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub purl: Option<String>,
    /// The file, relative to the package.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// Whether only a document shows it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub documented: bool,
}
