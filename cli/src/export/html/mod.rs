//! One self-contained page. Packages are data in it, one JSON line each, and its script shows a
//! few at a time, always as text. `data.d.ts` describes the lines.

use std::collections::BTreeMap;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use soulsieve_engine::{
    Behaviour, Deed as Action, Dependency, Finding, Location, McpServer, Report, escape,
};
use soulsieve_moderation::Assessment;

use super::Encoder;
use crate::terminal::labels::describe_unchecked;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("words.js"),
    include_str!("dom.js"),
    include_str!("data.js"),
    include_str!("search.js"),
    include_str!("state.js"),
    include_str!("verdict.js"),
    include_str!("package.js"),
    include_str!("group.js"),
    include_str!("charts.js"),
    include_str!("list.js"),
    include_str!("page.js"),
);
/// How many locations of a finding are shown with their text. The others have only their line.
const PLACES_QUOTED: usize = 50;

/// The encoder of the page. It holds the first line of data, which describes the page itself.
pub struct Page(Value);

impl Page {
    /// `rules` gives each rule's id, its title, and why it matters.
    pub fn new<'a>(title: &str, subtitle: &str, rules: impl Iterator<Item = [&'a str; 3]>) -> Self {
        let describe = |[id, title, why]: [&'a str; 3]| {
            (id, json!({ "title": escape(title), "why": escape(why.trim()) }))
        };
        let rules = rules.map(describe).collect::<BTreeMap<_, _>>();
        Self(json!({ "title": escape(title), "subtitle": escape(subtitle), "rules": rules }))
    }

    /// Makes this a page of the changes between two runs.
    #[must_use]
    pub fn of_changes(mut self) -> Self {
        self.0["isComparison"] = true.into();
        self
    }

    /// Makes this a page of a stored run, with commands that give verdicts. `options` are the
    /// arguments that choose that run.
    #[must_use]
    pub fn of_stored_run(mut self, options: &str) -> Self {
        self.0["runOptions"] = options.into();
        self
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

    fn unclaimed(&self, out: &mut dyn Write, files: usize) -> io::Result<()> {
        line(out, &json!({ "unclaimed": files }))
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "</script>\n<script>{SCRIPT}</script>\n</body>\n</html>")
    }
}

/// A package's line of data.
pub fn row(report: &Report) -> Value {
    let Assessment { level, points, .. } = Assessment::of(report);
    let action = |action: &Action| {
        json!([action.value, action.file, action.line, u8::from(action.documented)])
    };
    let Behaviour { dependencies, servers, .. } = &report.behaviour;
    let dependencies: Vec<_> = dependencies
        .iter()
        .filter(|dependency| !dependency.indirect)
        .map(Dependency::as_action)
        .collect();
    let servers: Vec<_> = servers.iter().map(McpServer::as_action).collect();
    let lists =
        report.behaviour.lists().chain([("dependencies", &*dependencies), ("servers", &*servers)]);
    let lists = lists.filter(|(_, actions)| !actions.is_empty());
    let does: serde_json::Map<_, _> = lists
        .map(|(name, actions)| (name.to_owned(), actions.iter().map(action).collect()))
        .collect();
    let excluded = report.excluded.iter().map(|part| format!("{}: {}", part.file, part.reason));
    let mut row = json!({ "name": escape(&report.package), "status": report.status, "score": report.score, "grade": report.grade });
    add(
        &mut row,
        [
            ("level", json!(level)),
            ("points", json!(points)),
            ("findings", report.errors.iter().chain(&report.warnings).map(finding).collect()),
            ("aside", report.suppressed.iter().map(finding).collect()),
            (
                "unchecked",
                report.incomplete.iter().map(describe_unchecked).chain(excluded).collect(),
            ),
            ("does", if does.is_empty() { Value::Null } else { does.into() }),
        ],
    );
    row
}

/// The later report's row, with its new findings marked and the lost ones added.
pub fn comparison_row(before: Option<&Report>, after: Option<&Report>) -> Value {
    let mut row = after.or(before).map(row).unwrap_or_default();
    let Some(after) = after else { return row };
    let gained = before.map(|before| after.findings_since(before));
    for (index, later) in after.errors.iter().chain(&after.warnings).enumerate() {
        row["findings"][index]["isNew"] =
            gained.as_ref().is_none_or(|gained| gained.contains(&later)).into();
    }
    let lost = before.map(|before| before.findings_since(after)).unwrap_or_default();
    add(&mut row, [("lost", lost.into_iter().map(finding).collect())]);
    row
}

/// Adds the members that are not empty to `row`. The others are left out, since a page may have a
/// hundred thousand rows.
pub fn add<const N: usize>(row: &mut Value, members: [(&str, Value); N]) {
    for (key, value) in members {
        if !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty()) {
            row[key] = value;
        }
    }
}

fn finding(finding: &Finding) -> Value {
    let Finding {
        code,
        severity,
        message,
        file,
        fix,
        reason,
        occurrences,
        locations,
        confidence,
        ..
    } = finding;
    let (quoted, others) = locations.split_at(locations.len().min(PLACES_QUOTED));
    let mut object = json!({ "code": code, "severity": severity, "message": message, "occurrences": occurrences });
    add(
        &mut object,
        [
            ("category", json!(finding.category)),
            ("confidence", json!(confidence)),
            ("file", json!(file)),
            ("fix", json!(fix)),
            ("reason", json!(reason)),
            ("places", quoted.iter().map(place).collect()),
            ("lines", others.iter().map(|location| location.line).collect()),
        ],
    );
    object
}

fn place(location: &Location) -> Value {
    let mut object = json!({ "line": location.line, "excerpt": location.excerpt });
    let steps =
        location.steps.iter().map(|step| format!("{} ({}:{})", step.message, step.file, step.line));
    add(
        &mut object,
        [
            ("decoded", json!(location.decoded)),
            ("around", json!(location.around)),
            ("steps", steps.collect()),
        ],
    );
    object
}

/// Writes one line of data. Only `<` can end a script element or open a comment in it, so only `<`
/// is escaped.
pub fn line(out: &mut dyn Write, value: &Value) -> io::Result<()> {
    writeln!(out, "{}", value.to_string().replace('<', r"\u003c"))
}
