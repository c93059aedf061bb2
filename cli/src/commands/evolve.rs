//! `soulsieve evolve`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::Serialize;
use serde_json::{Value, json};
use soulsieve_evolve::{Applied, Evolution, Facet, Limits, Request, Source, Transcript, User};

use super::versions::StateDir;
use crate::audit::{ModelOptions, WITH_MODEL};
use crate::config::Config;
use crate::options::{Format, FormatOptions, RuleOptions};
use crate::outcome::Outcome;
use crate::reader::ModelReader;
use crate::{disk, terminal};

const MAX_STDIN_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if the guard, a daily limit or a missing approval turns a change down."
)]
pub struct Args {
    #[command(subcommand)]
    operation: Operation,
}

#[derive(clap::Subcommand)]
enum Operation {
    /// List the package's profiles and the built-in ones
    ListProfiles(CommonOptions),
    /// Print a profile, if it passes a scan
    LoadProfile {
        profile_name: String,
        #[command(flatten)]
        common: CommonOptions,
    },
    /// Store what one conversation shows of the user's preferences
    #[command(group = clap::ArgGroup::new(WITH_MODEL).multiple(true).required(true))]
    ExtractFacets {
        /// The conversation, as text or a host's JSON lines. Without --facet, the local model reads it
        #[arg(long, value_name = "FILE", group = WITH_MODEL)]
        transcript: Option<PathBuf>,
        /// A facet in YAML or JSON, so that no model is needed
        #[arg(long, value_name = "FILE", group = WITH_MODEL)]
        facet: Option<PathBuf>,
        /// The conversation's id [default: the facet's]
        #[arg(long, value_name = "ID", required_unless_present = "facet")]
        session_id: Option<String>,
        #[command(flatten)]
        user_options: UserOptions,
        #[command(flatten, next_help_heading = "Model")]
        model: ModelOptions,
    },
    /// Record the counts in a compaction hook's payload, if it has any
    ObserveFromCompaction {
        #[arg(long, value_name = "ID")]
        session_id: String,
        /// The payload: JSON, its file, or - for standard input
        #[arg(long, value_name = "JSON")]
        compaction_json: String,
        #[command(flatten)]
        user_options: UserOptions,
    },
    /// Name the runs of steps that the agent repeats; no script is written
    SuggestScriptification {
        #[arg(long, value_name = "ID")]
        session_id: String,
        /// The conversation [default: the steps that extract-facets has stored]
        #[arg(long, value_name = "FILE")]
        transcript: Option<PathBuf>,
        #[command(flatten)]
        user_options: UserOptions,
    },
    /// Count the new facets, and move the matrices where three agree
    UpdateMatrix(UserOptions),
    /// Write the user's profile anew, from its base and the matrices
    SynthesizeProfile(ChangeOptions),
    /// List how the user's profile could change; nothing is changed
    EvolveProposals(UserOptions),
    /// Compare two profiles by their names; nothing is changed
    ArenaRun {
        #[arg(long, value_name = "NAME")]
        profile_a: String,
        #[arg(long, value_name = "NAME")]
        profile_b: String,
        #[command(flatten)]
        trial: TrialOptions,
        #[command(flatten)]
        common: CommonOptions,
    },
    /// Run each proposal through the arena; nothing is changed
    EvolveArenaLoop {
        /// The baseline [default: the user's profile]
        #[arg(long, value_name = "NAME")]
        current_profile: Option<String>,
        /// A list of proposals or their ids: JSON, or its file [default: all that are open]
        #[arg(long, value_name = "JSON")]
        proposals: Option<String>,
        #[command(flatten)]
        trial: TrialOptions,
        #[command(flatten)]
        user_options: UserOptions,
    },
    /// Apply a proposal to the user's profile, as a version
    EvolveSoul {
        /// Its id [default: all that are open]
        #[arg(long, value_name = "ID")]
        proposal: Option<String>,
        #[command(flatten)]
        change: ChangeOptions,
    },
    /// List the versions of the user's profile
    ListVersions {
        /// What the versions are of: soul, or the user's profile
        #[arg(long, value_name = "NAME")]
        target: Option<String>,
        #[command(flatten)]
        user_options: UserOptions,
    },
    /// Make the user's profile what it was in a version, or before one
    Rollback {
        /// A version's tag, or its previous tag
        #[arg(long, value_name = "TAG")]
        version_tag: String,
        #[command(flatten)]
        user_options: UserOptions,
    },
}

