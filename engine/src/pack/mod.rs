//! Rule packs: rules as written, and apart from them rules as compiled.

mod compile;
mod definition;
mod example;
mod field_check;
mod files;
mod problem;

use std::path::Path;
use std::sync::Arc;

pub(crate) use compile::{Rule, RuleSet};
use definition::{FORMAT, Header, Section};
pub(crate) use definition::{Question, RuleDefinition, When};
pub(crate) use example::Example;
use files::PackFiles;
use problem::Source;
pub use problem::{PackError, Problem};
use serde::{Deserialize, Serialize};

/// The file of a pack folder that names the pack.
const MAIN_FILE: &str = "pack.yaml";

/// A versioned set of rules, parsed but not yet compiled.
#[derive(Debug, Clone)]
pub struct Pack {
    pub(crate) info: PackInfo,
    /// Each YAML file and what it says.
    sections: Arc<[(Source, Section)]>,
    /// Each Rhai file.
    scripts: Arc<[Source]>,
    /// Built-in packs are checked by this project's tests, and need not be at every start.
    is_built_in: bool,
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

impl Pack {
    /// Loads a folder that holds a `pack.yaml`, or a pack that is one YAML file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, PackError> {
        Self::parse(PackFiles::read(path.as_ref())?, false)
    }

    /// Parses a pack that is one YAML text.
    pub fn from_yaml(text: &str) -> Result<Self, PackError> {
        Self::parse(PackFiles::single(MAIN_FILE.into(), text.into()), false)
    }

    /// The packs that every scanner starts with.
    pub fn built_in() -> Vec<Self> {
        let packs =
            soulsieve_rulepacks::PACKS.iter().map(|(name, files)| PackFiles::embedded(name, files));
        packs
            .map(|files| {
                Self::parse(files, true)
                    .unwrap_or_else(|error| panic!("a built-in pack is broken: {error}"))
            })
            .collect()
    }

    /// The pack's name, version and digest.
    pub fn info(&self) -> &PackInfo {
        &self.info
    }

    fn parse(files: PackFiles, is_built_in: bool) -> Result<Self, PackError> {
        let (mut sections, mut scripts, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        let mut header = None;
        for name in files.names() {
            let source = files.source(name)?;
            if name.ends_with(".rhai") {
                scripts.push(source);
                continue;
            }
            match parse_section(&source, name == MAIN_FILE, is_built_in) {
                Ok((found, section)) => {
                    header = header.or(found);
                    sections.push((source, section));
                }
                Err(problem) => problems.push(problem),
            }
        }
        let (Some((name, version)), true) = (header, problems.is_empty()) else {
            return Err(PackError { problems });
        };
        let info = PackInfo { name, version, digest: files.digest() };
        Ok(Self { info, sections: sections.into(), scripts: scripts.into(), is_built_in })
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

/// Also gives the pack's name and version, for its main file.
fn parse_section(
    source: &Source,
    is_main: bool,
    is_built_in: bool,
) -> Result<(Option<(String, String)>, Section), Problem> {
    if !is_built_in {
        source.refuse_aliases()?;
    }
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
    let section = parsed.map_err(|error| source.yaml_problem(&error))?;
    match (is_main, section.format, &section.name, &section.version) {
        (true, Some(_), Some(name), _) if !definition::is_plain_name(name) => Err(source
            .problem("a pack's name may hold letters, digits, `-`, `_` and `.`", &["name", name])),
        (true, Some(_), Some(name), Some(version)) => {
            Ok((Some((name.clone(), version.to_string())), section))
        }
        (true, ..) => {
            Err(source.problem("a pack begins with `format: 1`, a `name` and a `version`", &[]))
        }
        (false, None, None, None) => Ok((None, section)),
        (false, ..) => {
            Err(source
                .problem(format!("`format`, `name` and `version` belong in {MAIN_FILE}"), &[]))
        }
    }
}
