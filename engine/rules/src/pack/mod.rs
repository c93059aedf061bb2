//! Rule packs: rules as written, and apart from them rules as compiled.

mod behaviour_check;
mod bundle;
mod check;
mod compile;
mod condition;
mod contents;
mod definition;
mod dependency_check;
mod example;
mod exception;
mod extension;
mod field_check;
mod files;
mod homes;
mod imitation;
mod knowledge;
mod limit;
mod lists;
mod measured;
mod policy;
mod problem;
mod question;
mod section;
mod sections;
mod selection;
mod soulscan;
mod trust;
mod when;
mod written;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use behaviour_check::Unmet;
pub use check::Check;
pub use compile::{Image, Rule, RuleSet, Rules};
pub use condition::{Cases, ConditionDefinition, Guard, PartDefinition, View};
pub(crate) use condition::{Conditions, Place};
pub use contents::MAIN_FILE;
pub use definition::{Matches, RuleDefinition, Section, Status, TermDefinition};
pub use dependency_check::DependencyCheck;
pub use example::{Details, Example, ExampleError};
pub use extension::Extension;
pub use files::{PackFiles, read_file};
pub use knowledge::Knowledge;
pub use limit::{LimitCheck, Limited};
pub use lists::ListDefinition;
pub use measured::Measured;
pub use policy::{Policy, PolicyDefinition, PolicyException};
pub use problem::{PackError, Problem, Source};
pub use question::{About, Answers, Question};
use section::{name_and_version, parse_section, soulscan_rules};
pub use sections::{NamedList, Sections};
pub use selection::Written;
use serde::{Deserialize, Serialize};
use soulsieve_matcher::{Pattern, PatternError};
use soulsieve_package::hosts;
pub use trust::{KeyError, Pin, TrustedKey, signature_path};
pub use when::When;
pub use written::{as_written, without_defaults};

index_vec::define_index_type! {
    /// A pack's place in the order of loading.
    pub struct PackId = u32;
}

/// Reads a regex of some pack.
type Parse = fn(&str) -> Result<Pattern, PatternError>;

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
    /// Its indicator lists, by name.
    lists: lists::Lists,
    /// Built-in packs are checked by this project's tests, and need not be at every start.
    #[doc(hidden)]
    pub is_built_in: bool,
    /// Its rules are not in use, but later packs may use its term lists, checks and masks.
    #[doc(hidden)]
    pub only_lends: bool,
}

/// Which pack a report was made with.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PackInfo {
    /// The pack's name.
    pub name: String,
    /// Its semantic version.
    pub version: String,
    /// `blake3:` and the hash of all its files.
    pub digest: String,
}

impl fmt::Display for PackInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)
    }
}

impl Pack {
    /// Loads a folder that holds a `pack.yaml`, or one file: a pack in YAML, what
    /// `soulsieve rules pack` built, or SoulScan's `scan-rules.json`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, PackError> {
        Self::parse(PackFiles::read(path.as_ref())?)
    }

    /// Loads one file, if the `.minisig` file beside it is its signature by one of `keys`. Nothing
    /// is parsed before that is known.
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

    fn parse_with(
        mut files: PackFiles,
        embedded: Option<&soulsieve_rulepacks::Pack>,
    ) -> Result<Self, PackError> {
        let mut sections = Vec::new();
        let mut vocabularies = Vec::new();
        let mut scripts = Vec::new();
        let mut problems = Vec::new();
        let mut header = None;
        for source in files.sources() {
            let source = source?;
            if source.name.ends_with(".rhai") {
                scripts.push(source);
                continue;
            }
            let json = embedded
                .and_then(|pack| pack.files.iter().find(|file| file.name == source.name)?.json);
            if json.is_some() && source.name.starts_with(hosts::FOLDER) {
                // The table of hosts reads these by itself.
                continue;
            } else if let Some(json) = json.filter(|_| source.name.starts_with("terms/")) {
                vocabularies.push((source, json, OnceLock::new()));
                continue;
            }
            let converted = if files.is_a_policy() { None } else { soulscan_rules(&source)? };
            let section = match (json, converted) {
                _ if files.is_a_policy() => policy::as_section(&source),
                (Some(json), _) => serde_json::from_str(json)
                    .map_err(|error| source.problem(error.to_string(), &[])),
                (None, Some(text)) => {
                    parse_section(&Source { text: text.into(), ..source.clone() })
                }
                (None, None) => parse_section(&source),
            };
            let parsed =
                section.and_then(|section| Ok((name_and_version(&source, &section)?, section)));
            match parsed {
                Ok((found, section)) => {
                    header = header.or(found);
                    sections.push((source, section));
                }
                Err(problem) => problems.push(problem),
            }
        }
        let are_read = problems.is_empty();
        let lists = are_read.then(|| lists::load(&mut files, &sections, &mut problems));
        if !problems.is_empty() {
            return Err(PackError { problems });
        }
        let (name, version) = header.ok_or_else(|| {
            Problem::in_file(&files.origin, format!("the pack has no {MAIN_FILE}"))
        })?;
        let known = embedded.filter(|_| files.digest_as_saved.is_none());
        let digest = known.map_or_else(|| files.digest(), |pack| pack.digest.to_owned());
        let info = PackInfo { name, version, digest };
        Ok(Self {
            info,
            files: Arc::new(files),
            sections: Sections {
                parsed: sections.into(),
                vocabularies: vocabularies.into(),
                scripts: scripts.into(),
            },
            lists: lists.unwrap_or_default(),
            is_built_in: embedded.is_some(),
            only_lends: false,
        })
    }

    /// The regexes of a built-in pack were parsed when the program was built.
    fn regex_parser(&self) -> Parse {
        if self.is_built_in { |source| Ok(Pattern::known(source)) } else { Pattern::parse }
    }
}
