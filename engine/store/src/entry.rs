//! One package's result, as it is stored.

use rusqlite::{Connection, OptionalExtension, params};
use soulsieve_package::Listing;
use soulsieve_scanner::Report;

use crate::digest::{Digest, shorten};
use crate::{Fallible, features};
use soulsieve_similarity::Features;

/// What a run keeps of one package.
#[derive(Debug)]
pub struct Entry {
    pub(crate) package: String,
    pub(crate) metadata: EntryMetadata,
    /// The package's features and their key, if the database lacked them when the package was
    /// examined.
    pub(crate) new_features: Option<Box<(Digest, Features)>>,
    pub(crate) duration_ms: u64,
    pub(crate) result: StoredReport,
    /// The result that later runs may reuse and its key, if the result is new.
    pub(crate) reusable: Option<(Digest, StoredReport)>,
    pub(crate) is_reused: bool,
}

/// What is kept of a package beside its report.
#[derive(Debug, Default)]
pub(crate) struct EntryMetadata {
    pub(crate) content: Option<Digest>,
    /// The id of the row that has the package's features.
    pub(crate) features: Option<i64>,
    pub(crate) listing: Listing,
}

/// A report without its name, packs and timing, so that equal findings are stored once.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct StoredReport {
    pub(crate) json: String,
    pub(crate) digest: Digest,
    pub(crate) status: String,
    pub(crate) score: u8,
    pub(crate) grade: String,
}

impl Entry {
    /// `overtaken_by` counts the entries of the same name that were recorded before it, but follow
    /// it in the input.
    pub(crate) fn insert(
        &self,
        connection: &Connection,
        run: i64,
        setup: &str,
        overtaken_by: impl FnOnce() -> usize,
    ) -> Fallible<()> {
        let result = self.result.insert(connection)?;
        if let Some((key, reusable)) = &self.reusable {
            let id = if *reusable == self.result { result } else { reusable.insert(connection)? };
            let mut insert =
                connection.prepare_cached("INSERT OR REPLACE INTO reusable VALUES (?, ?, ?)")?;
            insert.execute(params![setup, key, id])?;
        }
        let ordinal = self.reserve_ordinal(connection, run, overtaken_by)?;
        let features = match self.new_features.as_deref() {
            Some((key, features)) => Some(features::insert(connection, key, features)?),
            None => self.metadata.features,
        };
        let mut insert =
            connection.prepare_cached("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![
            run,
            self.package,
            ordinal,
            self.metadata.content,
            result,
            self.duration_ms as i64,
            features,
            self.metadata.listing.publisher,
            self.metadata.listing.published,
        ])?;
        Ok(())
    }

    /// JSON lines may repeat an id, so the entries of one name are numbered in the input's order.
    /// This returns the entry's number, and renumbers the entries that have overtaken it.
    fn reserve_ordinal(
        &self,
        connection: &Connection,
        run: i64,
        overtaken_by: impl FnOnce() -> usize,
    ) -> Fallible<i64> {
        let mut count = connection.prepare_cached(
            "SELECT coalesce(max(ordinal) + 1, 0) FROM entries WHERE run = ? AND package = ?",
        )?;
        let namesakes: i64 = count.query_row(params![run, self.package], |row| row.get(0))?;
        let ordinal = if namesakes == 0 { 0 } else { namesakes - overtaken_by() as i64 };
        for later in (ordinal..namesakes).rev() {
            connection.execute(
                "UPDATE entries SET ordinal = ordinal + 1 WHERE run = ? AND package = ? AND ordinal = ?",
                params![run, self.package, later],
            )?;
        }
        Ok(ordinal)
    }
}

impl StoredReport {
    /// The report is borrowed mutably only to spare a copy, and is left as it was.
    pub(crate) fn of(report: &mut Report) -> Self {
        use std::mem::take;
        let package = take(&mut report.package);
        let rule_packs = take(&mut report.rule_packs);
        let scanner_version = take(&mut report.scanner_version);
        let duration_ms = take(&mut report.scan_duration_ms);
        let json = report.to_json();
        report.package = package;
        report.rule_packs = rule_packs;
        report.scanner_version = scanner_version;
        report.scan_duration_ms = duration_ms;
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
