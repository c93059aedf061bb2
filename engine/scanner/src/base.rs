//! What packages were at an earlier revision, so that only what is new is reported.

use std::collections::HashMap;

use crate::lock::Record;
use crate::{Baseline, Behaviour, Report};

/// The findings and the behaviour of packages at an earlier revision.
#[derive(Debug)]
pub struct Base {
    commit: String,
    pub(crate) findings: Baseline,
    records: HashMap<String, Record>,
}

impl Base {
    /// Each package of the `commit` must have been scanned as the present ones will be, by a
    /// scanner that was built [for comparing](crate::ScannerBuilder::for_comparing).
    pub fn new(commit: String, packages: impl IntoIterator<Item = (Report, Record)>) -> Self {
        let mut records = HashMap::new();
        let reports = packages.into_iter().map(|(report, record)| {
            records.insert(report.package.clone(), record);
            report
        });
        Self { commit, findings: reports.collect(), records }
    }

    /// The earlier revision.
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// What the package does that it did not do at the earlier revision. For a new package, that is
    /// all of its behaviour.
    pub fn new_behaviour(&self, report: &Report, record: &Record) -> Behaviour {
        match self.records.get(&report.package) {
            Some(earlier) => earlier.compare(record, &report.behaviour).more,
            None => report.behaviour.clone(),
        }
    }
}
