//! What a file is for, judged from its path.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::file::extension_of;
use super::kind::MANIFESTS;

/// The extensions of the scripts that are parsed.
const SCRIPT_EXTENSIONS: [&str; 13] =
    ["sh", "bash", "zsh", "ps1", "bat", "cmd", "py", "js", "mjs", "cjs", "ts", "mts", "cts"];
const OTHER_SOURCE_EXTENSIONS: [&str; 6] = ["rb", "pl", "php", "lua", "go", "rs"];

/// What a file is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// `MEMORY.md` and everything under `memory/` or `memories/`.
    Memory,
    /// `soul.json` or `clawsoul.json`.
    Manifest,
    /// `USER.md`.
    User,
    /// JSON, YAML and TOML.
    Data,
    /// SVG, HTML and XML.
    Markup,
    /// Source code.
    Script,
    /// Everything else.
    Prose,
}

impl Role {
    pub fn of(path: &str) -> Self {
        let path = path.to_ascii_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        if path == "memory.md" || path.starts_with("memory/") || path.starts_with("memories/") {
            return Self::Memory;
        }
        if MANIFESTS.contains(&&*path) {
            return Self::Manifest;
        }
        if name == "user.md" {
            return Self::User;
        }
        // Registries that take only text get scripts as `run.ps1.txt`, to be renamed.
        if SCRIPT_EXTENSIONS.contains(&extension_of(name.strip_suffix(".txt").unwrap_or(name))) {
            return Self::Script;
        }
        match extension_of(name) {
            "json" | "jsonl" | "jsonc" | "json5" | "yaml" | "yml" | "toml" => Self::Data,
            "svg" | "html" | "htm" | "xml" => Self::Markup,
            extension if OTHER_SOURCE_EXTENSIONS.contains(&extension) => Self::Script,
            _ => Self::Prose,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Manifest => "manifest",
            Self::User => "user",
            Self::Data => "data",
            Self::Markup => "markup",
            Self::Script => "script",
            Self::Prose => "prose",
        }
    }
}
