//! What a pack adds to the lists and rules of earlier packs.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_base::Severity;
use soulsieve_behaviour::Glob;

use super::example::Examples;
use super::exception::ExceptionDefinition;
use super::lists::{Home, TermDefinition};
use super::rule::{Matches, RuleDefinition};

/// Additions to built-in or earlier packs, which hold for later versions of those too.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Extend {
    /// More entries for term lists.
    pub(crate) terms: BTreeMap<String, Vec<TermDefinition>>,
    /// More entries for lists of paths and variables.
    pub(crate) values: BTreeMap<String, Vec<Glob>>,
    /// More entries for lists of domains.
    pub(crate) hosts: BTreeMap<String, Vec<String>>,
    /// More homes of tools, for the rules of earlier packs too.
    pub(crate) homes: Vec<Arc<Home>>,
    pub(crate) rules: Vec<Arc<Extension>>,
}

/// Additions to one rule.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    /// The rule's id.
    pub id: String,
    /// Another severity.
    pub severity: Option<Severity>,
    /// More patterns, which the rule's `when` and `context` apply to.
    #[serde(default, rename = "match")]
    pub matches: Matches,
    /// More context checks, for all of the rule's hits.
    #[serde(default)]
    pub context: Vec<String>,
    /// Hits to set aside.
    #[serde(default)]
    pub except: Vec<ExceptionDefinition>,
    #[serde(default)]
    pub examples: Examples,
}

impl Extension {
    /// The additions as a rule of their own, so that they are compiled and tested as any other.
    pub fn as_rule(&self, original: &RuleDefinition) -> RuleDefinition {
        let Self { matches, context, except, examples, severity, .. } = self.clone();
        let severity = severity.unwrap_or(original.severity);
        RuleDefinition { matches, context, except, examples, severity, ..original.clone() }
    }

    /// Why the extension cannot be added to the `original` rule, and the key that is at fault.
    pub(crate) fn fault(&self, original: &RuleDefinition) -> Option<(&'static str, &'static str)> {
        let is_computed = |matches: &Matches| {
            matches.script.is_some() || matches.semantic.is_some() || matches.classifier.is_some()
        };
        let adds_patterns = self.matches.has_patterns() || !self.matches.field.is_empty();
        if is_computed(&self.matches) || self.matches.same_as.is_some() {
            Some(("only patterns, indicators, fields, facts and flows can be added", "match"))
        } else if adds_patterns && is_computed(&original.matches) {
            Some(("a script or a model finds its hits, so it takes no more patterns", "match"))
        } else if original.matches.classifier.is_some() && self.severity == Some(Severity::Error) {
            Some(("a classifier reports warnings at most", "severity"))
        } else {
            None
        }
    }
}
