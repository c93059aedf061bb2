//! The kinds of package, and the files that mark them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// On other systems macOS keeps the attributes of `x` in a file `._x`.
pub(super) const APPLE_DOUBLE: &str = "._";

/// The names of a Soul Spec manifest, in order of precedence.
pub(super) const MANIFESTS: [&str; 2] = ["soul.json", "clawsoul.json"];

/// The format of a package. Where a folder has several markers, the kind listed first wins.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// Has a `soul.json` manifest, or the old `clawsoul.json`.
    SoulSpec,
    /// Has a `SOUL.md` and no manifest.
    Workspace,
    /// Has a `SKILL.md`.
    Skill,
    /// Has a `*.soul.md` file.
    SoulMd,
    /// Has a host's plugin or marketplace manifest.
    Plugin,
    /// A host's own folder in the user's home, such as `.claude`.
    AgentHome,
    /// Has any other file or folder that a host loads, such as `CLAUDE.md`.
    Project,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::SoulSpec,
        Self::Workspace,
        Self::Skill,
        Self::SoulMd,
        Self::Plugin,
        Self::AgentHome,
        Self::Project,
    ];

    /// The name that reports and `--kind` use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::SoulSpec => "soul-spec",
            Self::Workspace => "workspace",
            Self::Skill => "skill",
            Self::SoulMd => "soul-md",
            Self::Plugin => "plugin",
            Self::AgentHome => "agent-home",
            Self::Project => "project",
        }
    }

    /// The kind of a folder that holds files of these names, if it is a package.
    pub fn marked_by(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Self> {
        let kinds = names.into_iter().filter_map(|name| {
            match name.as_ref().to_ascii_lowercase().as_str() {
                name if MANIFESTS.contains(&name) => Some(Self::SoulSpec),
                "soul.md" => Some(Self::Workspace),
                "skill.md" => Some(Self::Skill),
                name => (name.ends_with(".soul.md") && !name.starts_with(APPLE_DOUBLE))
                    .then_some(Self::SoulMd),
            }
        });
        kinds.min()
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
