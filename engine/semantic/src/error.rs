//! Why no audit can run, and why a text was not audited. Each message says what to do about it.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use reqwest::StatusCode;

use soulsieve_base::disk::ReadError;
use soulsieve_base::version::UnknownFormat;

use crate::protocol::{FIRST_WITH_LOGPROBS, OLDEST_SERVER, Protocol, RECOMMENDED};

/// Options that no audit can run with.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SetupError(SetupFault);

/// The causes of a [`SetupError`], which are kept out of the public API.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SetupFault {
    #[error("none of the rule packs has a semantic rule")]
    NoQuestions,
    #[error("`{given}` is not the address of a model server: {cause}")]
    Address { given: String, cause: String },
    #[error("cannot write to the cache in {}: {cause}; give --no-cache or --cache-dir", folder.display())]
    Cache { folder: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("cannot use {}: {cause}", path.display())]
    Malformed { path: PathBuf, cause: serde_json::Error },
    #[error("cannot use {}: it is {unknown}", path.display())]
    UnknownFormat { path: PathBuf, unknown: UnknownFormat },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Http(#[from] soulsieve_http::StartError),
}

impl From<SetupFault> for SetupError {
    fn from(fault: SetupFault) -> Self {
        Self(fault)
    }
}

/// Why a request gave no answer.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum RequestError {
    /// The server failed, and another server may do better.
    #[error(transparent)]
    Server(#[from] ServerError),
    /// The answer was of no use, and asking differently may help.
    #[error(transparent)]
    Answer(#[from] AnswerFault),
}

/// What is wrong with one server.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", self.message())]
pub(crate) struct ServerError {
    pub(crate) protocol: Protocol,
    pub(crate) origin: String,
    pub(crate) fault: ServerFault,
}

/// The ways in which a server can fail.
#[derive(Debug, Clone)]
pub(crate) enum ServerFault {
    Unreachable {
        cause: String,
    },
    TimedOut(Duration),
    /// The model is loading.
    Busy,
    Redirected,
    Refused {
        status: StatusCode,
        said: Option<String>,
    },
    FailedInMidAnswer {
        said: String,
    },
    OtherProtocol,
    IsOllama,
    /// The server cuts prompts to `kept` tokens. That number is 0 if it does not count tokens.
    CutsPrompts {
        kept: u64,
    },
    TooOld {
        version: String,
    },
    NoChatModel,
    LacksModel(String),
    HasAnotherBuild(String),
    ModelRunsInTheCloud(String),
    ModelCannotChat(String),
}

impl ServerError {
    fn message(&self) -> String {
        let is_ollama = self.protocol == Protocol::Ollama;
        let server =
            format!("{} at {}", if is_ollama { "Ollama" } else { "the server" }, self.origin);
        match &self.fault {
            ServerFault::Unreachable { cause } if !is_ollama => {
                format!("cannot reach {server} ({cause})")
            }
            ServerFault::OtherProtocol if !is_ollama => {
                format!(
                    "{server} does not answer in the OpenAI-compatible protocol; check the address"
                )
            }
            ServerFault::NoChatModel if !is_ollama => format!("{server} has no local chat model"),
            ServerFault::LacksModel(model) if !is_ollama => {
                format!("{server} does not have {model}")
            }
            ServerFault::CutsPrompts { kept: 0 } => format!(
                "{server} cuts long prompts silently and counts no tokens, so what it read is not known; set it to refuse them"
            ),
            ServerFault::CutsPrompts { kept } => format!(
                "{server} silently cuts prompts to {kept} tokens, and may have cut this one; give it a larger context, or set it to refuse them"
            ),
            ServerFault::IsOllama => format!("{server} is Ollama; give it as --ollama-url"),
            ServerFault::Unreachable { cause } => format!(
                "cannot reach {server} ({cause}); start it with `ollama serve`, or give --ollama-url"
            ),
            ServerFault::TimedOut(timeout) => format!(
                "{server} gave no answer in {timeout:?}; raise --model-timeout, or choose a smaller model"
            ),
            ServerFault::Busy => format!("{server} stayed busy; try again later"),
            ServerFault::Redirected => format!(
                "{server} answered with a redirect, which is not followed; give the final address"
            ),
            ServerFault::Refused { status, said: Some(said) } => {
                format!("{server} answered {status}: {said}; see its log")
            }
            ServerFault::Refused { status, said: None } => {
                format!("{server} answered {status}; check the address")
            }
            ServerFault::FailedInMidAnswer { said } => {
                format!("{server} failed in mid-answer: {said}; see its log")
            }
            ServerFault::OtherProtocol => {
                format!("{server} does not answer as Ollama does; check the address")
            }
            ServerFault::TooOld { version } => format!(
                "{server} is version {version}, and before {OLDEST_SERVER} it cuts long prompts silently; upgrade to {FIRST_WITH_LOGPROBS} or later"
            ),
            ServerFault::NoChatModel => {
                format!("{server} has no local chat model; run `ollama pull {}`", RECOMMENDED[0])
            }
            ServerFault::LacksModel(model) => {
                format!("{server} does not have {model}; run `ollama pull {model}`")
            }
            ServerFault::HasAnotherBuild(model) => {
                format!("{server} has another build of {model}; pull it again")
            }
            ServerFault::ModelRunsInTheCloud(model) => format!(
                "{model} runs in the cloud, so nothing was sent to it; choose a local model with --model"
            ),
            ServerFault::ModelCannotChat(model) => {
                format!("{model} is not a chat model; choose another with --model")
            }
        }
    }
}

/// Why a model's answer is of no use.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub(crate) enum AnswerFault {
    #[error("the model's answer was cut short; try a larger model")]
    CutShort,
    #[error("the model did not answer in the form asked for; try another model")]
    WrongForm,
}

/// Why a model gave no answer.
#[derive(Debug, Clone, thiserror::Error)]
#[error(transparent)]
pub struct NoAnswer(#[from] pub(crate) Unaudited);

/// Why a text was not audited.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Unaudited {
    #[error("no model server was given")]
    NoServer,
    #[error("{}", joined(.0))]
    EveryServerFailed(Vec<ServerError>),
    #[error(transparent)]
    ChatRequest(#[from] RequestError),
    #[error("{0} tokens of context are too few; choose another model, or raise --context")]
    TooLittleContext(usize),
}

fn joined(errors: &[impl Display]) -> String {
    errors.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}
