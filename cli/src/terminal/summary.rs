//! The end of a bulk scan, for a person.

use std::io::{self, Write};

use soulsieve_engine::bulk::{Standing, Summary};
use soulsieve_engine::{Grade, PackInfo, Status, Threat, escape};

use super::count;
use super::labels::{ThreatLabel, describe_unchecked, status_label, threat_label};
use super::report::banner;
use super::style::{BOLD, DIM};

const BAR_WIDTH: usize = 30;
const RULES_SHOWN: usize = 10;
const CODES_SHOWN: usize = 5;

pub fn write<'a>(
    out: &mut dyn Write,
    summary: &Summary,
    unclaimed_files: usize,
    packs: &[PackInfo],
    rule_title: impl Fn(&str) -> Option<&'a str>,
) -> io::Result<()> {
    let total: usize = Grade::ALL.iter().map(|&grade| summary.with_grade(grade)).sum();
    let bar = |out: &mut dyn Write, label: &str, packages: usize| {
        let bar = "█".repeat((packages * BAR_WIDTH).div_ceil(total.max(1)));
        writeln!(out, "{}", format!("  {label:<12}{packages:>7}  {bar}").trim_end())
    };
    writeln!(out, "{}\n\n{BOLD}Threats{BOLD:#}", banner(packs))?;
    for &threat in Threat::ALL {
        bar(out, threat_label(Some(threat)).name, summary.with_threat(Some(threat)))?;
    }
    if summary.with_threat(None) > 0 {
        bar(out, threat_label(None).name, summary.with_threat(None))?;
    }
    writeln!(out, "\n{BOLD}Grades{BOLD:#}")?;
    for &grade in Grade::ALL {
        bar(out, &grade.to_string(), summary.with_grade(grade))?;
    }

    let rules = summary.commonest_rules();
    if !rules.is_empty() {
        writeln!(out, "\n{BOLD}Commonest rules{BOLD:#}")?;
    }
    for (code, packages) in rules.into_iter().take(RULES_SHOWN) {
        let fallback = if code == "SEMANTIC" { "Found by the model" } else { "" };
        let title = rule_title(code).unwrap_or(fallback);
        writeln!(out, "  {code:<12}{packages:>7}  {}", escape(title))?;
    }

    if !summary.worst().is_empty() {
        writeln!(out, "\n{BOLD}Worst packages{BOLD:#}")?;
    }
    for standing in summary.worst() {
        write_standing(out, standing)?;
    }

    let [clean, warned, failed] =
        [Status::Pass, Status::Warn, Status::Fail].map(|status| summary.with_status(status));
    writeln!(
        out,
        "\n{}: {} passed ({warned} with warnings), {failed} failed, {} not checked in full",
        count(total, "package"),
        clean + warned,
        summary.incomplete(),
    )?;
    if summary.with_unknown_code() > 0 {
        let packages = count(summary.with_unknown_code(), "package");
        writeln!(out, "Not understood: some of the code of {packages} (see `soulsieve inspect`)")?;
    }
    if unclaimed_files > 0 {
        writeln!(out, "Not scanned: {} outside any package", count(unclaimed_files, "file"))?;
    }
    Ok(())
}

/// Writes one line of the list of the worst packages.
fn write_standing(out: &mut dyn Write, standing: &Standing) -> io::Result<()> {
    let (style, verdict) = status_label(standing.status);
    let mut causes: Vec<String> = standing.codes.iter().take(CODES_SHOWN).cloned().collect();
    if standing.codes.len() > CODES_SHOWN {
        causes.push("…".into());
    }
    if let Some(part) = &standing.unchecked {
        causes.push(describe_unchecked(part));
    }
    let name = escape(&standing.package);
    let ThreatLabel { style: tone, name: level, .. } = threat_label(standing.threat);
    writeln!(
        out,
        "  {tone}{level:<12}{tone:#}{style}{verdict:<12}{style:#}{:>3}  {name}  {DIM}{}{DIM:#}",
        standing.score,
        causes.join(", ")
    )
}
