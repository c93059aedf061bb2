//! `soulsieve add`.
//!
//! The package's files are read into memory once. Those bytes are written to a private folder and
//! scanned, and the same bytes are installed.

mod install_folder;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use install_folder::{InstallFolder, InstallFolderOptions, lock_exclusively};
use soulsieve_engine::bulk::Input;
use soulsieve_engine::lock::{Lock, Record};
use soulsieve_engine::{Exclusions, Kind, Origin, Package, Report, escape};
use soulsieve_snapshot::{History, Reason, State};
use tempfile::TempDir;

use super::lock::record_all;
use super::versions::StateDir;
use crate::approval::{self, Approvals, PolicyOption};
use crate::input;
use crate::options::{RuleOptions, Setup};
use crate::outcome::{Gate, Outcome};
use crate::resolved::ResolvedInput;
use crate::terminal::style::{BAD, BOLD};
use crate::terminal::{self, count};

const DEFAULT_LOCK: &str = "installed.lock";

#[derive(clap::Args)]
#[command(after_help = "Nothing of the package is run. To update it, give the same command again.")]
pub struct Args {
    /// A Git URL#REVISION:FOLDER, or a folder
    source: PathBuf,
    #[command(flatten)]
    install_folder: InstallFolderOptions,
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
    /// A temporary folder that holds the scanned copy, in a subfolder called `name`.
    stage: TempDir,
    report: Report,
    record: Record,
}

/// Where a candidate would be installed and recorded.
struct Destination {
    install_folder: InstallFolder,
    folder: PathBuf,
    lock: PathBuf,
    name_in_lock: String,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let config = args.rules.config.load()?;
    let approvals = Approvals { compares: true, ..args.policy.load(&config)? };
    let mut setup = args.rules.setup_with(config, approvals)?;
    // No pattern may exclude a file here, since that file would be installed without a scan.
    setup.pipeline.exclusions = setup.config.accepted_files()?;
    let install_folder = args.install_folder.resolve()?;
    let lock_path = match &args.lock {
        Some(path) => path.clone(),
        None => args.state_dir.path()?.join(DEFAULT_LOCK),
    };
    let lock = Lock::load_or_start(&lock_path)?;

    let candidate = args.stage_and_scan(&ResolvedInput::new(&args.source)?, &setup)?;
    let kind = candidate.report.kind;
    ensure!(
        kind == Kind::Skill || !install_folder.is_for_skills,
        "it is a {kind} and no skill, so say where it belongs with --to DIR"
    );
    let destination = Destination {
        folder: install_folder.path.join(&candidate.name),
        name_in_lock: install_folder.name_in_lock(&candidate.name, args.lock.is_none()),
        lock: std::path::absolute(lock_path)?,
        install_folder,
    };
    ensure!(
        !destination.lock.starts_with(&destination.folder),
        "the lock cannot lie in the folder that is replaced"
    );
    let approved = args.approved_record(&lock, &destination, &candidate)?;
    let present = if destination.exists() {
        Some(args.check_replacing(&destination, &candidate, approved.as_ref(), &setup)?)
    } else {
        None
    };

    let has_same_files = |present: &State| candidate.files.since(present).is_empty();
    let outcome = args.gate.outcome_of(&candidate.report);
    if outcome == Outcome::Passed
        && approved.as_ref().is_some_and(|old| old.sha256 == candidate.record.sha256)
        && present.as_ref().is_some_and(has_same_files)
    {
        return terminal::done(&format!("{} is up to date", terminal::path(&destination.folder)));
    }
    terminal::print(|out| write_candidate(out, &candidate, approved.as_ref()))?;
    approval::print_expired_exceptions(&setup.pipeline.scanner);
    if outcome != Outcome::Passed {
        let why = args
            .gate
            .failure_reason(&candidate.report)
            .unwrap_or_else(|| "the scan does not pass".into());
        terminal::done(&format!("\n{BAD}Not installed{BAD:#}: {why}"))?;
        return Ok(outcome);
    }
    if !args.yes && !confirm_install(&destination.folder)? {
        terminal::done("Not installed")?;
        return Ok(Outcome::Failed);
    }
    args.install(&candidate, &destination, present.as_ref(), &setup)?;
    terminal::done(&format!(
        "\nInstalled in {}, and locked in {}",
        terminal::path(&destination.folder),
        terminal::path(&destination.lock)
    ))
}

