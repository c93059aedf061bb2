//! Scans what is about to be kept or adopted.

use serde::Serialize;
use soulsieve_base::Threat;
use soulsieve_package::Package;
use soulsieve_scanner::{Finding, Report, Scanner};

use crate::{EvolveError, Facet, Result};

/// A field in which something was masked.
#[derive(Debug, Serialize)]
pub struct Masked {
    pub field: &'static str,
    pub reason: String,
}

/// Masks the facet's secrets and personal data. Fails, with the reason, if a text carries an
/// injected instruction, holds a secret that cannot be masked, or cannot be checked in full.
pub(crate) fn admit_facet(scanner: &Scanner, facet: &mut Facet) -> Result<Vec<Masked>, String> {
    let mut masked = Vec::new();
    for (field, text) in facet.texts().into_iter().filter(|(_, text)| !text.is_empty()) {
        let report = scan_as_memory(scanner, text);
        let redacted = scanner.redact(text);
        let leak = harmful(&report).find(|finding| finding.threat == Some(Threat::Careless));
        if redacted != *text
            && let Some(leak) = leak
        {
            masked.push(Masked { field, reason: described(scanner, leak) });
        }
        *text = redacted;
        if let Some(why) = reason_to_refuse(scanner, &report, text) {
            return Err(format!("`{field}`: {why}"));
        }
    }
    Ok(masked)
}

/// A facet is a memory, and is scanned as a memory file so that its personal data counts too.
fn scan_as_memory(scanner: &Scanner, text: &str) -> Report {
    scanner.scan(&Package::from_files("facet", [("MEMORY.md", text)]))
}

/// Why a text must not be stored. `report` is the scan of the text before it was `redacted`.
fn reason_to_refuse(scanner: &Scanner, report: &Report, redacted: &str) -> Option<String> {
    if let Some(attack) = harmful(report).find(|finding| finding.threat > Some(Threat::Careless)) {
        return Some(described(scanner, attack));
    }
    // Masks do not reach encoded text, so a secret may be left.
    let rescanned = scan_as_memory(scanner, redacted);
    if let Some(secret) = harmful(&rescanned).find(|finding| is_masking(scanner, finding)) {
        return Some(described(scanner, secret));
    }
    (!report.incomplete.is_empty()).then(|| "it could not be checked in full".to_owned())
}

/// Fails unless the profile passes its scan.
pub(crate) fn admit_profile(scanner: &Scanner, name: &str, text: &str) -> Result<()> {
    let report = scanner.scan(&as_package(name, text));
    let why = match report.errors.first() {
        Some(error) => described(scanner, error),
        None if report.ok => return Ok(()),
        None => "it could not be checked in full".into(),
    };
    Err(EvolveError::UnsafeProfile { name: name.to_owned(), why })
}

/// A package of one profile. Every profile gets the same path, so that two can be compared.
pub(crate) fn as_package(name: &str, text: &str) -> Package {
    let mut package = Package::from_files(name, [("profiles/profile.md", text)]);
    package.whole = false;
    package
}

fn harmful(report: &Report) -> impl Iterator<Item = &Finding> {
    report
        .errors
        .iter()
        .chain(&report.warnings)
        .filter(|finding| finding.threat > Some(Threat::None))
}

/// Whether the finding's rule masks what it matches.
fn is_masking(scanner: &Scanner, finding: &Finding) -> bool {
    scanner
        .rules
        .rules
        .iter()
        .any(|rule| rule.definition.id == finding.code && rule.definition.mask)
}

/// Describes a finding by its rule's title and code, without any of the scanned text.
fn described(scanner: &Scanner, finding: &Finding) -> String {
    format!("{} ({})", scanner.rule_title(finding.rule()).unwrap_or_default(), finding.code)
}
