//! `soulsieve versions` and `rollback`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde_json::json;
use soulsieve_engine::{Scanner, escape};
use soulsieve_snapshot::{Difference, Edit, History, Reason, State, number_of};

use crate::options::{Format, FormatOptions};
use crate::outcome::Outcome;
use crate::terminal::style::DIM;
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct StateDir {
    /// Where snapshots and what was learned are kept [default: soulsieve in your data folder]
    #[arg(long, value_name = "DIR", env = "SOULSIEVE_STATE_DIR")]
    state_dir: Option<PathBuf>,
}

impl StateDir {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let default = || Some(dirs::data_local_dir()?.join("soulsieve"));
        self.state_dir.clone().or_else(default).context("you have no data folder; give --state-dir")
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// The package's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Show what changed from one snapshot to another, or to the present files
    #[arg(long, value_names = ["TAG", "TAG"], num_args = 1..=2, value_parser = |given: &str| parse_tag(given, "before --diff"))]
    diff: Vec<String>,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    state_dir: StateDir,
}

#[derive(clap::Args)]
pub struct RollbackArgs {
    /// A snapshot's tag, such as v1
    #[arg(value_parser = |given: &str| parse_tag(given, "after the tag"))]
    tag: String,
    /// The package's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Roll the memory files back too
    #[arg(long)]
    memory: bool,
    #[command(flatten)]
    state_dir: StateDir,
}

fn parse_tag(given: &str, place_of_folder: &str) -> Result<String, String> {
    match number_of(given) {
        Some(_) => Ok(given.to_owned()),
        None => {
            Err(format!("expected a tag such as v1; the package's folder goes {place_of_folder}"))
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let history = History::open(&args.dir, &args.state_dir.path()?)?;
    if args.diff.is_empty() {
        list(&args, &history)?;
    } else {
        diff(&args, &history)?;
    }
    Ok(Outcome::Passed)
}

fn list(args: &Args, history: &History) -> anyhow::Result<()> {
    let versions = history.versions()?;
    let approved = history.approved()?.map(|version| version.tag);
    ensure!(
        !versions.is_empty(),
        "{} has no snapshots; take one with `soulsieve verify --init`",
        args.dir.display()
    );
    let width = versions.iter().map(|version| version.name().len() + 2).fold(6, usize::max);
    let is_baseline = |tag: &String| approved.as_ref() == Some(tag);
    terminal::print(|out| match args.output.format() {
        Format::Json => {
            let listed = versions.iter().map(|version| {
                json!({ "tag": version.name(), "created": version.created, "reason": version.reason, "files": version.file_count(), "baseline": is_baseline(&version.tag) })
            });
            terminal::json(out, &Vec::from_iter(listed), true)
        }
        Format::Text => {
            for version in &versions {
                let reason = match version.reason {
                    Reason::Approved if is_baseline(&version.tag) => {
                        "approved, and what `verify` compares with"
                    }
                    Reason::Approved => "approved",
                    Reason::BeforeRestore => "saved before a restore",
                    Reason::BeforeRollback => "saved before a rollback",
                    Reason::BeforeUpdate => "saved before an update",
                    Reason::BeforeEvolution => "saved before a profile evolved",
                    Reason::Evolved => "with an evolved profile",
                };
                writeln!(
                    out,
                    "{:<width$}{}{:>12}  {reason}",
                    version.name(),
                    version.created,
                    count(version.file_count(), "file")
                )?;
            }
            Ok(())
        }
    })
}

fn diff(args: &Args, history: &History) -> anyhow::Result<()> {
    let load = |tag: &String| history.load(&history.version(tag)?);
    let old = load(&args.diff[0])?;
    let new = args.diff.get(1).map_or_else(|| State::read(&args.dir), load)?;
    let differences = new.since(&old);
    let scanner = Scanner::new();
    let contents =
        [&old, &new].into_iter().flat_map(State::contents).filter_map(|(_, bytes)| bytes);
    let texts: Vec<_> = contents.map(|bytes| encoding_rs::UTF_8.decode(bytes).0).collect();
    let masks = scanner.masks_of(texts.iter().map(|text| &**text));
    terminal::print(|out| match args.output.format() {
        Format::Json => terminal::json(out, &differences, true),
        Format::Text if differences.is_empty() => writeln!(out, "No file differs."),
        Format::Text => {
            write_differences(out, &differences)?;
            let old_tag = args.diff[0].as_str();
            let new_tag = args.diff.get(1).map_or("present", String::as_str);
            for Difference { path, .. } in &differences {
                let [old_text, new_text] = [&old, &new].map(|state| {
                    encoding_rs::UTF_8.decode(state.bytes(path).unwrap_or_default()).0
                });
                if old_text.contains('\0') || new_text.contains('\0') {
                    writeln!(out, "\n{} is not text.", escape(path))?;
                    continue;
                }
                let [old_name, new_name] = [old_tag, new_tag].map(|tag| format!("{tag}/{path}"));
                writeln!(out)?;
                terminal::patch::write(
                    out,
                    &masks,
                    [(&old_name, &old_text), (&new_name, &new_text)],
                )?;
            }
            Ok(())
        }
    })
}

pub fn rollback(args: RollbackArgs) -> anyhow::Result<Outcome> {
    let history = History::open(&args.dir, &args.state_dir.path()?)?;
    let version = history.version(&args.tag)?;
    let (saved, undone) = history.restore(&version, args.memory, Reason::BeforeRollback)?;
    terminal::print(|out| match saved {
        Some(saved) => {
            writeln!(
                out,
                "Saved the present files as {}, and went back to {}:",
                saved.tag, version.tag
            )?;
            write_undone(out, &undone)
        }
        None => writeln!(out, "The files are those of {} already.", version.tag),
    })?;
    if version.reason != Reason::Approved {
        terminal::print_note(&format!(
            "{} was never approved, so `verify` reports it until you --approve it",
            version.tag
        ));
    }
    Ok(Outcome::Passed)
}

pub fn write_differences(out: &mut dyn Write, differences: &[Difference]) -> io::Result<()> {
    for Difference { path, change, expected } in differences {
        let remark = if *expected { format!(" {DIM}(memory){DIM:#}") } else { String::new() };
        writeln!(out, "  {change:<9}{}{remark}", escape(path))?;
    }
    Ok(())
}

pub fn write_undone(out: &mut dyn Write, undone: &[Difference]) -> io::Result<()> {
    for Difference { path, change, .. } in undone {
        let action = match change {
            Edit::Changed => "reverted",
            Edit::Added => "deleted",
            Edit::Removed => "put back",
        };
        writeln!(out, "  {action:<9}{}", escape(path))?;
    }
    Ok(())
}
