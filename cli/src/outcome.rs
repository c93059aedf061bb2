//! Exit statuses, which mean the same in every command.

use std::process::ExitCode;

use soulsieve_engine::{Report, Status};

/// How a command ended. A later variant takes precedence, so one failure outweighs anything left
/// unchecked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    #[default]
    Passed,
    /// The usage was wrong, or something could not be checked.
    Unchecked,
    Failed,
}

impl Outcome {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Passed }
    }
}

// The flags that fail a package for more than its errors.
#[derive(Clone, Copy, clap::Args)]
pub struct Gate {
    /// Exit with 1 on a finding of this severity, or a graver one
    #[arg(long, value_enum, value_name = "SEVERITY", default_value = "error")]
    fail_on: FailOn,
    /// Exit with 1 below this score. A package that is not ok never passes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=100))]
    min_score: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FailOn {
    Error,
    Warning,
}

impl Gate {
    pub fn outcome_of(self, report: &Report) -> Outcome {
        Outcome::from(report.status).max(Outcome::failed_if(self.failure_reason(report).is_some()))
    }

    /// Why these flags fail a package that its report alone would not fail.
    pub fn failure_reason(self, report: &Report) -> Option<String> {
        if report.status == Status::Fail {
            return None;
        }
        if let Some(min) = self.min_score
            && report.score < min
        {
            return Some(format!("the score is below --min-score {min}"));
        }
        if self.fail_on == FailOn::Warning && !report.warnings.is_empty() {
            return Some("--fail-on warning allows no warning".into());
        }
        None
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
