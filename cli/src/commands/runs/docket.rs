//! What the commands for moderation share: the run that they work on, and how a package is shown.

use std::io::{self, Write};

use anstyle::Style;
use anyhow::Context;
use serde_json::{Value, json};
use soulsieve_engine::escape;
use soulsieve_engine::internals::moderation::{
    CaseId, Docket, Provenance, PublisherPattern, Urgency,
};
use soulsieve_engine::store::{Run, Store};

use super::Database;
use crate::export::csv;
use crate::options::Table;
use crate::terminal::style::{BAD, BOLD, DIM, DOUBTFUL};
use crate::terminal::{self, count};

const CODES_SHOWN: usize = 4;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub db: Database,
    /// The run's id [default: the latest finished run]
    #[arg(long, value_name = "ID")]
    run: Option<i64>,
    #[command(flatten)]
    provenance: ProvenanceOptions,
}

#[derive(clap::Args)]
pub struct ProvenanceOptions {
    /// Where a package's name has its publisher, such as 'skills/{publisher}/*' [default: as the input says, or its folder]
    #[arg(long = "publishers", value_name = "PATTERN", env = "SOULSIEVE_PUBLISHERS")]
    pattern: Option<PublisherPattern>,
    /// Believe the dates in each package's _meta.json; only for a mirror that writes that file itself
    #[arg(long)]
    trust_dates: bool,
}

impl ProvenanceOptions {
    pub fn docket(&self, store: &Store, run: Run) -> anyhow::Result<Docket> {
        let pattern = self.pattern.as_ref();
        let provenance = Provenance { pattern, trusts_dates_in_packages: self.trust_dates };
        let docket = Docket::open(store, run, provenance)?;
        let fits_none = |pattern: &PublisherPattern| {
            docket.cases.iter().all(|case| pattern.publisher_in(&case.package).is_none())
        };
        if pattern.is_some_and(fits_none) {
            terminal::print_note("--publishers fits no package's name");
        }
        Ok(docket)
    }
}

impl Options {
    pub fn open(&self) -> anyhow::Result<(Store, Docket)> {
        let store = Store::open(&self.db.path)?;
        let docket = self.read(&store)?;
        Ok((store, docket))
    }

    pub fn read(&self, store: &Store) -> anyhow::Result<Docket> {
        let run = self.run.map_or_else(|| store.latest(None), |id| store.run(id))?;
        let docket = self.provenance.docket(store, run)?;
        let unknown = docket.cases.iter().filter(|case| case.is_known_in_full().is_none()).count();
        if unknown > 0 {
            terminal::print_note(&format!(
                "the run kept no sketch, link or hash of {}, since it is from an older release or from JSON lines; `bulk --db` adds them",
                count(unknown, "package")
            ));
        }
        Ok(docket)
    }
}

pub fn find(docket: &Docket, package: &str) -> anyhow::Result<CaseId> {
    let found = docket.find(package).or_else(|| docket.find(package.trim_end_matches('/')));
    found.with_context(|| format!("run {} has no package {package}", docket.run.id))
}

pub fn describe(docket: &Docket, id: CaseId) -> Value {
    let case = &docket.cases[id];
    let standing = &case.standing;
    let name = |id: CaseId| &docket.cases[id].package;
    json!({
        "package": case.package, "publisher": case.publisher, "urgency": docket.urgency(id),
        "threat": standing.threat, "confidence": standing.confidence, "status": standing.status,
        "score": standing.score, "codes": standing.codes,
        "campaign": docket.campaign_of(id).map(|campaign| &campaign.id),
        "original": case.original.map(name),
        "imitates": case.imitates.map(|imitation| json!({ "package": name(imitation.of), "how": imitation.how })),
        "verdict": case.verdict(), "notes": docket.notes(id),
    })
}

pub fn style(urgency: Urgency) -> Style {
    match urgency {
        Urgency::Hostile | Urgency::Campaign => BAD,
        Urgency::None => DIM,
        _ => DOUBTFUL,
    }
}

/// A table of packages. Each may come with a further remark.
pub fn write(
    out: &mut dyn Write,
    docket: &Docket,
    rows: &[(CaseId, Option<String>)],
    format: Table,
) -> io::Result<()> {
    const COLUMNS: [&str; 11] = [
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
    ];
    let described = |(id, remark): &(CaseId, Option<String>)| {
        let mut value = describe(docket, *id);
        remark.iter().for_each(|remark| value["has"] = json!(remark));
        value
    };
    match format {
        Table::Json => terminal::json(out, &Vec::from_iter(rows.iter().map(described)), true),
        Table::Csv => {
            csv::row(out, COLUMNS)?;
            rows.iter()
                .map(described)
                .try_for_each(|row| csv::row(out, COLUMNS.map(|key| csv::cell(&row[key]))))
        }
        Table::Text => (1..).zip(rows).try_for_each(|(number, (id, remark))| {
            if number == 1 {
                writeln!(out, "{DIM}{:6}{:<10} {:<10} package{DIM:#}", "", "level", "confidence")?;
            }
            let case = &docket.cases[*id];
            let urgency = docket.urgency(*id);
            let style = style(urgency);
            let confidence = json!(case.standing.confidence);
            let codes = case.standing.codes[..case.standing.codes.len().min(CODES_SHOWN)].join(" ");
            let row = format!(
                "{style}{:<10}{style:#} {:<10} {BOLD}{}{BOLD:#}  {codes}",
                csv::cell(&json!(urgency)),
                csv::cell(&confidence),
                escape(&case.package)
            );
            writeln!(out, "{number:>4}  {}", row.trim_end())?;
            let notes: Vec<String> = remark
                .iter()
                .map(|remark| format!("has {remark}"))
                .chain(docket.notes(*id))
                .collect();
            if notes.is_empty() {
                Ok(())
            } else {
                writeln!(out, "{:28}{DIM}{}{DIM:#}", "", escape(&notes.join("; ")))
            }
        }),
    }
}
