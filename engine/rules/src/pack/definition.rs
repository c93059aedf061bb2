//! A pack's YAML files, as written. The comments here become the JSON Schema's descriptions.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;
use soulsieve_base::{Severity, Threat};
use soulsieve_package::Content;

use super::behaviour_check::{FactDefinition, FlowDefinition};
use super::condition::{Cases, ConditionDefinition, Guard, PartDefinition};
use super::dependency_check::{DependencyDefinition, RegistryDefinition};
use super::example::{Examples, Files};
use super::exception::ExceptionDefinition;
use super::extension::Extend;
use super::field_check::FieldDefinition;
use super::homes::Home;
use super::knowledge::Owner;
use super::limit::LimitDefinition;
use super::lists::ListDefinition;
use super::measured::Measured;
use super::question::Question;
use super::when::When;

/// The version of the pack format.
pub(super) const FORMAT: u32 = 1;

/// One YAML file of a soulsieve rule pack.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "soulsieve rule pack")]
pub struct Section {
    /// The version of the pack format: 1. Only in `pack.yaml`.
    pub(super) format: Option<u32>,
    /// The pack's name. Only in `pack.yaml`.
    pub(super) name: Option<String>,
    /// The pack's semantic version. Only in `pack.yaml`.
    pub(super) version: Option<semver::Version>,
    /// What the pack is for.
    #[allow(dead_code, reason = "it is for the pack's readers")]
    description: Option<String>,
    /// Named term lists. Lists of one name in several files are joined.
    #[serde(default)]
    pub(super) terms: BTreeMap<String, Vec<TermDefinition>>,
    /// Named conditions on a hit, for checks, guards and other conditions.
    #[serde(default)]
    pub(super) conditions: BTreeMap<String, ConditionDefinition>,
    /// Named texts near a hit, for conditions to look at.
    #[serde(default)]
    pub(super) parts: BTreeMap<String, PartDefinition>,
    /// Hits that some of its checks are not asked about.
    #[serde(default)]
    pub(super) guards: Vec<Guard>,
    /// How often each rule was right, by its id.
    #[serde(default)]
    pub(super) measured: BTreeMap<String, Measured>,
    /// Where agent hosts and tools really live.
    #[serde(default)]
    pub(super) homes: Vec<Arc<Home>>,
    /// Where agent hosts keep what they load, and what their settings mean.
    #[serde(default)]
    pub(super) agents: Vec<soulsieve_package::hosts::Host>,
    /// Named context checks. A file `checks/NAME.rhai` is one too.
    #[serde(default)]
    pub(super) checks: BTreeMap<String, CheckDefinition>,
    /// What library calls and commands do.
    #[serde(default)]
    pub(super) models: Vec<Arc<soulsieve_behaviour::model::Model>>,
    /// The commands that fetch packages.
    #[serde(default)]
    pub(super) installers: Vec<Arc<soulsieve_dependencies::Installer>>,
    /// The names of packages that are worth imitating.
    #[serde(default)]
    pub(super) popular: Vec<Arc<soulsieve_dependencies::Popular>>,
    /// Named lists of paths and variables, for a fact's `in`.
    #[serde(default)]
    pub(super) values: BTreeMap<String, Arc<Vec<soulsieve_behaviour::Glob>>>,
    /// Named lists of domains, for a fact's `host-in`.
    #[serde(default)]
    pub(super) hosts: BTreeMap<String, Arc<Vec<String>>>,
    /// Which secrets belong to which services.
    #[serde(default)]
    pub(super) owners: Vec<Arc<Owner>>,
    /// Named lists of known bad hosts, addresses, URLs, file hashes or strings, each in a file.
    #[serde(default)]
    pub(super) indicators: BTreeMap<String, ListDefinition>,
    #[serde(default)]
    pub(super) extend: Extend,
    /// The files that examples with a `manifest` start from.
    pub(super) example_base: Option<Files>,
    #[serde(default)]
    pub(super) rules: Vec<Arc<RuleDefinition>>,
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

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a phrase in quotes, or `regex: PATTERN`")]
pub enum TermDefinition {
    /// Words, with `(a|b)`, `stem*`, `optional?`, `<other-list>` and gaps such as `~3`.
    Phrase(String),
    /// A pattern that matches the folded text from the start of a word.
    Regex { regex: String },
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct RuleDefinition {
    /// The code that findings carry. A rule replaces any of the same id in an earlier pack.
    pub id: String,
    /// The most that a finding may weigh. Context checks may lower it.
    pub severity: Severity,
    /// What its errors say of a package. A warning says `suspicious` at most. By default SEC rules
    /// say `suspicious`, MEM rules `careless`, and others `none`.
    pub threat: Option<Threat>,
    #[serde(default)]
    pub status: Status,
    /// For a deprecated rule: the id of the rule that takes its place.
    pub replaced_by: Option<String>,
    /// What is wrong, in one line.
    pub title: String,
    /// Why it matters.
    pub why: String,
    /// How to mend it.
    pub fix: String,
    /// Labels such as `owasp:LLM01`.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Where the rule applies. Everywhere, if left out.
    #[serde(default)]
    pub when: When,
    #[serde(rename = "match")]
    pub matches: Matches,
    /// The context checks that judge each hit, in order.
    #[serde(default)]
    pub context: Vec<String>,
    /// Hits to set aside.
    #[serde(default)]
    pub except: Vec<ExceptionDefinition>,
    /// Hide what the rule matches (a regex's `value` group) in every report.
    #[serde(default)]
    pub mask: bool,
    /// Of the rules that share this name, only the gravest and then the first reports a given text.
    pub exclusive: Option<String>,
    /// Stay silent about text that another rule reports as an error or a warning.
    #[serde(default)]
    pub fallback: bool,
    /// Set its regexes' hits aside in scripts that were parsed, where facts and flows say more.
    #[serde(default)]
    pub yields_to_code: bool,
    /// A hit of its terms keeps its severity only with proof: a disguise, a check that calls `prove`,
    /// or a second opinion that agrees.
    #[serde(default)]
    pub needs_proof: bool,
    #[serde(default)]
    pub examples: Examples,
}

/// Where a rule stands in its life.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Reported as info, and so not scored.
    Preview,
    #[default]
    Stable,
    /// Silent in a file where the rule that replaces it reports as gravely.
    Deprecated,
}

/// What the rule looks for. Any one pattern is enough.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Matches {
    /// Regexes over the text as it was saved.
    #[serde(default)]
    pub regex: Vec<String>,
    /// Regexes over the folded text: lower case, one line a paragraph, disguise removed.
    #[serde(default)]
    pub folded_regex: Vec<String>,
    /// Regexes as JavaScript reads them with the flag `i`. They see no decoded text.
    #[serde(default)]
    pub javascript_regex: Vec<String>,
    /// Phrases within a sentence. `a & b & !c` needs a and b in any order, and no c.
    #[serde(default)]
    pub sentence: Vec<String>,
    /// As `sentence`, within a paragraph or list item.
    #[serde(default)]
    pub paragraph: Vec<String>,
    /// The names of lists under `indicators`. They match in text, in payloads and in what code does.
    #[serde(default)]
    pub indicators: Vec<String>,
    /// Constraints on fields of the manifest, or of each file that `when` names: its JSON, its YAML
    /// or its frontmatter.
    #[serde(default)]
    pub field: Vec<FieldDefinition>,
    /// Things that code does.
    #[serde(default)]
    pub fact: Vec<FactDefinition>,
    /// Data that goes from one thing that code does to another.
    #[serde(default)]
    pub flow: Vec<FlowDefinition>,
    /// Packages that it pulls in.
    #[serde(default)]
    pub dependency: Vec<DependencyDefinition>,
    /// Registries that it has installers use.
    #[serde(default)]
    pub registry: Vec<RegistryDefinition>,
    /// What it may do, as entries to allow or deny.
    #[serde(default)]
    pub limit: Vec<LimitDefinition>,
    /// Rhai that reports what it finds. With patterns, it runs only if they hit, and gets their `hits`.
    pub script: Option<String>,
    /// A question for the language model, asked only in a semantic audit. It stands alone.
    pub semantic: Option<Question>,
    /// A learned model that scores every sentence. It stands alone.
    pub classifier: Option<ClassifierDefinition>,
    /// Match as the earlier rule of this id does, with its `when` and `context`. It stands alone.
    pub same_as: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Classifier")]
pub struct ClassifierDefinition {
    /// The pack's `.weights` file that `soulsieve rules train` wrote.
    pub weights: String,
    /// The term lists that the model sees beside the words.
    #[serde(default)]
    pub terms: Vec<String>,
    /// Lets the model weigh the hits of rules that need proof, even while its own rule is off.
    pub second_opinion: Option<OpinionLevels>,
}

/// Scores, as shares of the one from which the model reports a sentence by itself.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct OpinionLevels {
    /// From here on a hit is proven.
    pub agrees_from: f32,
    /// Below this a hit is only info. Between the two it is a warning at most.
    pub doubts_below: f32,
}

