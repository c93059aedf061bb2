//! Rules, described for people.

use std::sync::Arc;

use serde::Serialize;
use serde_yaml::Value;
use soulsieve_base::{Severity, Stage, Threat};
use soulsieve_rules::pack::{Example, Measured, Policy, RuleDefinition, as_written};

use super::Scanner;
use crate::lock;

/// The keys that decide what a rule reports.
const LOGIC: [&str; 9] = [
    "when",
    "match",
    "context",
    "except",
    "needs-proof",
    "exclusive",
    "fallback",
    "yields-to-code",
    "mask",
];

/// A rule in use. Its texts are the pack's own, and are not escaped.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RuleInfo {
    /// The rule's id.
    pub id: String,
    /// The name of its pack.
    pub pack: String,
    /// The highest severity that the rule's findings can have.
    pub severity: Severity,
    /// What the rule's findings say about a package. A rule about form or quality has no threat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threat: Option<Threat>,
    /// `preview`, `stable` or `deprecated`.
    pub status: String,
    /// For a deprecated rule, the id of its successor.
    pub replaced_by: Option<String>,
    /// What is wrong, in one line.
    pub title: String,
    /// Why the fault matters.
    pub why: String,
    /// How to mend the fault.
    pub fix: String,
    /// Labels such as `owasp:LLM01`.
    pub tags: Vec<String>,
    /// How often the rule was right on real packages, if that was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured: Option<Measured>,
    /// The keys that decide what the rule reports, and what other packs add to them, as YAML.
    pub logic: String,
    /// Examples that the rule reports.
    pub flags: Vec<String>,
    /// Examples that the rule leaves alone.
    pub passes: Vec<String>,
}

impl Scanner {
    /// Every rule in use, pack by pack and then by id.
    pub fn rules(&self) -> Vec<RuleInfo> {
        let mut rules: Vec<_> = self.rules.rules.iter().collect();
        rules.sort_by_cached_key(|rule| {
            (self.rules.rules.iter().position(|other| other.pack == rule.pack), &rule.definition.id)
        });
        let of_packs = rules.into_iter().map(|rule| RuleInfo {
            measured: rule.measured,
            ..RuleInfo::new(&rule.definition, &rule.pack, &rule.additions)
        });
        of_packs.chain(self.rules_of_lock().map(|rule| RuleInfo::new(rule, "lock", &[]))).collect()
    }

    /// The rule of this id, in any letter case. The rules of policies and locks are found even if
    /// the scanner has no policy or lock.
    pub fn rule(&self, id: &str) -> Option<RuleInfo> {
        let id = id.trim().trim_start_matches("SEMANTIC/");
        let in_any_case = self.rules().into_iter().filter(|rule| rule.id.eq_ignore_ascii_case(id));
        // An id in the same letter case is preferred.
        if let Some(rule) = in_any_case.min_by_key(|rule| rule.id != id) {
            return Some(rule);
        }
        let possible_rules = Policy::possible_rules();
        let of_policy = possible_rules.iter().map(|rule| (&**rule, "operator-policy"));
        let of_lock = lock::rules().iter().map(|rule| (rule, "lock"));
        let (rule, pack) =
            of_policy.chain(of_lock).find(|(rule, _)| rule.id.eq_ignore_ascii_case(id))?;
        Some(RuleInfo::new(rule, pack, &[]))
    }
}

impl RuleInfo {
    /// Each addition comes with the name of its pack.
    fn new(
        definition: &RuleDefinition,
        pack: &str,
        additions: &[(String, Arc<RuleDefinition>)],
    ) -> Self {
        let mut logic = as_written(definition);
        let status = logic.get("status").and_then(Value::as_str).unwrap_or_default().to_owned();
        logic.retain(|key, _| key.as_str().is_some_and(|key| LOGIC.contains(&key)));
        for (pack, addition) in additions {
            let mut added = as_written(addition);
            added.retain(|key, _| matches!(key.as_str(), Some("match" | "context" | "except")));
            logic.insert(format!("extended by {pack}").into(), added.into());
        }
        let summaries = |examples: &[Example]| examples.iter().map(Example::summary).collect();
        let threat = definition.threat.or(match Stage::of(&definition.id) {
            _ if definition.matches.semantic.is_some() => Some(Threat::Suspicious),
            Stage::Security => Some(Threat::Suspicious),
            Stage::Memory => Some(Threat::Careless),
            _ => None,
        });
        let RuleDefinition { id, severity, replaced_by, title, why, fix, tags, examples, .. } =
            definition.clone();
        Self {
            pack: pack.to_owned(),
            measured: None,
            logic: serde_yaml::to_string(&logic).unwrap_or_default(),
            flags: summaries(&examples.flag),
            passes: summaries(&examples.pass),
            id,
            severity,
            threat,
            status,
            replaced_by,
            title,
            why,
            fix,
            tags,
        }
    }
}
