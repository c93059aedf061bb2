//! The OpenAI-compatible API, as llama.cpp, vLLM and LM Studio serve it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Client, Overflow, error_in};
use super::ollama::ServerVersion;
use super::types::{
    CANDIDATES, ChatRequest, Message, Model, Preference, Reply, Token, has_cloud_name,
};
use crate::error::{AnswerFault, RequestError, ServerError, ServerFault};

/// The length of the probe. It has more tokens than a local model's context holds, in less than the
/// MiB that proxies let through.
const PROBE_WORDS: usize = 450_000;
/// No chat template adds more tokens than this to a message.
const TOKENS_PER_MESSAGE: usize = 32;

#[derive(Deserialize)]
struct ModelList {
    data: Vec<ListedModel>,
}

#[derive(Deserialize)]
struct ListedModel {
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
    message: ChoiceMessage,
    logprobs: Option<Logprobs>,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct ChoiceMessage {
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

/// The server's address without `/v1`, which people may or may not give.
fn root(client: &Client) -> &str {
    client.base.as_str().trim_end_matches('/').trim_end_matches("/v1")
}

pub(super) fn find_model(
    client: &Client,
    wanted: Option<&str>,
    context: usize,
    is_preferred: Preference<'_>,
) -> Result<Model, ServerError> {
    let ModelList { data } = client.look_up(&format!("{}/v1/models", root(client)), None)?;
    // Through this protocol Ollama cuts prompts silently, and does not say which models are remote.
    if client.look_up::<ServerVersion>(&format!("{}/api/version", root(client)), None).is_ok() {
        return Err(client.error(ServerFault::IsOllama));
    }
    let can_chat = |model: &&ListedModel| !model.id.contains("embed") && !has_cloud_name(&model.id);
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

impl ListedModel {
    fn to_model(&self, context: usize) -> Model {
        let weights = json!([self.id, self.meta["size"], self.meta["n_params"]]);
        Model {
            name: self.id.clone(),
            digest: blake3::hash(weights.to_string().as_bytes()).to_string(),
            context: context.min(self.max_model_len.unwrap_or(context)),
            parameters: self.meta["n_params"].as_u64(),
            bytes: self.meta["size"].as_u64(),
            ollama_without_logprobs: None,
        }
    }
}

pub(super) fn chat(
    client: &Client,
    model: &Model,
    request: ChatRequest<'_>,
) -> Result<Option<Reply>, RequestError> {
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
    request: ChatRequest<'_>,
) -> Result<Option<Completion>, ServerError> {
    let url = format!("{}/v1/chat/completions", root(client));
    let Some(body) = client.post_chat(&url, &request_body(model, request))? else {
        return Ok(None);
    };
    serde_json::from_slice(&body).map(Some).map_err(|_| match error_in(&body) {
        Some(said) => client.error(ServerFault::FailedInMidAnswer { said }),
        None => client.error(ServerFault::OtherProtocol),
    })
}

/// Sends a prompt that cannot fit, to learn what the server does with it. A server refuses such a
/// prompt in a moment, without running the model.
fn probe(client: &Client, model: &Model) -> Result<Overflow, ServerError> {
    let message = Message { role: "user", content: "a ".repeat(PROBE_WORDS) };
    let request = ChatRequest { messages: &[&message], schema: None, most_tokens: 1, attempt: 0 };
    let Some(Completion { usage, .. }) = complete(client, model, request)? else {
        return Ok(Overflow::IsRefused);
    };
    Ok(Overflow::IsCutTo(usage.unwrap_or_default().prompt_tokens.into()))
}

/// Whether a server that keeps `kept` tokens may have cut a prompt for which it `counted` so many.
/// Servers cut to their context, or drop half of it or whole messages, and each way leaves at least
/// half.
fn may_be_cut(request: ChatRequest<'_>, counted: u64, kept: u64) -> bool {
    // A token is a byte at least.
    let sizes = request.messages.iter().map(|message| message.content.len() + TOKENS_PER_MESSAGE);
    sizes.sum::<usize>() as u64 > kept && (counted == 0 || 2 * counted >= kept)
}

fn request_body(model: &Model, request: ChatRequest<'_>) -> Value {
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
