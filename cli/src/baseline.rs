//! `--baseline`: an earlier report's findings, which are set aside.

use std::collections::HashSet;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use soulsieve_engine::internals::Baseline;
use soulsieve_engine::{Finding, Occurrence, Report};

use crate::terminal::count;
use crate::{disk, terminal};

/// A single report is taken to be about `only_package`, by whichever path that was reached then.
pub fn load(path: Option<&Path>, mut only_package: Option<&str>) -> anyhow::Result<Baseline> {
    let Some(path) = path else { return Ok(Baseline::default()) };
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(disk::open(path)?);
    let mut reports = serde_json::Deserializer::from_reader(BufReader::new(text))
        .into_iter::<Report>()
        .peekable();
    ensure!(reports.peek().is_some(), "{} holds no report", path.display());
    let named = std::iter::from_fn(|| {
        let report = reports.next()?;
        let name = only_package.take().filter(|_| reports.peek().is_none());
        Some(report.map(|report| (name.unwrap_or(&report.package).to_owned(), report)))
    });
    Baseline::new(named)
        .with_context(|| format!("{} is not a report that --json wrote", path.display()))
}

/// A baseline works unseen, and one of other packages does not work at all.
pub fn print_use(baseline: &Baseline) {
    let (used, total) = baseline.use_so_far();
    let all = count(total, "occurrence");
    match used {
        _ if total == 0 => {}
        0 => terminal::print_note(&format!("none of the baseline's {all} was found")),
        used => terminal::print_note(&format!("set aside {used} of the baseline's {all}")),
    }
}

/// The errors and warnings of `report` with an occurrence that `other` lacks, or has more mildly.
pub fn findings_since<'a>(report: &'a Report, other: &Report) -> Vec<&'a Finding> {
    let keys = |finding: &Finding| -> Vec<_> {
        let each = finding.each_occurrence();
        let basis = |one: &Occurrence<'_>| one.location.and_then(|location| location.basis.clone());
        each.map(|one| (finding.file.clone(), one.severity, basis(&one), one.fingerprint)).collect()
    };
    let known: HashSet<_> = other.errors.iter().chain(&other.warnings).flat_map(keys).collect();
    let alarms = report.errors.iter().chain(&report.warnings);
    alarms
        .filter(|finding| {
            keys(finding).iter().any(|key| key.1 == finding.severity && !known.contains(key))
        })
        .collect()
}
