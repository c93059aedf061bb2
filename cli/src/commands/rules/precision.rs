//! `soulsieve rules eval --labels`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Context;
use soulsieve_authoring::{Failures, Labels, Precision};
use soulsieve_engine::{Package, Report, escape};

use crate::options::percentage;
use crate::terminal::style::BOLD;
use crate::terminal::{percent, share};
use crate::{disk, input};

#[derive(clap::Args)]
#[command(next_help_heading = "Real packages")]
#[group(id = "real")]
pub struct PrecisionOptions {
    /// Measure precision on folders of real packages. Each line of this file has FOLDER/PACKAGE, a
    /// code, and hostile, true or false, with tabs between them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["min_recall", "max_false_alarms"])]
    pub labels: Option<PathBuf>,
    /// Exit with 1 if more than this percentage of packages fails
    #[arg(long, value_name = "PERCENT", value_parser = percentage, requires = "labels")]
    max_failures: Option<f64>,
    /// Exit with 1 if more than this percentage has an error or a warning
    #[arg(long, value_name = "PERCENT", value_parser = percentage, requires = "labels")]
    max_alarms: Option<f64>,
    /// Exit with 1 if less than this percentage of failures is labelled as true
    #[arg(long, value_name = "PERCENT", value_parser = percentage, requires = "labels")]
    min_precision: Option<f64>,
}

impl PrecisionOptions {
    pub fn are_met_by(&self, measured: &Precision) -> bool {
        let Precision { packages, failed, alarmed, .. } = *measured;
        self.max_failures.is_none_or(|max| percent(failed.total(), packages) <= max)
            && self.max_alarms.is_none_or(|max| percent(alarmed, packages) <= max)
            && self.min_precision.is_none_or(|min| {
                failed.total() == 0 || percent(failed.rightly, failed.total()) >= min
            })
    }
}

pub fn measure(
    folders: &[PathBuf],
    labels: &Path,
    rules: &[String],
    codes: &[String],
    scan: impl Fn(Package) -> Report + Sync,
) -> anyhow::Result<Precision> {
    let labels = Labels::parse(&disk::read_text(labels)?, rules)
        .with_context(|| labels.display().to_string())?;
    let mut precision = Precision::default();
    for folder in folders {
        let prefix = folder.file_name().unwrap_or_default().to_string_lossy();
        input::open(folder)?.for_each(None, &scan, |report| {
            precision.add(&format!("{prefix}/{}", report.package), &report, &labels, codes);
            ControlFlow::Continue(())
        })?;
    }
    input::ensure_packages(&folders[0], precision.packages)?;
    Ok(precision)
}

pub fn write(out: &mut dyn Write, precision: &Precision) -> io::Result<()> {
    let Precision { packages, failed, alarmed, wrongly_hostile, incomplete, .. } = *precision;
    let share_of_true = |failed: Failures| {
        if failed.total() == 0 { String::new() } else { share(failed.rightly, failed.total()) }
    };
    for (label, figure) in [
        ("Failed", share(failed.total(), packages)),
        ("Of those, rightly", share_of_true(failed)),
        ("With any alarm", share(alarmed, packages)),
        ("Wrongly hostile", share(wrongly_hostile, packages)),
        ("Not checked in full", share(incomplete, packages)),
    ] {
        writeln!(out, "{label:<24}{figure:>20}")?;
    }
    writeln!(out, "\n{BOLD}{:<24}{:>20}{:>20}{BOLD:#}", "Rule", "True errors", "Only warnings")?;
    for (code, rule) in &precision.rules {
        writeln!(out, "{code:<24}{:>20}{:>20}", share_of_true(rule.failed), rule.warned)?;
    }
    if !precision.unlabelled.is_empty() {
        writeln!(out, "\n{BOLD}Errors without a label, which count as false{BOLD:#}")?;
    }
    for (name, code) in &precision.unlabelled {
        writeln!(out, "  {}\t{code}", escape(name))?;
    }
    Ok(())
}
