//! Tables for spreadsheets.

use std::io::{self, Write};

use serde_json::{Value, json};
use soulsieve_engine::bulk::Standing;
use soulsieve_engine::{Behaviour, Report, escape};

use super::Encoder;

const VERDICT_COLUMNS: [&str; 9] =
    ["package", "kind", "status", "score", "grade", "errors", "warnings", "incomplete", "codes"];
const INVENTORY_COLUMNS: [&str; 9] = [
    "name",
    "version",
    "license",
    "sha256",
    "origin",
    "commit",
    "dependencies",
    "servers",
    "hosts",
];

/// One row for each package.
pub struct Verdicts;

impl Encoder for Verdicts {
    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        row(out, VERDICT_COLUMNS)
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        row(out, verdict_of(report))
    }
}

/// One row for each package, which also says what the package is and what it pulls in.
pub struct Inventory;

impl Encoder for Inventory {
    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        row(out, VERDICT_COLUMNS.into_iter().chain(INVENTORY_COLUMNS))
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        let Behaviour { dependencies, servers, hosts, .. } = &report.behaviour;
        let mut facts = json!(report.provenance);
        facts["dependencies"] = dependencies
            .iter()
            .map(|dependency| dependency.purl.as_deref().unwrap_or(&dependency.value))
            .collect();
        facts["servers"] = servers.iter().map(|server| server.as_action().value).collect();
        facts["hosts"] = hosts.iter().map(|host| host.value.as_str()).collect();
        row(
            out,
            verdict_of(report).into_iter().chain(INVENTORY_COLUMNS.map(|key| cell(&facts[key]))),
        )
    }
}

fn verdict_of(report: &Report) -> [String; 9] {
    let Report { package, kind, status, score, grade, errors, warnings, incomplete, .. } = report;
    let codes = Standing::from(report).codes.join(" ");
    let cells: [&dyn ToString; 9] = [
        package,
        kind,
        status,
        score,
        grade,
        &errors.len(),
        &warnings.len(),
        &incomplete.len(),
        &codes,
    ];
    cells.map(|cell| cell.to_string())
}

pub fn row(
    out: &mut dyn Write,
    cells: impl IntoIterator<Item = impl AsRef<str>>,
) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(|cell| escape_formulas(cell.as_ref())))?;
    out.write_all(&writer.into_inner().map_err(|failed| failed.into_error())?)
}

/// A JSON value as a person would write it in a table.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" | "),
        other => other.to_string(),
    }
}

/// A spreadsheet runs a cell that opens like a formula, unless an apostrophe comes first. Where the
/// list separator is a semicolon, a new cell also opens after each semicolon.
fn escape_formulas(cell: &str) -> String {
    let escape_part = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    escape(cell).split_inclusive(';').map(escape_part).collect()
}
