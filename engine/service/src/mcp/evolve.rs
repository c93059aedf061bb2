//! The observe-and-evolve loop as tools. An agent cannot approve a large drift, or raise a limit.

use std::path::PathBuf;

use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use soulsieve_base::disk::read_text;
use soulsieve_evolve::{Evolution, Facet, Limits, Reader, Request, Source, Transcript, User};

use super::{Shared, Tools};

/// The operator's settings for the tools that evolve profiles.
pub struct Evolving {
    pub state_dir: PathBuf,
    pub limits: Limits,
    pub may_write: bool,
    pub reader: Box<dyn Reader + Send + Sync>,
}

type Object = Map<String, Value>;
type ToolResult = Result<Json<Object>, String>;
type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// What every tool takes, around its own input.
#[derive(Deserialize, JsonSchema)]
struct In<T> {
    /// The package whose `profiles` folder is used. The default is the server's first folder.
    package: Option<String>,
    #[serde(flatten)]
    input: T,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
struct Named {
    /// balanced, creative, strict, talkative, or a user's name.
    profile_name: String,
}

#[derive(Deserialize, JsonSchema)]
struct OfUser {
    user: String,
}

#[derive(Deserialize, JsonSchema)]
struct Conversation {
    user: String,
    session_id: String,
    /// The conversation: a host's JSON lines, or text whose turns start with `User:` and `Assistant:`.
    transcript: Option<String>,
    /// In its place, a file below the server's folders.
    transcript_path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Observation {
    #[serde(flatten)]
    conversation: Conversation,
    /// A facet that you have made, so that no model is needed. It has session_id, user, timestamp,
    /// underlying_goal, brief_summary, session_type, outcome, user_signals, agent_performance and perhaps
    /// proposed_adjustments. An error names what is missing, with the words that are allowed.
    facet: Option<Object>,
}

#[derive(Deserialize, JsonSchema)]
struct Compacted {
    user: String,
    session_id: String,
    /// The hook's payload.
    compaction_json: Object,
}

#[derive(Deserialize, JsonSchema)]
struct Change {
    user: String,
    /// The profile that the user's own starts from. The default is the last one given, or balanced.
    base: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    #[serde(flatten)]
    change: Change,
    /// A proposal's id. The default is all that are open.
    proposal: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Pairing {
    /// The baseline's name.
    profile_a: String,
    /// The candidate's name.
    profile_b: String,
    task: String,
    /// profile_a and profile_b, each with any of test_pass_rate, code_quality_score, evidence_quality and completion_time.
    metrics: Object,
}

#[derive(Deserialize, JsonSchema)]
struct Tournament {
    user: String,
    task: String,
    /// The baseline's name. The default is the user's profile.
    current_profile: Option<String>,
    /// Proposals or their ids. The default is all that are open.
    proposals: Option<Vec<Value>>,
    /// As for arena_run, or such an object for each proposal's id.
    metrics: Object,
}

#[derive(Deserialize, JsonSchema)]
struct Listing {
    user: String,
    /// What the versions are of: soul, or the user's profile.
    target: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Tagged {
    user: String,
    /// A version's tag, or its previous_tag to undo it.
    version_tag: String,
}

#[tool_router(router = reading_tools, vis = "pub(super)")]
impl Tools {
    /// List the behavioural profiles.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn list_profiles(&self, Parameters(arguments): Parameters<In<Nothing>>) -> ToolResult {
        self.operate(arguments, |_, evolution, _| Ok(evolution.list_profiles())).await
    }

    /// Give a profile's text, if it passes a scan.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn load_profile(&self, Parameters(arguments): Parameters<In<Named>>) -> ToolResult {
        self.operate(arguments, |_, evolution, input| {
            Ok(evolution.load_profile(&input.profile_name)?)
        })
        .await
    }

    /// Name the runs of steps that the agent repeats. No script is written.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn suggest_scriptification(
        &self,
        Parameters(arguments): Parameters<In<Conversation>>,
    ) -> ToolResult {
        self.operate(arguments, |shared, evolution, input| {
            let transcript = input.transcript(shared)?;
            Ok(evolution.suggest_scriptification(
                &User::new(&input.user)?,
                &input.session_id,
                transcript.as_ref(),
            )?)
        })
        .await
    }

    /// List how a user's profile could change.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn evolve_proposals(&self, Parameters(arguments): Parameters<In<OfUser>>) -> ToolResult {
        self.operate(arguments, |_, evolution, input| {
            Ok(evolution.evolve_proposals(&User::new(&input.user)?)?)
        })
        .await
    }

    /// Compare two profiles. This only suggests.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn arena_run(&self, Parameters(arguments): Parameters<In<Pairing>>) -> ToolResult {
        self.operate(arguments, |_, evolution, Pairing { profile_a, profile_b, task, metrics }| {
            Ok(evolution.arena_run([&profile_a, &profile_b], &task, &metrics.into())?)
        })
        .await
    }

    /// Run each proposal through the arena. This only suggests.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn evolve_arena_loop(
        &self,
        Parameters(arguments): Parameters<In<Tournament>>,
    ) -> ToolResult {
        self.operate(
            arguments,
            |_, evolution, Tournament { user, task, current_profile, proposals, metrics }| {
                let user = User::new(&user)?;
                let proposals = proposals.map(Value::from);
                Ok(evolution.evolve_arena_loop(
                    &user,
                    &task,
                    current_profile.as_deref(),
                    proposals.as_ref(),
                    &metrics.into(),
                )?)
            },
        )
        .await
    }

    /// List the versions of a user's profile.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn list_versions(&self, Parameters(arguments): Parameters<In<Listing>>) -> ToolResult {
        self.operate(arguments, |_, evolution, input| {
            Ok(evolution.list_versions(&User::new(&input.user)?, input.target.as_deref())?)
        })
        .await
    }
}

