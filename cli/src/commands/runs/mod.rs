//! `soulsieve runs`: what `bulk --db` recorded.

mod campaigns;
mod compare;
mod diff;
mod export;
mod mark;
mod moderation;
mod page;
mod queue;
mod show;
mod table;
mod verdicts;

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;

use soulsieve_engine::escape;
use soulsieve_engine::store::{Run, Store, StoreError};

use crate::export::csv;
use crate::options::{OutputOptions, TableFormat};
use crate::outcome::Outcome;
use crate::terminal::style::BOLD;
use crate::terminal::{self, count};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the runs
    List {
        #[command(flatten)]
        db: Database,
        #[command(flatten)]
        output: OutputOptions<TableFormat>,
    },
    /// Print a run's summary, or its reports
    Show(show::Args),
    /// List the packages whose verdict or behaviour changed between two runs, and why
    Diff(diff::Args),
    /// List the packages to look at, the most dangerous first
    Queue(queue::Args),
    /// List the groups of packages that share signs of an attack, or are copies
    Campaigns(campaigns::Args),
    /// Show what a copy adds to its likely original
    Compare(compare::Args),
    /// List the packages that have a host, URL, file hash or publisher
    Pivot(queue::PivotArgs),
    /// Mark packages or a campaign as malicious or cleared
    Mark(mark::Args),
    /// List every verdict, with who gave it, when and why
    Verdicts(verdicts::ListArgs),
    /// Export the malicious packages as evidence, or as a pack of indicators
    Export(export::Args),
    /// Delete old runs, and the results that only they used
    Prune {
        #[command(flatten)]
        db: Database,
        /// How many of the latest finished runs stay
        #[arg(long, value_name = "N")]
        keep: usize,
    },
    /// Merge the outputs of `bulk --shard` into one run
    Import {
        /// Each shard's --db file, or its --json output
        #[arg(required = true, value_name = "FILE")]
        outputs: Vec<PathBuf>,
        #[command(flatten)]
        db: Database,
        /// How many shards there are [default: worked out from the files]
        #[arg(long, value_name = "N")]
        shards: Option<NonZeroU32>,
    },
}

#[derive(clap::Args)]
pub struct Database {
    /// The SQLite file of runs
    #[arg(long = "db", value_name = "FILE")]
    path: PathBuf,
}

impl Database {
    /// Opens the database for writing. It must exist, so that a mistyped name does not create one.
    fn open_to_change(&self) -> anyhow::Result<Store> {
        drop(Store::open(&self.path)?);
        Ok(Store::open_to_write(&self.path)?)
    }
}

pub fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::List { db, output } => {
            let runs = Store::open(db.path)?.runs()?;
            terminal::print(|out| list(out, &runs, output.format())).map(|()| Outcome::Passed)
        }
        Command::Show(args) => show::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Queue(args) => queue::run(args),
        Command::Campaigns(args) => campaigns::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Pivot(args) => queue::pivot(args),
        Command::Mark(args) => mark::run(args),
        Command::Verdicts(args) => verdicts::list(args),
        Command::Export(args) => export::run(args),
        Command::Prune { db, keep } => {
            let removed = db.open_to_change()?.prune(keep)?;
            terminal::done(&format!("Deleted {}", count(removed, "run")))
        }
        Command::Import { outputs, db, shards } => {
            let run =
                Store::open_to_write(db.path)?.import(&outputs, shards.map(NonZeroU32::get))?;
            terminal::done(&format!(
                "Imported {} as run {}",
                count(run.packages, "package"),
                run.id
            ))
        }
    }
}

fn list(out: &mut dyn Write, runs: &[Run], format: TableFormat) -> io::Result<()> {
    let cells = |run: &Run| {
        let shard = run.shard.as_ref().map(|shard| format!(" (shard {shard})")).unwrap_or_default();
        let packs: Vec<_> =
            run.rule_packs.iter().map(ToString::to_string).chain(run.model.clone()).collect();
        let [packages, failed, incomplete] =
            [run.packages, run.failed, run.incomplete].map(|number| number.to_string());
        let finished = run.finished.clone().unwrap_or("unfinished".into());
        [
            run.id.to_string(),
            finished,
            packages,
            failed,
            incomplete,
            format!("{}{shard}", run.input),
            packs.join(", "),
        ]
    };
    let headings =
        ["run", "finished", "packages", "failed", "incomplete", "input", "rules"].map(String::from);
    let rows = [headings].into_iter().chain(runs.iter().map(cells));
    match format {
        TableFormat::Json => terminal::json(out, &runs, true),
        TableFormat::Csv => {
            for row in rows {
                csv::row(out, row)?;
            }
            Ok(())
        }
        TableFormat::Text => {
            for (index, row) in rows.enumerate() {
                let [id, finished, packages, failed, incomplete, input, rules] = row;
                let style = if index == 0 { BOLD } else { Default::default() };
                let rest = escape(&format!("{input}  {rules}")).into_owned();
                writeln!(
                    out,
                    "{style}{id:>4}  {:<20}{packages:>10}{failed:>8}{incomplete:>12}  {rest}{style:#}",
                    escape(&finished)
                )?;
            }
            Ok(())
        }
    }
}

/// The run of that `id`, or else the latest finished run.
fn run_or_latest(store: &Store, id: Option<i64>) -> Result<Run, StoreError> {
    match id {
        Some(id) => store.run(id),
        None => store.latest(None),
    }
}
