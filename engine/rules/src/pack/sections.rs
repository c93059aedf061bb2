//! What the files of one pack say, by kind.

use std::sync::{Arc, OnceLock};

use serde_json::json;
use soulsieve_behaviour::Glob;
use soulsieve_matcher::entries_of;
use soulsieve_package::hosts::Host;
use soulsieve_package::normalise;

use super::parse::soulscan_rules;
use super::{PackFiles, Source};
use crate::definition::{
    Cases, CheckDefinition, ConditionDefinition, ExampleFiles, Extension, Guard, PartDefinition,
    RuleDefinition, Section, TermDefinition,
};

/// The parsed files of a pack. Most accessors also give the file that an item stands in, for error
/// messages.
#[derive(Debug, Clone)]
pub struct Sections {
    /// Each YAML file and what it says.
    pub(super) parsed: Arc<[(Source, Section)]>,
    /// A built-in pack's files of term lists.
    pub(super) lazy_terms: Arc<[LazyTerms]>,
    /// Each Rhai file.
    pub(super) scripts: Arc<[Source]>,
}

/// A built-in file of term lists. It is parsed on first use, since a scan with stored matchers
/// never reads it.
#[derive(Debug)]
pub(super) struct LazyTerms {
    source: Source,
    json: &'static str,
    section: OnceLock<Section>,
}

impl LazyTerms {
    pub(super) fn new(source: Source, json: &'static str) -> Self {
        Self { source, json, section: OnceLock::new() }
    }

    fn section(&self) -> &Section {
        self.section.get_or_init(|| {
            serde_json::from_str(self.json).expect("it was read when the program was built")
        })
    }
}

/// A list of `values`, `hosts` or `indicators`, as written.
#[derive(Debug)]
pub struct NamedList<'a> {
    /// The YAML key that the list stands under.
    pub kind: &'static str,
    pub name: &'a String,
    pub entries: Vec<String>,
    /// Whether the entries extend an earlier pack's list.
    pub is_added: bool,
}

impl Sections {
    /// The pack as a `pack.yaml`, if it is SoulScan's `scan-rules.json`.
    pub fn converted(&self) -> Option<String> {
        self.parsed.iter().find_map(|(source, _)| soulscan_rules(source).ok()?)
    }

    /// Each term list as written. One name may come several times.
    pub fn term_lists(&self) -> impl Iterator<Item = (&Source, &String, &Vec<TermDefinition>)> {
        let lazy_terms = self.lazy_terms.iter().map(|file| (&file.source, file.section()));
        let sections = self.parsed.iter().map(|(source, section)| (source, section));
        sections.chain(lazy_terms).flat_map(|(source, section)| {
            section.terms.iter().map(move |(name, terms)| (source, name, terms))
        })
    }

    /// The entries that the pack adds to term lists of earlier packs.
    pub fn added_terms(&self) -> impl Iterator<Item = (&Source, &String, &Vec<TermDefinition>)> {
        self.parsed.iter().flat_map(|(source, section)| {
            section.extend.terms.iter().map(move |(name, terms)| (source, name, terms))
        })
    }

    /// What the pack adds to rules of earlier packs.
    pub fn extensions(&self) -> impl Iterator<Item = (&Source, &Arc<Extension>)> {
        self.parsed.iter().flat_map(|(source, section)| {
            section.extend.rules.iter().map(move |extension| (source, extension))
        })
    }

    /// Each context check in Rhai, with its name.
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

    pub fn check_groups(&self) -> impl Iterator<Item = (&Source, &str, &[String])> {
        self.inline_checks().filter_map(|(source, name, check)| match check {
            CheckDefinition::Group(members) => Some((source, name, &members[..])),
            _ => None,
        })
    }

    /// Each context check that is made of conditions, with its name.
    pub fn declared_checks(&self) -> impl Iterator<Item = (&Source, &str, &Cases)> {
        self.inline_checks().filter_map(|(source, name, check)| match check {
            CheckDefinition::Cases(cases) => Some((source, name, cases)),
            _ => None,
        })
    }

