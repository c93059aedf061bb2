//! Ollama's HTTP API.

use std::fmt;
use std::time::Duration;

use reqwest::{RequestBuilder, StatusCode, Url};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::http::{Http, root_cause};

/// Asking which models exist takes no model, and so no patience.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub(super) struct Client {
    base: Url,
    http: Http,
    timeout: Duration,
}

/// Why a request gave no answer.
#[derive(Debug, Clone)]
pub(super) enum Fault {
    /// The server is down, slow or broken. Another may do better.
    Server(String),
    /// The model is loading.
    Busy(String),
    /// The model's answer is of no use. Asking differently may help.
    Answer(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Server(why) | Self::Busy(why) | Self::Answer(why)) = self;
        f.write_str(why)
    }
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
    pub(super) fn for_each(urls: Vec<Url>, timeout: Duration) -> Result<Vec<Self>, String> {
        let http = Http::new(&urls)?;
        Ok(urls.into_iter().map(|base| Self { base, http: http.clone(), timeout }).collect())
    }

    /// A request that runs no model. With a body it is a POST.
    pub(super) fn look_up<T: DeserializeOwned>(
        &self,
        path: &str,
        body: Option<serde_json::Value>,
    ) -> Result<T, Fault> {
        let url = format!("{}{path}", self.base);
        let request = body.map_or_else(
            || self.http.client.get(&url),
            |body| self.http.client.post(&url).json(&body),
        );
        let (status, body) = self.exchange(request, LOOKUP_TIMEOUT.min(self.timeout))?;
        self.check(status, &body)?;
        serde_json::from_slice(&body).map_err(|_| self.is_not_ollama())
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
            parts.collect::<Result<_, _>>().map_err(|_| self.is_not_ollama())?;
        let last = parts.last().ok_or_else(|| self.is_not_ollama())?;
        let (prompt_tokens, answer_tokens) =
            (u64::from(last.prompt_eval_count), u64::from(last.eval_count));
        let content = match (
            parts.iter().find_map(|part| part.error.as_ref()),
            last.done,
            last.done_reason.as_deref(),
        ) {
            (Some(error), ..) => {
                Err(Fault::Server(format!("{self} failed in mid-answer: {error}; see its log")))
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
            _ => Err(Fault::Answer("the model's answer was cut short; try a larger model".into())),
        };
        Ok(Some(Reply { content, prompt_tokens, answer_tokens }))
    }

    fn exchange(
        &self,
        request: RequestBuilder,
        timeout: Duration,
    ) -> Result<(StatusCode, Vec<u8>), Fault> {
        let exchanged = self.http.exchange(request.timeout(timeout));
        exchanged.map_err(|error: reqwest::Error| {
            Fault::Server(if error.is_timeout() && !error.is_connect() {
                format!("{self} gave no answer in {timeout:?}; raise --model-timeout, or choose a smaller model")
            } else {
                format!("cannot reach {self} ({}); start it with `ollama serve`, or give --ollama-url", root_cause(&error))
            })
        })
    }

    fn check(&self, status: StatusCode, body: &[u8]) -> Result<(), Fault> {
        match error_in(body) {
            _ if status.is_success() => Ok(()),
            _ if status.is_redirection() => Err(Fault::Server(format!(
                "{self} answered with a redirect, which is not followed; give the final address"
            ))),
            _ if status == StatusCode::SERVICE_UNAVAILABLE => {
                Err(Fault::Busy(format!("{self} stayed busy; try again later")))
            }
            Some(error) => {
                Err(Fault::Server(format!("{self} answered {status}: {error}; see its log")))
            }
            None => Err(Fault::Server(format!("{self} answered {status}; check the address"))),
        }
    }

    fn is_not_ollama(&self) -> Fault {
        Fault::Server(format!("{self} does not answer as Ollama does; check the address"))
    }
}

/// Leaves out any password in the address.
impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ollama at {}", self.base.origin().ascii_serialization())
    }
}

fn error_in(body: &[u8]) -> Option<String> {
    serde_json::from_slice::<ChatResponse>(body).ok()?.error
}
