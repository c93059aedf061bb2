//! `soulsieve verify`.

use std::io::{self, Write};
use std::path::PathBuf;

use soulsieve_engine::{Origin, Package, Report, escape};
use soulsieve_service::server::scan_remotely;
use soulsieve_snapshot::{Action, Baseline, Integrity, State};

use super::versions::{StateDir, write_differences, write_undone};
use crate::input;
use crate::options::{Format, FormatOptions, KindOption, RuleOptions, Setup};
use crate::outcome::{Gate, Outcome};
use crate::terminal::style::{BAD, GOOD};
use crate::terminal::{self, count};

const REFUSAL: &str = "the scan does not pass; mend or waive its findings, or add --force";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("approval").args(["init", "approve"]))]
pub struct Args {
    /// The package's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Take the first snapshot, if the scan passes
    #[arg(long, group = "action")]
    init: bool,
    /// Accept the present files as a new snapshot, if the scan passes
    #[arg(long, group = "action")]
    approve: bool,
    /// With --init or --approve: approve the files although their scan does not pass
    #[arg(long, requires = "approval")]
    force: bool,
    /// Put the approved files back, after saving the present ones; memory is left alone
    #[arg(long, group = "action")]
    restore: bool,
    /// Compare with this `sha256sum` list, and not with a snapshot
    #[arg(long, value_name = "FILE", group = "action")]
    checksums: Option<PathBuf>,
    /// Print SOULSCAN_OK, or one line that starts with SOULSCAN_ALERT
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    output: FormatOptions,
    /// Also list the hits that context checks and waivers set aside
    #[arg(long)]
    show_suppressed: bool,
    /// Have this `soulsieve serve` do the scan, with its own rules
    #[arg(long, value_name = "URL", conflicts_with_all = ["kind", "packs", "disable", "no_default_rules", "pins", "trusted_keys"])]
    server: Option<String>,
    /// The server's API key
    #[arg(long, value_name = "KEY", env = "SOULSIEVE_API_KEY", hide_env_values = true)]
    api_key: Option<String>,
    #[command(flatten)]
    state_dir: StateDir,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    // A program that watches for the alert must hear of a failed check too.
    match args.verify() {
        Err(error) if args.quiet => {
            terminal::done(&format!(
                "SOULSCAN_ALERT: not checked: {}",
                escape(&format!("{error:#}"))
            ))?;
            Ok(Outcome::Unchecked)
        }
        result => result,
    }
}

impl Args {
    fn verify(&self) -> anyhow::Result<Outcome> {
        let mut setup = self.rules.setup()?;
        setup.pipeline.exclusions = setup.config.exclusions(&[])?;
        let (integrity, report) = if self.action().takes_snapshot() {
            self.approve(&setup)?
        } else {
            self.compare(&setup)?
        };
        let is_refused = self.action().takes_snapshot() && integrity.saved_as.is_none();

        let compared = match integrity.baseline {
            Some(_) => Outcome::failed_if(!integrity.ok),
            None => Outcome::Unchecked,
        };
        let outcome = compared.max(self.gate.outcome_of(&report));
        terminal::print(|out| match self.output.format() {
            Format::Json => {
                let ok = outcome == Outcome::Passed;
                terminal::json(
                    out,
                    &serde_json::json!({ "ok": ok, "integrity": integrity, "report": report }),
                    !self.quiet,
                )
            }
            Format::Text if self.quiet && outcome == Outcome::Passed => {
                writeln!(out, "SOULSCAN_OK")
            }
            Format::Text if self.quiet => {
                let alerts = self.alerts(&integrity, &report, is_refused);
                writeln!(out, "SOULSCAN_ALERT: {}", alerts.join("; "))
            }
            Format::Text if is_refused => {
                terminal::report::full(out, &report, self.show_suppressed)?;
                writeln!(out, "\n{BAD}Not approved{BAD:#}: {REFUSAL}")
            }
            Format::Text => {
                terminal::report::full(out, &report, self.show_suppressed)?;
                write_integrity(out, &integrity)
            }
        })?;
        Ok(outcome)
    }

