//! A rule as written, and what makes its keys invalid.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_base::{Severity, Threat};
use soulsieve_package::Content;

use super::behaviour::{FactDefinition, FlowDefinition};
use super::dependency::{DependencyDefinition, RegistryDefinition};
use super::example::Examples;
use super::exception::ExceptionDefinition;
use super::field::FieldDefinition;
use super::limit::LimitDefinition;
use super::question::Question;
use super::when::When;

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

    /// The first fault that shows in the rule itself, without a look at other rules or lists.
    pub(crate) fn fault(&self) -> Option<RuleFault> {
        let Matches { field, script, semantic, classifier, same_as, .. } = &self.matches;
        if !is_plain_name(&self.id) {
            return Some(RuleFault::InvalidId);
        }
        let is_written_out = self.matches.has_patterns() || !field.is_empty() || script.is_some();
        let kinds = [is_written_out, semantic.is_some(), classifier.is_some(), same_as.is_some()];
        match kinds.into_iter().filter(|&is_given| is_given).count() {
            0 => return Some(RuleFault::NothingToMatch),
            1 => {}
            _ => return Some(RuleFault::KindsCombined),
        }
        if let Some(question) = semantic
            && let Some(fault) = self.question_fault(question)
        {
            return Some(fault);
        }
        if classifier.is_some() && self.severity == Severity::Error {
            return Some(RuleFault::ClassifierError);
        }
        if same_as.is_some() && (!self.context.is_empty() || !self.when.is_everywhere()) {
            return Some(RuleFault::SameAsWithConditions);
        }
        if self.replaced_by.is_some() && self.status != Status::Deprecated {
            return Some(RuleFault::NotDeprecated);
        }
        let is_unknown = |content: &&String| !Content::NAMES.contains(&content.as_str());
        self.when.content.iter().find(is_unknown).cloned().map(RuleFault::UnknownContent)
    }

    fn question_fault(&self, question: &Question) -> Option<RuleFault> {
        let expected_quotes = question.quotes_in_examples();
        if !(1..=2).contains(&question.quotes) {
            Some(RuleFault::QuoteCount)
        } else if self.examples.flag.iter().any(|example| example.quotes().len() != expected_quotes)
        {
            Some(RuleFault::ExampleLacksQuotes)
        } else if !question.answers.are_clear() {
            Some(RuleFault::UnclearAnswers)
        } else {
            None
        }
    }
}

/// A rule whose keys do not go together.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RuleFault {
    #[error("an id may hold letters, digits, `-`, `_` and `.`")]
    InvalidId,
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
    pub(crate) fn offending_text(&self) -> &str {
        match self {
            Self::InvalidId => "",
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
    /// Whether the rule has a kind of match whose hits a script can take over.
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

    /// Whether the rule matches dependencies or registries.
    pub fn reads_the_inventory(&self) -> bool {
        !self.dependency.is_empty() || !self.registry.is_empty()
    }

    /// Whether the rule matches by data that no example can hold: indicators or advisories.
    pub fn needs_outside_data(&self) -> bool {
        !self.indicators.is_empty()
            || self.dependency.iter().any(DependencyDefinition::needs_advisories)
    }
}

/// Whether a rule's id or a pack's name is safe to use in paths, terminals and other tools'
/// formats.
pub(crate) fn is_plain_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}
