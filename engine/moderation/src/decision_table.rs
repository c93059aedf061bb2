//! Verdicts in the database. None is ever changed or deleted: a later one takes its place.

use rusqlite::{Row, params};

use soulsieve_store::tables::{Fallible, with_connection};
use soulsieve_store::{Store, StoreError};

use crate::{Decision, Evidence};

const COLUMNS: &str = "id, package, verdict, who, at, why, campaign, content, hosts, downloads";

impl Decision {
    /// Records all of the decisions or none.
    pub(crate) fn insert_all(
        store: &Store,
        decisions: &[(Decision, Evidence)],
    ) -> Result<(), StoreError> {
        with_connection(store, |connection| {
            let transaction = connection.unchecked_transaction()?;
            let mut insert = transaction
                .prepare("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
            for (decision, evidence) in decisions {
                insert.execute(params![
                    decision.package,
                    decision.verdict.to_string(),
                    decision.who,
                    decision.at,
                    decision.why,
                    decision.campaign,
                    decision.content,
                    serde_json::to_string(evidence)?,
                    decision.hosts,
                    decision.downloads,
                ])?;
            }
            drop(insert);
            Ok(transaction.commit()?)
        })
    }

    /// Every verdict that was ever given, the oldest first.
    pub fn all(store: &Store) -> Result<Vec<Decision>, StoreError> {
        Self::select(store, "TRUE")
    }

    /// The packages whose latest verdict is `malicious`, whether or not they are still there.
    pub fn malicious(store: &Store) -> Result<Vec<(Decision, Evidence)>, StoreError> {
        let latest =
            "verdict = 'malicious' AND id IN (SELECT max(id) FROM decisions GROUP BY package)";
        let with_evidence =
            |decision: Self| decision.evidence(store).map(|evidence| (decision, evidence));
        Self::select(store, latest)?.into_iter().map(with_evidence).collect()
    }

    pub(crate) fn evidence(&self, store: &Store) -> Result<Evidence, StoreError> {
        with_connection(store, |connection| {
            let mut query =
                connection.prepare_cached("SELECT evidence FROM decisions WHERE id = ?")?;
            let json: String = query.query_row([self.id], |row| row.get(0))?;
            Ok(serde_json::from_str(&json)?)
        })
    }

    fn select(store: &Store, condition: &str) -> Result<Vec<Decision>, StoreError> {
        let query = format!("SELECT {COLUMNS} FROM decisions WHERE {condition} ORDER BY id");
        with_connection(store, |connection| {
            connection.prepare(&query)?.query_and_then([], from_row)?.collect()
        })
    }
}

fn from_row(row: &Row<'_>) -> Fallible<Decision> {
    Ok(Decision {
        id: row.get("id")?,
        package: row.get("package")?,
        verdict: serde_json::from_value(row.get::<_, String>("verdict")?.into())?,
        who: row.get("who")?,
        at: row.get("at")?,
        why: row.get("why")?,
        campaign: row.get("campaign")?,
        content: row.get("content")?,
        hosts: row.get("hosts")?,
        downloads: row.get("downloads")?,
    })
}
