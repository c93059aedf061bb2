//! Why no audit can run, and why a text was not audited. Each message says what to do about it.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use reqwest::StatusCode;

use crate::model::{OLDEST_SERVER, RECOMMENDED};

/// Options that no audit can run with.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SetupError(SetupFault);

#[derive(Debug, thiserror::Error)]
pub(crate) enum SetupFault {
    #[error("none of the rule packs has a semantic rule")]
    NoQuestions,
    #[error("`{given}` is not the address of an Ollama server: {cause}")]
    Address { given: String, cause: String },
    #[error("cannot write to the cache in {}: {cause}; give --no-cache or --cache-dir", folder.display())]
    Cache { folder: PathBuf, cause: std::io::Error },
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
pub(crate) enum Fault {
    /// Another server may do better.
    #[error(transparent)]
    Server(#[from] ServerError),
    /// Asking differently may help.
    #[error(transparent)]
    Answer(#[from] AnswerFault),
}

/// What is wrong with one server.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", fault.message(server))]
pub(crate) struct ServerError {
    /// As messages name it.
    pub(crate) server: String,
    pub(crate) fault: ServerFault,
}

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
    NotOllama,
    TooOld {
        version: String,
    },
    NoChatModel,
    LacksModel(String),
    HasAnotherBuild(String),
    ModelRunsInTheCloud(String),
    ModelCannotChat(String),
}

impl ServerFault {
    fn message(&self, server: &str) -> String {
        match self {
            Self::Unreachable { cause } => format!(
                "cannot reach {server} ({cause}); start it with `ollama serve`, or give --ollama-url"
            ),
            Self::TimedOut(timeout) => format!(
                "{server} gave no answer in {timeout:?}; raise --model-timeout, or choose a smaller model"
            ),
            Self::Busy => format!("{server} stayed busy; try again later"),
            Self::Redirected => format!(
                "{server} answered with a redirect, which is not followed; give the final address"
            ),
            Self::Refused { status, said: Some(said) } => {
                format!("{server} answered {status}: {said}; see its log")
            }
            Self::Refused { status, said: None } => {
                format!("{server} answered {status}; check the address")
            }
            Self::FailedInMidAnswer { said } => {
                format!("{server} failed in mid-answer: {said}; see its log")
            }
            Self::NotOllama => {
                format!("{server} does not answer as Ollama does; check the address")
            }
            Self::TooOld { version } => format!(
                "{server} is version {version}, which cuts long prompts silently; upgrade to {OLDEST_SERVER} or later"
            ),
            Self::NoChatModel => {
                format!("{server} has no local chat model; run `ollama pull {}`", RECOMMENDED[0])
            }
            Self::LacksModel(model) => {
                format!("{server} does not have {model}; run `ollama pull {model}`")
            }
            Self::HasAnotherBuild(model) => {
                format!("{server} has another build of {model}; pull it again")
            }
            Self::ModelRunsInTheCloud(model) => format!(
                "{model} runs in the cloud, so nothing was sent to it; choose a local model with --model"
            ),
            Self::ModelCannotChat(model) => {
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

/// Why a text was not audited.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Unaudited {
    #[error("no Ollama server was given")]
    NoServer,
    #[error("{}", joined(.0))]
    EveryServerFailed(Vec<ServerError>),
    #[error(transparent)]
    Request(#[from] Fault),
    #[error("{0} tokens of context are too few; choose another model, or raise --context")]
    TooLittleContext(usize),
}

fn joined(errors: &[impl Display]) -> String {
    errors.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}
