//! `soulsieve rules`: the rule author's commands.

mod cases;
mod catalogue;
mod check;
mod create;
mod describe;
mod diff;
mod eval;
mod precision;
mod profile;
mod publish;
mod test;
mod thresholds;
mod trace;
mod train;
mod verdicts;

use std::path::{Path, PathBuf};

use soulsieve_authoring::{pack_schema, policy_schema};

use crate::outcome::Outcome;
use crate::terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the rules in use, or the lists, checks, facts and functions that a rule can use
    List(describe::ListArgs),
    /// Show a rule, list, check or kind of fact in full
    Explain(describe::ExplainArgs),
    /// Start a pack with a regex, a term and a Rhai rule
    New(create::NewArgs),
    /// Convert SoulScan's scan-rules.json into a pack
    Import(create::ImportArgs),
    /// Find faults and slow patterns in a pack
    Check(check::Args),
    /// Run every rule's examples through the scanner
    Test(test::Args),
    /// Show why a rule does or does not match a file or a text
    Trace(trace::Args),
    /// Measure recall and false alarms on labelled cases, or precision on real packages
    Eval(Box<eval::Args>),
    /// Rank rules by the time that they take on some packages
    Profile(profile::Args),
    /// Build the weights of a classifier rule
    Train(train::Args),
    /// Compare two versions of a pack, and what they do to a registry
    Diff(diff::Args),
    /// Check and test a pack, and build it into one file
    Pack(publish::PackArgs),
    /// Make a key pair for signing packs
    Keygen(publish::KeygenArgs),
    /// Sign a pack's file
    Sign(publish::SignArgs),
    /// Check a pack's signature
    Verify(publish::VerifyArgs),
    /// Print the JSON Schema of pack files, for editors
    Schema {
        /// Print that of a policy
        #[arg(long)]
        policy: bool,
    },
}

pub fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::List(args) => describe::list(args),
        Command::Explain(args) => describe::explain(args),
        Command::New(args) => create::new(args),
        Command::Import(args) => create::import(args),
        Command::Check(args) => check::run(args),
        Command::Test(args) => test::run(args),
        Command::Trace(args) => trace::run(args),
        Command::Eval(args) => eval::run(*args),
        Command::Profile(args) => profile::run(args),
        Command::Train(args) => train::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Pack(args) => publish::pack(args),
        Command::Keygen(args) => publish::keygen(args),
        Command::Sign(args) => publish::sign(args),
        Command::Verify(args) => publish::verify(args),
        Command::Schema { policy: false } => terminal::done(pack_schema().trim_end()),
        Command::Schema { policy: true } => terminal::done(policy_schema().trim_end()),
    }
}

/// The current folder, if it is a pack.
fn pack_in_current_folder() -> Option<PathBuf> {
    Path::new("pack.yaml").is_file().then(|| ".".into())
}
