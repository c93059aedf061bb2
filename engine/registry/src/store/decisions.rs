//! Verdicts in the database. None is ever changed or deleted: a later one takes its place.

use rusqlite::params;

use super::{Store, StoreError};
use crate::moderation::{Decision, Evidence};

impl Store {
    /// Records all of them or none.
    pub(crate) fn decide(&self, decisions: &[(Decision, Evidence)]) -> Result<(), StoreError> {
        self.with(|connection| {
            let transaction = connection.unchecked_transaction()?;
            for (
                Decision { package, verdict, who, at, why, campaign, basis, content, hosts },
                evidence,
            ) in decisions
            {
                transaction.execute(
                    "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    params![
                        package,
                        verdict.to_string(),
                        who,
                        at,
                        why,
                        campaign,
                        basis,
                        content,
                        serde_json::to_string(evidence)?,
                        hosts
                    ],
                )?;
            }
            Ok(transaction.commit()?)
        })
    }

    /// Every verdict that was ever given, the oldest first.
    #[doc(hidden)]
    pub fn decisions(&self) -> Result<Vec<Decision>, StoreError> {
        Ok(self.read_decisions("'{}'", "")?.into_iter().map(|(decision, _)| decision).collect())
    }

    /// The packages whose latest verdict is `malicious`, whether or not they are still there.
    #[doc(hidden)]
    pub fn malicious(&self) -> Result<Vec<(Decision, Evidence)>, StoreError> {
        let latest = "WHERE verdict = 'malicious' AND id IN (SELECT max(id) FROM decisions GROUP BY package)";
        self.read_decisions("evidence", latest)
    }

    fn read_decisions(
        &self,
        evidence: &str,
        filter: &str,
    ) -> Result<Vec<(Decision, Evidence)>, StoreError> {
        self.with(|connection| {
            let mut query = connection.prepare(&format!(
                "SELECT package, verdict, who, at, why, campaign, basis, content, hosts, {evidence} AS evidence
                FROM decisions {filter} ORDER BY id"
            ))?;
            let mut all = Vec::new();
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                let decision = Decision {
package: row.get("package")?,
verdict: serde_json::from_value(row.get::<_, String>("verdict")?.into())?,
who: row.get("who")?,
at: row.get("at")?,
why: row.get("why")?,
campaign: row.get("campaign")?,
basis: row.get("basis")?,
content: row.get("content")?,
hosts: row.get("hosts")?,
};
all.push((decision, serde_json::from_str(&row.get::<_, String>("evidence")?)?));
            }
            Ok(all)
        })
    }
}
