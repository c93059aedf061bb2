//! The `soulsieve` command.

mod audit;
mod commands;
mod disk;
mod input;
mod options;
mod outcome;
mod terminal;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use outcome::Outcome;

const AFTER_HELP: &str = "\
Examples:
  soulsieve scan ./my-soul             Scan one package
  soulsieve bulk ./registry --json     Scan every package below a folder

Exit status:
  0  no errors
  1  at least one error finding
  2  wrong usage, or no error was found but something could not be checked";

/// Finds hostile instructions, leaked secrets and broken manifests in AI-agent persona packages.
#[derive(Parser)]
#[command(name = "soulsieve", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Scan one package: a folder or a single file
    Scan(commands::scan::Args),
    /// Scan every package in a folder tree or a JSONL stream
    Bulk(commands::bulk::Args),
    /// Write, test and measure rule packs
    #[command(subcommand)]
    Rules(commands::rules::Command),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Scan(args) => commands::scan::run(args),
        Command::Bulk(args) => commands::bulk::run(args),
        Command::Rules(command) => commands::rules::run(command),
        Command::Completions { shell } => completions(shell),
    };
    outcome
        .unwrap_or_else(|error| {
            terminal::print_error(&error);
            Outcome::Unchecked
        })
        .into()
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Outcome> {
    // clap_complete panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "soulsieve", &mut script);
    terminal::print(|out| io::Write::write_all(out, &script))?;
    Ok(Outcome::Passed)
}
