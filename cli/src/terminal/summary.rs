//! The end of a bulk scan, for a person.

use std::io::{self, Write};
use std::time::Duration;

use soulsieve_engine::bulk::{Summary, Totals};
use soulsieve_engine::{Grade, Scanner, Status, escape};

use super::count;
use super::report::{banner, unchecked, verdict};
use super::style::{BOLD, DIM};

const BAR_WIDTH: usize = 30;
const RULES_SHOWN: usize = 10;
const CODES_SHOWN: usize = 5;

pub fn write(
    out: &mut dyn Write,
    summary: &Summary,
    totals: Totals,
    scanner: &Scanner,
    took: Duration,
) -> io::Result<()> {
    writeln!(out, "{}\n\n{BOLD}Grades{BOLD:#}", banner(&scanner.packs()))?;
    for &grade in Grade::ALL {
        let packages = summary.with_grade(grade);
        let bar = "█".repeat((packages * BAR_WIDTH).div_ceil(totals.packages));
        writeln!(out, "{}", format!("  {grade:<12}{packages:>7}  {bar}").trim_end())?;
    }

    let rules = summary.commonest_rules();
    if !rules.is_empty() {
        writeln!(out, "\n{BOLD}Commonest rules{BOLD:#}")?;
    }
    for (code, packages) in rules.into_iter().take(RULES_SHOWN) {
        writeln!(
            out,
            "  {code:<12}{packages:>7}  {}",
            escape(scanner.rule_title(code).unwrap_or("Found by the model"))
        )?;
    }

    if !summary.worst().is_empty() {
        writeln!(out, "\n{BOLD}Worst packages{BOLD:#}")?;
    }
    for standing in summary.worst() {
        let (style, verdict) = verdict(standing.status);
        let mut causes: Vec<String> = standing.codes.iter().take(CODES_SHOWN).cloned().collect();
        causes.extend((standing.codes.len() > CODES_SHOWN).then(|| "…".into()));
        causes.extend(standing.unchecked.as_ref().map(unchecked));
        let name = escape(&standing.package);
        writeln!(
            out,
            "  {style}{verdict:<12}{style:#}{:>7}  {name}  {DIM}{}{DIM:#}",
            standing.score,
            causes.join(", ")
        )?;
    }

    let [clean, warned, failed] =
        [Status::Pass, Status::Warn, Status::Fail].map(|status| summary.with_status(status));
    writeln!(
        out,
        "\n{}: {} passed ({warned} with warnings), {failed} failed, {} not checked in full",
        count(totals.packages, "package"),
        clean + warned,
        summary.incomplete(),
    )?;
    if totals.unclaimed_files > 0 {
        writeln!(
            out,
            "Not scanned: {} outside any package",
            count(totals.unclaimed_files, "file")
        )?;
    }
    writeln!(out, "Scanned in {} ms", took.as_millis())
}
