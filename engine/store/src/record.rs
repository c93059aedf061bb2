//! Writes a run.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use rusqlite::{Connection, OptionalExtension, params};
use soulsieve_scanner::Scanner;

use crate::{Entry, Fallible, Plan, Results, Run, Store, StoreError, read};
use soulsieve_input::MOST_AHEAD;

/// The most work that a killed run loses.
const COMMIT_EVERY: Duration = Duration::from_secs(1);

/// A run under way. If it is dropped unfinished, the next run of the same [`Plan`] takes it up.
#[derive(Debug)]
pub struct Recorder<'a> {
    store: &'a Store,
    plan: Plan,
    run: i64,
    reused: i64,
    committed: Instant,
    /// The input positions and names of the latest entries, which may have overtaken one that is
    /// still to come.
    latest: VecDeque<(usize, String)>,
}

impl Store {
    /// Tells the scanner in which files the latest run found nothing, if that run had its rules. A
    /// scanner that [remembers files](Scanner::remember_files) then does not search those again.
    pub fn recall_quiet_files(&self, scanner: &mut Scanner) -> Result<(), StoreError> {
        let setup = Plan::new("", scanner).setup;
        let query = "SELECT keys FROM quiet_files WHERE setup = ?";
        let keys = self.with(|connection| {
            Ok(connection.query_row(query, [setup], |row| row.get(0)).optional()?)
        })?;
        scanner.recall_quiet_files(keys.unwrap_or_default());
        Ok(())
    }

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
            let run = match unfinished.optional()? {
                Some(run) => run,
                None => plan.insert(connection)?,
            };
            // Packages may have changed or gone since, so the entries are recorded anew. The
            // results of unchanged packages are reused.
            connection.execute("DELETE FROM entries WHERE run = ?", [run])?;
            connection.execute_batch("COMMIT; BEGIN")?;
            Ok(run)
        })?;
        Ok(Recorder {
            store: self,
            plan: plan.clone(),
            run,
            reused: 0,
            committed: Instant::now(),
            latest: VecDeque::new(),
        })
    }
}

impl<'a> Recorder<'a> {
    /// What workers need to reuse earlier results.
    pub fn results(&self) -> Results<'a> {
        Results { store: self.store, plan: self.plan.clone() }
    }

    /// Keeps the files in which the scanner found nothing for the next run, in place of any others.
    pub fn keep_quiet_files(&self, scanner: &Scanner) -> Result<(), StoreError> {
        let keys = scanner.quiet_files();
        self.store.with(|connection| {
            connection.execute("DELETE FROM quiet_files", [])?;
            connection
                .execute("INSERT INTO quiet_files VALUES (?, ?)", params![self.plan.setup, keys])?;
            Ok(())
        })
    }

    /// Adds a package to the run.
    pub fn record(&mut self, entry: Entry) -> Result<(), StoreError> {
        self.record_at(usize::MAX, entry)
    }

    /// Adds the package that has this place in the input, whether or not the packages before it
    /// have been added.
    pub fn record_at(&mut self, place: usize, entry: Entry) -> Result<(), StoreError> {
        self.reused += i64::from(entry.is_reused);
        let is_later_namesake =
            |(other, name): &&(usize, String)| *other > place && *name == entry.package;
        let overtaken_by = || self.latest.iter().filter(is_later_namesake).count();
        self.store.with(|connection| {
            entry.insert(connection, self.run, &self.plan.setup, overtaken_by)
        })?;
        if self.latest.len() == 2 * MOST_AHEAD {
            self.latest.pop_front();
        }
        self.latest.push_back((place, entry.package));
        if self.committed.elapsed() >= COMMIT_EVERY { self.save() } else { Ok(()) }
    }

    /// Commits what has been recorded, so that it survives if the process is killed.
    pub fn save(&mut self) -> Result<(), StoreError> {
        self.committed = Instant::now();
        self.store.with(|connection| Ok(connection.execute_batch("COMMIT; BEGIN")?))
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

pub(crate) fn finish(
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
