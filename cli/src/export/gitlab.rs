//! GitLab's Code Quality report, which a merge request shows beside its changes.

use std::io::{self, Write};

use serde_json::json;
use soulsieve_engine::{Origin, Report, Severity, printable_json};

use super::Encoder;
use super::alert::{Alert, alerts_of};

const SEPARATOR: &str = ",\n";

pub struct CodeQuality<'a>(pub &'a Origin);

impl Encoder for CodeQuality<'_> {
    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "[")
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        let issues: Vec<_> = alerts_of(self.0, report).iter().map(issue).collect();
        write!(out, "{}", issues.join(SEPARATOR))
    }

    fn separator(&self) -> &'static str {
        SEPARATOR
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\n]")
    }
}

fn issue(alert: &Alert<'_>) -> String {
    let severity = match alert.severity {
        Severity::Error if alert.is_hostile => "blocker",
        Severity::Error => "critical",
        _ => "minor",
    };
    // GitLab shows no other text than the description.
    let fix = alert.fix.map(|fix| format!(". {fix}")).unwrap_or_default();
    let issue = json!({
        "check_name": alert.rule,
        "description": format!("{}: {}{fix}", alert.rule, alert.message),
        "fingerprint": alert.fingerprint,
        "severity": severity,
        "location": { "path": alert.place.path, "lines": { "begin": alert.exact_location().map_or(1, |location| location.line) } },
    });
    printable_json(issue.to_string())
}
