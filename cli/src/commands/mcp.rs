//! `soulsieve mcp`.

use std::path::PathBuf;

use soulsieve_service::mcp::{Evolving, serve_evolving};

use super::evolve::LimitOptions;
use super::versions::StateDir;
use crate::approval::PolicyOption;
use crate::audit::{ModelOptions, WITH_MODEL};
use crate::baseline;
use crate::options::RuleOptions;
use crate::outcome::Outcome;
use crate::reader::ModelReader;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new(WITH_MODEL))]
pub struct Args {
    /// The folders that the tools may read below
    #[arg(default_value = ".", value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Also offer the tools that store what was learned and change a user's profile
    #[arg(long, group = WITH_MODEL)]
    allow_writes: bool,
    /// Leave out the files and folders that match; answers count them
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Set aside the findings that these earlier JSON reports have too
    #[arg(long, value_name = "REPORT")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    state_dir: StateDir,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten, next_help_heading = "Model")]
    model: ModelOptions,
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let config = args.rules.config.load()?;
    let approvals = args.policy.load(&config)?;
    let mut setup = args.rules.setup_with(config, approvals)?;
    setup.pipeline.exclusions = setup.config.exclusions(&args.exclude)?;
    setup.pipeline.baseline = baseline::load(args.baseline.as_deref(), None)?;
    // A user who has no data folder still gets the scanner's tools.
    let state_dir =
        if args.allow_writes { Some(args.state_dir.path()?) } else { args.state_dir.path().ok() };
    let evolving = state_dir.map(|state_dir| Evolving {
        state_dir,
        limits: args.limits.limits(&setup.config),
        may_write: args.allow_writes,
        reader: Box::new(ModelReader::new(args.model.options(&setup.config))),
    });
    serve_evolving(setup.pipeline, &args.folders, evolving)?;
    Ok(Outcome::Passed)
}
