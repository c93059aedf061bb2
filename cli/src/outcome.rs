//! Exit statuses, which mean the same in every command.

use std::process::ExitCode;

use soulsieve_engine::Status;

/// In order of precedence: one failure outweighs anything left unchecked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Passed,
    /// Wrong usage, or something that could not be checked.
    Unchecked,
    Failed,
}

impl Outcome {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Passed }
    }
}

impl From<Status> for Outcome {
    fn from(status: Status) -> Self {
        match status {
            Status::Pass | Status::Warn => Self::Passed,
            Status::Fail => Self::Failed,
            _ => Self::Unchecked,
        }
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(match outcome {
            Outcome::Passed => 0,
            Outcome::Failed => 1,
            Outcome::Unchecked => 2,
        })
    }
}