    /// Scans and then takes a snapshot, since only files that pass the scan are approved.
    fn approve(&self, setup: &Setup) -> anyhow::Result<(Integrity, Report)> {
        // A mistyped path must not become a snapshot.
        input::package(&self.dir, self.kind.kind)?;
        let state = State::read(&self.dir)?;
        let report = self.scan(setup, &state, || input::package(&self.dir, self.kind.kind))?;
        let passes = self.gate.outcome_of(&report) == Outcome::Passed;
        let action = if passes || self.force { self.action() } else { Action::Nothing };
        let state_dir = &self.state_dir.path()?;
        let baseline = Baseline::Snapshot { state_dir, action, scanned: Some(&state) };
        let (integrity, _) = Integrity::check(&self.dir, baseline)?;
        Ok((integrity, report))
    }

    /// Compares and then scans, since the comparison may restore files.
    fn compare(&self, setup: &Setup) -> anyhow::Result<(Integrity, Report)> {
        let (integrity, state) = match &self.checksums {
            Some(list) => Integrity::check(&self.dir, Baseline::Checksums(list))?,
            None => {
                let state_dir = &self.state_dir.path()?;
                let baseline =
                    Baseline::Snapshot { state_dir, action: self.action(), scanned: None };
                Integrity::check(&self.dir, baseline)?
            }
        };
        let load = || Ok(integrity.load_package(&self.dir, self.kind.kind)?);
        let report = self.scan(setup, &state, load)?;
        Ok((integrity, report))
    }

    fn scan(
        &self,
        setup: &Setup,
        state: &State,
        load: impl FnOnce() -> anyhow::Result<Package>,
    ) -> anyhow::Result<Report> {
        let origin = Origin::of_package(&self.dir);
        let report = match &self.server {
            Some(url) => {
                let name = self.dir.to_string_lossy();
                let mut report = scan_remotely(url, self.api_key.as_deref(), &name, state)?;
                setup.pipeline.waive(&mut report, &origin);
                report
            }
            None => setup.pipeline.scan(&mut load()?, &origin),
        };
        terminal::print_unused_waivers(setup.pipeline.waivers.unused_of(&report, &origin));
        terminal::print_waivers_without_basis(&setup.pipeline.waivers);
        Ok(report)
    }

    fn action(&self) -> Action {
        if self.init {
            Action::Init
        } else if self.approve {
            Action::Approve
        } else if self.restore {
            Action::Restore
        } else {
            Action::Nothing
        }
    }

    fn alerts(&self, integrity: &Integrity, report: &Report, is_refused: bool) -> Vec<String> {
        const FILES_NAMED: usize = 10;
        let unexpected = integrity.differences.iter().filter(|difference| !difference.expected);
        let mut alerts: Vec<String> = unexpected
            .clone()
            .take(FILES_NAMED)
            .map(|difference| format!("{} {}", difference.change, escape(&difference.path)))
            .collect();
        let more = unexpected.count().saturating_sub(FILES_NAMED);
        if more > 0 {
            alerts.push(format!("and {more} more"));
        }
        if is_refused {
            alerts.push(format!("not approved: {REFUSAL}"));
        } else if integrity.baseline.is_none() {
            alerts.push("no approved snapshot: take one with --init".into());
        }
        if !report.ok {
            alerts.push(format!("the scan found {}", terminal::labels::finding_counts(report)));
        }
        alerts.extend(self.gate.failure_reason(report));
        alerts
    }
}

fn write_integrity(out: &mut dyn Write, integrity: &Integrity) -> io::Result<()> {
    let Some(baseline) = &integrity.baseline else {
        return writeln!(
            out,
            "\n{BAD}Integrity not checked{BAD:#}: there is no approved snapshot; take one with --init"
        );
    };
    writeln!(out)?;
    match &integrity.saved_as {
        Some(tag) if tag == baseline => {
            return writeln!(out, "{GOOD}Approved{GOOD:#} the present files as snapshot {tag}");
        }
        Some(tag) => {
            writeln!(
                out,
                "Saved the present files as snapshot {tag}, and undid {}:",
                count(integrity.restored.len(), "change")
            )?;
            write_undone(out, &integrity.restored)?;
        }
        None => {}
    }
    let baseline = if baseline == "checksums" {
        "the checksums".into()
    } else {
        format!("snapshot {baseline}")
    };
    if integrity.ok {
        writeln!(out, "{GOOD}Intact{GOOD:#}: the persona files match {baseline}")?;
    } else {
        writeln!(out, "{BAD}Altered{BAD:#}: the files differ from {baseline}")?;
    }
    write_differences(out, &integrity.differences)
}
