//! Writes a run, reusing what earlier ones found.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rusqlite::{Connection, OptionalExtension, params};

use super::{Fallible, Run, Store, StoreError, read};
use crate::bulk::Shard;
use crate::pack::PackInfo;
use crate::package::Package;
use crate::report::Report;
use crate::scan::Scanner;

/// The most work that a killed run loses.
const COMMIT_EVERY: Duration = Duration::from_secs(1);

/// 128 bits of BLAKE3, which keep the indexes small.
pub(super) type Digest = [u8; 16];

fn shorten(hash: blake3::Hash) -> Digest {
    std::array::from_fn(|at| hash.as_bytes()[at])
}

/// What a run scans, and with what.
#[derive(Debug, Clone)]
pub struct Plan {
    pub(super) input: String,
    pub(super) shard: Option<Shard>,
    /// A hash of everything but the package that a result depends on. Empty if that is unknown.
    pub(super) setup: String,
    pub(super) scanner_version: String,
    pub(super) rule_packs: Vec<PackInfo>,
    pub(super) rule_titles: BTreeMap<String, String>,
    pub(super) model: Option<String>,
}

impl Plan {
    /// A static scan of the input of this name.
    pub fn new(input: impl Into<String>, scanner: &Scanner) -> Self {
        let rules = scanner.rules.rules.iter().map(|rule| &rule.definition);
        Self {
            input: input.into(),
            shard: None,
            setup: crate::finding::fingerprint([&*scanner.setup]),
            scanner_version: env!("CARGO_PKG_VERSION").into(),
            rule_packs: scanner.packs(),
            rule_titles: rules.map(|rule| (rule.id.clone(), rule.title.clone())).collect(),
            model: None,
        }
    }

    /// A scan with a model.
    #[cfg(feature = "semantic")]
    pub fn with_model(input: impl Into<String>, auditor: &crate::semantic::Auditor<'_>) -> Self {
        Self {
            setup: crate::finding::fingerprint([&*auditor.setup()]),
            rule_packs: auditor.scanner.packs_in_use(true),
            model: auditor.model().map(str::to_owned),
            ..Self::new(input, auditor.scanner)
        }
    }

    /// Notes that the run covers one shard of the input.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    pub(super) fn insert(&self, connection: &Connection) -> Fallible<i64> {
        connection.execute(
            "INSERT INTO runs (input, shard, setup, scanner_version, rule_packs, rule_titles, model, started)
            VALUES (?, ?, ?, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'))",
            params![
                self.input,
                self.shard.map(|shard| shard.to_string()),
                self.setup,
                self.scanner_version,
                serde_json::to_string(&self.rule_packs)?,
                serde_json::to_string(&self.rule_titles)?,
                self.model
            ],
        )?;
        Ok(connection.last_insert_rowid())
    }
}

/// A run under way. If it is dropped unfinished, the next run of the same [`Plan`] takes it up.
#[derive(Debug)]
pub struct Recorder<'a> {
    store: &'a Store,
    plan: Plan,
    run: i64,
    reused: i64,
    committed: Instant,
}

/// The results that a run may reuse. Workers share it.
#[derive(Debug, Clone)]
pub struct Results<'a> {
    store: &'a Store,
    plan: Plan,
}

/// A package's report, stored or new.
#[derive(Debug)]
pub struct Examined {
    /// The report. Changes to it, such as waivers, are recorded for this run and never reused.
    pub report: Report,
    content: Digest,
    original: Stored,
    is_reused: bool,
}

/// What a run keeps of one package.
#[derive(Debug)]
pub struct Entry {
    pub(super) package: String,
    pub(super) content: Option<Digest>,
    pub(super) duration_ms: u64,
    pub(super) result: Stored,
    /// The result that later runs may reuse, if it is new.
    pub(super) reusable: Option<Stored>,
    pub(super) is_reused: bool,
}