#[derive(clap::Args)]
struct CommonOptions {
    /// The package whose `profiles` folder is used
    #[arg(long, value_name = "DIR", default_value = ".")]
    package: PathBuf,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    state_dir: StateDir,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    rules: RuleOptions,
}

#[derive(clap::Args)]
pub struct LimitOptions {
    /// How many facets are stored for a user in 24 hours [default: 3]
    #[arg(long, value_name = "N")]
    facets_per_day: Option<usize>,
    /// How many evolutions are applied for a user in 24 hours [default: 1]
    #[arg(long, value_name = "N")]
    evolutions_per_day: Option<usize>,
}

#[derive(clap::Args)]
struct UserOptions {
    /// Whose preferences; their profile is profiles/NAME.md
    #[arg(long, value_name = "NAME")]
    user: String,
    #[command(flatten)]
    common: CommonOptions,
}

#[derive(clap::Args)]
struct ChangeOptions {
    /// The profile that the user's own starts from, which is remembered [default: balanced]
    #[arg(long, value_name = "NAME")]
    base: Option<String>,
    /// Agree to a large drift
    #[arg(long)]
    approve: bool,
    #[command(flatten)]
    user_options: UserOptions,
}

#[derive(clap::Args)]
struct TrialOptions {
    /// What the profiles were measured on
    #[arg(long, value_name = "TEXT")]
    task: String,
    /// The measurements, as `soulsieve arena` takes them: JSON, or its file
    #[arg(long, alias = "metrics-json", value_name = "JSON")]
    metrics: String,
}

pub fn run(Args { operation }: Args) -> anyhow::Result<Outcome> {
    match operation {
        Operation::ListProfiles(common) => {
            common.run_operation(|evolution, _| succeeded(evolution.list_profiles()))
        }
        Operation::LoadProfile { profile_name, common } => {
            common.run_operation(|evolution, _| succeeded(evolution.load_profile(&profile_name)?))
        }
        Operation::ExtractFacets { transcript, facet, session_id, user_options, model } => {
            let user = User::new(&user_options.user)?;
            let transcript = transcript.as_deref().map(read_transcript).transpose()?;
            let facet = match facet {
                Some(path) => Some(Facet::parse(&disk::read_text(&path)?)?),
                None => None,
            };
            let session_id =
                session_id.or(facet.as_ref().map(|facet| facet.session_id().to_owned()));
            user_options.common.run_operation(|evolution, config| {
                let reader = ModelReader::new(model.options(config));
                let source = match (facet, &transcript) {
                    (Some(facet), transcript) => Source::Given(facet.into(), transcript.as_ref()),
                    (None, Some(transcript)) => Source::Model(&reader, transcript),
                    (None, None) => bail!("give --transcript or --facet"),
                };
                let extracted =
                    evolution.extract_facets(&user, &session_id.unwrap_or_default(), source)?;
                Ok(Response { fields: json!(extracted), is_refused: extracted.status.is_refusal() })
            })
        }
        Operation::ObserveFromCompaction { session_id, compaction_json, user_options } => {
            user_options.run_operation(|evolution, user| {
                succeeded(evolution.observe_from_compaction(
                    user,
                    &session_id,
                    &read_json(&compaction_json)?,
                )?)
            })
        }
        Operation::SuggestScriptification { session_id, transcript, user_options } => user_options
            .run_operation(|evolution, user| {
                let transcript = transcript.as_deref().map(read_transcript).transpose()?;
                succeeded(evolution.suggest_scriptification(
                    user,
                    &session_id,
                    transcript.as_ref(),
                )?)
            }),
        Operation::UpdateMatrix(user_options) => {
            user_options.run_operation(|evolution, user| succeeded(evolution.update_matrix(user)?))
        }
        Operation::SynthesizeProfile(change) => {
            change.user_options.run_operation(|evolution, user| {
                applied(evolution.synthesize_profile(user, change.request())?)
            })
        }
        Operation::EvolveProposals(user_options) => user_options
            .run_operation(|evolution, user| succeeded(evolution.evolve_proposals(user)?)),
        Operation::ArenaRun { profile_a, profile_b, trial, common } => {
            common.run_operation(|evolution, _| {
                let run = evolution.arena_run(
                    [&profile_a, &profile_b],
                    &trial.task,
                    &read_json(&trial.metrics)?,
                )?;
                Ok(Response { fields: json!(run), is_refused: run.candidate_is_less_safe })
            })
        }
        Operation::EvolveArenaLoop { current_profile, proposals, trial, user_options } => {
            user_options.run_operation(|evolution, user| {
                let proposals = proposals.as_deref().map(read_json).transpose()?;
                let metrics = read_json(&trial.metrics)?;
                succeeded(evolution.evolve_arena_loop(
                    user,
                    &trial.task,
                    current_profile.as_deref(),
                    proposals.as_ref(),
                    &metrics,
                )?)
            })
        }
        Operation::EvolveSoul { proposal, change } => {
            change.user_options.run_operation(|evolution, user| {
                applied(evolution.evolve_soul(user, proposal.as_deref(), change.request())?)
            })
        }
        Operation::ListVersions { target, user_options } => {
            user_options.run_operation(|evolution, user| {
                succeeded(evolution.list_versions(user, target.as_deref())?)
            })
        }
        Operation::Rollback { version_tag, user_options } => {
            user_options.run_operation(|evolution, user| {
                succeeded(evolution.rollback(user, &version_tag, true)?)
            })
        }
    }
}

