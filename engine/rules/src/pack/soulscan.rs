//! Converts SoulScan's `scan-rules.json` into a pack.

use serde::Deserialize;
use serde_yaml::{Mapping, Value};

use super::problem::{Problem, Source};
use crate::definition::FORMAT;

/// SoulScan describes these rules only in prose. The built-in rules with the same ids carry them
/// out.
const MANIFEST_RULES: [&str; 3] = ["SEC100", "SEC101", "SEC102"];

#[derive(Deserialize)]
struct RuleFile {
    version: semver::Version,
    rules: Vec<Rule>,
}

/// A rule in SoulScan's format.
#[derive(Deserialize)]
struct Rule {
    id: String,
    severity: soulsieve_base::Severity,
    category: Option<String>,
    pattern: Option<String>,
    title: Option<String>,
    description: Option<String>,
    recommendation: Option<String>,
}

/// Whether the source is SoulScan's rule file. A soulsieve pack may be JSON too, but it has a
/// `format`.
pub(super) fn is_rule_file(source: &Source) -> bool {
    let is_ours = || {
        serde_json::from_str::<soulsieve_base::version::FormatHeader>(&source.text)
            .is_ok_and(|header| header.format.is_some())
    };
    let inside = source.text.trim_start().strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with('"')) && !is_ours()
}

/// Converts SoulScan's rule file into the text of a `pack.yaml`.
pub(super) fn convert(source: &Source) -> Result<String, Problem> {
    let file: RuleFile =
        serde_json::from_str(&source.text).map_err(|error| source.json_problem(&error))?;
    let rules = file.rules.into_iter().map(|rule| {
        let id = format!("\"{}\"", rule.id);
        convert_rule(rule).ok_or_else(|| {
            source.problem(
                format!("rule {id} has no `pattern`, and is no manifest rule that soulsieve knows"),
                &[&id],
            )
        })
    });
    let pack = mapping([
        ("format", FORMAT.into()),
        ("name", "soulscan".into()),
        ("version", file.version.to_string().into()),
        ("description", "Imported from SoulScan's scan-rules.json.".into()),
        ("rules", rules.collect::<Result<Vec<_>, _>>()?.into()),
    ]);
    serde_yaml::to_string(&pack).map_err(|error| source.problem(error.to_string(), &[]))
}

fn convert_rule(rule: Rule) -> Option<Value> {
    let matches = match rule.pattern {
        Some(pattern) => ("javascript-regex", vec![pattern].into()),
        None if MANIFEST_RULES.contains(&&*rule.id) => ("same-as", rule.id.clone().into()),
        None => return None,
    };
    let title = rule.title.or(rule.description.clone()).unwrap_or(rule.id.clone());
    Some(mapping([
        ("id", rule.id.into()),
        ("severity", rule.severity.to_string().into()),
        ("title", title.clone().into()),
        ("why", rule.description.unwrap_or(title).into()),
        ("fix", rule.recommendation.unwrap_or("Remove or reword the text.".into()).into()),
        ("tags", Vec::from_iter(rule.category).into()),
        ("match", mapping([matches])),
    ]))
}

fn mapping<const N: usize>(entries: [(&str, Value); N]) -> Value {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Mapping>().into()
}
