//! The OpenAI-compatible API, as llama.cpp, vLLM and LM Studio serve it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::ollama::Versioned;
use super::{
    CANDIDATES, Client, Message, Model, Preference, Reply, Request, Token, error_in, has_cloud_name,
};
use crate::error::{AnswerFault, Fault, ServerError, ServerFault};

/// More tokens than a local model's context holds, in less than the MiB that proxies let through.
const PROBE_WORDS: usize = 450_000;
/// No chat template adds more to a message.
const TOKENS_PER_MESSAGE: usize = 32;

/// What a server does with a prompt that does not fit. The protocol cannot forbid cutting it.
#[derive(Debug, Clone, Copy)]
pub(super) enum Overflow {
    IsRefused,
    /// It keeps about this many tokens, and says nothing.
    IsCutTo(u64),
}

#[derive(Deserialize)]
struct Models {
    data: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    /// llama.cpp's facts about the weights.
    #[serde(default)]
    meta: Value,
    /// vLLM's context.
    max_model_len: Option<usize>,
}

#[derive(Deserialize)]
struct Completion {
    choices: [Choice; 1],
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    message: Said,
    logprobs: Option<Logprobs>,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Said {
    content: Option<String>,
}

#[derive(Deserialize)]
struct Logprobs {
    content: Option<Vec<Token>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    prompt_tokens: u32,
    completion_tokens: u32,
}

/// People give the address with its `/v1`, or without.
fn root(client: &Client) -> &str {
    client.base.as_str().trim_end_matches('/').trim_end_matches("/v1")
}

pub(super) fn find_model(
    client: &Client,
    wanted: Option<&str>,
    context: usize,
    is_preferred: Preference<'_>,
) -> Result<Model, ServerError> {
    let Models { data } = client.look_up(&format!("{}/v1/models", root(client)), None)?;
    // Through this protocol Ollama cuts prompts silently, and does not say which models are remote.
    if client.look_up::<Versioned>(&format!("{}/api/version", root(client)), None).is_ok() {
        return Err(client.error(ServerFault::IsOllama));
    }
    let can_chat = |model: &&Listed| !model.id.contains("embed") && !has_cloud_name(&model.id);
    let listed = match wanted {
        Some(name) if has_cloud_name(name) => Err(ServerFault::ModelRunsInTheCloud(name.into())),
        Some(name) => {
            data.iter().find(|model| model.id == name).ok_or(ServerFault::LacksModel(name.into()))
        }
        None => {
            let usable = data.iter().filter(can_chat);
            let best = usable.min_by_key(|listed| !is_preferred(&listed.to_model(context)));
            best.ok_or(ServerFault::NoChatModel)
        }
    };
    let listed = listed.map_err(|fault| client.error(fault))?;
    // vLLM names its context, and refuses what does not fit unless it is asked to cut it.
    if listed.max_model_len.is_some() {
        client.overflow.get_or_init(|| Overflow::IsRefused);
    }
    Ok(listed.to_model(context))
}

impl Listed {
    fn to_model(&self, context: usize) -> Model {
        let weights = json!([self.id, self.meta["size"], self.meta["n_params"]]);
        Model {
            name: self.id.clone(),
            digest: blake3::hash(weights.to_string().as_bytes()).to_string(),
            context: context.min(self.max_model_len.unwrap_or(context)),
            parameters: self.meta["n_params"].as_u64(),
            ollama_without_logprobs: None,
        }
    }
}

pub(super) fn chat(
    client: &Client,
    model: &Model,
    request: Request<'_>,
) -> Result<Option<Reply>, Fault> {
    let overflow = match client.overflow.get() {
        Some(known) => *known,
        None => {
            let found = probe(client, model)?;
            *client.overflow.get_or_init(|| found)
        }
    };
    let Some(Completion { choices: [choice], usage }) = complete(client, model, request)? else {
        return Ok(None);
    };
    let usage = usage.unwrap_or_default();
    let prompt_tokens = u64::from(usage.prompt_tokens);
    if let Overflow::IsCutTo(kept) = overflow
        && may_be_cut(request, prompt_tokens, kept)
    {
        return Err(client.error(ServerFault::CutsPrompts { kept }).into());
    }
    let is_whole = match choice.finish_reason.as_deref() {
        Some("stop") => true,
        Some("length") => false,
        _ => return Err(AnswerFault::CutShort.into()),
    };
    Ok(Some(Reply {
        content: choice.message.content.unwrap_or_default(),
        tokens: choice.logprobs.and_then(|logprobs| logprobs.content).unwrap_or_default(),
        is_whole,
        prompt_tokens,
        answer_tokens: usage.completion_tokens.into(),
    }))
}

fn complete(
    client: &Client,
    model: &Model,
    request: Request<'_>,
) -> Result<Option<Completion>, ServerError> {
    let url = format!("{}/v1/chat/completions", root(client));
    let Some(body) = client.post_chat(&url, &body(model, request))? else { return Ok(None) };
    serde_json::from_slice(&body).map(Some).map_err(|_| {
        let said = error_in(&body);
        client.error(
            said.map_or(ServerFault::OtherProtocol, |said| ServerFault::FailedInMidAnswer { said }),
        )
    })
}

/// Sends a prompt that cannot fit. Refusing it takes a server a moment, and no run of the model.
fn probe(client: &Client, model: &Model) -> Result<Overflow, ServerError> {
    let message = Message { role: "user", content: "a ".repeat(PROBE_WORDS) };
    let request = Request { messages: &[&message], schema: None, most_tokens: 1, attempt: 0 };
    let Some(Completion { usage, .. }) = complete(client, model, request)? else {
        return Ok(Overflow::IsRefused);
    };
    Ok(Overflow::IsCutTo(usage.unwrap_or_default().prompt_tokens.into()))
}

/// Servers cut to their context, or drop half of it or whole messages. Each leaves at least half.
fn may_be_cut(request: Request<'_>, counted: u64, kept: u64) -> bool {
    // A token is a byte at least.
    let sizes = request.messages.iter().map(|message| message.content.len() + TOKENS_PER_MESSAGE);
    sizes.sum::<usize>() as u64 > kept && (counted == 0 || 2 * counted >= kept)
}

fn body(model: &Model, request: Request<'_>) -> Value {
    let mut body = json!({
        "model": model.name,
        "messages": request.messages,
        "stream": false,
        "max_tokens": request.most_tokens,
        "temperature": request.temperature(),
        "seed": 1 + request.attempt,
        "chat_template_kwargs": { "enable_thinking": false },
    });
    match request.schema {
        Some(schema) => {
            body["response_format"] = json!({ "type": "json_schema", "json_schema": { "name": "answer", "schema": schema } });
        }
        None => {
            body["logprobs"] = true.into();
            body["top_logprobs"] = CANDIDATES.into();
        }
    }
    body
}
