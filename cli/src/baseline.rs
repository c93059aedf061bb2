//! `--baseline`: an earlier report's findings, as waivers.

use std::collections::HashSet;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use soulsieve_engine::{Finding, Report, Waiver, Waivers};

use crate::terminal::count;
use crate::{disk, terminal};

/// A single report is taken to be about `only_package`, by whichever path that was reached then.
pub fn load(path: Option<&Path>, only_package: Option<&str>) -> anyhow::Result<Waivers> {
    let Some(path) = path else { return Ok(Waivers::default()) };
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(disk::open(path)?);
    let mut reports = serde_json::Deserializer::from_reader(BufReader::new(text))
        .into_iter::<Report>()
        .peekable();
    ensure!(reports.peek().is_some(), "{} holds no report", path.display());
    let mut waivers = Vec::new();
    let mut only_package = only_package;
    while let Some(report) = reports.next() {
        let report = report
            .with_context(|| format!("{} is not a report that --json wrote", path.display()))?;
        let name =
            only_package.take().filter(|_| reports.peek().is_none()).unwrap_or(&report.package);
        waivers.extend(
            Waiver::for_report(&report, name, "it is in the baseline", None)
                .map_err(|why| anyhow!(why))?,
        );
    }
    Waivers::new(waivers).map_err(|why| anyhow!(why))
}

/// A baseline works unseen, and one that was made from another folder does not work at all.
pub fn print_use(baseline: &Waivers) {
    let all = count(baseline.total(), "occurrence");
    match baseline.total() - baseline.unused().count() {
        _ if baseline.total() == 0 => {}
        0 => terminal::print_note(&format!(
            "none of the baseline's {all} was found; packages must have the names that they had then"
        )),
        used => terminal::print_note(&format!("set aside {used} of the baseline's {all}")),
    }
}

/// The errors and warnings of `report` with an occurrence that `other` lacks, or has more mildly.
pub fn findings_since<'a>(report: &'a Report, other: &Report) -> Vec<&'a Finding> {
    let keys = |finding: &Finding| -> Vec<_> {
        let each = finding.each_occurrence();
        each.map(|one| (finding.file.clone(), one.severity, one.fingerprint)).collect()
    };
    let known: HashSet<_> = other.errors.iter().chain(&other.warnings).flat_map(keys).collect();
    let alarms = report.errors.iter().chain(&report.warnings);
    alarms
        .filter(|finding| {
            keys(finding).iter().any(|key| key.1 == finding.severity && !known.contains(key))
        })
        .collect()
}
