//! Ollama's own API.

use std::collections::HashMap;

use semver::Version;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Client;
use super::types::{CANDIDATES, ChatRequest, Model, Preference, Reply, Token, has_cloud_name};
use crate::error::{AnswerFault, RequestError, ServerError, ServerFault};
use crate::protocol::{FIRST_WITH_LOGPROBS, OLDEST_SERVER, RECOMMENDED};

/// The size of a recommended model. Among other models, the nearest to this size is chosen.
const USUAL_BYTES: u64 = 4 << 30;
/// The version that a build from source reports.
const UNNUMBERED: Version = Version::new(0, 0, 0);
const DEFAULT_CONTEXT: usize = 4_096;

#[derive(Deserialize)]
pub(super) struct ServerVersion {
    version: String,
}

#[derive(Deserialize)]
struct Tags {
    models: Option<Vec<InstalledModel>>,
}

#[derive(Deserialize)]
struct InstalledModel {
    name: String,
    digest: String,
    #[serde(default)]
    size: u64,
    #[serde(default)]
    remote_host: String,
}

#[derive(Deserialize)]
struct ModelDetails {
    #[serde(default)]
    capabilities: Vec<String>,
    #[serde(default)]
    model_info: HashMap<String, Value>,
    #[serde(default)]
    remote_host: String,
}

/// A whole answer, or one part of an answer from a server that streams in spite of the request.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ChatChunk {
    message: ChunkMessage,
    logprobs: Option<Vec<Token>>,
    done: bool,
    done_reason: Option<String>,
    error: Option<String>,
    prompt_eval_count: u32,
    eval_count: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ChunkMessage {
    content: String,
}

/// Finds a model that is installed, local and able to chat.
pub(super) fn find_model(
    client: &Client,
    wanted: Option<&str>,
    context: usize,
    is_preferred: Preference<'_>,
) -> Result<Model, ServerError> {
    let ServerVersion { version } = client.look_up(&format!("{}api/version", client.base), None)?;
    let is_at_least = |least| {
        Version::parse(&version).is_ok_and(|parsed| parsed >= least || parsed == UNNUMBERED)
    };
    if !is_at_least(OLDEST_SERVER) {
        return Err(client.error(ServerFault::TooOld { version }));
    }
    let mut model = choose_model(client, wanted, context, is_preferred)?;
    model.ollama_without_logprobs = (!is_at_least(FIRST_WITH_LOGPROBS)).then_some(version);
    Ok(model)
}

fn choose_model(
    client: &Client,
    wanted: Option<&str>,
    context: usize,
    is_preferred: Preference<'_>,
) -> Result<Model, ServerError> {
    let tags: Tags = client.look_up(&format!("{}api/tags", client.base), None)?;
    let mut installed = tags.models.unwrap_or_default();
    let Some(wanted) = wanted else {
        installed.sort_by_key(|model| {
            let rank = RECOMMENDED.iter().position(|name| *name == model.name);
            (rank.unwrap_or(usize::MAX), model.size.abs_diff(USUAL_BYTES))
        });
        let usable = installed.iter().filter_map(|model| inspect(client, model, context).ok());
        return usable
            .min_by_key(|model| !is_preferred(model))
            .ok_or_else(|| client.error(ServerFault::NoChatModel));
    };
    let has_tag = wanted.rsplit('/').next().is_some_and(|name| name.contains(':'));
    let name = if has_tag { wanted.to_owned() } else { format!("{wanted}:latest") };
    match installed.iter().find(|model| model.name.eq_ignore_ascii_case(&name)) {
        Some(model) => inspect(client, model, context),
        None if has_cloud_name(&name) => Err(client.error(ServerFault::ModelRunsInTheCloud(name))),
        None => Err(client.error(ServerFault::LacksModel(name))),
    }
}

fn inspect(client: &Client, model: &InstalledModel, context: usize) -> Result<Model, ServerError> {
    let name = &model.name;
    if has_cloud_name(name) || !model.remote_host.is_empty() {
        return Err(client.error(ServerFault::ModelRunsInTheCloud(name.clone())));
    }
    let details: ModelDetails =
        client.look_up(&format!("{}api/show", client.base), Some(json!({ "model": name })))?;
    if !details.remote_host.is_empty() {
        return Err(client.error(ServerFault::ModelRunsInTheCloud(name.clone())));
    }
    if !details.capabilities.iter().any(|capability| capability == "completion") {
        return Err(client.error(ServerFault::ModelCannotChat(name.clone())));
    }
    let architecture =
        details.model_info.get("general.architecture").and_then(Value::as_str).unwrap_or_default();
    let limit =
        details.model_info.get(&format!("{architecture}.context_length")).and_then(Value::as_u64);
    let context = context.min(limit.map_or(DEFAULT_CONTEXT, |limit| limit as usize));
    Ok(Model {
        name: name.clone(),
        digest: model.digest.clone(),
        context,
        parameters: details.model_info.get("general.parameter_count").and_then(Value::as_u64),
        bytes: Some(model.size).filter(|&size| size > 0),
        ollama_without_logprobs: None,
    })
}

pub(super) fn chat(
    client: &Client,
    model: &Model,
    request: ChatRequest<'_>,
) -> Result<Option<Reply>, RequestError> {
    let url = format!("{}api/chat", client.base);
    let Some(body) = client.post_chat(&url, &request_body(model, request))? else {
        return Ok(None);
    };
    let chunks = serde_json::Deserializer::from_slice(&body).into_iter::<ChatChunk>();
    let chunks: Vec<ChatChunk> = chunks.collect::<Result<_, _>>().unwrap_or_default();
    let last = chunks.last().ok_or_else(|| client.error(ServerFault::OtherProtocol))?;
    if let Some(said) = chunks.iter().find_map(|chunk| chunk.error.clone()) {
        return Err(client.error(ServerFault::FailedInMidAnswer { said }).into());
    }
    let prompt_tokens = u64::from(last.prompt_eval_count);
    let answer_tokens = u64::from(last.eval_count);
    let is_whole = match (last.done, last.done_reason.as_deref()) {
        (true, Some("stop")) => true,
        (true, Some("length")) if prompt_tokens + answer_tokens >= model.context as u64 => {
            return Ok(None);
        }
        (true, Some("length")) => false,
        _ => return Err(AnswerFault::CutShort.into()),
    };
    let content = chunks.iter().map(|chunk| chunk.message.content.as_str()).collect();
    let tokens = chunks.into_iter().filter_map(|chunk| chunk.logprobs).flatten().collect();
    Ok(Some(Reply { content, tokens, is_whole, prompt_tokens, answer_tokens }))
}

fn request_body(model: &Model, request: ChatRequest<'_>) -> Value {
    let mut body = json!({
        "model": model.name,
        "messages": request.messages,
        // By default Ollama streams, and silently cuts a prompt that is too long.
        "stream": false,
        "think": false,
        "truncate": false,
        "shift": false,
        "options": {
            "num_ctx": model.context,
            "num_predict": request.most_tokens,
            "temperature": request.temperature(),
            "seed": 1 + request.attempt,
            // The usual penalty makes a model reword its quotes.
            "repeat_penalty": 1.0,
        },
    });
    match request.schema {
        Some(schema) => body["format"] = schema.clone(),
        None => {
            body["logprobs"] = true.into();
            body["top_logprobs"] = CANDIDATES.into();
        }
    }
    body
}
