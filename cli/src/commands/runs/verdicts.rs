//! `soulsieve runs mark` and `verdicts`.

use anyhow::{Context, bail, ensure};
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
    /// Who decides [default: $USER]
    #[arg(long, value_name = "NAME", env = "SOULSIEVE_MODERATOR")]
    by: Option<String>,
    #[command(flatten)]
    docket: docket::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// Holds for the name, whatever becomes of the package
    Malicious,
    /// Holds until the package's findings, behaviour or linked hosts change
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
    let decisions = store.decisions()?;
    let mut packages = Vec::new();
    let mut absent = Vec::new();
    for subject in &args.subjects {
        let was_judged = || decisions.iter().any(|decision| decision.package == *subject);
        // Ids come first, since anyone can name a package after one.
        match (docket.group(subject), docket::find(&docket, subject)) {
            (Some(group), _)
                if group.kind == GroupKind::Copies && verdict == Verdict::Malicious =>
            {
                let original = &docket.cases[group.members[0]].package;
                terminal::print_note(&format!(
                    "{original} is likely the original, and is marked only if you name it"
                ));
                packages.extend(&group.members[1..])
            }
            (Some(group), _) => packages.extend(&group.members),
            (None, Ok(package)) => packages.push(package),
            (None, Err(_)) if verdict == Verdict::Undecided && was_judged() => absent.push(subject),
            (None, Err(why)) => bail!("{why}, and no group of that id"),
        }
    }
    packages.sort();
    packages.dedup();
    let ruling = Ruling { verdict, who: &who, why: args.reason.trim() };
    docket.decide(&store, &packages, ruling)?;
    absent.iter().try_for_each(|package| ruling.record_for_absent(&store, package))?;
    terminal::done(&format!(
        "Marked {} as {verdict}",
        count(packages.len() + absent.len(), "package")
    ))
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
