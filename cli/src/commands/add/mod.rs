//! `soulsieve add`.
//!
//! The package's files are read into memory once. Those bytes are written to a private folder and scanned, and the
//! same bytes are installed.

mod shelf;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use shelf::{Shelf, ShelfOptions, reserve};
use soulsieve_engine::Exclusions;
use soulsieve_engine::Origin;
use soulsieve_engine::bulk::Input;
use soulsieve_engine::lock::{Lock, Record};
use soulsieve_engine::{Kind, Package, Report, escape};
use soulsieve_snapshot::{History, Reason, State};
use tempfile::TempDir;

use super::lock::record_all;
use super::versions::StateDir;
use crate::approval::{self, Approvals, PolicyOption};
use crate::input;
use crate::located::Located;
use crate::options::{RuleOptions, Setup};
use crate::outcome::{Gate, Outcome};
use crate::terminal::style::{BAD, BOLD};
use crate::terminal::{self, count};

const USUAL_LOCK: &str = "installed.lock";

#[derive(clap::Args)]
#[command(after_help = "Nothing of the package is run. To update it, give the same command again.")]
pub struct Args {
    /// A Git URL#REVISION:FOLDER, or a folder
    source: PathBuf,
    #[command(flatten)]
    shelf: ShelfOptions,
    /// The name of its folder [default: the name that it gives itself]
    #[arg(long)]
    name: Option<String>,
    /// The lock to record it in [default: soulsieve/installed.lock in your data folder]
    #[arg(long, value_name = "FILE")]
    lock: Option<PathBuf>,
    /// Do not ask. A package that fails its scan is still refused
    #[arg(short, long)]
    yes: bool,
    /// Replace a folder that came from elsewhere or was changed since, after taking a snapshot of it
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    state_dir: StateDir,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    rules: RuleOptions,
}

/// A package that has been scanned, and may be installed.
struct Candidate {
    name: String,
    files: State,
    /// Holds the copy that was scanned, as `name`.
    stage: TempDir,
    report: Report,
    record: Record,
}

/// Where it would go.
struct Target {
    shelf: Shelf,
    folder: PathBuf,
    lock: PathBuf,
    name_in_lock: String,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let config = args.rules.config.load()?;
    let approvals = Approvals { compares: true, ..args.policy.load(&config)? };
    let mut setup = args.rules.setup_with(config, approvals)?;
    // Patterns exclude nothing here, since those files would be installed without a scan.
    setup.pipeline.exclusions = setup.config.accepted_files()?;
    let shelf = args.shelf.shelf()?;
    let lock_path = args
        .lock
        .clone()
        .map_or_else(|| args.state_dir.path().map(|it| it.join(USUAL_LOCK)), Ok)?;
    let lock = Lock::load_or_start(&lock_path)?;

    let candidate = args.examine(&Located::of(&args.source)?, &setup)?;
    let kind = candidate.report.kind;
    ensure!(
        kind == Kind::Skill || !shelf.is_for_skills,
        "it is a {kind} and no skill, so say where it belongs with --to DIR"
    );
    let target = Target {
        folder: shelf.folder.join(&candidate.name),
        name_in_lock: shelf.name_in_lock(&candidate.name, args.lock.is_none()),
        lock: std::path::absolute(lock_path)?,
        shelf,
    };
    ensure!(
        !target.lock.starts_with(&target.folder),
        "the lock cannot lie in the folder that is replaced"
    );
    let approved = lock.whole(&target.name_in_lock);
    if let Some(other) = approved
        .as_ref()
        .filter(|old| !args.replace && !target.is_taken() && old.origin != candidate.record.origin)
    {
        let origin = escape(other.origin.as_deref().unwrap_or("elsewhere"));
        bail!(
            "the lock has `{}` from {origin}; give --replace to replace its record, or another --name",
            escape(&target.name_in_lock)
        );
    }
    let approved = approved.filter(|_| target.is_taken());
    let present = target
        .is_taken()
        .then(|| args.check_replacing(&target, &candidate, approved.as_ref(), &setup))
        .transpose()?;

