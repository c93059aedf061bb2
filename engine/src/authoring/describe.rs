//! Rules and the rule language, described for people and editors.

use serde::Serialize;
use serde_yaml::{Mapping, Value};

use crate::finding::Severity;
use crate::pack::{Example, RuleDefinition, Section};
use crate::scan::Scanner;

/// A rule in use. Its texts are the pack's own, and are not escaped.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RuleInfo {
    /// Its id.
    pub id: String,
    /// The name of its pack.
    pub pack: String,
    /// The most that its findings weigh.
    pub severity: Severity,
    /// `preview`, `stable` or `deprecated`.
    pub status: String,
    /// For a deprecated rule, the id of its successor.
    pub replaced_by: Option<String>,
    /// What is wrong, in one line.
    pub title: String,
    /// Why it matters.
    pub why: String,
    /// How to mend it.
    pub fix: String,
    /// Labels such as `owasp:LLM01`.
    pub tags: Vec<String>,
    /// Its `when`, `match` and `context`, as YAML.
    pub logic: String,
    /// Examples that it reports.
    pub flags: Vec<String>,
    /// Examples that it leaves alone.
    pub passes: Vec<String>,
}

/// Every rule of a scanner, pack by pack and then by id.
pub fn describe(scanner: &Scanner) -> Vec<RuleInfo> {
    let mut rules: Vec<_> = scanner.rules.rules.iter().collect();
    rules.sort_by_cached_key(|rule| {
        (scanner.rules.rules.iter().position(|other| other.pack == rule.pack), &rule.definition.id)
    });
    let described = rules.into_iter().map(|rule| {
        let definition = RuleDefinition::clone(&rule.definition);
        let mut logic = as_written(&definition);
        let status = logic.get("status").and_then(Value::as_str).unwrap_or_default().to_owned();
        logic.retain(|key, _| matches!(key.as_str(), Some("when" | "match" | "context")));
        let summaries = |examples: &[Example]| examples.iter().map(Example::summary).collect();
        let RuleDefinition { id, severity, replaced_by, title, why, fix, tags, examples, .. } =
            definition;
        RuleInfo {
            pack: rule.pack.clone(),
            logic: serde_yaml::to_string(&logic).unwrap_or_default(),
            flags: summaries(&examples.flag),
            passes: summaries(&examples.pass),
            id,
            severity,
            status,
            replaced_by,
            title,
            why,
            fix,
            tags,
        }
    });
    described.collect()
}

/// The JSON Schema of a pack's YAML files.
pub fn pack_schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<Section>().as_value())
}

/// A rule's keys, without those that were left out.
pub(super) fn as_written(rule: &RuleDefinition) -> Mapping {
    let mut value = serde_yaml::to_value(rule).unwrap_or_default();
    prune(&mut value);
    value.as_mapping().cloned().unwrap_or_default()
}

/// Whether anything is left.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Mapping(members) => {
            members.retain(|_, member| prune(member));
            !members.is_empty()
        }
        Value::Sequence(items) => {
            items.retain_mut(prune);
            !items.is_empty()
        }
        other => !matches!(other, Value::Null | Value::Bool(false)),
    }
}
