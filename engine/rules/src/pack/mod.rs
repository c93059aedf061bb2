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
use definition::CheckDefinition;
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
pub use selection::Written;
use serde::{Deserialize, Serialize};
use serde_json::json;
use soulsieve_behaviour::Glob;
use soulsieve_matcher::{Pattern, PatternError, entries_of};
use soulsieve_package::hosts::{self, Host};
use soulsieve_package::normalise;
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
    /// Each YAML file and what it says.
    sections: Arc<[(Source, Section)]>,
    /// A built-in pack's files of terms, which a scan with stored matchers never reads.
    vocabularies: Arc<[(Source, &'static str, OnceLock<Section>)]>,
    /// Each Rhai file.
    scripts: Arc<[Source]>,
    /// Its indicator lists, by name.
    lists: lists::Lists,
    /// Built-in packs are checked by this project's tests, and need not be at every start.
    #[doc(hidden)]
    pub is_built_in: bool,
    /// Its rules are not in use, but later packs may use its term lists, checks and masks.
    #[doc(hidden)]
    pub only_lends: bool,
}

/// A list of `values`, `hosts` or `indicators`, as written.
#[derive(Debug)]
pub struct NamedList<'a> {
    /// The key that it stands under.
    pub kind: &'static str,
    pub name: &'a String,
    pub entries: Vec<String>,
    /// Whether it extends an earlier pack's list.
    pub is_added: bool,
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
            sections: sections.into(),
            vocabularies: vocabularies.into(),
            scripts: scripts.into(),
            lists: lists.unwrap_or_default(),
            is_built_in: embedded.is_some(),
            only_lends: false,
        })
    }

    /// The regexes of a built-in pack were parsed when the program was built.
    fn regex_parser(&self) -> Parse {
        if self.is_built_in { |source| Ok(Pattern::known(source)) } else { Pattern::parse }
    }

    /// The pack as a `pack.yaml`, if it is SoulScan's `scan-rules.json`.
    #[doc(hidden)]
    pub fn converted(&self) -> Option<String> {
        self.sections.iter().find_map(|(source, _)| soulscan_rules(source).ok()?)
    }

    /// Each term list as written. One name may come several times.
    #[doc(hidden)]
    pub fn term_lists(&self) -> impl Iterator<Item = (&Source, &String, &Vec<TermDefinition>)> {
        let vocabularies = self.vocabularies.iter().map(|(source, json, section)| {
            (
                source,
                section.get_or_init(|| {
                    serde_json::from_str(json).expect("it was read when the program was built")
                }),
            )
        });
        let sections = self.sections.iter().map(|(source, section)| (source, section));
        sections.chain(vocabularies).flat_map(|(source, section)| {
            section.terms.iter().map(move |(name, terms)| (source, name, terms))
        })
    }

    /// The entries that it adds to term lists of earlier packs.
    #[doc(hidden)]
    pub fn added_terms(&self) -> impl Iterator<Item = (&Source, &String, &Vec<TermDefinition>)> {
        self.sections.iter().flat_map(|(source, section)| {
            section.extend.terms.iter().map(move |(name, terms)| (source, name, terms))
        })
    }

    /// What it adds to rules of earlier packs.
    #[doc(hidden)]
    pub fn extensions(&self) -> impl Iterator<Item = (&Source, &Arc<Extension>)> {
        self.sections.iter().flat_map(|(source, section)| {
            section.extend.rules.iter().map(move |extension| (source, extension))
        })
    }

    /// Each context check in Rhai, with its name.
    #[doc(hidden)]
    pub fn checks(&self) -> impl Iterator<Item = (&Source, &str, &str)> {
        let in_files = self
            .scripts
            .iter()
            .filter_map(|source| Some((source, check_name(source)?, &*source.text)));
        in_files.chain(self.inline_checks().filter_map(|(source, name, check)| match check {
            CheckDefinition::Script(script) => Some((source, name, script.as_str())),
            _ => None,
        }))
    }

    #[doc(hidden)]
    pub fn check_groups(&self) -> impl Iterator<Item = (&Source, &str, &[String])> {
        self.inline_checks().filter_map(|(source, name, check)| match check {
            CheckDefinition::Group(members) => Some((source, name, &members[..])),
            _ => None,
        })
    }

    /// Each context check that is made of conditions, with its name.
    #[doc(hidden)]
    pub fn declared_checks(&self) -> impl Iterator<Item = (&Source, &str, &Cases)> {
        self.inline_checks().filter_map(|(source, name, check)| match check {
            CheckDefinition::Cases(cases) => Some((source, name, cases)),
            _ => None,
        })
    }

    #[doc(hidden)]
    pub fn conditions(&self) -> impl Iterator<Item = (&Source, &str, &ConditionDefinition)> {
        self.sections.iter().flat_map(|(source, section)| {
            section
                .conditions
                .iter()
                .map(move |(name, condition)| (source, name.as_str(), condition))
        })
    }

    #[doc(hidden)]
    pub fn parts(&self) -> impl Iterator<Item = (&Source, &str, &PartDefinition)> {
        self.sections.iter().flat_map(|(source, section)| {
            section.parts.iter().map(move |(name, part)| (source, name.as_str(), part))
        })
    }

    #[doc(hidden)]
    pub fn guards(&self) -> impl Iterator<Item = (&Source, &Guard)> {
        self.sections
            .iter()
            .flat_map(|(source, section)| section.guards.iter().map(move |guard| (source, guard)))
    }

    fn inline_checks(&self) -> impl Iterator<Item = (&Source, &str, &CheckDefinition)> {
        self.sections.iter().flat_map(|(source, section)| {
            section.checks.iter().map(move |(name, check)| (source, name.as_str(), check))
        })
    }

    /// The Rhai files that hold functions for all of the pack's scripts.
    #[doc(hidden)]
    pub fn libraries(&self) -> impl Iterator<Item = &Source> {
        self.scripts.iter().filter(|source| check_name(source).is_none())
    }

    #[doc(hidden)]
    pub fn rules(&self) -> impl Iterator<Item = &Arc<RuleDefinition>> {
        self.sections.iter().flat_map(|(_, section)| &section.rules)
    }

    /// Its lists of values, hosts and indicators, and what it adds to those of earlier packs.
    #[doc(hidden)]
    pub fn named_lists(&self) -> Vec<NamedList<'_>> {
        let mut lists = Vec::new();
        for (_, section) in self.sections.iter() {
            let mut add = |kind, name, entries, is_added| {
                lists.push(NamedList { kind, name, entries, is_added })
            };
            let texts = |globs: &[Glob]| globs.iter().map(Glob::to_string).collect();
            section.values.iter().for_each(|(name, list)| add("values", name, texts(list), false));
            section.hosts.iter().for_each(|(name, list)| add("hosts", name, list.to_vec(), false));
            section
                .extend
                .values
                .iter()
                .for_each(|(name, list)| add("values", name, texts(list), true));
            section
                .extend
                .hosts
                .iter()
                .for_each(|(name, list)| add("hosts", name, list.clone(), true));
            for (name, list) in &section.indicators {
                let text = self.files.source(&normalise(&list.file).0).map(|source| source.text);
                let text = text.unwrap_or_default();
                add(
                    "indicators",
                    name,
                    entries_of(&text).map(|(_, line)| line.into()).collect(),
                    false,
                );
            }
        }
        lists
    }

    #[doc(hidden)]
    pub fn models(&self) -> impl Iterator<Item = &soulsieve_behaviour::model::Model> {
        self.sections.iter().flat_map(|(_, section)| &section.models).map(|model| &**model)
    }

    /// The hosts that it adds to the built-in ones.
    #[doc(hidden)]
    pub fn agents(&self) -> impl Iterator<Item = &Host> {
        self.sections.iter().flat_map(|(_, section)| &section.agents)
    }

    /// The models, owners and homes in each file that has any, as text.
    #[doc(hidden)]
    pub fn models_as_text(&self) -> impl Iterator<Item = (&str, String)> {
        let sections = self.sections.iter();
        sections
            .filter(|(_, section)| {
                !section.models.is_empty()
                    || !section.owners.is_empty()
                    || !section.homes.is_empty()
                    || !section.extend.homes.is_empty()
            })
            .map(|(source, section)| {
                (
                    &*source.name,
                    json!([section.models, section.owners, section.homes, section.extend.homes])
                        .to_string(),
                )
            })
    }

    /// Whether the pack has a part in a scan without a model.
    #[doc(hidden)]
    pub fn is_static(&self) -> bool {
        self.rules().any(|rule| rule.matches.semantic.is_none())
            || self.rules().next().is_none()
            || self.extensions().next().is_some()
    }

    /// The files that this pack's `manifest` examples start from.
    #[doc(hidden)]
    pub fn example_base(&self) -> Option<&example::Files> {
        self.sections.iter().find_map(|(_, section)| section.example_base.as_ref())
    }
}

fn check_name(source: &Source) -> Option<&str> {
    source.name.strip_prefix("checks/")?.strip_suffix(".rhai")
}
