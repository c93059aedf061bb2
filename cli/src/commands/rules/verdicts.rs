//! `soulsieve rules eval --package-labels`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Context;
use soulsieve_authoring::{PackageLabels, VerdictCounts, Verdicts, rules_by_id};
use soulsieve_engine::{Package, Report, Scanner, escape};

use crate::terminal::share;
use crate::terminal::style::BOLD;
use crate::{disk, input};

#[derive(clap::Args)]
#[command(next_help_heading = "A labelled registry")]
#[group(id = "registry")]
pub struct RegistryOptions {
    /// Measure verdicts and each rule's precision on a registry. Each line of this file has a package,
    /// then malicious, risky or harmless, and perhaps a family, with tabs between them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["labels", "min_recall", "max_false_alarms"])]
    pub package_labels: Option<PathBuf>,
    /// Write each rule's precision as a file for a pack
    #[arg(long, value_name = "FILE", requires = "package_labels")]
    pub save_measured: Option<PathBuf>,
}

pub fn measure(
    inputs: &[PathBuf],
    labels: &Path,
    scanner: &Scanner,
    codes: &[String],
    scan: impl Fn(Package) -> Report + Sync,
) -> anyhow::Result<Verdicts> {
    let labels = PackageLabels::parse(&disk::read_text(labels)?)
        .with_context(|| labels.display().to_string())?;
    let rules = rules_by_id(scanner);
    let mut verdicts = Verdicts::default();
    for path in inputs {
        input::open(path)?.for_each(None, &scan, |report| {
            verdicts.add(&report, &labels, &rules, codes);
            ControlFlow::Continue(())
        })?;
    }
    input::ensure_packages(&inputs[0], verdicts.groups.len())?;
    Ok(verdicts)
}

pub fn write(out: &mut dyn Write, verdicts: &Verdicts) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}{:<44}{:>20}{:>20}{:>20}{BOLD:#}",
        "Packages", "Hostile", "Failed", "With any alarm"
    )?;
    for (group, &VerdictCounts { packages, hostile, failed, alarmed }) in &verdicts.groups {
        let [hostile, failed, alarmed] =
            [hostile, failed, alarmed].map(|count| share(count, packages));
        writeln!(out, "{:<44}{hostile:>20}{failed:>20}{alarmed:>20}", escape(group))?;
    }
    writeln!(out, "\n{BOLD}{:<44}{:>20}{BOLD:#}", "Rule", "Rightly an attack")?;
    for (id, measured) in &verdicts.measured {
        writeln!(out, "{id:<44}{:>20}", share(measured.right, measured.of))?;
    }
    if verdicts.incomplete > 0 {
        writeln!(out, "\nNot checked in full: {}", verdicts.incomplete)?;
    }
    Ok(())
}
