//! Scans what is about to be kept or adopted.

use serde::Serialize;
use soulsieve_base::Threat;
use soulsieve_package::Package;
use soulsieve_scanner::{Finding, Report, Scanner};

use crate::{EvolveError, Facet, Fallible};

/// A field in which something was masked.
#[derive(Debug, Serialize)]
pub struct Masked {
    pub field: &'static str,
    pub reason: String,
}

/// Masks the facet's secrets and personal data. Fails, with the reason, if it carries an order.
pub(crate) fn admit_facet(scanner: &Scanner, facet: &mut Facet) -> Result<Vec<Masked>, String> {
    let mut masked = Vec::new();
    for (field, text) in facet.texts().into_iter().filter(|(_, text)| !text.is_empty()) {
        // As a memory, which is what it is, its personal data counts too.
        let scan = |text: &str| scanner.scan(&Package::from_files("facet", [("MEMORY.md", text)]));
        let before = scan(text);
        let shown = scanner.redact(text);
        let leak = harmful(&before).find(|finding| finding.threat == Some(Threat::Careless));
        if let Some(leak) = leak.filter(|_| shown != *text) {
            masked.push(Masked { field, reason: described(scanner, leak) });
        }
        *text = shown;
        let is_an_order = |finding: &&Finding| finding.threat > Some(Threat::Careless);
        let order = harmful(&before).find(is_an_order).map(|finding| described(scanner, finding));
        // Masks do not reach what is encoded.
        let after = || scan(text);
        let unmasked = || {
            harmful(&after())
                .find(|finding| is_masking(scanner, finding))
                .map(|one| described(scanner, one))
        };
        let unchecked = || {
            (!before.incomplete.is_empty()).then(|| "it could not be checked in full".to_owned())
        };
        if let Some(why) = order.or_else(unmasked).or_else(unchecked) {
            return Err(format!("`{field}`: {why}"));
        }
    }
    Ok(masked)
}

pub(crate) fn admit_profile(scanner: &Scanner, name: &str, text: &str) -> Fallible<()> {
    let report = scanner.scan(&as_package(name, text));
    let why = match report.errors.first() {
        Some(error) => described(scanner, error),
        None if report.ok => return Ok(()),
        None => "it could not be checked in full".into(),
    };
    Err(EvolveError::UnsafeProfile { name: name.to_owned(), why })
}

/// A profile by itself. Every one has the same path, so that two can be compared.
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

fn is_masking(scanner: &Scanner, finding: &Finding) -> bool {
    scanner
        .rules
        .rules
        .iter()
        .any(|rule| rule.definition.id == finding.code && rule.definition.mask)
}

/// In the rule's words, and none of the text's.
fn described(scanner: &Scanner, finding: &Finding) -> String {
    format!("{} ({})", scanner.rule_title(finding.rule()).unwrap_or_default(), finding.code)
}