/// A report without its name, packs and timing, so that equal findings are stored once.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Stored {
    json: String,
    digest: Digest,
    status: String,
    score: u8,
    grade: String,
}

impl Store {
    /// Starts a run, or takes up an unfinished one of the same plan.
    pub fn start(&self, plan: &Plan) -> Result<Recorder<'_>, StoreError> {
        let run = self.with(|connection| {
            connection.execute_batch("BEGIN")?;
            // Only the latest run is taken up, so that ids stay in the order of time.
            let unfinished = connection.query_row(
                "SELECT id FROM runs WHERE id = (SELECT max(id) FROM runs)
                AND finished IS NULL AND input = ? AND shard IS ? AND setup = ?",
                params![plan.input, plan.shard.map(|shard| shard.to_string()), plan.setup],
                |row| row.get(0),
            );
            let run = unfinished.optional()?.map_or_else(|| plan.insert(connection), Ok)?;
            // Packages may have changed or gone since. What was found in the others is reused.
            connection.execute("DELETE FROM entries WHERE run = ?", [run])?;
            connection.execute_batch("COMMIT; BEGIN")?;
            Ok(run)
        })?;
        Ok(Recorder { store: self, plan: plan.clone(), run, reused: 0, committed: Instant::now() })
    }
}

impl<'a> Recorder<'a> {
    /// What workers need to reuse earlier results.
    pub fn results(&self) -> Results<'a> {
        Results { store: self.store, plan: self.plan.clone() }
    }

    /// Adds a package to the run.
    pub fn record(&mut self, entry: Entry) -> Result<(), StoreError> {
        self.reused += i64::from(entry.is_reused);
        self.store.with(|connection| {
            entry.insert(connection, self.run, &self.plan.setup)?;
            if self.committed.elapsed() >= COMMIT_EVERY {
                connection.execute_batch("COMMIT; BEGIN")?;
                self.committed = Instant::now();
            }
            Ok(())
        })
    }

    /// Ends the run, noting how many files of the input belonged to no package.
    pub fn finish(self, unclaimed_files: usize) -> Result<Run, StoreError> {
        self.store.with(|connection| finish(connection, self.run, self.reused, unclaimed_files))
    }

    /// Ends the run as if it had never begun.
    pub fn discard(self) -> Result<(), StoreError> {
        self.store.with(|connection| {
            connection.execute("DELETE FROM entries WHERE run = ?", [self.run])?;
            connection.execute("DELETE FROM runs WHERE id = ?", [self.run])?;
            Ok(connection.execute_batch("COMMIT")?)
        })
    }
}

impl Drop for Recorder<'_> {
    /// Keeps the work so far. If that fails, as on a full disk, the last commit stands.
    fn drop(&mut self) {
        let connection = self.store.lock();
        if !connection.is_autocommit() && connection.execute_batch("COMMIT").is_err() {
            let _ = connection.execute_batch("ROLLBACK");
        }
    }
}

pub(super) fn finish(
    connection: &Connection,
    run: i64,
    reused: i64,
    unclaimed_files: usize,
) -> Fallible<Run> {
    connection.execute(
        "UPDATE runs SET finished = strftime('%Y-%m-%dT%H:%M:%SZ'), reused = ?, unclaimed_files = ? WHERE id = ?",
        [reused, unclaimed_files as i64, run],
    )?;
    connection.execute_batch("COMMIT")?;
    read::run(connection, run)
}

