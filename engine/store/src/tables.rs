//! What moderation needs of the database, below the level of runs and reports.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use rusqlite::Connection;
use soulsieve_package::Listing;
use soulsieve_scanner::Report;
use soulsieve_similarity::Features;

pub use crate::error::{Fallible, Fault};
use crate::{Digest, Run, Store, StoreError, features};

/// One package of a run, with a summary of its report.
pub struct StoredPackage<Summary> {
    pub package: String,
    /// The row that has its report.
    pub result: i64,
    pub content: Option<Digest>,
    pub listing: Listing,
    pub summary: Arc<Summary>,
    /// Absent in runs of format 1, and in those imported from JSON lines.
    pub features: Option<Features>,
}

/// The packages of a finished run, in the order of their names. Packages with the same result share
/// one summary, so that each result is parsed once.
pub fn packages<Summary>(
    store: &Store,
    run: &Run,
    summarise: impl Fn(&Report) -> Summary,
) -> Result<Vec<StoredPackage<Summary>>, StoreError> {
    store.with(|connection| {
        if run.finished.is_none() {
            return Err(Fault::Unfinished(run.id));
        }
        let mut query = connection.prepare(&format!(
            "SELECT {}, package, result, content, publisher, entries.published
            FROM entries LEFT JOIN dossiers ON id = dossier WHERE run = ? ORDER BY package, ordinal",
            features::COLUMNS
        ))?;
        let mut summaries: HashMap<i64, Arc<Summary>> = HashMap::new();
        let mut packages = Vec::with_capacity(run.packages);
        let mut rows = query.query([run.id])?;
        while let Some(row) = rows.next()? {
            let result = row.get("result")?;
            let summary = match summaries.entry(result) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    let report = serde_json::from_str(&json_of(connection, result)?)?;
                    new.insert(Arc::new(summarise(&report))).clone()
                }
            };
            let sketch = row.get_ref("sketch")?.as_blob_or_null();
            let has_features = matches!(sketch, Ok(Some(_)));
            packages.push(StoredPackage {
                package: row.get("package")?,
                result,
                content: row.get("content")?,
                listing: Listing {
                    publisher: row.get("publisher")?,
                    published: row.get("published")?,
                },
                summary,
                features: has_features.then(|| features::from_row(row)).transpose()?,
            });
        }
        Ok(packages)
    })
}

/// The whole report in the row `result`, as it was given for `package`.
pub fn report(store: &Store, run: &Run, result: i64, package: &str) -> Result<Report, StoreError> {
    store.with(|connection| run.plan.restore(&json_of(connection, result)?, package.to_owned(), 0))
}

/// Gives access to the connection, for the table `decisions`, which only moderation reads and
/// writes.
pub fn with_connection<T>(
    store: &Store,
    work: impl FnOnce(&Connection) -> Fallible<T>,
) -> Result<T, StoreError> {
    store.with(work)
}

fn json_of(connection: &Connection, result: i64) -> Fallible<String> {
    let mut query = connection.prepare_cached("SELECT report FROM results WHERE id = ?")?;
    Ok(query.query_row([result], |row| row.get(0))?)
}
