//! `soulsieve rules profile`.

use std::io::{self, Write};
use std::path::PathBuf;

use soulsieve_authoring::{RuleCost, profile};

use crate::input;
use crate::options::{Format, FormatOptions, RuleOptions};
use crate::outcome::Outcome;
use crate::terminal::style::BOLD;
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct Args {
    /// A folder tree, a .jsonl file, or - for JSONL on standard input
    input: PathBuf,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (costs, packages) = profile(&args.rules.scanner()?, input::open(&args.input)?)?;
    input::ensure_packages(&args.input, packages)?;
    terminal::print(|out| match args.output.format() {
        Format::Json => {
            terminal::json(out, &serde_json::json!({ "packages": packages, "rules": costs }), true)
        }
        Format::Text => write(out, &costs, packages),
    })?;
    Ok(Outcome::Passed)
}

fn write(out: &mut dyn Write, costs: &[RuleCost], packages: usize) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}{:<20}{:>12}{:>12}{:>10}{BOLD:#}",
        "Rule", "Time (ms)", "Candidates", "Hits"
    )?;
    let (tried, untried): (Vec<_>, Vec<_>) = costs.iter().partition(|cost| cost.candidates > 0);
    for RuleCost { rule, microseconds, candidates, hits, .. } in tried {
        writeln!(out, "{rule:<20}{:>12.2}{candidates:>12}{hits:>10}", *microseconds as f64 / 1e3)?;
    }
    writeln!(
        out,
        "\n{}; {} had no candidate. The passes that all rules share are not counted.",
        count(packages, "package"),
        count(untried.len(), "rule")
    )
}
