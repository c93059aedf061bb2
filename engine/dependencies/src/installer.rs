//! Commands that fetch packages, as packs describe them. The comments here become the JSON
//! Schema's descriptions.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Ecosystem;

/// Some commands that name packages in the same way.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Installer {
    pub(crate) ecosystem: Ecosystem,
    /// Each a program and its subcommands, in lower case. A word may have `|` between its choices, and one `*`.
    pub(crate) commands: Vec<String>,
    /// What the operands after those are.
    #[serde(default)]
    pub(crate) takes: Takes,
    /// The options that take a value, beyond those below.
    #[serde(default)]
    pub(crate) options: Vec<String>,
    /// Options that name further packages.
    #[serde(default)]
    pub(crate) also: Vec<String>,
    /// Options that name the package, in place of any operand.
    #[serde(default)]
    pub(crate) instead: Vec<String>,
    /// Options that name a requirements file.
    #[serde(default)]
    pub(crate) lists: Vec<String>,
    /// Options that give its version.
    #[serde(default)]
    pub(crate) version: Vec<String>,
    /// Options that give the repository that it is built from.
    #[serde(default)]
    pub(crate) git: Vec<String>,
    /// Options that give another registry.
    #[serde(default)]
    pub(crate) registry: Vec<String>,
    /// Options that give a further one.
    #[serde(default)]
    pub(crate) extra_registry: Vec<String>,
    /// What it puts before a name, as `npm create` does.
    #[serde(default)]
    pub(crate) prefix: String,
}

/// What the operands of an installer are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Takes {
    /// Packages.
    #[default]
    Packages,
    /// One package, and then other things.
    Package,
    /// A package that it runs, and that one's arguments.
    Program,
    /// No packages.
    Nothing,
    /// A folder, of which it builds the packages that `instead` names. Those are then no dependencies.
    Sources,
    /// The registry for all later installs.
    Registry,
    /// The name of an MCP server, and its address or command.
    Server,
}

impl Installer {
    pub(crate) fn takes_a_value(&self, option: &str) -> bool {
        let Self { options, also, instead, lists, version, git, registry, extra_registry, .. } =
            self;
        [options, also, instead, lists, version, git, registry, extra_registry]
            .into_iter()
            .flatten()
            .any(|known| known == option)
    }
}
