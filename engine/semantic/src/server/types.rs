//! The models, requests and replies that both protocols share.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How many candidates are asked for at each token of an answer.
pub(super) const CANDIDATES: usize = 10;

/// A model that a server can run.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Model {
    pub(crate) name: String,
    pub(crate) digest: String,
    /// The context size in tokens. It stays the same for every request, since a change reloads the
    /// model.
    pub(crate) context: usize,
    /// The exact number of its weights, if the server tells. Quantising a model does not change
    /// that.
    pub(crate) parameters: Option<u64>,
    /// The size of its weights, if the server tells. This sets one quantisation apart from another.
    pub(crate) bytes: Option<u64>,
    /// The version of Ollama that runs it, if that is too old to give probabilities.
    pub(crate) ollama_without_logprobs: Option<String>,
}

/// Whether a model is to be chosen before others.
pub(crate) type Preference<'a> = &'a dyn Fn(&Model) -> bool;

/// One turn of a chat.
#[derive(Debug, Clone, Serialize)]
pub struct Message {
    pub role: &'static str,
    pub content: String,
}

/// One chat request.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ChatRequest<'a> {
    pub(crate) messages: &'a [&'a Message],
    /// The schema of an answer in JSON. Without a schema, the candidates for each token are asked
    /// for.
    pub(crate) schema: Option<&'a Value>,
    pub(crate) most_tokens: usize,
    /// How many answers were of no use so far. Each such answer raises the temperature a little.
    pub(crate) attempt: u32,
}

impl ChatRequest<'_> {
    pub(super) fn temperature(&self) -> f32 {
        0.2 * self.attempt as f32
    }
}

/// A server's reply to a chat request.
#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) content: String,
    /// Empty if the server gives no probabilities.
    pub(crate) tokens: Vec<Token>,
    /// False if the model was stopped at `most_tokens`.
    pub(crate) is_whole: bool,
    pub(crate) prompt_tokens: u64,
    pub(crate) answer_tokens: u64,
}

/// A token with its probability and its alternatives. Both protocols write it in the same way.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Token {
    pub(crate) token: String,
    /// Null stands for minus infinity.
    pub(crate) logprob: Option<f64>,
    #[serde(default)]
    pub(crate) top_logprobs: Vec<Token>,
}

pub(super) fn has_cloud_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [":cloud", "-cloud"].iter().any(|suffix| name.trim_end_matches(":latest").ends_with(suffix))
}
