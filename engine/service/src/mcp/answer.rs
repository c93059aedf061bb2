//! A report as an agent gets it: in the rules' words, with none of the package's.

use schemars::JsonSchema;
use serde::Serialize;
use soulsieve_base::Severity;
use soulsieve_scanner::{Report, Scanner};

const MAX_FINDINGS: usize = 50;
/// A file name with more words could be a sentence.
const MAX_NAME_WORDS: usize = 5;
const MAX_NAME_BYTES: usize = 40;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Verdict {
    /// No errors, and nothing left unchecked.
    ok: bool,
    /// `pass`, `warn`, `fail`, or `error` if something could not be checked.
    status: String,
    /// How bad the package is. Absent if that is not known, or was not asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    threat: Option<soulsieve_base::Threat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grade: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    completeness: Option<u8>,
    errors: usize,
    warnings: usize,
    /// How many parts could not be checked. `soulsieve scan` tells a person why.
    unchecked: usize,
    /// How many files and folders the operator has left out of the scan.
    excluded: usize,
    /// The first 50 errors and warnings.
    findings: Vec<Finding>,
}

#[derive(Serialize, JsonSchema)]
struct Finding {
    code: String,
    severity: Severity,
    title: String,
    /// The fields at fault, as far as the format itself names them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fields: Vec<String>,
    /// The package chose this name, so it is data. Long or odd names are withheld.
    file: Option<String>,
    line: Option<usize>,
    fix: Option<String>,
}

impl Verdict {
    pub(super) fn new(report: &Report, scanner: &Scanner) -> Self {
        let findings =
            report.errors.iter().chain(&report.warnings).take(MAX_FINDINGS).map(|finding| {
                Finding {
                    code: finding.code.clone(),
                    severity: finding.severity,
                    title: scanner.rule_title(finding.rule()).unwrap_or_default().to_owned(),
                    fields: blamed_fields(finding, scanner),
                    file: finding.file.as_deref().map(name_for_agent),
                    line: finding.line,
                    fix: finding.fix.clone(),
                }
            });
        Self {
            ok: report.ok,
            status: report.status.to_string(),
            threat: report.threat,
            score: Some(report.score),
            grade: Some(report.grade.to_string()),
            completeness: report.completeness,
            errors: report.errors.len(),
            warnings: report.warnings.len(),
            unchecked: report.incomplete.len(),
            excluded: report.excluded.len(),
            findings: findings.collect(),
        }
    }

    pub(super) fn without_score(self) -> Self {
        Self { threat: None, score: None, grade: None, ..self }
    }
}

/// The fields that a finding is about. Their names are taken from the rule, and not from the
/// message, which may hold keys that the package made up.
fn blamed_fields(finding: &soulsieve_scanner::Finding, scanner: &Scanner) -> Vec<String> {
    let rule = scanner.rules.rules.iter().find(|rule| rule.definition.id == finding.code);
    let paths =
        rule.iter().flat_map(|rule| &rule.definition.matches.field).map(|field| &field.path);
    let is_blamed = |path: &&String| {
        finding
            .each_occurrence()
            .any(|occurrence| occurrence.message.starts_with(&format!("`{path}`")))
    };
    paths.filter(is_blamed).cloned().collect()
}

fn name_for_agent(path: &str) -> String {
    let name = if is_safe_name(path) { path } else { "(withheld)" };
    name.to_owned()
}

/// Whether `path` is too short and plain to carry an instruction to the agent.
fn is_safe_name(path: &str) -> bool {
    let is_separator = |c| matches!(c, '/' | '.' | '-' | '_');
    let is_word =
        |word: &str| word.len() <= 12 && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    path.len() <= MAX_NAME_BYTES
        && path.split(is_separator).count() <= MAX_NAME_WORDS
        && path.split(is_separator).all(is_word)
}
