//! Packs as they are written: the types that a pack's YAML files are read into. Nothing here knows
//! how a rule is compiled.
//!
//! The doc comments of the types that derive `JsonSchema`, and of their members, become the
//! descriptions in the published schema.

mod behaviour;
mod condition;
mod dependency;
mod example;
mod exception;
mod extension;
mod field;
mod limit;
mod lists;
mod measured;
mod question;
mod rule;
mod serialise;
mod when;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use behaviour::{FactDefinition, FlowDefinition, Kinds};
pub(crate) use condition::{Case, Outcome, Take, Tests};
pub use condition::{Cases, ConditionDefinition, Guard, PartDefinition};
pub(crate) use dependency::{AddressDefinition, DependencyDefinition, RegistryDefinition, Sign};
pub(crate) use example::ExampleFiles;
pub use example::{Details, Example, ExampleError};
pub(crate) use exception::ExceptionDefinition;
use extension::Extend;
pub use extension::Extension;
pub(crate) use field::{FieldDefinition, Format, Type};
pub(crate) use limit::LimitDefinition;
pub use limit::Limited;
pub(crate) use lists::{Home, Owner};
pub use lists::{ListDefinition, TermDefinition};
pub use measured::Measured;
pub use question::{About, Answers, Question};
pub(crate) use rule::{ClassifierDefinition, OpinionLevels, is_plain_name};
pub use rule::{Matches, RuleDefinition, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;
pub use serialise::{as_written, without_defaults};
pub use when::When;

/// The version of the pack format.
pub(crate) const FORMAT: u32 = 1;

/// One YAML file of a soulsieve rule pack.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "soulsieve rule pack")]
pub struct Section {
    /// The version of the pack format: 1. Only in `pack.yaml`.
    pub(crate) format: Option<u32>,
    /// The pack's name. Only in `pack.yaml`.
    pub(crate) name: Option<String>,
    /// The pack's semantic version. Only in `pack.yaml`.
    pub(crate) version: Option<semver::Version>,
    /// What the pack is for.
    #[allow(dead_code, reason = "it is for the pack's readers")]
    description: Option<String>,
    /// Named term lists. Lists of one name in several files are joined.
    #[serde(default)]
    pub(crate) terms: BTreeMap<String, Vec<TermDefinition>>,
    /// Named conditions on a hit, for checks, guards and other conditions.
    #[serde(default)]
    pub(crate) conditions: BTreeMap<String, ConditionDefinition>,
    /// Named texts near a hit, for conditions to look at.
    #[serde(default)]
    pub(crate) parts: BTreeMap<String, PartDefinition>,
    /// Hits that some of its checks are not asked about.
    #[serde(default)]
    pub(crate) guards: Vec<Guard>,
    /// How often each rule was right, by its id.
    #[serde(default)]
    pub(crate) measured: BTreeMap<String, Measured>,
    /// Where agent hosts and tools really live.
    #[serde(default)]
    pub(crate) homes: Vec<Arc<Home>>,
    /// Where agent hosts keep what they load, and what their settings mean.
    #[serde(default)]
    pub(crate) agents: Vec<soulsieve_package::hosts::Host>,
    /// Named context checks. A file `checks/NAME.rhai` is one too.
    #[serde(default)]
    pub(crate) checks: BTreeMap<String, CheckDefinition>,
    /// What library calls and commands do.
    #[serde(default)]
    pub(crate) models: Vec<Arc<soulsieve_behaviour::model::Model>>,
    /// The commands that fetch packages.
    #[serde(default)]
    pub(crate) installers: Vec<Arc<soulsieve_dependencies::Installer>>,
    /// The names of packages that are worth imitating.
    #[serde(default)]
    pub(crate) popular: Vec<Arc<soulsieve_dependencies::Popular>>,
    /// Named lists of paths and variables, for a fact's `in`.
    #[serde(default)]
    pub(crate) values: BTreeMap<String, Arc<Vec<soulsieve_behaviour::Glob>>>,
    /// Named lists of domains, for a fact's `host-in`.
    #[serde(default)]
    pub(crate) hosts: BTreeMap<String, Arc<Vec<String>>>,
    /// Which secrets belong to which services.
    #[serde(default)]
    pub(crate) owners: Vec<Arc<Owner>>,
    /// Named lists of known bad hosts, addresses, URLs, file hashes or strings, each in a file.
    #[serde(default)]
    pub(crate) indicators: BTreeMap<String, ListDefinition>,
    #[serde(default)]
    pub(crate) extend: Extend,
    /// The files that examples with a `manifest` start from.
    pub(crate) example_base: Option<ExampleFiles>,
    #[serde(default)]
    pub(crate) rules: Vec<Arc<RuleDefinition>>,
}

#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum CheckDefinition {
    Script(String),
    /// The names of checks that rules often use together.
    Group(Vec<String>),
    Cases(Cases),
}

impl<'de> Deserialize<'de> for CheckDefinition {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a Rhai script, a list of other checks, or a map with `cases`")
            .string(|script| Ok(Self::Script(script.to_owned())))
            .seq(|members| members.deserialize().map(Self::Group))
            .map(|cases| cases.deserialize().map(Self::Cases))
            .deserialize(from)
    }
}
