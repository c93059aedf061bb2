//! Conditions on a hit, and the checks that are made of them, as written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;
use soulsieve_behaviour::HostKind;
use soulsieve_package::Reach;

use super::when::When;

/// The name of a condition, or tests that must all hold.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Condition")]
pub enum ConditionDefinition {
    Named(String),
    Tests(Box<Tests>),
}

// A derived implementation would not say which key is wrong.
impl<'de> Deserialize<'de> for ConditionDefinition {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("the name of a condition, or a map of tests")
            .string(|name| Ok(Self::Named(name.to_owned())))
            .map(|tests| tests.deserialize().map(Self::Tests))
            .deserialize(from)
    }
}

/// For each part of a hit's surroundings, the names of the term lists to look for in it.
type TermListsByPart = BTreeMap<String, Vec<String>>;

/// Every test that is given must hold, through any one of its values.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tests {
    /// Each of these holds.
    pub all: Vec<ConditionDefinition>,
    /// One of these holds.
    pub any: Vec<ConditionDefinition>,
    /// None of these holds.
    pub none: Vec<ConditionDefinition>,
    /// The package and the file.
    pub when: When,
    /// How an agent gets to the file.
    pub reach: Vec<Reach>,
    /// One of these parts has an entry of one of its term lists.
    pub has: TermListsByPart,
    /// The same, before any other word.
    pub opens_with: TermListsByPart,
    /// The same, after every other word.
    pub closes_with: TermListsByPart,
    /// One of these parts matches its regex.
    pub matches: BTreeMap<String, String>,
    /// One of these parts has at most so many words.
    pub at_most: BTreeMap<String, usize>,
    /// A line of one of these parts meets its condition, in which that line is the part `it`.
    pub is: BTreeMap<String, ConditionDefinition>,
    /// The kind of host that the hit's code talks to, or that its line names.
    pub host: Vec<HostKind>,
    /// That host is on one of these lists.
    pub host_in: Vec<String>,
    /// That address is at the home of a host or a tool.
    pub official: bool,
}

/// A text near a hit, cut from other parts. The cuts are made in the order of these keys.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Part")]
pub struct PartDefinition {
    /// These parts, each on a line of its own.
    pub of: Vec<String>,
    /// Unless this holds, the parts of `else` are taken instead.
    #[serde(default, rename = "if")]
    pub condition: Option<ConditionDefinition>,
    #[serde(default, rename = "else")]
    pub otherwise: Vec<String>,
    /// What follows the last entry of this term list, or without one the whole.
    #[serde(default)]
    pub after_last: Option<String>,
    /// What comes before the first entry of this term list, or without one the whole.
    #[serde(default)]
    pub before_first: Option<String>,
    /// One of its clauses or sentences.
    #[serde(default)]
    pub take: Option<Take>,
    /// Each match of this regex, or its group `value`, on a line of its own.
    #[serde(default)]
    pub extract: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Take {
    FirstClause,
    LastClause,
    FirstTwoSentences,
    LastSentence,
}

/// A context check without a script. The first case that holds decides.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cases {
    /// What it is for, in a line.
    #[serde(default)]
    pub about: String,
    pub cases: Vec<Case>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// Without it, the case holds of every hit that gets this far.
    #[serde(default, rename = "if")]
    pub condition: Option<ConditionDefinition>,
    pub then: Outcome,
    /// What the report says of the hit.
    #[serde(default)]
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The check leaves the hit as it is.
    Stand,
    Prove,
    /// It keeps its severity, but shows no deceit, and so does not make the package `hostile`.
    Suspicious,
    Warning,
    /// A warning about risky practice.
    Careless,
    Info,
    SetAside,
}

/// Keeps some of a pack's own checks from judging certain hits.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Guard {
    /// The hits that they are not asked about.
    #[serde(rename = "if")]
    pub condition: ConditionDefinition,
    /// The names of the checks.
    pub skip: Vec<String>,
}

impl ConditionDefinition {
    /// This condition, followed by every condition that is nested in it.
    pub fn descendants(&self) -> Vec<&Self> {
        let mut conditions = vec![self];
        if let Self::Tests(tests) = self {
            let children =
                tests.all.iter().chain(&tests.any).chain(&tests.none).chain(tests.is.values());
            conditions.extend(children.flat_map(Self::descendants));
        }
        conditions
    }
}
