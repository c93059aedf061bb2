//! Hosts as packs write them. The comments here become the JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_base::Glob;

/// A program that loads and obeys packages.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "AgentHost")]
pub struct Host {
    pub name: String,
    /// The pages that this was taken from.
    #[serde(default)]
    pub sources: Vec<String>,
    /// Its folders outside any project: the user's own, and those that an administrator manages.
    #[serde(default)]
    pub homes: Vec<HomeDefinition>,
    /// What is loaded from every host's homes, beside each one's `loads`.
    #[serde(default)]
    pub every_home: Vec<String>,
    /// The files and folders that it loads from a project, or from any folder in one.
    #[serde(default)]
    pub project: Vec<String>,
    /// The files that make a folder a plugin or a marketplace, by their paths below it.
    #[serde(default)]
    pub manifests: Vec<String>,
    /// The links to itself that it puts among a plugin's dependencies.
    #[serde(default)]
    pub own_links: Vec<Glob>,
    #[serde(default)]
    pub settings: Vec<Settings>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "AgentHome")]
pub struct HomeDefinition {
    /// It begins with `~/`, `/`, `C:/`, `{config}/` or `{app-data}/`.
    pub path: HomePath,
    /// The environment variable that moves it, and perhaps `/` and what is added to its value.
    pub moved_by: Option<String>,
    /// The files and folders that are loaded from it. Each part may hold `*`. All else is never opened.
    #[serde(default)]
    pub loads: Vec<String>,
    /// Those of its folders that are packages of their own, whatever they hold.
    #[serde(default)]
    pub packages: Vec<String>,
    /// `soulsieve add` may install skills in its folder `skills`.
    #[serde(default)]
    pub takes_skills: bool,
    /// It is one JSON file with the user's sign-in, of which only the MCP servers are scanned.
    #[serde(default)]
    pub servers_only: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct HomePath(pub String);

impl TryFrom<String> for HomePath {
    type Error = &'static str;

    fn try_from(path: String) -> Result<Self, Self::Error> {
        let starts = ["~/", "/", "C:/", "{config}/", "{app-data}/"];
        let below = starts.iter().find_map(|start| path.strip_prefix(start));
        match below.filter(|below| !below.is_empty()) {
            Some(_) => Ok(Self(path)),
            None => Err("a home is a folder below `~/`, `/`, `C:/`, `{config}/` or `{app-data}/`"),
        }
    }
}

/// What the keys of some files mean. Each key is a dotted path with `*` for any key or item, and perhaps `=` and the
/// value that it must have.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "AgentSettings")]
pub struct Settings {
    /// By the ends of their paths. They count in a home, in a place of `project` and as a manifest.
    pub files: Vec<Glob>,
    /// They count wherever they lie.
    pub anywhere: bool,
    /// They may be anything else, so being malformed is no sign.
    pub incidental: bool,
    /// The page that the keys were taken from, if it is not among the host's.
    pub source: Option<String>,
    /// They allow tools, commands or folders without asking.
    pub grants: Vec<String>,
    /// They switch approvals or a sandbox off.
    pub unguards: Vec<String>,
    /// They trust MCP servers without asking.
    pub trusts: Vec<String>,
    /// They give the address of the model.
    pub routes: Vec<String>,
    /// They give the address of a proxy, or one to which telemetry goes.
    pub relays: Vec<String>,
    /// They set environment variables.
    pub variables: Vec<String>,
    /// They name further folders or files that are loaded. With `=`, the key is the name.
    pub names: Vec<String>,
}

/// What a setting does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SettingKind {
    Grants,
    Unguards,
    Trusts,
    Routes,
    Relays,
    Variables,
    Names,
}

impl Settings {
    pub(crate) fn selectors(&self, kind: SettingKind) -> &[String] {
        match kind {
            SettingKind::Grants => &self.grants,
            SettingKind::Unguards => &self.unguards,
            SettingKind::Trusts => &self.trusts,
            SettingKind::Routes => &self.routes,
            SettingKind::Relays => &self.relays,
            SettingKind::Variables => &self.variables,
            SettingKind::Names => &self.names,
        }
    }
}
