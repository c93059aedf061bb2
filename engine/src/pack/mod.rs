//! Rule packs: rules as written, and apart from them rules as compiled.

mod bundle;
mod compile;
mod definition;
mod example;
mod field_check;
mod files;
mod problem;
mod selection;
mod soulscan;
mod trust;
mod when;
mod written;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub(crate) use compile::{Rule, RuleSet};
use definition::{CheckDefinition, FORMAT, Header};
pub(crate) use definition::{Question, RuleDefinition, Section, Status, TermDefinition};
pub(crate) use example::Example;
pub(crate) use files::{PackFiles, read_file};
pub(crate) use problem::Source;
pub use problem::{PackError, Problem};
pub(crate) use selection::Written;
use serde::{Deserialize, Serialize};
pub(crate) use trust::signature_path;
pub use trust::{Pin, TrustedKey};
pub(crate) use when::When;
pub(crate) use written::as_written;

/// The file of a pack folder that names the pack.
pub(crate) const MAIN_FILE: &str = "pack.yaml";

/// A versioned set of rules, parsed but not yet compiled.
#[derive(Debug, Clone)]
pub struct Pack {
    pub(crate) info: PackInfo,
    pub(crate) files: Arc<PackFiles>,
    /// Each YAML file and what it says.
    sections: Arc<[(Source, Section)]>,
    /// Each Rhai file.
    scripts: Arc<[Source]>,
    /// Built-in packs are checked by this project's tests, and need not be at every start.
    is_built_in: bool,
    /// Its rules are not in use, but later packs may use its term lists, checks and masks.
    pub(crate) only_lends: bool,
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
            .map(|(name, files)| {
                Self::parse_with(PackFiles::embedded(name, files), files)
                    .unwrap_or_else(|error| panic!("a built-in pack is broken: {error}"))
            })
            .collect()
    }

    /// The pack's name, version and digest.
    pub fn info(&self) -> &PackInfo {
        &self.info
    }

    pub(crate) fn parse(files: PackFiles) -> Result<Self, PackError> {
        Self::parse_with(files, &[])
    }

    fn parse_with(
        files: PackFiles,
        embedded: &[soulsieve_rulepacks::File],
    ) -> Result<Self, PackError> {
        let (mut sections, mut scripts, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        let mut header = None;
        for source in files.sources() {
            let source = source?;
            if source.name.ends_with(".rhai") {
                scripts.push(source);
                continue;
            }
            let json =
                embedded.iter().find(|file| file.name == source.name).and_then(|file| file.json);
            let section = match (json, soulscan_rules(&source)?) {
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
        if !problems.is_empty() {
            return Err(PackError { problems });
        }
        let (name, version) = header.ok_or_else(|| {
            Problem::in_file(&files.origin, format!("the pack has no {MAIN_FILE}"))
        })?;
        let info = PackInfo { name, version, digest: files.digest() };
        Ok(Self {
            info,
            files: Arc::new(files),
            sections: sections.into(),
            scripts: scripts.into(),
            is_built_in: !embedded.is_empty(),
            only_lends: false,
        })
    }

    /// The pack as a `pack.yaml`, if it is SoulScan's `scan-rules.json`.
    pub(crate) fn converted(&self) -> Option<String> {
        self.sections.iter().find_map(|(source, _)| soulscan_rules(source).ok()?)
    }

    /// Each term list as written. One name may come several times.
    pub(crate) fn term_lists(
        &self,
    ) -> impl Iterator<Item = (&Source, &String, &Vec<TermDefinition>)> {
        self.sections.iter().flat_map(|(source, section)| {
            section.terms.iter().map(move |(name, terms)| (source, name, terms))
        })
    }

    /// Each context check's name and script.
    pub(crate) fn checks(&self) -> impl Iterator<Item = (&Source, &str, &str)> {
        let in_files = self
            .scripts
            .iter()
            .filter_map(|source| Some((source, check_name(source)?, &*source.text)));
        in_files.chain(self.inline_checks().filter_map(|(source, name, check)| match check {
            CheckDefinition::Script(script) => Some((source, name, script.as_str())),
            CheckDefinition::Group(_) => None,
        }))
    }

    pub(crate) fn check_groups(&self) -> impl Iterator<Item = (&Source, &str, &[String])> {
        self.inline_checks().filter_map(|(source, name, check)| match check {
            CheckDefinition::Group(members) => Some((source, name, &members[..])),
            CheckDefinition::Script(_) => None,
        })
    }

    fn inline_checks(&self) -> impl Iterator<Item = (&Source, &str, &CheckDefinition)> {
        self.sections.iter().flat_map(|(source, section)| {
            section.checks.iter().map(move |(name, check)| (source, name.as_str(), check))
        })
    }

    /// The Rhai files that hold functions for all of the pack's scripts.
    pub(crate) fn libraries(&self) -> impl Iterator<Item = &Source> {
        self.scripts.iter().filter(|source| check_name(source).is_none())
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &Arc<RuleDefinition>> {
        self.sections.iter().flat_map(|(_, section)| &section.rules)
    }

    /// Whether the pack has a part in a scan without a model.
    pub(crate) fn is_static(&self) -> bool {
        self.rules().any(|rule| rule.matches.semantic.is_none()) || self.rules().next().is_none()
    }

    /// The files that this pack's `manifest` examples start from.
    pub(crate) fn example_base(&self) -> Option<&example::Files> {
        self.sections.iter().find_map(|(_, section)| section.example_base.as_ref())
    }
}

fn check_name(source: &Source) -> Option<&str> {
    source.name.strip_prefix("checks/")?.strip_suffix(".rhai")
}

fn soulscan_rules(source: &Source) -> Result<Option<String>, Problem> {
    (source.name == MAIN_FILE && soulscan::is_rule_file(source))
        .then(|| soulscan::convert(source))
        .transpose()
}

fn parse_section(source: &Source) -> Result<Section, Problem> {
    source.refuse_aliases()?;
    let parsed = serde_yaml::from_str::<Section>(&source.text);
    // A newer format explains its unknown keys, so it is looked for before they are blamed.
    let format = match &parsed {
        Ok(section) => section.format,
        Err(_) => {
            serde_yaml::from_str::<Header>(&source.text).ok().and_then(|header| header.format)
        }
    };
    if let Some(other) = format.filter(|&format| format != FORMAT) {
        let message = format!(
            "the pack is in format {other}, and this version of soulsieve reads format {FORMAT}"
        );
        return Err(source.problem(message, &["format"]));
    }
    parsed.map_err(|error| source.yaml_problem(&error))
}

/// Only a pack's main file has them.
fn name_and_version(
    source: &Source,
    section: &Section,
) -> Result<Option<(String, String)>, Problem> {
    match (source.name == MAIN_FILE, section.format, &section.name, &section.version) {
        (true, Some(_), Some(name), _) if !definition::is_plain_name(name) => Err(source
            .problem("a pack's name may hold letters, digits, `-`, `_` and `.`", &["name", name])),
        (true, Some(_), Some(name), Some(version)) => Ok(Some((name.clone(), version.to_string()))),
        (true, ..) => {
            Err(source.problem("a pack begins with `format: 1`, a `name` and a `version`", &[]))
        }
        (false, None, None, None) => Ok(None),
        (false, ..) => {
            Err(source
                .problem(format!("`format`, `name` and `version` belong in {MAIN_FILE}"), &[]))
        }
    }
}
