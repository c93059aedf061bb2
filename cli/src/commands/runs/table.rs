//! Packages of a run as a table: as text, JSON or CSV.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anstyle::Style;
use serde_json::{Value, json};
use soulsieve_engine::escape;
use soulsieve_moderation::{CaseId, Level, Moderation, Row};

use crate::export::csv;
use crate::options::TableFormat;
use crate::terminal::style::{BAD, BOLD, DIM, DOUBTFUL};
use crate::terminal::{self, count};

const CODES_SHOWN: usize = 4;
const COLUMNS: [&str; 12] = [
    "package",
    "publisher",
    "urgency",
    "threat",
    "confidence",
    "status",
    "codes",
    "campaign",
    "original",
    "verdict",
    "notes",
    "row",
];

pub fn describe(moderation: &Moderation, id: CaseId) -> Value {
    let case = &moderation.cases[id];
    let assessment = &case.assessment;
    let name = |id: CaseId| &moderation.cases[id].package;
    json!({
        "package": case.package, "publisher": case.publisher, "urgency": moderation.level(id),
        "threat": assessment.threat, "confidence": assessment.confidence, "status": assessment.status,
        "score": assessment.score, "codes": assessment.codes,
        "campaign": moderation.campaign_of(id).map(|campaign| &campaign.id),
        "original": case.original.map(name),
        "imitates": case.imitates.map(|imitation| json!({ "package": name(imitation.of), "how": imitation.how })),
        "verdict": case.verdict(), "notes": moderation.notes(id),
    })
}

/// The level's word, padded and coloured.
pub fn level(level: Level) -> String {
    let style: Style = match level {
        Level::Hostile => BAD,
        Level::None => DIM,
        _ => DOUBTFUL,
    };
    format!("{style}{:<10}{style:#}", csv::cell(&json!(level)))
}

pub fn publishers<'a>(moderation: &'a Moderation, packages: &[CaseId]) -> BTreeSet<&'a str> {
    packages.iter().filter_map(|&id| moderation.cases[id].publisher.as_deref()).collect()
}

/// The size of a group in words, such as "9 packages from 2 publishers".
pub fn size(moderation: &Moderation, packages: &[CaseId]) -> String {
    let packages_in_words = count(packages.len(), "package");
    match publishers(moderation, packages).len() {
        0 => packages_in_words,
        known => format!("{packages_in_words} from {}", count(known, "publisher")),
    }
}

/// Writes the rows, each of which may come with what a search found in it. JSON and CSV have a
/// record for each package of a row.
pub fn write(
    out: &mut dyn Write,
    moderation: &Moderation,
    rows: &[(Row, Option<String>)],
    format: TableFormat,
) -> io::Result<()> {
    let records = (1..).zip(rows).flat_map(|(number, (row, found))| {
        row.packages.iter().map(move |&id| {
            let mut record = describe(moderation, id);
            record["row"] = json!(number);
            if let Some(found) = found {
                record["has"] = json!(found);
            }
            record
        })
    });
    match format {
        TableFormat::Json => terminal::json(out, &Vec::from_iter(records), true),
        TableFormat::Csv => {
            csv::row(out, COLUMNS)?;
            for record in records {
                csv::row(out, COLUMNS.map(|key| csv::cell(&record[key])))?;
            }
            Ok(())
        }
        TableFormat::Text if rows.is_empty() => Ok(()),
        TableFormat::Text => {
            writeln!(out, "{DIM}{:6}{:<10} {:<10} package{DIM:#}", "", "threat", "confidence")?;
            for (number, (row, found)) in (1..).zip(rows) {
                write_row(out, moderation, number, row, found.as_deref())?;
            }
            Ok(())
        }
    }
}

fn write_row(
    out: &mut dyn Write,
    moderation: &Moderation,
    number: usize,
    row: &Row,
    found: Option<&str>,
) -> io::Result<()> {
    let first = row.packages[0];
    let case = &moderation.cases[first];
    let (name, notes) = match row.campaign.map(|id| &moderation.groups[id]) {
        Some(campaign) => {
            let shared = campaign
                .signs
                .first()
                .map(|sign| format!("{} share {}", sign.packages, sign.indicator));
            let more = format!("see `runs campaigns {}`", campaign.id);
            let name = format!("campaign {}: {}", campaign.id, size(moderation, &row.packages));
            (name, shared.into_iter().chain([more]).collect::<Vec<_>>())
        }
        None => {
            let found = found.map(|found| format!("has {found}"));
            (case.package.clone(), found.into_iter().chain(moderation.notes(first)).collect())
        }
    };
    let confidence = csv::cell(&json!(case.assessment.confidence));
    let codes = case.assessment.codes[..case.assessment.codes.len().min(CODES_SHOWN)].join(" ");
    let line = format!(
        "{} {confidence:<10} {BOLD}{}{BOLD:#}  {codes}",
        level(moderation.level(first)),
        escape(&name)
    );
    writeln!(out, "{number:>4}  {}", line.trim_end())?;
    if !notes.is_empty() {
        writeln!(out, "{:28}{DIM}{}{DIM:#}", "", escape(&notes.join("; ")))?;
    }
    Ok(())
}
