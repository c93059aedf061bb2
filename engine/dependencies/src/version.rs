//! Versions, in the order that their ecosystem gives them.

use std::str::FromStr;

use crate::{Ecosystem, Spec};

/// A parsed version. Only versions of the same ecosystem can be compared.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Python(pep440_rs::Version),
    Semantic(semver::Version),
}

impl Version {
    pub fn parse(ecosystem: Ecosystem, text: &str) -> Option<Self> {
        if ecosystem == Ecosystem::Pypi {
            return text.parse().ok().map(Self::Python);
        }
        // What follows `+` has no part in the order.
        let text = text.trim_start_matches('v').split('+').next()?;
        let numbers = text.split('-').next()?;
        let padding = ".0".repeat(2_usize.saturating_sub(numbers.matches('.').count()));
        format!("{numbers}{padding}{}", &text[numbers.len()..]).parse().ok().map(Self::Semantic)
    }
}

impl Spec {
    /// Whether its range lets an install take this version.
    pub fn admits(&self, version: &str) -> bool {
        admits(self.ecosystem, self.range.as_deref(), version)
    }
}

/// Whether a range lets an install take this version. A range that is not understood admits any
/// version.
pub(crate) fn admits(ecosystem: Ecosystem, range: Option<&str>, version: &str) -> bool {
    let is_within = |range| match Version::parse(ecosystem, version)? {
        Version::Python(version) => {
            Some(pep440_rs::VersionSpecifiers::from_str(range).ok()?.contains(&version))
        }
        Version::Semantic(version) if ecosystem == Ecosystem::Cargo => {
            Some(semver::VersionReq::parse(range).ok()?.matches(&version))
        }
        Version::Semantic(_) => {
            let version = nodejs_semver::Version::parse(version).ok()?;
            Some(nodejs_semver::Range::parse(range).ok()?.satisfies(&version))
        }
    };
    range.and_then(is_within).unwrap_or(true)
}
