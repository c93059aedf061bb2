//! One self-contained page. Packages are data in it, one JSON line each, and its script shows a
//! few at a time, always as text.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use soulsieve_engine::{Finding, Report, escape};

use super::Encoder;
use crate::terminal::report::unchecked;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const PLACES_SHOWN: usize = 5;

/// The data's first line.
pub struct Page(Value);

impl Page {
    pub fn new(title: &str, subtitle: &str) -> Self {
        Self(json!({ "title": escape(title), "subtitle": escape(subtitle) }))
    }
}

impl Encoder for Page {
    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        // A browser hashes the text after it has made every line end a line feed.
        let hash = |source: &str| BASE64_STANDARD.encode(Sha256::digest(source.replace('\r', "")));
        let policy = format!(
            "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'",
            hash(STYLE),
            hash(SCRIPT)
        );
        out.write_all(
            include_str!("page.html")
                .replace("{{policy}}", &policy)
                .replace("{{style}}", STYLE)
                .as_bytes(),
        )?;
        line(out, &self.0)
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        line(out, &row(report))
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "</script>\n<script>{SCRIPT}</script>\n</body>\n</html>")
    }
}

pub fn row(report: &Report) -> Value {
    let mut row = json!({ "name": escape(&report.package), "status": report.status, "threat": report.threat, "score": report.score, "grade": report.grade });
    let lists: [(_, Vec<Value>); 3] = [
        ("findings", report.errors.iter().chain(&report.warnings).map(finding).collect()),
        ("aside", report.suppressed.iter().map(finding).collect()),
        ("unchecked", report.incomplete.iter().map(|part| unchecked(part).into()).collect()),
    ];
    for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        row[key] = list.into();
    }
    row
}

fn finding(finding: &Finding) -> Value {
    let Finding { code, severity, message, file, fix, reason, occurrences, locations, .. } =
        finding;
    let places = locations
        .iter()
        .take(PLACES_SHOWN)
        .map(|at| json!({ "line": at.line, "excerpt": at.excerpt, "decoded": at.decoded }));
    json!({
        "code": code, "severity": severity, "message": message, "file": file, "fix": fix, "reason": reason,
        "occurrences": occurrences, "places": Vec::from_iter(places),
    })
}

/// Only `<` can end a script element, or open a comment in one.
pub fn line(out: &mut dyn Write, value: &Value) -> io::Result<()> {
    writeln!(out, "{}", value.to_string().replace('<', r"\u003c"))
}
