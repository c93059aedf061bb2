//! Stage 6: puts small, closed questions about a package to a local language model, and reads each
//! answer as a probability. It knows nothing of where packages come from, or of where reports go.

#![warn(unreachable_pub)]

mod answer;
mod audit;
mod auditor;
mod budget;
mod cache;
mod check;
mod citation;
mod error;
mod model;
mod plan;
mod progress;
mod prompt;
mod protocol;
mod score_log;
mod semaphore;
mod server;
mod thresholds;
mod triage;
mod unread;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

pub use auditor::Auditor;
pub use budget::{Budget, Suspect};
pub use error::{NoAnswer, SetupError};
pub use model::{Connection, LocalModel};
pub use progress::Progress;
pub use prompt::one_line;
pub use protocol::Protocol;
pub use score_log::ScoreLog;
pub use server::Message;
pub use thresholds::{Scored, Setting, Thresholds, trade_off};

/// How an audit is run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The servers, in any form that `OLLAMA_HOST` takes. Text goes nowhere else.
    pub servers: Vec<String>,
    /// The protocol that the servers speak.
    pub protocol: Protocol,
    /// A bearer token, for servers that want one.
    pub api_key: Option<String>,
    /// The model. Without one, an installed local chat model is chosen.
    pub model: Option<String>,
    /// The context size to ask for, in tokens. The model's own limit caps it.
    pub context_tokens: usize,
    /// How long one request may take.
    pub timeout: Duration,
    /// How many requests each server gets at once.
    pub requests_per_server: NonZeroUsize,
    /// Whether findings may be errors. Otherwise they are warnings at most.
    pub allow_errors: bool,
    /// The folder in which answers are cached. Without a folder, they are kept only in memory.
    pub cache_folder: Option<PathBuf>,
    /// The file of saved thresholds. A model that the file lacks uses the built-in thresholds, or
    /// else takes a self-check.
    pub thresholds_file: Option<PathBuf>,
    /// How many passages of a package are read, the most suspicious first. Any further passage
    /// makes the report incomplete.
    pub max_passages: Option<usize>,
    /// Whether the semantic rules are asked, as they are by default.
    pub read_text: bool,
    /// Whether the model also gives its view of each static finding.
    pub triage_findings: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            servers: vec!["localhost".into()],
            protocol: Protocol::Ollama,
            api_key: None,
            model: None,
            context_tokens: 8_192,
            timeout: Duration::from_secs(600),
            requests_per_server: NonZeroUsize::MIN,
            allow_errors: false,
            cache_folder: None,
            thresholds_file: None,
            max_passages: None,
            read_text: true,
            triage_findings: false,
        }
    }
}

impl Options {
    fn capacity(&self) -> usize {
        self.servers.len() * self.requests_per_server.get()
    }
}