    pub fn conditions(&self) -> impl Iterator<Item = (&Source, &str, &ConditionDefinition)> {
        self.parsed.iter().flat_map(|(source, section)| {
            section
                .conditions
                .iter()
                .map(move |(name, condition)| (source, name.as_str(), condition))
        })
    }

    pub fn parts(&self) -> impl Iterator<Item = (&Source, &str, &PartDefinition)> {
        self.parsed.iter().flat_map(|(source, section)| {
            section.parts.iter().map(move |(name, part)| (source, name.as_str(), part))
        })
    }

    pub fn guards(&self) -> impl Iterator<Item = (&Source, &Guard)> {
        self.parsed
            .iter()
            .flat_map(|(source, section)| section.guards.iter().map(move |guard| (source, guard)))
    }

    fn inline_checks(&self) -> impl Iterator<Item = (&Source, &str, &CheckDefinition)> {
        self.parsed.iter().flat_map(|(source, section)| {
            section.checks.iter().map(move |(name, check)| (source, name.as_str(), check))
        })
    }

    /// The Rhai files that hold functions for all of the pack's scripts.
    pub fn libraries(&self) -> impl Iterator<Item = &Source> {
        self.scripts.iter().filter(|source| check_name(source).is_none())
    }

    pub fn rules(&self) -> impl Iterator<Item = &Arc<RuleDefinition>> {
        self.parsed.iter().flat_map(|(_, section)| &section.rules)
    }

    /// The pack's lists of values, hosts and indicators, and what it adds to those of earlier
    /// packs.
    pub fn named_lists(&self, files: &PackFiles) -> Vec<NamedList<'_>> {
        let mut lists = Vec::new();
        for (_, section) in self.parsed.iter() {
            let mut add = |kind, name, entries, is_added| {
                lists.push(NamedList { kind, name, entries, is_added })
            };
            let texts = |globs: &[Glob]| globs.iter().map(Glob::to_string).collect();
            for (name, list) in &section.values {
                add("values", name, texts(list), false);
            }
            for (name, list) in &section.hosts {
                add("hosts", name, list.to_vec(), false);
            }
            for (name, list) in &section.extend.values {
                add("values", name, texts(list), true);
            }
            for (name, list) in &section.extend.hosts {
                add("hosts", name, list.clone(), true);
            }
            for (name, list) in &section.indicators {
                let text = files.source(&normalise(&list.file).0).map(|source| source.text);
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

    pub fn models(&self) -> impl Iterator<Item = &soulsieve_behaviour::model::Model> {
        self.parsed.iter().flat_map(|(_, section)| &section.models).map(|model| &**model)
    }

    /// The agent hosts that the pack adds to the built-in ones.
    pub fn agents(&self) -> impl Iterator<Item = &Host> {
        self.parsed.iter().flat_map(|(_, section)| &section.agents)
    }

    /// The models, owners and homes in each file that has any, as text.
    pub fn models_as_text(&self) -> impl Iterator<Item = (&str, String)> {
        self.parsed.iter().filter_map(|(source, section)| {
            let Section { models, owners, homes, extend, .. } = section;
            if models.is_empty() && owners.is_empty() && homes.is_empty() && extend.homes.is_empty()
            {
                return None;
            }
            Some((&*source.name, json!([models, owners, homes, extend.homes]).to_string()))
        })
    }

    /// Whether the pack has any effect on a scan that uses no language model.
    pub fn is_static(&self) -> bool {
        self.rules().any(|rule| rule.matches.semantic.is_none())
            || self.rules().next().is_none()
            || self.extensions().next().is_some()
    }

    /// The files that this pack's `manifest` examples start from.
    pub fn example_base(&self) -> Option<&ExampleFiles> {
        self.parsed.iter().find_map(|(_, section)| section.example_base.as_ref())
    }
}

fn check_name(source: &Source) -> Option<&str> {
    source.name.strip_prefix("checks/")?.strip_suffix(".rhai")
}