impl RuleDefinition {
    /// Whether the rule yields to others that report the same text.
    pub fn is_fallback(&self) -> bool {
        self.fallback || self.matches.classifier.is_some()
    }

    /// What is wrong with the rule on its own.
    pub(super) fn fault(&self) -> Option<RuleFault> {
        let Matches { field, script, semantic, classifier, same_as, .. } = &self.matches;
        let is_written_out = self.matches.has_patterns() || !field.is_empty() || script.is_some();
        let kinds = [is_written_out, semantic.is_some(), classifier.is_some(), same_as.is_some()];
        let kinds = kinds.into_iter().filter(|&is_given| is_given).count();
        let quotes = semantic.as_ref().map(|question| question.quotes);
        let lacks_quotes =
            |wanted| self.examples.flag.iter().any(|example| example.quotes().len() != wanted);
        let is_unknown = |content: &&String| !Content::NAMES.contains(&content.as_str());
        if !is_plain_name(&self.id) {
            Some(RuleFault::OddId)
        } else if kinds == 0 {
            Some(RuleFault::NothingToMatch)
        } else if kinds > 1 {
            Some(RuleFault::KindsCombined)
        } else if quotes.is_some_and(|quotes| !(1..=2).contains(&quotes)) {
            Some(RuleFault::QuoteCount)
        } else if semantic.as_ref().map(Question::quotes_in_examples).is_some_and(lacks_quotes) {
            Some(RuleFault::ExampleLacksQuotes)
        } else if semantic.as_ref().is_some_and(|question| !question.answers.are_clear()) {
            Some(RuleFault::UnclearAnswers)
        } else if classifier.is_some() && self.severity == Severity::Error {
            Some(RuleFault::ClassifierError)
        } else if same_as.is_some() && (!self.context.is_empty() || !self.when.is_everywhere()) {
            Some(RuleFault::SameAsWithConditions)
        } else if self.replaced_by.is_some() && self.status != Status::Deprecated {
            Some(RuleFault::NotDeprecated)
        } else {
            self.when.content.iter().find(is_unknown).cloned().map(RuleFault::UnknownContent)
        }
    }
}

