//! Tables for spreadsheets.

use std::io::{self, Write};

use serde_json::Value;
use soulsieve_engine::bulk::Standing;
use soulsieve_engine::{Report, escape};

use super::Encoder;

/// One row for each package.
pub struct Verdicts;

impl Encoder for Verdicts {
    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        row(
            out,
            [
                "package",
                "kind",
                "status",
                "score",
                "grade",
                "errors",
                "warnings",
                "incomplete",
                "codes",
            ],
        )
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        let Report { package, kind, status, score, grade, errors, warnings, incomplete, .. } =
            report;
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
        row(out, cells.map(|cell| cell.to_string()))
    }
}

pub fn row(
    out: &mut dyn Write,
    cells: impl IntoIterator<Item = impl AsRef<str>>,
) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(|cell| as_text(cell.as_ref())))?;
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

/// A spreadsheet runs a cell that opens like a formula, unless an apostrophe comes first. Where
/// the list separator is a semicolon, a cell also opens after each of those.
fn as_text(cell: &str) -> String {
    let defused = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    escape(cell).split_inclusive(';').map(defused).collect()
}
