//! Why a worker gave no answer.

use std::io;
use std::time::Duration;

use soulsieve_base::progress::Progress;

/// A request that got no answer. The worker is dead.
#[derive(Debug, Clone)]
pub struct Failure {
    pub cause: Cause,
    /// What the worker was last known to be doing.
    pub progress: Progress,
    /// The processor time that the package had taken.
    pub time_used: Duration,
}

/// Why a request got no answer. Each message completes a sentence whose subject the caller gives,
/// such as "its code".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("takes too much time")]
    FileTime,
    #[error("makes the package take too much time")]
    PackageTime,
    #[error("takes too much memory")]
    Memory,
    #[error("crashes the scanner (please report this)")]
    Crash,
    #[error("was not finished in time")]
    Cancelled,
    #[error("needs a worker process, which cannot be started ({0})")]
    NotStarted(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        let cause = Cause::NotStarted(error.to_string());
        Self { cause, progress: Progress::default(), time_used: Duration::ZERO }
    }
}