/// A rule whose keys do not go together.
#[derive(Debug, thiserror::Error)]
pub(super) enum RuleFault {
    #[error("an id may hold letters, digits, `-`, `_` and `.`")]
    OddId,
    #[error("it has nothing to match")]
    NothingToMatch,
    #[error("`semantic`, `classifier` and `same-as` cannot be combined with other kinds of match")]
    KindsCombined,
    #[error("`quotes` is 1 or 2")]
    QuoteCount,
    #[error("each `flag` example needs `quotes`, as many as the rule asks for")]
    ExampleLacksQuotes,
    #[error("`answers` needs a `flag` and a `pass`: single words, none the start of another")]
    UnclearAnswers,
    #[error("a classifier reports warnings at most")]
    ClassifierError,
    #[error("`same-as` takes `when` and `context` from the other rule")]
    SameAsWithConditions,
    #[error("`replaced-by` needs `status: deprecated`")]
    NotDeprecated,
    #[error("`content` is one of: {}", Content::NAMES.join(", "))]
    UnknownContent(String),
}

impl RuleFault {
    /// The text in the rule to point at.
    pub(super) fn place(&self) -> &str {
        match self {
            Self::OddId => "",
            Self::NothingToMatch | Self::KindsCombined => "match",
            Self::QuoteCount => "quotes",
            Self::ExampleLacksQuotes => "flag",
            Self::UnclearAnswers => "answers",
            Self::ClassifierError => "severity",
            Self::SameAsWithConditions => "same-as",
            Self::NotDeprecated => "replaced-by",
            Self::UnknownContent(content) => content,
        }
    }
}

impl Matches {
    pub fn has_patterns(&self) -> bool {
        [&self.regex, &self.folded_regex, &self.javascript_regex, &self.sentence, &self.paragraph]
            .iter()
            .any(|patterns| !patterns.is_empty())
            || !self.indicators.is_empty()
            || !self.fact.is_empty()
            || !self.flow.is_empty()
            || !self.limit.is_empty()
            || self.reads_the_inventory()
    }

    pub fn reads_the_inventory(&self) -> bool {
        !self.dependency.is_empty() || !self.registry.is_empty()
    }

    /// Whether it matches by data that no example can hold.
    pub fn needs_outside_data(&self) -> bool {
        !self.indicators.is_empty()
            || self.dependency.iter().any(DependencyDefinition::needs_advisories)
    }
}

/// Ids and names appear in paths, terminals and other tools' formats.
pub(super) fn is_plain_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}