    let is_the_same = |present: &State| candidate.files.since(present).is_empty();
    let outcome = args.gate.judge(&candidate.report);
    if outcome == Outcome::Passed
        && approved.as_ref().is_some_and(|it| it.sha256 == candidate.record.sha256)
        && present.as_ref().is_some_and(is_the_same)
    {
        return terminal::done(&format!("{} is up to date", terminal::path(&target.folder)));
    }
    terminal::print(|out| show(out, &candidate, approved.as_ref()))?;
    approval::print_expired_exceptions(&setup.pipeline.scanner);
    if outcome != Outcome::Passed {
        let why = args
            .gate
            .objection(&candidate.report)
            .unwrap_or_else(|| "the scan does not pass".into());
        return terminal::done(&format!("\n{BAD}Not installed{BAD:#}: {why}")).map(|_| outcome);
    } else if !args.yes && !ask(&target.folder)? {
        return terminal::done("Not installed").map(|_| Outcome::Failed);
    }
    args.install(&candidate, &target, present.as_ref(), &setup)?;
    terminal::done(&format!(
        "\nInstalled in {}, and locked in {}",
        terminal::path(&target.folder),
        terminal::path(&target.lock)
    ))
}

impl Target {
    fn is_taken(&self) -> bool {
        self.folder.symlink_metadata().is_ok()
    }
}

impl Args {
    fn examine(&self, located: &Located, setup: &Setup) -> anyhow::Result<Candidate> {
        ensure!(located.path.is_dir(), "{} is no folder or Git URL of one", located.name());
        let stand_ins = located.complete(Exclusions::default());
        if let Some((path, stand_in)) = stand_ins.stand_ins.iter().min_by_key(|(path, _)| *path) {
            bail!(
                "it cannot be checked in full: {} is {}",
                path.strip_prefix(&located.path).unwrap_or(path).display(),
                stand_in.why
            );
        }
        let name = self.name_of(&located.package(None, &stand_ins)?, located)?;
        let files = State::read(&located.path)?;
        let stage = tempfile::tempdir().context("cannot make a temporary folder")?;
        files.write_to(&stage.path().join(&name))?;

        let staged = stage.path().join(&name);
        let package = input::package_without(&staged, None, &setup.pipeline.exclusions)?;
        let mut package = package.with_name(located.name());
        // A name that the package gives itself must not get it another's exceptions or waivers.
        let origin = located.origin_of_package().told_by_host(self.name.clone(), None);
        let report = setup.pipeline.scan(&mut package, &origin);
        let mut record = setup.pipeline.scanner.record_of(&package, &report, &origin);
        if located.fetched.is_none() {
            // What a folder says of its own origin could be forged.
            (record.origin, record.commit) =
                (Some(located.path.canonicalize()?.to_string_lossy().into_owned()), None);
        }
        Ok(Candidate { name, files, stage, report, record })
    }

