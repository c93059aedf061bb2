//! The `soulsieve` command.

mod advisories;
mod approval;
mod audit;
mod baseline;
mod checkout;
mod commands;
mod config;
mod disk;
mod export;
mod help;
mod input;
mod options;
mod outcome;
mod output;
mod reader;
mod resolved;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use outcome::Outcome;
use soulsieve_allocator as _;

const AFTER_HELP: &str = "\
Examples:
  soulsieve scan ./some-skill          Check a package before you install it
  soulsieve installed                  Check what the agents on this machine load
  soulsieve bulk . --format github     Check a whole repository in CI

Exit status:
  0  no errors
  1  at least one error finding, or a gate or comparison that failed
  2  wrong usage, or no error was found but something could not be checked";

/// Finds hostile code and instructions, and leaked secrets, in the skills, plugins and personas that AI agents load.
#[derive(Parser)]
#[command(name = "soulsieve", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Defining every command's options would take a tenth of a small scan, so they are deferred. A doc
// comment on a struct of options would then replace the command's own, so those structs have plain
// comments.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Scan one package: a folder, an archive or a single file
    Scan(commands::scan::Args),
    /// Scan every package in a folder tree or a JSONL stream
    Bulk(commands::bulk::Args),
    /// Scan everything that the agents on this machine load
    Installed(commands::installed::Args),
    /// Tell OpenClaw or ClawScan whether to install a package
    #[command(subcommand)]
    Gate(commands::gate::Command),
    /// Show what a package's scripts and commands contact, read, write, run and install
    Inspect(commands::inspect::Args),
    /// Fetch a skill, scan it, show what it does, and install exactly that
    Add(commands::add::Args),
    /// Record what each package does, so that --lock fails one that does more
    Lock(commands::lock::Args),
    /// Download and index the advisories that dependencies are looked up in
    #[command(subcommand)]
    Advisories(commands::advisories::Command),
    /// Compare and moderate the runs that `bulk --db` recorded
    #[command(subcommand)]
    Runs(commands::runs::Command),
    /// Write, test, compare and publish rule packs
    #[command(subcommand)]
    Rules(commands::rules::Command),
    /// Accept a package's findings, by writing waivers for them
    Waive(commands::waive::Args),
    /// Scan a package, and compare its files with the approved snapshot
    #[command(visible_alias = "soulscan")]
    Verify(commands::verify::Args),
    /// List a package's snapshots, or show how they differ
    Versions(commands::versions::Args),
    /// Go back to a snapshot, after saving the present files
    Rollback(commands::versions::RollbackArgs),
    /// Write a new persona
    Init(commands::init::Args),
    /// Check only a package's format and structure
    Validate(commands::validate::Args),
    /// Print what an agent loads of a package, or one of its profiles
    Show(commands::show::Args),
    /// Upgrade a manifest to a later Soul Spec
    Migrate(commands::migrate::Args),
    /// Compare two versions of a persona or profile
    Arena(commands::arena::Args),
    /// Learn a user's preferences from conversations, and change a profile on request
    Evolve(commands::evolve::Args),
    /// Answer SoulScan's scan API over HTTP
    Serve(commands::serve::Args),
    /// Offer the scanner to an agent, over MCP on standard input and output
    Mcp(commands::mcp::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man(help::ManArgs),
}

fn main() -> ExitCode {
    if let Some(status) = soulsieve_engine::workers::enlist() {
        return status;
    }
    let cli = Cli::from_arg_matches(&help::group_by_job(Cli::command()).get_matches());
    let outcome = match cli.unwrap_or_else(|error| error.exit()).command {
        Command::Scan(args) => commands::scan::run(args),
        Command::Bulk(args) => commands::bulk::run(args),
        Command::Installed(args) => commands::installed::run(args),
        Command::Gate(command) => commands::gate::run(command),
        Command::Inspect(args) => commands::inspect::run(args),
        Command::Add(args) => commands::add::run(args),
        Command::Lock(args) => commands::lock::run(args),
        Command::Advisories(command) => commands::advisories::run(command),
        Command::Rules(command) => commands::rules::run(command),
        Command::Runs(args) => commands::runs::run(args),
        Command::Waive(args) => commands::waive::run(args),
        Command::Verify(args) => commands::verify::run(args),
        Command::Versions(args) => commands::versions::run(args),
        Command::Init(args) => commands::init::run(args),
        Command::Validate(args) => commands::validate::run(args),
        Command::Show(args) => commands::show::run(args),
        Command::Migrate(args) => commands::migrate::run(args),
        Command::Arena(args) => commands::arena::run(args),
        Command::Evolve(args) => commands::evolve::run(args),
        Command::Serve(args) => commands::serve::run(args),
        Command::Mcp(args) => commands::mcp::run(args),
        Command::Rollback(args) => commands::versions::rollback(args),
        Command::Completions { shell } => help::completions(Cli::command(), shell),
        Command::Man(args) => help::man(Cli::command(), args),
    };
    match outcome {
        Ok(outcome) => outcome.into(),
        Err(error) => {
            terminal::print_error(&error);
            Outcome::Unchecked.into()
        }
    }
}
