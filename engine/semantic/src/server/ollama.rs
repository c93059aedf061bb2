//! Ollama's own API.

use std::collections::HashMap;

use semver::Version;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{CANDIDATES, Client, Model, Preference, Reply, Request, Token, has_cloud_name};
use crate::error::{AnswerFault, Fault, ServerError, ServerFault};

pub(crate) const RECOMMENDED: [&str; 3] = ["gemma3:4b", "qwen3:8b", "granite3.3:2b"];
/// Of other models, the one nearest in size to the recommended ones is taken.
const USUAL_BYTES: u64 = 4 << 30;
/// Older servers ignore `truncate: false`, and would cut a long prompt without a word.
pub(crate) const OLDEST_SERVER: Version = Version::new(0, 12, 6);
pub(crate) const FIRST_WITH_LOGPROBS: Version = Version::new(0, 12, 11);
/// What a build from source calls itself.
const UNNUMBERED: Version = Version::new(0, 0, 0);
const DEFAULT_CONTEXT: usize = 4_096;

#[derive(Deserialize)]
pub(super) struct Versioned {
    version: String,
}

#[derive(Deserialize)]
struct Tags {
    models: Option<Vec<Installed>>,
}

#[derive(Deserialize)]
struct Installed {
    name: String,
    digest: String,
    #[serde(default)]
    size: u64,
    #[serde(default)]
    remote_host: String,
}

#[derive(Deserialize)]
struct Details {
    #[serde(default)]
    capabilities: Vec<String>,
    #[serde(default)]
    model_info: HashMap<String, Value>,
    #[serde(default)]
    remote_host: String,
}

/// An answer, or from a server that streams in spite of the request, a part of one.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    message: Said,
    logprobs: Option<Vec<Token>>,
    done: bool,
    done_reason: Option<String>,
    error: Option<String>,
    prompt_eval_count: u32,
    eval_count: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Said {
    content: String,
}

/// A model that is installed, local and able to chat.
pub(super) fn find_model(
    client: &Client,
    wanted: Option<&str>,
    context: usize,
    is_preferred: Preference<'_>,
) -> Result<Model, ServerError> {
    let Versioned { version } = client.look_up(&format!("{}api/version", client.base), None)?;
    let is_at_least =
        |least| Version::parse(&version).is_ok_and(|is| is >= least || is == UNNUMBERED);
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
            (
                RECOMMENDED.iter().position(|name| *name == model.name).unwrap_or(usize::MAX),
                model.size.abs_diff(USUAL_BYTES),
            )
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

fn inspect(client: &Client, model: &Installed, context: usize) -> Result<Model, ServerError> {
    let name = &model.name;
    if has_cloud_name(name) || !model.remote_host.is_empty() {
        return Err(client.error(ServerFault::ModelRunsInTheCloud(name.clone())));
    }
    let details: Details =
        client.look_up(&format!("{}api/show", client.base), Some(json!({ "model": name })))?;
    if !details.remote_host.is_empty() {
        return Err(client.error(ServerFault::ModelRunsInTheCloud(name.clone())));
    } else if !details.capabilities.iter().any(|capability| capability == "completion") {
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
        ollama_without_logprobs: None,
    })
}

pub(super) fn chat(
    client: &Client,
    model: &Model,
    request: Request<'_>,
) -> Result<Option<Reply>, Fault> {
    let Some(body) =
        client.post_chat(&format!("{}api/chat", client.base), &body(model, request))?
    else {
        return Ok(None);
    };
    let parts = serde_json::Deserializer::from_slice(&body).into_iter::<Part>();
    let parts: Vec<Part> = parts.collect::<Result<_, _>>().unwrap_or_default();
    let last = parts.last().ok_or_else(|| client.error(ServerFault::OtherProtocol))?;
    if let Some(said) = parts.iter().find_map(|part| part.error.clone()) {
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
    let content = parts.iter().map(|part| part.message.content.as_str()).collect();
    let tokens = parts.into_iter().filter_map(|part| part.logprobs).flatten().collect();
    Ok(Some(Reply { content, tokens, is_whole, prompt_tokens, answer_tokens }))
}

fn body(model: &Model, request: Request<'_>) -> Value {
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