#[tool_router(router = writing_tools, vis = "pub(super)")]
impl Tools {
    /// Store what one conversation shows of a user's preferences. Give a transcript, a facet, or both.
    #[tool(annotations(destructive_hint = false, idempotent_hint = true, open_world_hint = false))]
    async fn extract_facets(
        &self,
        Parameters(arguments): Parameters<In<Observation>>,
    ) -> ToolResult {
        self.operate(arguments, |shared, evolution, Observation { conversation, facet }| {
            let transcript = conversation.transcript(shared)?;
            let source = match (facet, transcript.as_ref().zip(shared.evolving.as_ref())) {
                (Some(facet), _) => {
                    Source::Given(Facet::from_json(&facet.into())?.into(), transcript.as_ref())
                }
                (None, Some((transcript, evolving))) => {
                    Source::Model(&*evolving.reader, transcript)
                }
                (None, None) => {
                    return Err("give `transcript`, `transcript_path` or `facet`".into());
                }
            };
            Ok(evolution.extract_facets(
                &User::new(&conversation.user)?,
                &conversation.session_id,
                source,
            )?)
        })
        .await
    }

    /// Record the counts in a compaction hook's payload, if it has any.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn observe_from_compaction(
        &self,
        Parameters(arguments): Parameters<In<Compacted>>,
    ) -> ToolResult {
        self.operate(arguments, |_, evolution, Compacted { user, session_id, compaction_json }| {
            Ok(evolution.observe_from_compaction(
                &User::new(&user)?,
                &session_id,
                &compaction_json.into(),
            )?)
        })
        .await
    }

    /// Count a user's new facets, and move the matrices where three agree.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn update_matrix(&self, Parameters(arguments): Parameters<In<OfUser>>) -> ToolResult {
        self.operate(arguments, |_, evolution, input| {
            Ok(evolution.update_matrix(&User::new(&input.user)?)?)
        })
        .await
    }

    /// Write a user's profile anew from its base and the matrices, as a version. Do this only when asked to.
    #[tool(annotations(idempotent_hint = true, open_world_hint = false))]
    async fn synthesize_profile(
        &self,
        Parameters(arguments): Parameters<In<Change>>,
    ) -> ToolResult {
        self.operate(arguments, |_, evolution, input| {
            Ok(evolution.synthesize_profile(&User::new(&input.user)?, input.request())?)
        })
        .await
    }

    /// Apply a proposal to a user's profile, as a version. Do this only when asked to.
    #[tool(annotations(open_world_hint = false))]
    async fn evolve_soul(&self, Parameters(arguments): Parameters<In<Chosen>>) -> ToolResult {
        self.operate(arguments, |_, evolution, Chosen { change, proposal }| {
            Ok(evolution.evolve_soul(
                &User::new(&change.user)?,
                proposal.as_deref(),
                change.request(),
            )?)
        })
        .await
    }

    /// Make a user's profile what it was in a version, or before one.
    #[tool(annotations(idempotent_hint = true, open_world_hint = false))]
    async fn rollback(&self, Parameters(arguments): Parameters<In<Tagged>>) -> ToolResult {
        self.operate(arguments, |_, evolution, input| {
            Ok(evolution.rollback(&User::new(&input.user)?, &input.version_tag, false)?)
        })
        .await
    }
}

impl Tools {
    /// Runs `operation` on a blocking thread, and removes quotations from its result.
    async fn operate<T: Send + 'static, O: Serialize + 'static>(
        &self,
        In { package, input }: In<T>,
        operation: fn(&Shared, &Evolution<'_>, T) -> Fallible<O>,
    ) -> ToolResult {
        let shared = self.0.clone();
        let work = move || -> Fallible<Object> {
            let evolving =
                shared.evolving.as_ref().ok_or("this server does not evolve profiles")?;
            let evolution = Evolution {
                scanner: &shared.pipeline.scanner,
                package: shared.resolve(package.as_deref().unwrap_or("."))?,
                state_dir: evolving.state_dir.clone(),
                limits: evolving.limits,
            };
            let mut answer = serde_json::to_value(operation(&shared, &evolution, input)?)?;
            drop_quotes(&mut answer);
            Ok(serde_json::from_value(answer)?)
        };
        let task = tokio::task::spawn_blocking(move || work().map_err(|error| error.to_string()));
        task.await.map_err(|_| "the operation failed; please report this")?.map(Json)
    }
}

/// Removes what quotes a conversation, which must not come back in a later conversation. Evidence
/// is named by its `memory_id` instead.
fn drop_quotes(answer: &mut Value) {
    const QUOTING_KEYS: [&str; 4] = ["facet", "quote", "session_id", "context"];
    match answer {
        Value::Object(fields) => {
            fields.retain(|name, value| {
                let is_quoted_evidence = name == "evidence" && value[0].is_string();
                !is_quoted_evidence && !QUOTING_KEYS.contains(&name.as_str())
            });
            for value in fields.values_mut() {
                drop_quotes(value);
            }
        }
        Value::Array(items) => {
            for item in items {
                drop_quotes(item);
            }
        }
        _ => {}
    }
}

impl Conversation {
    fn transcript(&self, shared: &Shared) -> Fallible<Option<Transcript>> {
        let text = match (&self.transcript, &self.transcript_path) {
            (Some(text), _) => text.clone(),
            (None, Some(path)) => {
                let file = shared.resolve(path)?;
                if !file.is_file() {
                    return Err("`transcript_path` is no regular file".into());
                }
                read_text(&file)?
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(Transcript::parse(&text)?))
    }
}

impl Change {
    fn request(&self) -> Request<'_> {
        Request { base: self.base.as_deref(), is_approved: false }
    }
}