impl Results<'_> {
    /// The stored report on a package of this content, or else the one that `scan` makes.
    pub fn reuse_or(&self, package: &Package, scan: impl FnOnce() -> Report) -> Examined {
        let content = shorten(package.digest());
        self.find(&package.name, content).unwrap_or_else(|| Examined::new(content, scan()))
    }

    /// The stored report on a package of this content.
    pub fn reuse(&self, package: &Package) -> Option<Examined> {
        self.find(&package.name, shorten(package.digest()))
    }

    /// A result that cannot be read costs only a scan.
    fn find(&self, name: &str, content: Digest) -> Option<Examined> {
        let find = |connection: &Connection| {
            let mut query = connection.prepare_cached(
                "SELECT report, digest, status, score, grade FROM reusable JOIN results ON id = result
                WHERE setup = ? AND content = ?",
            )?;
            query.query_row(params![self.plan.setup, content], |row| {
                let (json, digest, status, score, grade) = row.try_into()?;
                Ok(Stored { json, digest, status, score, grade })
            })
        };
        let original = find(&self.store.lock()).ok()?;
        let report = self.plan.restore(&original.json, name.to_owned(), 0).ok()?;
        Some(Examined { report, content, original, is_reused: true })
    }
}

impl Plan {
    pub(super) fn restore(
        &self,
        json: &str,
        package: String,
        duration_ms: u64,
    ) -> Fallible<Report> {
        Ok(Report {
            package,
            rule_packs: self.rule_packs.clone(),
            scanner_version: self.scanner_version.clone(),
            scan_duration_ms: duration_ms,
            ..serde_json::from_str(json)?
        })
    }
}

impl Examined {
    fn new(content: Digest, mut report: Report) -> Self {
        Self { original: Stored::of(&mut report), report, content, is_reused: false }
    }

    /// Prepares the report for [`Recorder::record`]. This is work for a worker's thread.
    pub fn into_entry(mut self) -> Entry {
        let is_reusable = !self.is_reused && self.report.incomplete.is_empty();
        Entry {
            result: Stored::of(&mut self.report),
            package: self.report.package,
            content: Some(self.content),
            duration_ms: self.report.scan_duration_ms,
            reusable: is_reusable.then_some(self.original),
            is_reused: self.is_reused,
        }
    }
}

impl Entry {
    pub(super) fn insert(&self, connection: &Connection, run: i64, setup: &str) -> Fallible<()> {
        let result = self.result.insert(connection)?;
        if let Some(reusable) = &self.reusable {
            let id = if *reusable == self.result { result } else { reusable.insert(connection)? };
            let mut insert =
                connection.prepare_cached("INSERT OR REPLACE INTO reusable VALUES (?, ?, ?)")?;
            insert.execute(params![setup, self.content, id])?;
        }
        // JSON lines may repeat an id.
        let mut insert = connection.prepare_cached(
            "INSERT INTO entries VALUES (?1, ?2,
            (SELECT coalesce(max(ordinal) + 1, 0) FROM entries WHERE run = ?1 AND package = ?2), ?3, ?4, ?5)",
        )?;
        insert.execute(params![
            run,
            self.package,
            self.content,
            result,
            self.duration_ms as i64
        ])?;
        Ok(())
    }
}

impl Stored {
    /// The report is borrowed mutably only to spare a copy, and is left as it was.
    pub(super) fn of(report: &mut Report) -> Self {
        use std::mem::take;
        let Report { package, rule_packs, scanner_version, scan_duration_ms, .. } = report;
        let taken =
            (take(package), take(rule_packs), take(scanner_version), take(scan_duration_ms));
        let json = serde_json::to_string(report).unwrap_or_default();
        (report.package, report.rule_packs, report.scanner_version, report.scan_duration_ms) =
            taken;
        Self {
            digest: shorten(blake3::hash(json.as_bytes())),
            json,
            status: report.status.to_string(),
            score: report.score,
            grade: report.grade.to_string(),
        }
    }

    fn insert(&self, connection: &Connection) -> Fallible<i64> {
        let mut find = connection.prepare_cached("SELECT id FROM results WHERE digest = ?")?;
        if let Some(id) = find.query_row([self.digest], |row| row.get(0)).optional()? {
            return Ok(id);
        }
        let mut insert =
            connection.prepare_cached("INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?)")?;
        Ok(insert.insert(params![self.digest, self.status, self.score, self.grade, self.json])?)
    }
}
