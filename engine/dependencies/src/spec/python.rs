//! Python's requirements, as PEP 508 and pip have them.

use pep440_rs::Operator;
use pep508_rs::{Requirement, VersionOrUrl};

use super::{LONGEST_SPEC, Source, Spec};
use crate::Ecosystem::Pypi;

/// These may stand inside a name, but not at its ends.
const SEPARATORS: [char; 3] = ['-', '_', '.'];

impl Spec {
    /// `name[extras] >= 1 ; marker`, `name @ address`, or an address alone.
    pub(crate) fn of_python(line: &str) -> Option<Self> {
        // The marker is cut off. It says only on which machines the package is installed, and its
        // parser takes exponential time.
        let line = line.split(';').next().filter(|line| line.len() <= LONGEST_SPEC)?.trim();
        let name = names_in(line).next()?;
        if let Some(unnamed) = Self::at(Pypi, line) {
            let egg = line
                .split_once("egg=")
                .and_then(|(_, egg)| Self::named(Pypi, egg.split(['&', '[']).next()?));
            return Some(Self {
                name: egg.map_or(unnamed.name.clone(), |egg| egg.name),
                ..unnamed
            });
        }
        let spec = Self::named(Pypi, name)?;
        if let Some((_, address)) = line.split_once('@') {
            let address = address.trim();
            let path =
                || address.starts_with(['.', '/', '$']).then(|| Source::Path(address.to_owned()));
            return Some(spec.with_source(Source::at(address).or_else(path)?));
        }
        // `pep508_rs` panics if the name or an extra ends in a separator.
        if names_in(line).any(|name| name.ends_with(SEPARATORS)) {
            return None;
        }
        // The default URL type of `pep508_rs` would expand this machine's environment variables.
        let requirement: Requirement<url::Url> = line.parse().ok()?;
        let Some(VersionOrUrl::VersionSpecifier(wanted)) = requirement.version_or_url else {
            return Some(spec);
        };
        Some(match &wanted[..] {
            [only] if matches!(only.operator(), Operator::Equal | Operator::ExactEqual) => {
                Self { version: Some(only.version().to_string()), ..spec }
            }
            _ => Self { range: Some(wanted.to_string().replace(' ', "")), ..spec },
        })
    }

    /// uv's tools and Poetry also take `name@1.2` and `name@latest`.
    pub(super) fn of_python_word(word: &str) -> Option<Self> {
        Self::of_python(word).or_else(|| {
            let (name, wanted) = word.split_once(['@', '='])?;
            Some(Self::of_python(name)?.with_version(wanted.trim_start_matches('=')))
        })
    }
}

/// A requirement's name and then its extras, perhaps with empty texts between them.
fn names_in(line: &str) -> impl Iterator<Item = &str> {
    let before_the_version = line.split(['<', '>', '=', '!', '~']).next().unwrap_or_default();
    before_the_version.split(|c: char| !c.is_ascii_alphanumeric() && !SEPARATORS.contains(&c))
}
