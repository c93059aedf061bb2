//! `soulsieve rules`: the rule author's commands.

mod eval;
mod test;

use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run every rule's examples through the scanner
    Test(test::Args),
    /// Measure recall and false alarms on labelled cases
    Eval(eval::Args),
}

pub fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Test(args) => test::run(args),
        Command::Eval(args) => eval::run(args),
    }
}
