//! `soulsieve mcp`.

use std::path::PathBuf;

use crate::options::RuleOptions;
use crate::outcome::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// The folders that the tools may read below
    #[arg(default_value = ".", value_name = "DIR")]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    soulsieve_engine::mcp::serve(args.rules.scanner()?, &args.folders)?;
    Ok(Outcome::Passed)
}
