//! Conditions on a hit, and checks that are made of them, as packs write them. The comments here become the
//! JSON Schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;
use soulsieve_base::Severity;
use soulsieve_behaviour::HostKind;
use soulsieve_package::Reach;

use crate::hit::{Part, Verdict};
use crate::pack::When;

/// The name of a condition, or tests that must all hold.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Condition")]
pub enum ConditionDefinition {
    Named(String),
    Tests(Box<Tests>),
}

// A derived one would not say which key is wrong.
impl<'de> Deserialize<'de> for ConditionDefinition {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("the name of a condition, or a map of tests")
            .string(|name| Ok(Self::Named(name.to_owned())))
            .map(|tests| tests.deserialize().map(Self::Tests))
            .deserialize(from)
    }
}

/// Term lists, by the part of the hit's surroundings that one of them must be found in.
type Lists = BTreeMap<Part, Vec<String>>;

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
    pub has: Lists,
    /// The same, before any other word.
    pub opens_with: Lists,
    /// The same, after every other word.
    pub closes_with: Lists,
    /// One of these parts matches its regex.
    pub matches: BTreeMap<Part, String>,
    /// The kind of host that the hit's code talks to, or that its line names.
    pub host: Vec<HostKind>,
    /// That host is on one of these lists.
    pub host_in: Vec<String>,
    /// That address is at the home of a host or a tool.
    pub official: bool,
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
    #[serde(rename = "if")]
    pub condition: ConditionDefinition,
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

impl Case {
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        let at_most = match self.then {
            Outcome::Stand => return None,
            Outcome::Prove => Some(Severity::Error),
            Outcome::Warning | Outcome::Careless => Some(Severity::Warning),
            Outcome::Info => Some(Severity::Info),
            Outcome::SetAside => None,
        };
        Some(Verdict {
            is_careless: self.then == Outcome::Careless,
            ..Verdict::new(at_most, &self.reason)
        })
    }
}

impl ConditionDefinition {
    /// It and every condition inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let mut all = vec![self];
        if let Self::Tests(tests) = self {
            all.extend(
                [&tests.all, &tests.any, &tests.none].into_iter().flatten().flat_map(Self::parts),
            );
        }
        all
    }
}
