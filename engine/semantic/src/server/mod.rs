//! Model servers, in either protocol.

pub(crate) mod address;
pub(crate) mod choice;
mod ollama;
mod openai;
pub(crate) mod pool;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub(crate) use ollama::{FIRST_WITH_LOGPROBS, OLDEST_SERVER, RECOMMENDED};
use reqwest::{RequestBuilder, StatusCode, Url};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soulsieve_http::{Http, StartError, root_cause};

use crate::Options;
use crate::error::{Fault, ServerError, ServerFault};

/// Asking which models exist takes no model, and so no patience.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(15);
/// How many candidates are asked for at each token of an answer.
const CANDIDATES: usize = 10;

/// How a model server is spoken to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// Ollama's own API.
    #[default]
    Ollama,
    /// The OpenAI-compatible API of llama.cpp, vLLM and LM Studio.
    OpenAi,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Model {
    pub(crate) name: String,
    pub(crate) digest: String,
    /// In tokens. It stays the same for every request, since a change reloads the model.
    pub(crate) context: usize,
    /// The exact number of its weights, if the server tells. Quantising a model does not change that.
    pub(crate) parameters: Option<u64>,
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

#[derive(Debug, Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) messages: &'a [&'a Message],
    /// For an answer in JSON. Without one, the candidates for each token are asked for.
    pub(crate) schema: Option<&'a Value>,
    pub(crate) most_tokens: usize,
    /// How many answers were of no use so far. Each makes the next a little less certain.
    pub(crate) attempt: u32,
}

impl Request<'_> {
    fn temperature(&self) -> f32 {
        0.2 * self.attempt as f32
    }
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) content: String,
    /// Empty if the server gives no probabilities.
    pub(crate) tokens: Vec<Token>,
    /// False if it was stopped at `most_tokens`.
    pub(crate) is_whole: bool,
    pub(crate) prompt_tokens: u64,
    pub(crate) answer_tokens: u64,
}

/// Both protocols spell this alike.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Token {
    pub(crate) token: String,
    /// Null stands for minus infinity.
    pub(crate) logprob: Option<f64>,
    #[serde(default)]
    pub(crate) top_logprobs: Vec<Token>,
}

#[derive(Clone)]
pub(crate) struct Client {
    protocol: Protocol,
    base: Url,
    api_key: Option<String>,
    http: Http,
    timeout: Duration,
    /// For the OpenAI-compatible protocol, once it is known.
    overflow: Arc<OnceLock<openai::Overflow>>,
}

impl Client {
    pub(crate) fn for_each(urls: Vec<Url>, options: &Options) -> Result<Vec<Self>, StartError> {
        let http = Http::new(&urls)?;
        let client = |base| Self {
            protocol: options.protocol,
            base,
            api_key: options.api_key.clone(),
            http: http.clone(),
            timeout: options.timeout,
            overflow: Arc::default(),
        };
        Ok(urls.into_iter().map(client).collect())
    }

    fn find_model(
        &self,
        wanted: Option<&str>,
        context: usize,
        is_preferred: Preference<'_>,
    ) -> Result<Model, ServerError> {
        match self.protocol {
            Protocol::Ollama => ollama::find_model(self, wanted, context, is_preferred),
            Protocol::OpenAi => openai::find_model(self, wanted, context, is_preferred),
        }
    }

    /// `None` if the request does not fit the model's context.
    pub(crate) fn chat(&self, model: &Model, request: Request<'_>) -> Result<Option<Reply>, Fault> {
        match self.protocol {
            Protocol::Ollama => ollama::chat(self, model, request),
            Protocol::OpenAi => openai::chat(self, model, request),
        }
    }

    /// A request that runs no model. With a body it is a POST.
    fn look_up<T: DeserializeOwned>(
        &self,
        url: &str,
        body: Option<Value>,
    ) -> Result<T, ServerError> {
        let request = body.map_or_else(
            || self.http.client.get(url),
            |body| self.http.client.post(url).json(&body),
        );
        let (status, body) = self.exchange(request, LOOKUP_TIMEOUT.min(self.timeout))?;
        self.check(status, &body)?;
        serde_json::from_slice(&body).map_err(|_| self.error(ServerFault::OtherProtocol))
    }

    /// The body of the answer, or `None` if the server calls the prompt too long.
    fn post_chat(&self, url: &str, body: &Value) -> Result<Option<Vec<u8>>, ServerError> {
        let (status, body) = self.exchange(self.http.client.post(url).json(body), self.timeout)?;
        if status == StatusCode::BAD_REQUEST
            && error_in(&body).is_some_and(|error| error.to_lowercase().contains("context"))
        {
            return Ok(None);
        }
        self.check(status, &body).map(|()| Some(body))
    }

    fn exchange(
        &self,
        request: RequestBuilder,
        timeout: Duration,
    ) -> Result<(StatusCode, Vec<u8>), ServerError> {
        let request =
            self.api_key.iter().fold(request, |request, key| request.bearer_auth(key.trim()));
        self.http.exchange(request.timeout(timeout)).map_err(|error| {
            if error.is_timeout() && !error.is_connect() {
                self.error(ServerFault::TimedOut(timeout))
            } else {
                self.error(ServerFault::Unreachable { cause: root_cause(&error) })
            }
        })
    }

    fn check(&self, status: StatusCode, body: &[u8]) -> Result<(), ServerError> {
        if status.is_success() {
            Ok(())
        } else if status.is_redirection() {
            Err(self.error(ServerFault::Redirected))
        } else if status == StatusCode::SERVICE_UNAVAILABLE {
            Err(self.error(ServerFault::Busy))
        } else {
            Err(self.error(ServerFault::Refused { status, said: error_in(body) }))
        }
    }

    /// Names the server without any password that its address holds.
    fn error(&self, fault: ServerFault) -> ServerError {
        let origin = self.base.origin().ascii_serialization();
        ServerError { protocol: self.protocol, origin, fault }
    }
}

/// Servers give it as a string, as an object with a message, or at the top.
fn error_in(body: &[u8]) -> Option<String> {
    let body: Value = serde_json::from_slice(body).ok()?;
    let said = [&body["error"], &body["error"]["message"], &body["message"]];
    said.into_iter().find_map(Value::as_str).map(str::to_owned)
}

fn has_cloud_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [":cloud", "-cloud"].iter().any(|suffix| name.trim_end_matches(":latest").ends_with(suffix))
}
