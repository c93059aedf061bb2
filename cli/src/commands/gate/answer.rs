//! What a host is told of a report.

use serde::Serialize;
use soulsieve_base::is_in_a_dependency;
use soulsieve_engine::{Finding, Report, Severity, Threat};

use crate::terminal::labels::{describe_unchecked, finding_counts, threat_label};

/// Past 4,000 characters OpenClaw shows no finding, and the user cannot accept a warning. The other
/// 1,000 are left for OpenClaw's own words and the package's name.
const MAX_CHARACTERS: usize = 3_000;
/// How many characters OpenClaw puts around each finding.
const OVERHEAD_PER_FINDING: usize = 32;
const MAX_TEXT_BYTES: usize = 240;

/// Whether the host may install the package.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Allow,
    /// The user is asked.
    Warn,
    Block,
}

/// The JSON that a host gets in reply to its request.
#[derive(Serialize)]
pub struct Answer {
    decision: Decision,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Entry>>,
}

/// A finding, or a part that was not checked, in the form that hosts show.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    rule_id: String,
    severity: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

impl Answer {
    pub fn unchecked(error: &anyhow::Error) -> Self {
        let reason = truncated(&format!("soulsieve could not check it: {error:#}"));
        Self { decision: Decision::Block, reason, findings: None }
    }

    /// `failure_reason` says why the operator's flags fail the package, if they do.
    pub fn new(decision: Decision, report: &Report, failure_reason: Option<String>) -> Self {
        let mut entries = entries_by_urgency(report);
        let cause = match decision {
            Decision::Allow => None,
            Decision::Warn | Decision::Block => {
                failure_reason.or_else(|| entries.first().map(Entry::describe))
            }
        };
        let mut reason = format!(
            "soulsieve: {}threat {}, {}",
            cause.map(|cause| cause + "; ").unwrap_or_default(),
            threat_label(report.threat).name,
            finding_counts(report)
        );
        let fitting = count_fitting(&entries, &reason);
        let left_out = entries.len() - fitting;
        entries.truncate(fitting);
        if left_out > 0 {
            reason += &format!("; {left_out} are not listed here, and `soulsieve scan` shows all");
        }
        Self { decision, reason, findings: Some(entries) }
    }
}

/// Lists the errors, then the parts that were not checked, and then the warnings.
fn entries_by_urgency(report: &Report) -> Vec<Entry> {
    let mut errors: Vec<_> = report.errors.iter().collect();
    errors.sort_by_key(|error| error.threat != Some(Threat::Hostile));
    let mut warnings: Vec<_> = report.warnings.iter().collect();
    warnings.sort_by_key(|warning| !needs_confirmation(warning));

    let mut entries: Vec<_> = errors.into_iter().map(Entry::of).collect();
    entries.extend(report.incomplete.iter().map(|part| Entry {
        rule_id: "INCOMPLETE".into(),
        severity: "critical",
        message: truncated(&describe_unchecked(part)),
        file: None,
        line: None,
    }));
    entries.extend(warnings.into_iter().map(Entry::of));
    entries
}

/// How many of the first `entries` fit into an answer together with `reason`.
fn count_fitting(entries: &[Entry], reason: &str) -> usize {
    let mut length = utf16_length(reason);
    for (index, entry) in entries.iter().enumerate() {
        length += utf16_length(&entry.describe()) + OVERHEAD_PER_FINDING;
        if length > MAX_CHARACTERS {
            return index;
        }
    }
    entries.len()
}

/// Whether a warning is a sign of harm in the package itself. Almost every library has such a
/// warning, so asking about those in dependencies would mean asking about every package.
pub fn needs_confirmation(warning: &Finding) -> bool {
    warning.threat.is_some() && !warning.file.as_deref().is_some_and(is_in_a_dependency)
}

impl Entry {
    fn of(finding: &Finding) -> Self {
        Self {
            rule_id: truncated(finding.rule()),
            severity: if finding.severity == Severity::Error { "critical" } else { "warn" },
            message: truncated(&finding.message),
            file: finding.file.as_deref().map(truncated),
            line: finding.line,
        }
    }

    fn describe(&self) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = self.file.as_ref().map(|file| format!(" ({file}{line})")).unwrap_or_default();
        format!("{} {}{place}", self.rule_id, self.message)
    }
}

/// The length of `text` as JavaScript counts it.
fn utf16_length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn truncated(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    if start.len() < text.len() { format!("{start}…") } else { start.to_owned() }
}
