//! `soulsieve inspect`.

use std::path::PathBuf;

use crate::options::{Format, FormatOptions, KindOption, RuleOptions};
use crate::outcome::Outcome;
use crate::{input, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Nothing is run. This lists and does not judge; `soulsieve scan` does that."
)]
pub struct Args {
    /// A package's folder, its archive, or one file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// List every entry, each with its file and line
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let report = args.rules.scanner()?.scan(&input::package(&args.path, args.kind.kind)?);
    terminal::print(|out| match args.output.format() {
        Format::Json => terminal::json(out, &report.behaviour, true),
        Format::Text => terminal::behaviour::write(out, &report, args.all),
    })?;
    for part in &report.incomplete {
        terminal::print_note(&format!("not checked: {}", terminal::report::unchecked(part)));
    }
    Ok(if report.incomplete.is_empty() { Outcome::Passed } else { Outcome::Unchecked })
}
