//! Loads rule packs and compiles them. This module also re-exports the types of packs as written.

mod behaviour_check;
mod bundle;
mod compile;
mod contents;
mod context_check;
mod dependency_check;
mod field_check;
mod files;
mod imports;
mod indicator_lists;
mod limit;
mod parse;
mod policy;
mod problem;
mod sections;
mod selection;
mod soulscan;
mod trust;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use behaviour_check::Unmet;
pub use compile::{Image, Rule, RuleSet, Rules};
pub use contents::MAIN_FILE;
pub use context_check::Check;
pub use dependency_check::DependencyCheck;
pub use files::{PackFiles, read_file};
use indicator_lists::IndicatorLists;
pub use limit::LimitCheck;
use parse::{name_and_version, parse_section, soulscan_rules};
pub use policy::{Policy, PolicyDefinition, PolicyException};
pub use problem::{PackError, Problem, Source};
use sections::LazyTerms;
pub use sections::{NamedList, Sections};
pub use selection::LocatedRule;
use serde::{Deserialize, Serialize};
use soulsieve_matcher::Pattern;
use soulsieve_package::hosts;
pub use trust::{KeyError, Pin, TrustedKey, signature_path};

pub use crate::condition::View;
pub use crate::definition::{
    About, Answers, Cases, ConditionDefinition, Details, Example, ExampleError, Extension, Guard,
    Limited, ListDefinition, Matches, Measured, PartDefinition, Question, RuleDefinition, Section,
    Status, TermDefinition, When, as_written, without_defaults,
};
pub use crate::knowledge::Knowledge;
use crate::regex_parser::RegexParser;

index_vec::define_index_type! {
    /// A pack's place in the order of loading.
    pub struct PackId = u32;
}

/// Packs in the order of loading.
pub type Packs = index_vec::IndexVec<PackId, Pack>;

/// A versioned set of rules, parsed but not yet compiled.
#[derive(Debug, Clone)]
pub struct Pack {
    #[doc(hidden)]
    pub info: PackInfo,
    #[doc(hidden)]
    pub files: Arc<PackFiles>,
    #[doc(hidden)]
    pub sections: Sections,
    /// The pack's indicator lists, by name.
    indicators: IndicatorLists,
    /// This project's tests check the built-in packs, so they are not checked again at every start.
    #[doc(hidden)]
    pub is_built_in: bool,
    /// The pack's rules are not in use, but later packs may use its term lists, checks and masks.
    #[doc(hidden)]
    pub is_library_only: bool,
}

/// The name, version and digest of a pack. A report lists them for the packs that it was made with.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PackInfo {
    /// The pack's name.
    pub name: String,
    /// The pack's semantic version.
    pub version: String,
    /// `blake3:` followed by the hash of all the pack's files.
    pub digest: String,
}

impl fmt::Display for PackInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

impl Pack {
    /// Loads a pack from a folder that holds a `pack.yaml`, or from one file. The file may be a
    /// pack in YAML, a bundle that `soulsieve rules pack` built, or SoulScan's `scan-rules.json`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, PackError> {
        Self::parse(PackFiles::read(path.as_ref())?)
    }

    /// Loads a pack from one file, if the `.minisig` file beside it holds its signature by one of
    /// `keys`. The signature is verified before anything is parsed.
    pub fn load_signed(path: impl AsRef<Path>, keys: &[TrustedKey]) -> Result<Self, PackError> {
        let path = path.as_ref();
        Self::parse(PackFiles::from_bytes(path, trust::read_signed(path, keys)?)?)
    }

    /// Parses a pack that is one YAML text.
    pub fn from_yaml(text: &str) -> Result<Self, PackError> {
        Self::parse(PackFiles::from_bytes(MAIN_FILE.as_ref(), text.into())?)
    }

    /// The packs that every scanner starts with.
    pub fn built_in() -> Vec<Self> {
        soulsieve_rulepacks::PACKS
            .iter()
            .map(|pack| {
                Self::parse_with(PackFiles::embedded(pack), Some(pack))
                    .unwrap_or_else(|error| panic!("a built-in pack is broken: {error}"))
            })
            .collect()
    }

    /// The pack's name, version and digest.
    pub fn info(&self) -> &PackInfo {
        &self.info
    }

    #[doc(hidden)]
    pub fn parse(files: PackFiles) -> Result<Self, PackError> {
        Self::parse_with(files, None)
    }

    /// Parses the files of a pack. For a built-in pack, `embedded` has the JSON and the digest that
    /// the build prepared.
    fn parse_with(
        mut files: PackFiles,
        embedded: Option<&soulsieve_rulepacks::Pack>,
    ) -> Result<Self, PackError> {
        let mut sections = Vec::new();
        let mut lazy_terms = Vec::new();
        let mut scripts = Vec::new();
        let mut problems = Vec::new();
        let mut header = None;
        for source in files.sources() {
            let source = source?;
            if source.name.ends_with(".rhai") {
                scripts.push(source);
                continue;
            }
            let prebuilt_json = embedded
                .and_then(|pack| pack.files.iter().find(|file| file.name == source.name)?.json);
            if let Some(json) = prebuilt_json {
                if source.name.starts_with(hosts::FOLDER) {
                    // The table of agent hosts reads these files by itself.
                    continue;
                }
                if source.name.starts_with("terms/") {
                    lazy_terms.push(LazyTerms::new(source, json));
                    continue;
                }
            }
            let section = if files.is_a_policy() {
                policy::as_section(&source)
            } else {
                match (prebuilt_json, soulscan_rules(&source)?) {
                    (Some(json), _) => serde_json::from_str(json)
                        .map_err(|error| source.problem(error.to_string(), &[])),
                    (None, Some(converted)) => {
                        parse_section(&Source { text: converted.into(), ..source.clone() })
                    }
                    (None, None) => parse_section(&source),
                }
            };
            let parsed =
                section.and_then(|section| Ok((name_and_version(&source, &section)?, section)));
            match parsed {
                Ok((own_header, section)) => {
                    header = header.or(own_header);
                    sections.push((source, section));
                }
                Err(problem) => problems.push(problem),
            }
        }
        if !problems.is_empty() {
            return Err(PackError { problems });
        }
        let indicators = indicator_lists::load(&mut files, &sections)?;
        let (name, version) = header.ok_or_else(|| {
            Problem::in_file(&files.origin, format!("the pack has no {MAIN_FILE}"))
        })?;
        let digest = match embedded {
            // The build hashed the files as saved, so its digest holds unless line ends differ.
            Some(pack) if files.digest_as_saved.is_none() => pack.digest.to_owned(),
            _ => files.digest(),
        };
        let info = PackInfo { name, version, digest };
        Ok(Self {
            info,
            files: Arc::new(files),
            sections: Sections {
                parsed: sections.into(),
                lazy_terms: lazy_terms.into(),
                scripts: scripts.into(),
            },
            indicators,
            is_built_in: embedded.is_some(),
            is_library_only: false,
        })
    }

    /// The regexes of a built-in pack were parsed when the program was built.
    fn regex_parser(&self) -> RegexParser {
        if self.is_built_in { |source| Ok(Pattern::known(source)) } else { Pattern::parse }
    }
}
