//! The places that packages come from. The comments here become the JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A family of packages that share their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ecosystem {
    Npm,
    Pypi,
    Cargo,
    Golang,
    Gem,
    Conda,
    Brew,
    Docker,
    /// A package of the operating system.
    System,
    /// Another skill or plugin.
    Skill,
}

impl Ecosystem {
    /// The ecosystems that advisories are matched for, each with OSV's name for it.
    pub const IN_OSV: [(Self, &str); 5] = [
        (Self::Npm, "npm"),
        (Self::Pypi, "PyPI"),
        (Self::Cargo, "crates.io"),
        (Self::Golang, "Go"),
        (Self::Gem, "RubyGems"),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pypi => "pypi",
            Self::Cargo => "cargo",
            Self::Golang => "golang",
            Self::Gem => "gem",
            Self::Conda => "conda",
            Self::Brew => "brew",
            Self::Docker => "docker",
            Self::System => "system",
            Self::Skill => "skill",
        }
    }

    /// The canonical spelling of a name. Names that the registry treats as equal get the same
    /// spelling.
    pub fn normalise(self, name: &str) -> String {
        match self {
            Self::Pypi => {
                let words = name.split(['-', '_', '.']).filter(|word| !word.is_empty());
                words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
            }
            Self::Cargo => name.replace('_', "-").to_ascii_lowercase(),
            _ => name.to_owned(),
        }
    }

    /// Whether a domain is named after the ecosystem's language or one of its tools. The usual
    /// registry's domain is, but anyone can register such a name.
    pub fn is_namesake_of(self, domain: &str) -> bool {
        let names: &[&str] = match self {
            Self::Npm => &["npm", "yarn"],
            Self::Pypi => &["pypi", "python"],
            other => &[other.name()],
        };
        // Under `.org` and `.com`, the plain variants of a name were registered long ago.
        let label = domain.strip_suffix(".org").or_else(|| domain.strip_suffix(".com"));
        let mut rests = names.iter().filter_map(|name| label?.strip_prefix(name));
        rests.any(|rest| rest.chars().all(|c| c.is_ascii_alphabetic()))
    }
}
