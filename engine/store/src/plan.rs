//! What all results of one run have in common.

use std::collections::BTreeMap;
use std::sync::Arc;

use rusqlite::{Connection, params};
use soulsieve_rules::pack::PackInfo;
use soulsieve_scanner::{Masker, Report, Scanner, fingerprint};

use crate::Fallible;
use soulsieve_input::Shard;

/// What a run scans, and with what.
#[derive(Debug, Clone)]
pub struct Plan {
    pub(crate) input: String,
    pub(crate) shard: Option<Shard>,
    /// A hash of everything but the package that a result depends on. Empty if that is unknown.
    pub(crate) setup: String,
    pub(crate) scanner_version: String,
    pub(crate) rule_packs: Vec<PackInfo>,
    pub(crate) rule_titles: BTreeMap<String, String>,
    pub(crate) rule_reasons: BTreeMap<String, String>,
    pub(crate) model: Option<String>,
    /// Absent in a run that was read back or imported.
    pub(crate) masker: Option<Arc<Masker>>,
}

impl Plan {
    /// A static scan of the input of this name.
    pub fn new(input: impl Into<String>, scanner: &Scanner) -> Self {
        let rules = scanner.rules.rules.iter().map(|rule| &rule.definition);
        Self {
            input: input.into(),
            shard: None,
            setup: fingerprint([&*scanner.setup]),
            scanner_version: env!("CARGO_PKG_VERSION").into(),
            rule_packs: scanner.packs(),
            rule_titles: rules.clone().map(|rule| (rule.id.clone(), rule.title.clone())).collect(),
            rule_reasons: rules.map(|rule| (rule.id.clone(), rule.why.clone())).collect(),
            model: None,
            masker: Some(scanner.masker.clone()),
        }
    }

    /// A scan with a model.
    #[cfg(feature = "semantic")]
    pub fn with_model(input: impl Into<String>, auditor: &soulsieve_semantic::Auditor<'_>) -> Self {
        Self {
            setup: fingerprint([&*auditor.setup()]),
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

    pub(crate) fn insert(&self, connection: &Connection) -> Fallible<i64> {
        connection.execute(
            "INSERT INTO runs (input, shard, setup, scanner_version, rule_packs, rule_titles, rule_reasons, model, started)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'))",
            params![
                self.input,
                self.shard.map(|shard| shard.to_string()),
                self.setup,
                self.scanner_version,
                serde_json::to_string(&self.rule_packs)?,
                serde_json::to_string(&self.rule_titles)?,
                serde_json::to_string(&self.rule_reasons)?,
                self.model
            ],
        )?;
        Ok(connection.last_insert_rowid())
    }

    /// A stored report, with what was taken out of it put back.
    pub(crate) fn restore(
        &self,
        json: &str,
        package: String,
        duration_ms: u64,
    ) -> Fallible<Report> {
        let mut report = Report::from_json(json)?;
        report.package = package;
        report.rule_packs = self.rule_packs.clone();
        report.scanner_version = self.scanner_version.clone();
        report.scan_duration_ms = duration_ms;
        Ok(report)
    }
}
