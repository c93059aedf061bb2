//! The words and styles that every output uses for a report's threat, status and counts.

use anstyle::Style;
use soulsieve_engine::{Incomplete, Report, Status, Threat};

use super::count;
use super::style::{BAD, DOUBTFUL, GOOD};

/// How a level of threat is shown.
pub struct ThreatLabel {
    pub style: Style,
    pub name: &'static str,
    pub meaning: &'static str,
}

pub fn threat_label(threat: Option<Threat>) -> ThreatLabel {
    let (style, name, meaning) = match threat {
        Some(Threat::Hostile) => (BAD, "hostile", "an error shows an attack on the user"),
        Some(Threat::Suspicious) => (DOUBTFUL, "suspicious", "there are signs of an attack"),
        Some(Threat::Careless) => (DOUBTFUL, "careless", "leaks or risky practice"),
        Some(Threat::None) => (GOOD, "none", "nothing harmful was found"),
        _ => (BAD, "unknown", "not everything was checked"),
    };
    ThreatLabel { style, name, meaning }
}

pub fn status_label(status: Status) -> (Style, &'static str) {
    match status {
        Status::Pass => (GOOD, "PASSED"),
        Status::Warn => (DOUBTFUL, "PASSED"),
        Status::Fail => (BAD, "FAILED"),
        _ => (BAD, "INCOMPLETE"),
    }
}

/// Says which part of a package was not checked, and why.
pub fn describe_unchecked(part: &Incomplete) -> String {
    match &part.file {
        Some(file) => format!("{file}: {}", part.message),
        None => part.message.clone(),
    }
}

/// Counts a report's findings in words, such as "1 error, 2 warnings".
pub fn finding_counts(report: &Report) -> String {
    let found = format!(
        "{}, {}",
        count(report.errors.len(), "error"),
        count(report.warnings.len(), "warning")
    );
    match report.incomplete.len() {
        0 => found,
        parts => format!("{found}, {} not checked", count(parts, "part")),
    }
}
