//! `soulsieve runs`: what `bulk --db` recorded.

mod diff;
mod show;

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;

use soulsieve_engine::escape;
use soulsieve_engine::store::{Run, Store};

use crate::export::csv;
use crate::options::{OutputOptions, Table};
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
        output: OutputOptions<Table>,
    },
    /// Print a run's summary, or its reports
    Show(show::Args),
    /// List the packages whose verdict changed between two runs, and why
    Diff(diff::Args),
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

pub fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::List { db, output } => {
            let runs = Store::open(db.path)?.runs()?;
            terminal::print(|out| list(out, &runs, output.format())).map(|()| Outcome::Passed)
        }
        Command::Show(args) => show::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Prune { db, keep } => {
            // A mistyped name must not make a database.
            drop(Store::open(&db.path)?);
            let removed = Store::open_to_write(db.path)?.prune(keep)?;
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

fn list(out: &mut dyn Write, runs: &[Run], format: Table) -> io::Result<()> {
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
    let heads =
        ["run", "finished", "packages", "failed", "incomplete", "input", "rules"].map(String::from);
    let mut rows = [heads].into_iter().chain(runs.iter().map(cells));
    match format {
        Table::Json => terminal::json(out, &runs, true),
        Table::Csv => rows.try_for_each(|row| csv::row(out, row)),
        Table::Text => rows.enumerate().try_for_each(|(index, [id, finished, packages, failed, incomplete, input, rules])| {
            let style = if index == 0 { BOLD } else { Default::default() };
            let rest = escape(&format!("{input}  {rules}")).into_owned();
            writeln!(out, "{style}{id:>4}  {:<20}{packages:>10}{failed:>8}{incomplete:>12}  {rest}{style:#}", escape(&finished))
        }),
    }
}
