//! `soulsieve runs verdicts`.

use serde_json::json;
use soulsieve_engine::escape;
use soulsieve_engine::store::Store;
use soulsieve_moderation::Decision;

use super::Database;
use crate::export::csv;
use crate::options::{OutputOptions, Table};
use crate::outcome::Outcome;
use crate::terminal;
use crate::terminal::style::{BOLD, DIM};

#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    db: Database,
    #[command(flatten)]
    output: OutputOptions<Table>,
}

pub fn list(args: ListArgs) -> anyhow::Result<Outcome> {
    const COLUMNS: [&str; 6] = ["package", "verdict", "who", "at", "why", "campaign"];
    let decisions = Decision::all(&Store::open(&args.db.path)?)?;
    terminal::print(|out| match args.output.format() {
        Table::Json => terminal::json(out, &decisions, true),
        Table::Csv => {
            csv::row(out, COLUMNS)?;
            decisions
                .iter()
                .map(|one| json!(one))
                .try_for_each(|row| csv::row(out, COLUMNS.map(|key| csv::cell(&row[key]))))
        }
        Table::Text if decisions.is_empty() => {
            writeln!(out, "There are no verdicts. `soulsieve runs mark` gives one.")
        }
        Table::Text => {
            decisions.iter().try_for_each(|Decision { package, verdict, who, at, why, .. }| {
                let verdict = verdict.to_string();
                writeln!(
                    out,
                    "{}  {verdict:<10}{BOLD}{}{BOLD:#}  {DIM}{}: {}{DIM:#}",
                    escape(at),
                    escape(package),
                    escape(who),
                    escape(why)
                )
            })
        }
    })?;
    Ok(Outcome::Passed)
}