impl Destination {
    fn exists(&self) -> bool {
        self.folder.symlink_metadata().is_ok()
    }

    /// Fails unless the folder still holds `expected`, or is still absent if that is `None`.
    fn ensure_unchanged(&self, expected: Option<&State>) -> anyhow::Result<()> {
        let current = if self.exists() { Some(State::read(&self.folder)?) } else { None };
        let is_unchanged = match (expected, &current) {
            (Some(expected), Some(current)) => current.since(expected).is_empty(),
            (None, None) => true,
            _ => false,
        };
        ensure!(
            is_unchanged,
            "{} has just changed, so nothing was installed; try again",
            self.folder.display()
        );
        Ok(())
    }
}

impl Args {
    /// The lock's record of the package that is installed at `destination`. A record whose folder
    /// is gone approves nothing, but only `--replace` may overwrite it if it has another origin.
    fn approved_record(
        &self,
        lock: &Lock,
        destination: &Destination,
        candidate: &Candidate,
    ) -> anyhow::Result<Option<Record>> {
        let Some(old) = lock.whole(&destination.name_in_lock) else { return Ok(None) };
        if destination.exists() {
            return Ok(Some(old));
        }
        if !self.replace && old.origin != candidate.record.origin {
            let origin = escape(old.origin.as_deref().unwrap_or("elsewhere"));
            bail!(
                "the lock has `{}` from {origin}; give --replace to replace its record, or another --name",
                escape(&destination.name_in_lock)
            );
        }
        Ok(None)
    }

    /// Copies the package to a temporary folder, and scans that copy.
    fn stage_and_scan(&self, resolved: &ResolvedInput, setup: &Setup) -> anyhow::Result<Candidate> {
        ensure!(resolved.path.is_dir(), "{} is no folder or Git URL of one", resolved.name());
        let stand_ins = resolved.add_stand_ins(Exclusions::default());
        if let Some((path, stand_in)) = stand_ins.stand_ins.iter().min_by_key(|(path, _)| *path) {
            bail!(
                "it cannot be checked in full: {} is {}",
                path.strip_prefix(&resolved.path).unwrap_or(path).display(),
                stand_in.why
            );
        }
        let name = self.name_of(&resolved.load_package(None, &stand_ins)?, resolved)?;
        let files = State::read(&resolved.path)?;
        let stage = tempfile::tempdir().context("cannot make a temporary folder")?;
        let staged = stage.path().join(&name);
        files.write_to(&staged)?;

        let package = input::package_without(&staged, None, &setup.pipeline.exclusions)?;
        let mut package = package.with_name(resolved.name());
        // The name that a package gives itself must not earn it another package's exceptions or
        // waivers.
        let origin = resolved.origin_of_package().told_by_host(self.name.clone(), None);
        let report = setup.pipeline.scan(&mut package, &origin);
        let mut record = setup.pipeline.scanner.record_of(&package, &report, &origin);
        if resolved.fetched.is_none() {
            // What a folder says of its own origin could be forged.
            record.origin = Some(resolved.path.canonicalize()?.to_string_lossy().into_owned());
            record.commit = None;
        }
        Ok(Candidate { name, files, stage, report, record })
    }

