//! `soulsieve lock`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, bail};
use soulsieve_engine::bulk::Input;
use soulsieve_engine::lock::{Lock, Record};
use soulsieve_engine::{Origin, Package, Pipeline, escape};

use super::installed::{self, MachineOption};
use crate::approval::Approvals;
use crate::checkout::TrackedOption;
use crate::input;
use crate::options::{KindOption, RuleOptions};
use crate::outcome::Outcome;
use crate::resolved::ResolvedInput;
use crate::terminal::{self, Progress, count};

/// How many packages a warning names before it counts the rest.
const PACKAGES_NAMED: usize = 5;

#[derive(clap::Args)]
#[command(
    after_help = "Packages are named as `soulsieve bulk` names them. Check them later with `soulsieve bulk INPUT --lock FILE`."
)]
pub struct Args {
    /// One or more folder trees, an archive, a Git URL#REVISION:FOLDER, a .jsonl file, or -
    #[arg(required_unless_present = "installed", value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Lock what the agents on this machine load, for `soulsieve installed --lock`
    #[arg(long, conflicts_with_all = ["inputs", "tracked"])]
    installed: bool,
    /// The lock to write. Its other packages are dropped
    #[arg(short, long = "output", value_name = "FILE")]
    output: PathBuf,
    /// Leave out the files and folders that match
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    #[command(flatten)]
    tracked: TrackedOption,
    #[command(flatten)]
    machine: MachineOption,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut lock = Lock::load_or_start(&args.output)?;
    let approvals = Approvals { lock: Some(lock.clone()), ..Approvals::default() };
    let mut setup = args.rules.setup_with(args.rules.config.load()?, approvals)?;
    setup.pipeline.scanner.remember_files();
    let (resolved, input) = if args.installed {
        let machine = args.machine.machine()?;
        (ResolvedInput::on_disk(&machine.user), installed::open(&machine)?)
    } else {
        let resolved = ResolvedInput::of_all(&args.inputs)?;
        let input = resolved.open_all(&args.inputs)?;
        (resolved, input)
    };
    let exclusions = resolved.add_stand_ins(setup.config.exclusions(&args.exclude)?);
    let exclusions = args.tracked.add_to(exclusions, &args.inputs)?;
    let input = input::with_kind(input, args.kind.kind).without(exclusions.into());
    let Recorded { records, not_ok } =
        record_all(input, &setup.pipeline, &resolved.origin_of_tree())?;
    input::ensure_packages(resolved.name().as_ref(), records.len())?;

    let before = lock.records().clone();
    lock.replace(None, records);
    lock.save(&args.output).with_context(|| format!("cannot write {}", args.output.display()))?;
    if !not_ok.is_empty() {
        let more = if not_ok.len() > PACKAGES_NAMED { ", …" } else { "" };
        terminal::print_warning(&format!(
            "the scan fails or is incomplete for {}, which a lock does not change: {}{more}",
            count(not_ok.len(), "package"),
            not_ok[..not_ok.len().min(PACKAGES_NAMED)].join(", ")
        ));
    }
    let after = lock.records();
    let added = after.keys().filter(|name| !before.contains_key(*name)).count();
    let changed = after
        .iter()
        .filter(|(name, record)| before.get(*name).is_some_and(|old| old != *record))
        .count();
    terminal::done(&format!(
        "Locked {} in {}: {added} new, {changed} changed, {} dropped",
        count(after.len(), "package"),
        terminal::path(&args.output),
        before.len() + added - after.len()
    ))
}

/// The lock records of an input's packages.
pub struct Recorded {
    pub records: BTreeMap<String, Record>,
    /// The packages that fail their scan, or were not checked in full.
    not_ok: Vec<String>,
}

/// Scans each package of `input`, and makes its record for a lock.
pub fn record_all(input: Input, pipeline: &Pipeline, origin: &Origin) -> anyhow::Result<Recorded> {
    let scanner = &pipeline.scanner;
    let scan_and_record = |package: Package| {
        let mut report = scanner.scan(&package);
        pipeline.waive(&mut report, origin);
        (scanner.record_of(&package, &report, origin), report.package, report.ok)
    };
    let mut recorded = Recorded { records: BTreeMap::new(), not_ok: Vec::new() };
    let mut repeated = None;
    let progress = Progress::new(false, None);
    input.for_each(None, scan_and_record, |(record, name, is_ok)| {
        if !is_ok {
            recorded.not_ok.push(name.clone());
        }
        progress.advance(recorded.not_ok.len());
        if recorded.records.insert(name.clone(), record).is_some() {
            repeated = Some(name);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    })?;
    if let Some(name) = repeated {
        bail!("two packages are named {}, and a lock could not tell them apart", escape(&name));
    }
    Ok(recorded)
}
