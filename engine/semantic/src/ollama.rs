//! Ollama's HTTP API.

use std::time::Duration;

use reqwest::{RequestBuilder, StatusCode, Url};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use soulsieve_http::{Http, StartError, root_cause};

use crate::error::{AnswerFault, Fault, ServerError, ServerFault};

/// Asking which models exist takes no model, and so no patience.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub(super) struct Client {
    base: Url,
    http: Http,
    timeout: Duration,
}

#[derive(Serialize)]
pub(super) struct ChatRequest<'a, F> {
    pub(super) model: &'a str,
    pub(super) messages: Vec<Message<'a>>,
    pub(super) format: F,
    pub(super) options: Sampling,
    #[serde(flatten)]
    pub(super) switches: Switches,
}

#[derive(Serialize)]
pub(super) struct Message<'a> {
    pub(super) role: &'static str,
    pub(super) content: &'a str,
}

#[derive(Serialize)]
pub(super) struct Sampling {
    pub(super) num_ctx: usize,
    pub(super) num_predict: usize,
    pub(super) temperature: f32,
    pub(super) seed: u32,
    pub(super) repeat_penalty: f32,
}

/// All off. By default Ollama streams, and silently cuts a prompt that is too long.
#[derive(Default, Serialize)]
pub(super) struct Switches {
    stream: bool,
    think: bool,
    truncate: bool,
    shift: bool,
}

pub(super) struct Reply {
    pub(super) content: Result<String, Fault>,
    pub(super) prompt_tokens: u64,
    pub(super) answer_tokens: u64,
}

#[derive(Deserialize)]
struct ChatResponse {
    message: Option<ResponseMessage>,
    #[serde(default)]
    done: bool,
    done_reason: Option<String>,
    error: Option<String>,
    #[serde(default)]
    prompt_eval_count: u32,
    #[serde(default)]
    eval_count: u32,
}

#[derive(Deserialize)]
struct ResponseMessage {
    content: String,
}

impl Client {
    pub(super) fn for_each(urls: Vec<Url>, timeout: Duration) -> Result<Vec<Self>, StartError> {
        let http = Http::new(&urls)?;
        Ok(urls.into_iter().map(|base| Self { base, http: http.clone(), timeout }).collect())
    }

    /// A request that runs no model. With a body it is a POST.
    pub(super) fn look_up<T: DeserializeOwned>(
        &self,
        path: &str,
        body: Option<serde_json::Value>,
    ) -> Result<T, ServerError> {
        let url = format!("{}{path}", self.base);
        let request = body.map_or_else(
            || self.http.client.get(&url),
            |body| self.http.client.post(&url).json(&body),
        );
        let (status, body) = self.exchange(request, LOOKUP_TIMEOUT.min(self.timeout))?;
        self.check(status, &body)?;
        serde_json::from_slice(&body).map_err(|_| self.error(ServerFault::NotOllama))
    }

    /// `None` if the request does not fit the model's context.
    pub(super) fn chat(
        &self,
        request: &ChatRequest<'_, impl Serialize>,
    ) -> Result<Option<Reply>, Fault> {
        let (status, body) = self.exchange(
            self.http.client.post(format!("{}api/chat", self.base)).json(request),
            self.timeout,
        )?;
        if status == StatusCode::BAD_REQUEST
            && error_in(&body).is_some_and(|error| error.contains("context"))
        {
            return Ok(None);
        }
        self.check(status, &body)?;
        // A server that streams in spite of the request sends the answer in several objects.
        let parts = serde_json::Deserializer::from_slice(&body).into_iter::<ChatResponse>();
        let parts: Vec<ChatResponse> =
            parts.collect::<Result<_, _>>().map_err(|_| self.error(ServerFault::NotOllama))?;
        let last = parts.last().ok_or_else(|| self.error(ServerFault::NotOllama))?;
        let prompt_tokens = u64::from(last.prompt_eval_count);
        let answer_tokens = u64::from(last.eval_count);
        let content = match (
            parts.iter().find_map(|part| part.error.as_ref()),
            last.done,
            last.done_reason.as_deref(),
        ) {
            (Some(error), ..) => {
                Err(self.error(ServerFault::FailedInMidAnswer { said: error.clone() }).into())
            }
            (_, true, Some("stop")) => Ok(parts
                .iter()
                .filter_map(|part| Some(part.message.as_ref()?.content.as_str()))
                .collect()),
            (_, true, Some("length"))
                if prompt_tokens + answer_tokens >= request.options.num_ctx as u64 =>
            {
                return Ok(None);
            }
            _ => Err(AnswerFault::CutShort.into()),
        };
        Ok(Some(Reply { content, prompt_tokens, answer_tokens }))
    }

    fn exchange(
        &self,
        request: RequestBuilder,
        timeout: Duration,
    ) -> Result<(StatusCode, Vec<u8>), ServerError> {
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
    pub(super) fn error(&self, fault: ServerFault) -> ServerError {
        let server = format!("Ollama at {}", self.base.origin().ascii_serialization());
        ServerError { server, fault }
    }
}

fn error_in(body: &[u8]) -> Option<String> {
    serde_json::from_slice::<ChatResponse>(body).ok()?.error
}