    fn name_of(&self, package: &Package, located: &Located) -> anyhow::Result<String> {
        let is_plain = |name: &String| {
            (1..=128).contains(&name.len())
                && name.starts_with(char::is_alphanumeric)
                && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        };
        let claimed = || package.claimed_name().filter(is_plain);
        let of_folder =
            || Some(located.path.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
        let name = self.name.clone().or_else(claimed).or_else(of_folder).filter(is_plain);
        name.context("give it a --name of letters, digits, `-`, `_` and `.`")
    }

    /// Gives the files that are there now, if they may be replaced.
    fn check_replacing(
        &self,
        target: &Target,
        candidate: &Candidate,
        approved: Option<&Record>,
        setup: &Setup,
    ) -> anyhow::Result<State> {
        let folder = terminal::path(&target.folder);
        ensure!(
            !target.folder.is_symlink(),
            "{folder} is a link; remove it first, or give another --name"
        );
        ensure!(
            !target.folder.join(".git").exists(),
            "{folder} is a Git checkout; move it away first, or give another --name"
        );
        let present = State::read(&target.folder)?;
        let hash_of_present = || {
            let package = Package::load(&target.folder, Some(candidate.report.kind)).ok()?;
            Some(
                setup
                    .pipeline
                    .scanner
                    .record_of(&package, &candidate.report, &Origin::default())
                    .sha256,
            )
        };
        let why = match approved {
            _ if self.replace || candidate.files.since(&present).is_empty() => return Ok(present),
            None => "is not in the lock".to_owned(),
            Some(old)
                if (&old.origin, &old.folder)
                    != (&candidate.record.origin, &candidate.record.folder) =>
            {
                format!("came from {}", escape(old.origin.as_deref().unwrap_or("elsewhere")))
            }
            Some(old) if hash_of_present().as_ref() != Some(&old.sha256) => {
                "was changed after it was installed".to_owned()
            }
            Some(_) => return Ok(present),
        };
        bail!("{folder} exists, and {why}; give --replace to replace it, or another --name")
    }

    /// A kill between its steps leaves a package that the lock does not approve, and never the reverse.
    fn install(
        &self,
        candidate: &Candidate,
        target: &Target,
        present: Option<&State>,
        setup: &Setup,
    ) -> anyhow::Result<()> {
        // `bulk` and `installed` see the skills in a plugin as packages of their own.
        let stage = candidate.stage.path();
        let recorded = record_all(Input::open(stage)?, &setup.pipeline, &Origin::default())?;
        let records = recorded.records.into_iter().map(|(name, mut record)| {
            let below = name.strip_prefix(&candidate.name).unwrap_or_default();
            record.origin.clone_from(&candidate.record.origin);
            record.claimed_origin = None;
            record.commit.clone_from(&candidate.record.commit);
            record.folder =
                Some(format!("{}{below}", candidate.record.folder.as_deref().unwrap_or_default()));
            record.folder = record
                .folder
                .map(|folder| folder.trim_start_matches('/').to_owned())
                .filter(|it| !it.is_empty());
            (format!("{}{below}", target.name_in_lock), record)
        });

        let lock_folder = target.lock.parent().context("the lock is no file")?;
        std::fs::create_dir_all(&target.shelf.folder)
            .and_then(|()| std::fs::create_dir_all(lock_folder))
            .context("cannot make its folder")?;
        let mut folders = vec![target.shelf.folder.canonicalize()?, lock_folder.canonicalize()?];
        folders.sort();
        folders.dedup();
        let _reserved = Vec::from_iter(folders.iter().map(|folder| reserve(folder)));
        // Another `add` may have written it while the user was deciding.
        let mut lock = Lock::load_or_start(&target.lock)?;
        lock.replace(Some(&target.name_in_lock), records);
        let now = target.is_taken().then(|| State::read(&target.folder)).transpose()?;
        let is_as_shown = match (present, &now) {
            (Some(then), Some(now)) => now.since(then).is_empty(),
            (then, now) => then.is_none() && now.is_none(),
        };
        ensure!(
            is_as_shown,
            "{} has just changed, so nothing was installed; try again",
            target.folder.display()
        );
        tempfile::tempfile_in(lock_folder)
            .with_context(|| format!("cannot write {}", target.lock.display()))?;

        let history = History::create(&target.folder, &self.state_dir.path()?)?;
        if let Some(present) = present {
            history.save_if_new(present, Reason::BeforeUpdate)?;
        }
        candidate.files.install(&target.shelf.folder, &candidate.name)?;
        lock.save(&target.lock)
            .with_context(|| format!("cannot write {}", target.lock.display()))?;
        history.save(&candidate.files, Reason::Approved)?;
        Ok(())
    }
}

/// All that it does, or of an update only what differs.
fn show(
    out: &mut dyn Write,
    Candidate { report, record, .. }: &Candidate,
    approved: Option<&Record>,
) -> io::Result<()> {
    terminal::report::findings(out, report, false)?;
    let Some(approved) = approved else { return terminal::behaviour::write(out, report, true) };
    let compared = approved.compare(record, &report.behaviour);
    let since = approved
        .commit
        .as_ref()
        .map(|commit| format!(" since {:.12}", escape(commit)))
        .unwrap_or_default();
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}: {} changed{since}",
        escape(&report.package),
        count(compared.changed_files.len(), "file")
    )?;
    compared.changed_files.iter().try_for_each(|file| writeln!(out, "  {}", escape(file)))?;
    terminal::behaviour::comparison(out, &compared, true)?;
    terminal::behaviour::outcome(out, report)
}

fn ask(folder: &Path) -> anyhow::Result<bool> {
    ensure!(
        io::stdin().is_terminal(),
        "there is no terminal to ask on, so nothing was installed; to agree give --yes"
    );
    Ok(terminal::agrees(&format!("Install it in {}?", terminal::path(folder)))?)
}
