//! `soulsieve runs verdicts`.

use serde_json::json;
use soulsieve_engine::escape;
use soulsieve_engine::store::Store;
use soulsieve_moderation::Decision;

use super::Database;
use crate::export::csv;
use crate::options::{OutputOptions, TableFormat};
use crate::outcome::Outcome;
use crate::terminal;
use crate::terminal::style::{BOLD, DIM};

#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    db: Database,
    #[command(flatten)]
    output: OutputOptions<TableFormat>,
}

pub fn list(args: ListArgs) -> anyhow::Result<Outcome> {
    const COLUMNS: [&str; 6] = ["package", "verdict", "who", "at", "why", "campaign"];
    let decisions = Decision::all(&Store::open(&args.db.path)?)?;
    terminal::print(|out| match args.output.format() {
        TableFormat::Json => terminal::json(out, &decisions, true),
        TableFormat::Csv => {
            csv::row(out, COLUMNS)?;
            for decision in &decisions {
                let row = json!(decision);
                csv::row(out, COLUMNS.map(|key| csv::cell(&row[key])))?;
            }
            Ok(())
        }
        TableFormat::Text if decisions.is_empty() => {
            writeln!(out, "There are no verdicts. `soulsieve runs mark` gives one.")
        }
        TableFormat::Text => {
            for Decision { package, verdict, who, at, why, .. } in &decisions {
                let verdict = verdict.to_string();
                writeln!(
                    out,
                    "{}  {verdict:<10}{BOLD}{}{BOLD:#}  {DIM}{}: {}{DIM:#}",
                    escape(at),
                    escape(package),
                    escape(who),
                    escape(why)
                )?;
            }
            Ok(())
        }
    })?;
    Ok(Outcome::Passed)
}
