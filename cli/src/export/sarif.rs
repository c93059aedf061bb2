//! SARIF 2.1.0, with one result for each occurrence.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use soulsieve_engine::internals::Origin;
use soulsieve_engine::internals::quoting::{optional, quoted};
use soulsieve_engine::{Finding, Location, Report, RuleInfo, Scanner, Severity, Step};

use super::Encoder;
use super::place::Place;
use crate::terminal::report::unchecked;
use crate::terminal::{self};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// Viewers show results, and seldom an invocation's notes, so what was not checked is a result.
const INCOMPLETE: &str = "INCOMPLETE";
const NOT_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub struct Sarif<'a> {
    scanner: &'a Scanner,
    origin: &'a Origin,
    is_incomplete: AtomicBool,
}

impl<'a> Sarif<'a> {
    pub fn new(scanner: &'a Scanner, origin: &'a Origin) -> Self {
        Self { scanner, origin, is_incomplete: AtomicBool::new(false) }
    }

    fn results(&self, report: &Report, finding: &Finding) -> Vec<Value> {
        let place = Place::of(self.origin, report, finding.file.as_deref());
        let mut copies = HashMap::new();
        let results = finding.each_occurrence().map(|one| {
            let copy: &mut usize = copies.entry(one.fingerprint.clone()).or_default();
            *copy += 1;
            let file = optional(finding.file.as_deref().map(quoted));
            let identity = format!("{file} {} {copy}", one.fingerprint);
            let mut result = result(
                finding.rule(),
                one.severity,
                &place.message(finding, &one),
                &place,
                one.location,
                &identity,
            );
            result["properties"] = json!({ "package": report.package });
            if let Some(other) = one.location.and_then(|at| at.related.as_ref()) {
                result["relatedLocations"] = json!([location(
                    &Place::of(self.origin, report, Some(&other.file)),
                    Some(&other.location)
                )]);
            }
            if let Some(at) = one.location.filter(|at| !at.steps.is_empty()) {
                let steps: Vec<Value> =
                    at.steps.iter().map(|step| self.step(report, step)).collect();
                result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps }] }]);
            }
            result
        });
        results.collect()
    }

    fn step(&self, report: &Report, step: &Step) -> Value {
        let region = region([step.line, step.column], [step.end_line, step.end_column]);
        let mut location =
            location_of(&Place::of(self.origin, report, Some(&step.file)), Some(region));
        location["message"] = message_of(&step.message);
        json!({ "location": location })
    }
}

impl Encoder for Sarif<'_> {
    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut rules: Vec<Value> = self.scanner.rules().iter().map(rule).collect();
        rules.push(json!({
            "id": INCOMPLETE,
            "shortDescription": { "text": "Part of the package was not checked" },
            "help": { "text": "What was not checked may hold anything. Remove it, or mend the cause that the message names." },
            "defaultConfiguration": { "level": "error" },
        }));
        let driver = json!({ "name": "soulsieve", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules });
        write!(
            out,
            r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"columnKind":"unicodeCodePoints","tool":"#
        )?;
        terminal::json(out, &json!({ "driver": driver }), false)?;
        writeln!(out, r#","results":["#)
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        // Notes such as a file's length would be an alert on every package.
        let findings = report
            .findings()
            .filter(|finding| finding.severity > Severity::Info || finding.line.is_some());
        let gaps = report.incomplete.iter().map(|part| {
            self.is_incomplete.store(true, Ordering::Relaxed);
            let place = Place::of(self.origin, report, part.file.as_deref());
            let message = unchecked(part);
            result(INCOMPLETE, Severity::Error, &message, &place, None, &message)
        });
        for result in findings.flat_map(|finding| self.results(report, finding)).chain(gaps) {
            out.extend((!out.is_empty()).then_some(b','));
            terminal::json(out, &result, false)?;
        }
        Ok(())
    }

    fn separator(&self) -> &'static str {
        ","
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        let is_whole = !self.is_incomplete.load(Ordering::Relaxed);
        writeln!(out, r#"],"invocations":[{{"executionSuccessful":{is_whole}}}]}}]}}"#)
    }
}

fn rule(rule: &RuleInfo) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.title },
        "fullDescription": { "text": rule.why },
        "help": { "text": format!("{}\n\n{}", rule.why, rule.fix).trim() },
        "defaultConfiguration": { "level": level(rule.severity) },
        "properties": { "tags": std::collections::BTreeSet::from_iter(rule.tags.iter().chain([&rule.pack])) },
    })
}

fn result(
    rule: &str,
    severity: Severity,
    message: &str,
    place: &Place,
    at: Option<&Location>,
    identity: &str,
) -> Value {
    let fingerprint = Sha256::digest(format!("{} {identity}", place.path));
    let fingerprint: String = fingerprint[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    json!({
        "ruleId": rule,
        "level": level(severity),
        "message": message_of(message),
        "locations": [location(place, at)],
        "partialFingerprints": { "soulsieve/v1": fingerprint },
    })
}

/// In a message's text, square brackets make a link, and braces a placeholder.
fn message_of(text: &str) -> Value {
    let text = text.replace('[', r"\[").replace(']', r"\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn region([line, column]: [usize; 2], [end_line, end_column]: [usize; 2]) -> Value {
    json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
}

fn location(place: &Place, at: Option<&Location>) -> Value {
    location_of(place, at.map(|at| region([at.line, at.column], [at.end_line, at.end_column])))
}

fn location_of(place: &Place, region: Option<Value>) -> Value {
    let scheme = if place.path.starts_with('/') { "file://" } else { "" };
    let region = region.filter(|_| place.is_exact).unwrap_or(json!({ "startLine": 1 }));
    let uri = format!("{scheme}{}", utf8_percent_encode(&place.path, NOT_IN_PATH));
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "note",
    }
}
