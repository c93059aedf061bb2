//! `soulsieve waive`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use soulsieve_engine::bulk::Input;
use soulsieve_engine::config::{Config, FORMAT, with_waivers};
use soulsieve_engine::{Finding, Kind, LoadError, Origin, Package, Waiver};

use crate::audit::AuditOptions;
use crate::options::{KindOption, RuleOptions, Setup};
use crate::outcome::Outcome;
use crate::terminal::{self, count};
use crate::{disk, input};

#[derive(clap::Args)]
#[command(
    after_help = "The waivers are added to the configuration file, which is made if it is missing."
)]
#[command(mut_arg("only", |only| only.help("Waive only these rules' findings")))]
pub struct Args {
    /// One package as for `scan`, or many as for `bulk`
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Why the findings are accepted
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The last day on which the waivers hold, such as 2030-01-31
    #[arg(long, value_name = "DAY")]
    expires: Option<String>,
    #[arg(skip)]
    only: Vec<String>,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    audit: AuditOptions,
}

pub fn run(mut args: Args) -> anyhow::Result<Outcome> {
    // Every rule still runs, or else the chosen rules would report what a full scan leaves to other
    // rules.
    args.only = std::mem::take(&mut args.rules.only);
    ensure!(!args.reason.trim().is_empty(), "--reason is empty");
    let file =
        args.rules.config.path().context("give --config, for the file to write the waivers to")?;
    let text = if file.exists() { disk::read_text(&file)? } else { format!("format: {FORMAT}\n") };
    let setup = args.rules.setup_with(Config::parse(&text, &file)?, Default::default())?;

    let rules = setup.pipeline.scanner.rules();
    for id in &args.only {
        ensure!(
            rules.iter().any(|rule| rule.id.eq_ignore_ascii_case(id)),
            "there is no rule {id} to waive"
        );
    }

    let (new, unchecked) = args.new_waivers(&setup)?;
    ensure!(!new.iter().any(Waiver::has_expired), "--expires names a day that has passed");
    let renewed: BTreeMap<_, _> = setup.pipeline.waivers.without_basis().collect();
    if !new.is_empty() || !renewed.is_empty() {
        let text = with_waivers(&text, &file, &new, &renewed)?;
        // Writing through a link keeps a file that is managed elsewhere in its place.
        disk::write(&file.canonicalize().unwrap_or(file.clone()), text.as_bytes())?;
    }
    terminal::done(&format!("Added {} to {}", count(new.len(), "waiver"), terminal::path(&file)))?;
    if !renewed.is_empty() {
        terminal::done(&format!("Gave {} a basis", count(renewed.len(), "earlier waiver")))?;
    }
    if unchecked > 0 {
        terminal::print_note(&format!(
            "{} could not be checked in full, which no waiver changes",
            count(unchecked, "package")
        ));
        return Ok(Outcome::Unchecked);
    }
    Ok(Outcome::Passed)
}

impl Args {
    /// Returns a waiver for each finding that has none, and the number of incomplete packages.
    fn new_waivers(&self, setup: &Setup) -> anyhow::Result<(Vec<Waiver>, usize)> {
        let analyser = self.audit.analyser(setup)?;
        let (packages, origin) = open(&self.path, &self.kind)?;
        let mut new = Vec::new();
        let mut unchecked = 0;
        let waive = |package: Package| {
            let mut report = analyser.scan(&package);
            for findings in [&mut report.errors, &mut report.warnings] {
                for finding in findings.extract_if(.., |finding| is_partly_listed(finding)) {
                    terminal::print_note(&format!(
                        "{} in {} has too many occurrences to be waived",
                        finding.code, report.package
                    ));
                }
            }
            let name = origin.lasting_name(&report);
            setup.pipeline.waive(&mut report, &origin);
            let waivers =
                Waiver::for_report(&report, &name, self.reason.trim(), self.expires.as_deref());
            (waivers, !report.incomplete.is_empty())
        };
        let totals = packages.for_each(None, waive, |(waivers, is_incomplete)| {
            unchecked += usize::from(is_incomplete);
            new.push(waivers);
            ControlFlow::Continue(())
        })?;
        input::ensure_packages(&self.path, totals.packages)?;
        let mut new = new
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map_err(|why| anyhow!("--expires: {why}"))?
            .concat();
        new.retain(|waiver| {
            self.only.is_empty() || self.only.iter().any(|id| id.eq_ignore_ascii_case(&waiver.rule))
        });
        Ok((new, unchecked))
    }
}

/// Whether some occurrences are only counted. Those have no fingerprint, so they cannot be waived.
fn is_partly_listed(finding: &Finding) -> bool {
    (1..finding.occurrences).contains(&finding.locations.len())
}

fn open(path: &Path, kind: &KindOption) -> anyhow::Result<(Input, Origin)> {
    let (input, origin) = match load_single_package(path)? {
        Some(package) => (Input::packages([package]), Origin::of_package(path)),
        None => (input::open(path)?, Origin::of_input(path)),
    };
    Ok((input::with_kind(input, kind.kind), origin))
}

/// Returns `None` if `path` is to be read as `bulk` reads it.
fn load_single_package(path: &Path) -> Result<Option<Package>, LoadError> {
    if input::is_jsonl(path) {
        return Ok(None);
    }
    match Package::load(path, None) {
        Err(LoadError::NoPackage(_)) => Ok(None),
        // A plugin or a project is waived as `bulk` divides it. Those waivers hold for `scan` too.
        Ok(package) if package.kind() >= Kind::Plugin => Ok(None),
        loaded => loaded.map(Some),
    }
}
