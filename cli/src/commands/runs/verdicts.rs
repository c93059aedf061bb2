//! `soulsieve runs mark` and `verdicts`.

use anyhow::{Context, anyhow, ensure};
use serde_json::json;
use soulsieve_engine::escape;
use soulsieve_engine::internals::moderation::{Decision, GroupKind, Ruling, Verdict};
use soulsieve_engine::store::Store;

use super::{Database, docket};
use crate::export::csv;
use crate::options::{OutputOptions, Table};
use crate::outcome::Outcome;
use crate::terminal::style::{BOLD, DIM};
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct MarkArgs {
    #[arg(value_enum)]
    verdict: Choice,
    /// Packages' names, or the ids that `runs campaigns` gives
    #[arg(required = true, value_name = "PACKAGE|CAMPAIGN")]
    subjects: Vec<String>,
    /// Why, for whoever reads this later
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// Who decides [default: the user's name]
    #[arg(long, value_name = "NAME", env = "SOULSIEVE_MODERATOR")]
    by: Option<String>,
    #[command(flatten)]
    docket: docket::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// Holds for the name, whatever becomes of the package
    Malicious,
    /// Holds until the package's findings or behaviour change
    Cleared,
    /// Takes a verdict back
    Undecided,
}

#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    db: Database,
    #[command(flatten)]
    output: OutputOptions<Table>,
}

pub fn mark(args: MarkArgs) -> anyhow::Result<Outcome> {
    ensure!(!args.reason.trim().is_empty(), "--reason is empty");
    let user = || ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
    let who = args
        .by
        .or_else(user)
        .filter(|who| !who.trim().is_empty())
        .context("say who decides, with --by")?;
    let verdict = match args.verdict {
        Choice::Malicious => Verdict::Malicious,
        Choice::Cleared => Verdict::Cleared,
        Choice::Undecided => Verdict::Undecided,
    };
    let store = args.docket.db.open_to_change()?;
    let docket = args.docket.read(&store)?;
    let mut packages = Vec::new();
    for subject in &args.subjects {
        // Ids come first, since anyone can name a package after one.
        match docket.group(subject) {
            Some(group) if group.kind == GroupKind::Copies && verdict == Verdict::Malicious => {
                terminal::print_note(&format!(
                    "{subject} holds {} too, which is likely the original",
                    docket.cases[group.members[0]].package
                ));
                packages.extend(&group.members)
            }
            Some(group) => packages.extend(&group.members),
            None => {
                let found = docket::find(&docket, subject);
                packages.push(found.map_err(|why| anyhow!("{why}, and no group of that id"))?)
            }
        }
    }
    packages.sort();
    packages.dedup();
    docket.decide(&store, &packages, Ruling { verdict, who: &who, why: args.reason.trim() })?;
    terminal::done(&format!("Marked {} as {verdict}", count(packages.len(), "package")))
}

pub fn list(args: ListArgs) -> anyhow::Result<Outcome> {
    const COLUMNS: [&str; 6] = ["package", "verdict", "who", "at", "why", "campaign"];
    let decisions = Store::open(&args.db.path)?.decisions()?;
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