/// What an operation has to print, and whether it was turned down.
struct Response {
    fields: Value,
    is_refused: bool,
}

type OperationResult = anyhow::Result<Response>;

fn succeeded(fields: impl Serialize) -> OperationResult {
    Ok(Response { fields: json!(fields), is_refused: false })
}

fn applied(applied: Applied) -> OperationResult {
    Ok(Response { fields: json!(applied), is_refused: applied.status.is_refusal() })
}

impl CommonOptions {
    fn run_operation(
        &self,
        operate: impl FnOnce(&Evolution<'_>, &Config) -> OperationResult,
    ) -> anyhow::Result<Outcome> {
        anyhow::ensure!(self.package.is_dir(), "{} is no folder", self.package.display());
        let setup = self.rules.setup()?;
        let evolution = Evolution {
            scanner: &setup.pipeline.scanner,
            package: self.package.clone(),
            state_dir: self.state_dir.path()?,
            limits: self.limits.limits(&setup.config),
        };
        let Response { fields, is_refused } = operate(&evolution, &setup.config)?;
        terminal::print(|out| match (self.output.format(), fields["content"].as_str()) {
            (Format::Json, _) => terminal::json(out, &fields, true),
            (Format::Text, Some(profile)) => {
                write!(out, "{}", setup.pipeline.scanner.redact(profile))
            }
            (Format::Text, None) => terminal::outline::write(out, &fields),
        })?;
        Ok(Outcome::failed_if(is_refused))
    }
}

impl UserOptions {
    fn run_operation(
        &self,
        operate: impl FnOnce(&Evolution<'_>, &User) -> OperationResult,
    ) -> anyhow::Result<Outcome> {
        let user = User::new(&self.user)?;
        self.common.run_operation(|evolution, _| operate(evolution, &user))
    }
}

impl ChangeOptions {
    fn request(&self) -> Request<'_> {
        Request { base: self.base.as_deref(), is_approved: self.approve }
    }
}

impl LimitOptions {
    pub fn limits(&self, config: &Config) -> Limits {
        let default = Limits::default();
        let configured = &config.evolve;
        Limits {
            facets_per_day: self
                .facets_per_day
                .or(configured.facets_per_day)
                .unwrap_or(default.facets_per_day),
            evolutions_per_day: self
                .evolutions_per_day
                .or(configured.evolutions_per_day)
                .unwrap_or(default.evolutions_per_day),
        }
    }
}

fn read_transcript(path: &Path) -> anyhow::Result<Transcript> {
    Ok(Transcript::parse(&disk::read_text(path)?)?)
}

/// `given` is the JSON itself, the name of its file, or `-`.
fn read_json(given: &str) -> anyhow::Result<Value> {
    let (text, name) = match given.trim_start() {
        "-" => (io::read_to_string(io::stdin().take(MAX_STDIN_BYTES))?, "standard input"),
        json if json.starts_with(['{', '[']) => (json.to_owned(), "the JSON that was given"),
        _ => (disk::read_text(given.as_ref())?, given),
    };
    serde_json::from_str(&text).with_context(|| format!("cannot use {name}"))
}
