//! Talks to model servers, in either protocol.

pub(crate) mod address;
mod client;
pub(crate) mod discovery;
mod ollama;
mod openai;
pub(crate) mod pool;
mod types;

pub(crate) use client::Client;
pub use types::Message;
pub(crate) use types::{ChatRequest, Model, Preference, Reply, Token};

use crate::Protocol;
use crate::error::RequestError;

/// Sends a request in the client's protocol. Returns `None` if the request does not fit the model's
/// context.
pub(crate) fn chat(
    client: &Client,
    model: &Model,
    request: ChatRequest<'_>,
) -> Result<Option<Reply>, RequestError> {
    match client.protocol {
        Protocol::Ollama => ollama::chat(client, model, request),
        Protocol::OpenAi => openai::chat(client, model, request),
    }
}
