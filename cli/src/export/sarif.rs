//! SARIF 2.1.0, with one result for each occurrence.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use soulsieve_base::quoting::{optional, quoted};
use soulsieve_engine::{
    Finding, Location, Origin, Report, RuleInfo, Scanner, Severity, Step, Threat,
};

use super::Encoder;
use super::place::Place;
use super::top_ranked::TopRanked;
use crate::terminal;
use crate::terminal::labels::describe_unchecked;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// Viewers show results, and seldom an invocation's notes, so what was not checked is a result.
const INCOMPLETE: &str = "INCOMPLETE";
/// GitHub refuses a run of more results.
const MAX_RESULTS: usize = 25_000;
/// SARIF's levels, the gravest first. A result's rank is the index of its level.
const LEVELS: [&str; 3] = ["error", "warning", "note"];
const NOT_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Collects the gravest results, and writes them at the end.
pub struct Sarif<'a> {
    scanner: &'a Scanner,
    origin: &'a Origin,
    is_incomplete: AtomicBool,
    results: Mutex<TopRanked<{ LEVELS.len() }>>,
}

impl<'a> Sarif<'a> {
    pub fn new(scanner: &'a Scanner, origin: &'a Origin) -> Self {
        // One result is reserved for saying that there were more.
        let results = Mutex::new(TopRanked::new(MAX_RESULTS - 1));
        Self { scanner, origin, is_incomplete: AtomicBool::new(false), results }
    }

    fn top_ranked(&self) -> MutexGuard<'_, TopRanked<{ LEVELS.len() }>> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn results(&self, report: &Report, finding: &Finding) -> Vec<Value> {
        let place = Place::of(self.origin, report, finding.file.as_deref());
        let mut copies = HashMap::new();
        let results = finding.each_occurrence().map(|occurrence| {
            let copy: &mut usize = copies.entry(occurrence.fingerprint.clone()).or_default();
            *copy += 1;
            let file = optional(finding.file.as_deref().map(quoted));
            let identity = format!("{file} {} {copy}", occurrence.fingerprint);
            let mut result = result(
                finding.rule(),
                occurrence.severity,
                &place.message(finding, &occurrence),
                &place,
                occurrence.location,
                &identity,
            );
            result["properties"] = json!({ "package": report.package });
            if let Some(other) = occurrence.location.and_then(|at| at.related.as_ref()) {
                result["relatedLocations"] = json!([location(
                    &Place::of(self.origin, report, Some(&other.file)),
                    Some(&other.location)
                )]);
            }
            if let Some(at) = occurrence.location.filter(|at| !at.steps.is_empty()) {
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
            "fullDescription": { "text": "What was not checked may hold anything." },
            "help": { "text": "What was not checked may hold anything. Remove it, or mend the cause that the message names." },
            "defaultConfiguration": { "level": "error" },
        }));
        let driver = json!({ "name": "soulsieve", "semanticVersion": env!("CARGO_PKG_VERSION"), "informationUri": information_uri(), "rules": rules });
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
        let unchecked_parts = report.incomplete.iter().map(|part| {
            self.is_incomplete.store(true, Ordering::Relaxed);
            let place = Place::of(self.origin, report, part.file.as_deref());
            let message = describe_unchecked(part);
            result(INCOMPLETE, Severity::Error, &message, &place, None, &message)
        });
        for result in
            findings.flat_map(|finding| self.results(report, finding)).chain(unchecked_parts)
        {
            let rank = LEVELS.iter().position(|level| result["level"] == *level).unwrap_or(0);
            out.push(b'0' + rank as u8);
            terminal::json(out, &result, false)?;
        }
        Ok(())
    }

    /// An entry has a line for each result, and each line opens with the result's rank as a digit.
    fn defer_entry(&self, entry: &[u8]) -> bool {
        let mut top_ranked = self.top_ranked();
        for line in entry.split_inclusive(|&byte| byte == b'\n') {
            top_ranked.offer(usize::from(line[0] - b'0'), &line[1..]);
        }
        true
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        let top_ranked = self.top_ranked();
        for (index, result) in top_ranked.kept().enumerate() {
            out.write_all(if index == 0 { b"" } else { b"," })?;
            out.write_all(result)?;
        }
        if top_ranked.left_out() > 0 {
            let message = format!(
                "{} of the mildest results were left out, since GitHub takes at most {MAX_RESULTS}; --json lists all",
                top_ranked.left_out()
            );
            let place = Place { path: ".".into(), is_exact: false };
            out.write_all(b",")?;
            terminal::json(
                out,
                &result(INCOMPLETE, Severity::Error, &message, &place, None, ""),
                false,
            )?;
        }
        let is_complete = !self.is_incomplete.load(Ordering::Relaxed) && top_ranked.left_out() == 0;
        writeln!(out, r#"],"invocations":[{{"executionSuccessful":{is_complete}}}]}}]}}"#)
    }
}

/// The repository that soulsieve's manifest names, or else soulsieve's package URL.
fn information_uri() -> &'static str {
    match env!("CARGO_PKG_REPOSITORY") {
        "" => concat!("pkg:cargo/soulsieve@", env!("CARGO_PKG_VERSION")),
        repository => repository,
    }
}

fn rule(rule: &RuleInfo) -> Value {
    let mut tags: BTreeSet<&str> =
        rule.tags.iter().chain([&rule.pack]).map(String::as_str).collect();
    let mut properties = json!({});
    if let Some(score) = security_severity(rule) {
        properties["security-severity"] = score.into();
        tags.insert("security");
    }
    properties["tags"] = json!(tags);
    // GitHub requires each of these texts, and a pack need not give them.
    let why = if rule.why.trim().is_empty() { &rule.title } else { &rule.why };
    json!({
        "id": rule.id,
        "shortDescription": message_of(&rule.title),
        "fullDescription": message_of(why),
        "help": message_of(format!("{why}\n\n{}", rule.fix).trim()),
        "defaultConfiguration": { "level": level(rule.severity) },
        "properties": properties,
    })
}

/// GitHub calls a score over 9 critical, from 7 high, from 4 medium, and a lower one low.
fn security_severity(rule: &RuleInfo) -> Option<&'static str> {
    Some(match (rule.severity, rule.threat?) {
        (Severity::Error, Threat::Hostile) => "9.5",
        (Severity::Error, _) => "8.0",
        (Severity::Warning, _) => "5.0",
        _ => "2.0",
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
    // GitHub reads only `primaryLocationLineHash`.
    json!({
        "ruleId": rule,
        "level": level(severity),
        "message": message_of(message),
        "locations": [location(place, at)],
        "partialFingerprints": { "primaryLocationLineHash": format!("{fingerprint}:1"), "soulsieve/v1": fingerprint },
    })
}

/// In a message's text, square brackets make a link, and braces a placeholder.
fn message_of(text: &str) -> Value {
    let text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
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
