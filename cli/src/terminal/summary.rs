//! The end of a bulk scan, for a person.

use std::io::{self, Write};

use soulsieve_engine::bulk::Summary;
use soulsieve_engine::{Grade, PackInfo, Status, Threat, escape};

use super::count;
use super::report::{banner, threat, unchecked, verdict};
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
    let unknown = (summary.with_threat(None) > 0).then_some(None);
    for level in Threat::ALL.iter().copied().map(Some).chain(unknown) {
        bar(out, threat(level).1, summary.with_threat(level))?;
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
        writeln!(
            out,
            "  {code:<12}{packages:>7}  {}",
            escape(rule_title(code).unwrap_or(if code == "SEMANTIC" {
                "Found by the model"
            } else {
                ""
            }))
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
        let (tone, level, _) = threat(standing.threat);
        writeln!(
            out,
            "  {tone}{level:<12}{tone:#}{style}{verdict:<12}{style:#}{:>3}  {name}  {DIM}{}{DIM:#}",
            standing.score,
            causes.join(", ")
        )?;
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
