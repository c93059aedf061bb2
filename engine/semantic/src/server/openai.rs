//! The OpenAI-compatible API, as llama.cpp, vLLM and LM Studio serve it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::ollama::Versioned;
use super::{CANDIDATES, Client, Model, Reply, Request, Token, error_in, has_cloud_name};
use crate::error::{AnswerFault, Fault, ServerError, ServerFault};

/// No server has a smaller context, so a lower count of tokens says nothing about a cut.
const SMALLEST_CONTEXT: u64 = 256;
/// The least that a chat template adds to each message.
const TOKENS_PER_MESSAGE: usize = 2;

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
) -> Result<Model, ServerError> {
    let Models { data } = client.look_up(&format!("{}/v1/models", root(client)), None)?;
    // Through this protocol Ollama cuts prompts silently, and does not say which models are remote.
    if client.look_up::<Versioned>(&format!("{}/api/version", root(client)), None).is_ok() {
        return Err(client.error(ServerFault::IsOllama));
    }
    let can_chat = |model: &&Listed| !model.id.contains("embed") && !has_cloud_name(&model.id);
    let model = match wanted {
        Some(name) if has_cloud_name(name) => Err(ServerFault::ModelRunsInTheCloud(name.into())),
        Some(name) => {
            data.iter().find(|model| model.id == name).ok_or(ServerFault::LacksModel(name.into()))
        }
        None => data.iter().find(can_chat).ok_or(ServerFault::NoChatModel),
    };
    let model = model.map_err(|fault| client.error(fault))?;
    let weights = json!([model.id, model.meta["size"], model.meta["n_params"]]);
    Ok(Model {
        name: model.id.clone(),
        digest: blake3::hash(weights.to_string().as_bytes()).to_string(),
        context: context.min(model.max_model_len.unwrap_or(context)),
    })
}

pub(super) fn chat(
    client: &Client,
    model: &Model,
    request: Request<'_>,
) -> Result<Option<Reply>, Fault> {
    let url = format!("{}/v1/chat/completions", root(client));
    let Some(body) = client.post_chat(&url, &body(model, request))? else { return Ok(None) };
    let Completion { choices: [choice], usage } = serde_json::from_slice(&body).map_err(|_| {
        let said = error_in(&body);
        client.error(
            said.map_or(ServerFault::OtherProtocol, |said| ServerFault::FailedInMidAnswer { said }),
        )
    })?;
    let usage = usage.unwrap_or_default();
    let prompt_tokens = u64::from(usage.prompt_tokens);
    if (SMALLEST_CONTEXT..fewest_tokens(request)).contains(&prompt_tokens) {
        return Ok(None);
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

/// The protocol cannot forbid cutting a prompt. But each word is at least a token, so a cut shows in the count.
fn fewest_tokens(request: Request<'_>) -> u64 {
    let words = request.messages.iter().map(|message| message.content.split_whitespace().count());
    words.map(|words| words + TOKENS_PER_MESSAGE).sum::<usize>() as u64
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