    fn name_of(&self, package: &Package, resolved: &ResolvedInput) -> anyhow::Result<String> {
        let is_plain = |name: &String| {
            (1..=128).contains(&name.len())
                && name.starts_with(char::is_alphanumeric)
                && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        };
        let claimed = || package.claimed_name().filter(is_plain);
        let of_folder =
            || Some(resolved.path.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
        let name = self.name.clone().or_else(claimed).or_else(of_folder).filter(is_plain);
        name.context("give it a --name of letters, digits, `-`, `_` and `.`")
    }

    /// Returns the files that are at `destination`, or an error if they may not be replaced.
    fn check_replacing(
        &self,
        destination: &Destination,
        candidate: &Candidate,
        approved: Option<&Record>,
        setup: &Setup,
    ) -> anyhow::Result<State> {
        let folder = terminal::path(&destination.folder);
        ensure!(
            !destination.folder.is_symlink(),
            "{folder} is a link; remove it first, or give another --name"
        );
        ensure!(
            !destination.folder.join(".git").exists(),
            "{folder} is a Git checkout; move it away first, or give another --name"
        );
        let present = State::read(&destination.folder)?;
        if self.replace || candidate.files.since(&present).is_empty() {
            return Ok(present);
        }
        let hash_of_present = || {
            let package = Package::load(&destination.folder, Some(candidate.report.kind)).ok()?;
            let scanner = &setup.pipeline.scanner;
            Some(scanner.record_of(&package, &candidate.report, &Origin::default()).sha256)
        };
        let why = match approved {
            None => "is not in the lock".to_owned(),
            Some(old)
                if old.origin != candidate.record.origin
                    || old.folder != candidate.record.folder =>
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

    /// Installs the files, and then records them in the lock. If the process is killed in between,
    /// it leaves a package that the lock does not approve, and never an approval without its
    /// package.
    fn install(
        &self,
        candidate: &Candidate,
        destination: &Destination,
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
            let folder =
                format!("{}{below}", candidate.record.folder.as_deref().unwrap_or_default());
            let folder = folder.trim_start_matches('/');
            record.folder = (!folder.is_empty()).then(|| folder.to_owned());
            (format!("{}{below}", destination.name_in_lock), record)
        });

        let lock_folder = destination.lock.parent().context("the lock is no file")?;
        std::fs::create_dir_all(&destination.install_folder.path)
            .and_then(|()| std::fs::create_dir_all(lock_folder))
            .context("cannot make its folder")?;
        let mut folders =
            vec![destination.install_folder.path.canonicalize()?, lock_folder.canonicalize()?];
        folders.sort();
        folders.dedup();
        let _guards: Vec<_> = folders.iter().map(|folder| lock_exclusively(folder)).collect();
        // Another `add` may have written the lock while the user was deciding.
        let mut lock = Lock::load_or_start(&destination.lock)?;
        lock.replace(Some(&destination.name_in_lock), records);
        destination.ensure_unchanged(present)?;
        // The lock must prove to be writable before anything is installed.
        tempfile::tempfile_in(lock_folder)
            .with_context(|| format!("cannot write {}", destination.lock.display()))?;

        let history = History::create(&destination.folder, &self.state_dir.path()?)?;
        if let Some(present) = present {
            history.save_if_new(present, Reason::BeforeUpdate)?;
        }
        candidate.files.install(&destination.install_folder.path, &candidate.name)?;
        lock.save(&destination.lock)
            .with_context(|| format!("cannot write {}", destination.lock.display()))?;
        history.save(&candidate.files, Reason::Approved)?;
        Ok(())
    }
}

/// Writes the candidate's findings and behaviour. For an update, only the differences in behaviour
/// are listed.
fn write_candidate(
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
    for file in &compared.changed_files {
        writeln!(out, "  {}", escape(file))?;
    }
    terminal::behaviour::comparison(out, &compared, true)?;
    terminal::behaviour::outcome(out, report)
}

fn confirm_install(folder: &Path) -> anyhow::Result<bool> {
    ensure!(
        io::stdin().is_terminal(),
        "there is no terminal to ask on, so nothing was installed; to agree give --yes"
    );
    Ok(terminal::confirm(&format!("Install it in {}?", terminal::path(folder)))?)
}
