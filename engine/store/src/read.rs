//! Reads runs and their reports back.

use std::ops::ControlFlow;

use rusqlite::Connection;
use serde::Serialize;
use soulsieve_package::Listing;
use soulsieve_rules::pack::PackInfo;
use soulsieve_scanner::Report;

use crate::entry::EntryMetadata;
use crate::{Fallible, Fault, Plan, Store, StoreError};

/// A stored run.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Run {
    /// Later runs have higher ids.
    pub id: i64,
    /// What was scanned.
    pub input: String,
    /// `K/N`, if the run covers one shard.
    pub shard: Option<String>,
    /// When the run began, in RFC 3339.
    pub started: String,
    /// When the run ended, unless it was cut short.
    pub finished: Option<String>,
    /// The packs that it used.
    pub rule_packs: Vec<PackInfo>,
    /// The model that it used.
    pub model: Option<String>,
    /// How many packages it has.
    pub packages: usize,
    /// How many of its packages have errors.
    pub failed: usize,
    /// How many of its packages have no errors, but were not checked in full.
    pub incomplete: usize,
    /// How many of its packages had their results reused.
    pub reused: usize,
    /// How many files of the input belong to no package.
    pub unclaimed_files: usize,
    #[serde(skip)]
    pub(crate) plan: Plan,
}

impl Run {
    /// The title that a rule had in this run.
    pub fn rule_title(&self, id: &str) -> Option<&str> {
        self.plan.rule_titles.get(id).map(String::as_str)
    }

    /// Whether both runs had the same rules, release, model and options.
    pub fn is_set_up_like(&self, other: &Self) -> bool {
        self.plan.setup == other.plan.setup
    }

    /// For each of the run's rules: its id, its title, and why it matters.
    pub fn rules(&self) -> impl Iterator<Item = [&str; 3]> {
        let why = |id: &str| self.plan.rule_reasons.get(id).map_or("", String::as_str);
        self.plan.rule_titles.iter().map(move |(id, title)| [id.as_str(), title, why(id)])
    }
}

impl Store {
    /// Every run, the oldest first.
    pub fn runs(&self) -> Result<Vec<Run>, StoreError> {
        self.with(|connection| {
            let mut query = connection.prepare("SELECT id FROM runs ORDER BY id")?;
            query.query_map([], |row| row.get(0))?.map(|id| run(connection, id?)).collect()
        })
    }

    /// The run of this id.
    pub fn run(&self, id: i64) -> Result<Run, StoreError> {
        self.with(|connection| run(connection, id))
    }

    /// The latest finished run, or the latest one before another.
    pub fn latest(&self, before: Option<&Run>) -> Result<Run, StoreError> {
        self.with(|connection| {
            let query = "SELECT max(id) FROM runs WHERE finished NOT NULL AND id < ?";
            let id_limit = before.map_or(i64::MAX, |run| run.id);
            let id = connection.query_row(query, [id_limit], |row| row.get(0))?;
            match (id, before) {
                (Some(id), _) => run(connection, id),
                (None, None) => Err(Fault::NoFinishedRun),
                (None, Some(later)) => Err(Fault::NoRunBefore(later.id)),
            }
        })
    }

    /// Hands over the run's reports in the order of their names, until `visit` breaks. `visit` must
    /// not use the store.
    pub fn for_each_report(
        &self,
        run: &Run,
        mut visit: impl FnMut(Report) -> ControlFlow<()>,
    ) -> Result<(), StoreError> {
        self.with(|connection| for_each_entry(connection, run, |report, _| Ok(visit(report))))
    }
}

/// Visits each report of a run, with what else is known of its package.
pub(crate) fn for_each_entry(
    connection: &Connection,
    run: &Run,
    mut visit: impl FnMut(Report, EntryMetadata) -> Fallible<ControlFlow<()>>,
) -> Fallible<()> {
    let mut query = connection.prepare(
        "SELECT report, package, duration_ms, content, dossier, publisher, published FROM entries JOIN results ON id = result
        WHERE run = ? ORDER BY package, ordinal",
    )?;
    let mut rows = query.query([run.id])?;
    while let Some(row) = rows.next()? {
        let json: String = row.get(0)?;
        let package = row.get(1)?;
        let duration_ms: i64 = row.get(2)?;
        let metadata = EntryMetadata {
            content: row.get(3)?,
            features: row.get(4)?,
            listing: Listing { publisher: row.get(5)?, published: row.get(6)? },
        };
        let report = run.plan.restore(&json, package, duration_ms as u64)?;
        if visit(report, metadata)?.is_break() {
            break;
        }
    }
    Ok(())
}

pub(crate) fn run(connection: &Connection, id: i64) -> Fallible<Run> {
    let mut query = connection.prepare("SELECT * FROM runs WHERE id = ?")?;
    let mut rows = query.query([id])?;
    let row = rows.next()?.ok_or(Fault::NoSuchRun(id))?;
    let shard: Option<String> = row.get("shard")?;
    let plan = Plan {
        input: row.get("input")?,
        shard: shard.as_deref().map(str::parse).transpose().map_err(|_| Fault::DamagedShard(id))?,
        setup: row.get("setup")?,
        scanner_version: row.get("scanner_version")?,
        rule_packs: serde_json::from_str(&row.get::<_, String>("rule_packs")?)?,
        rule_titles: serde_json::from_str(&row.get::<_, String>("rule_titles")?)?,
        rule_reasons: serde_json::from_str(
            row.get::<_, Option<String>>("rule_reasons")?.as_deref().unwrap_or("{}"),
        )?,
        model: row.get("model")?,
        masker: None,
    };
    let counts = connection.query_row(
        "SELECT count(*), count(*) FILTER (WHERE status = 'fail'), count(*) FILTER (WHERE status = 'error')
        FROM entries JOIN results ON id = result WHERE run = ?",
        [id],
        |row| <(u32, u32, u32)>::try_from(row),
    );
    let (packages, failed, incomplete) = counts?;
    Ok(Run {
        id,
        input: plan.input.clone(),
        shard,
        started: row.get("started")?,
        finished: row.get("finished")?,
        rule_packs: plan.rule_packs.clone(),
        model: plan.model.clone(),
        packages: packages as usize,
        failed: failed as usize,
        incomplete: incomplete as usize,
        reused: row.get::<_, u32>("reused")? as usize,
        unclaimed_files: row.get::<_, u32>("unclaimed_files")? as usize,
        plan,
    })
}
