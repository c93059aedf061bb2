//! Runs of a bulk scan, kept in SQLite: to reuse, to resume, and to compare. It knows nothing of
//! how a run is made, or of what a moderator makes of it.

#![warn(unreachable_pub)]

mod diff;
mod digest;
mod entry;
mod error;
mod features;
mod file;
mod import;
mod plan;
mod read;
mod record;
mod reuse;
pub mod tables;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use diff::{Cause, Change, ChangeKind, Changes};
pub use digest::{Digest, shorten};
pub use entry::Entry;
pub use error::StoreError;
use error::{Fallible, Fault};
pub use plan::Plan;
pub use read::Run;
pub use record::Recorder;
pub use reuse::{Examined, Results};
use rusqlite::Connection;

/// A database of runs. Any number of programs may read it while one writes.
#[derive(Debug)]
pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
    /// The lock file, which a writer holds. The system releases it however the process ends.
    _lock: Option<File>,
}

impl Store {
    /// Opens a database that exists, to read it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        let path = path.as_ref();
        let connection = file::open_to_read(path).map_err(|fault| fault.at(path))?;
        Ok(Self { path: path.to_owned(), connection: connection.into(), _lock: None })
    }

    /// Opens or creates a database as its only writer. Any other file is refused untouched.
    pub fn open_to_write(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        let path = path.as_ref();
        let (connection, lock) = file::open_to_write(path).map_err(|fault| fault.at(path))?;
        Ok(Self { path: path.to_owned(), connection: connection.into(), _lock: Some(lock) })
    }

    /// Deletes every run before the last `keep` finished ones, with the results that only they
    /// used, and gives the space back. Returns how many runs went.
    pub fn prune(&self, keep: usize) -> Result<usize, StoreError> {
        self.with(|connection| {
            let transaction = connection.unchecked_transaction()?;
            let removed = transaction.execute(
                "DELETE FROM runs WHERE ?1 = 0 OR id < (SELECT min(id) FROM
                    (SELECT id FROM runs WHERE finished NOT NULL ORDER BY id DESC LIMIT ?1))",
                [i64::try_from(keep).unwrap_or(i64::MAX)],
            )?;
            transaction.execute_batch(
                "DELETE FROM entries WHERE run NOT IN (SELECT id FROM runs);
                DELETE FROM dossiers WHERE id NOT IN (SELECT dossier FROM entries WHERE dossier NOT NULL);
                DELETE FROM reusable WHERE setup NOT IN (SELECT setup FROM runs)
                    OR content NOT IN (SELECT content FROM entries WHERE content NOT NULL)
                    AND result NOT IN (SELECT result FROM entries);
                DELETE FROM results
                    WHERE id NOT IN (SELECT result FROM entries UNION SELECT result FROM reusable);",
            )?;
            transaction.commit()?;
            connection.execute_batch("VACUUM")?;
            Ok(removed)
        })
    }

    fn lock(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work` on the connection, and adds the database's path to any error.
    fn with<T>(&self, work: impl FnOnce(&Connection) -> Fallible<T>) -> Result<T, StoreError> {
        work(&self.lock()).map_err(|fault| fault.at(&self.path))
    }
}
