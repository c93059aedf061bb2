//! Why an operation could not be done. No message repeats text from a transcript, a facet or a
//! profile.

use std::io;
use std::path::PathBuf;

use soulsieve_base::disk::ReadError;
use soulsieve_base::version::UnknownFormat;

use soulsieve_arena::BadMetric;
use soulsieve_snapshot::IntegrityError;

const LONGEST_KEY: usize = 24;

/// Why an operation could not be done.
#[derive(Debug, thiserror::Error)]
pub enum EvolveError {
    #[error(
        "`{field}` may have up to 64 letters, digits and `.`, `_`, `-` or `@`, and starts with a letter or digit"
    )]
    OddName { field: &'static str },
    #[error("`user` cannot be {0}, which is the name of a built-in profile or of a device")]
    TakenName(String),
    #[error("`session_id` must have from 1 to 200 characters")]
    OddSession,
    #[error("there is no profile {0}; `soulsieve evolve list-profiles` names them")]
    NoSuchProfile(String),
    #[error("{0} is a link or no regular file, and was left alone")]
    NotAFile(String),
    #[error("the profile {name} is refused: {why}")]
    UnsafeProfile { name: String, why: String },
    #[error("{} is no package: it has neither a marker file such as SKILL.md nor a folder `profiles`", .0.display())]
    NoPackage(PathBuf),
    #[error("the {what} is not JSON or YAML: {cause}")]
    Syntax { what: &'static str, cause: String },
    #[error("in the {what}, `{field}`: {problem}")]
    Field { what: &'static str, field: String, problem: String },
    #[error("in line {line} of the transcript, {problem}")]
    TranscriptLine { line: usize, problem: String },
    #[error(
        "the transcript has no turn of the user; give a host's JSON lines, or start turns with `User:` and `Assistant:`"
    )]
    NoUserTurn,
    #[error(
        "in plain text, a tool's output could have forged every turn of the user; give the host's JSON lines"
    )]
    OnlyDoubtfulTurns,
    #[error("no facet was made: {0}")]
    Model(String),
    #[error("there is no proposal {0}; `soulsieve evolve evolve-proposals` lists them")]
    NoSuchProposal(String),
    #[error("this user has no such version here; `soulsieve evolve list-versions` lists them")]
    NoSuchVersion,
    #[error("cannot {verb} {}: {cause}", path.display())]
    Io { verb: &'static str, path: PathBuf, cause: io::Error },
    #[error("cannot read {}: it is {unknown}", path.display())]
    Format { path: PathBuf, unknown: UnknownFormat },
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    Metric(#[from] BadMetric),
    #[error(transparent)]
    Snapshot(#[from] IntegrityError),
}

impl EvolveError {
    pub(crate) fn field(what: &'static str, field: &str, problem: &str) -> Self {
        Self::Field { what, field: field.to_owned(), problem: problem.to_owned() }
    }
}

/// Reads JSON as `T`. An error names the field that does not fit.
pub(crate) fn deserialize<T: serde::de::DeserializeOwned>(
    what: &'static str,
    value: &serde_json::Value,
) -> Result<T, EvolveError> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let problem = without_value(error.inner().to_string());
        let path = sanitise_path(error.path().to_string());
        match problem.strip_prefix("missing field `").and_then(|rest| rest.strip_suffix('`')) {
            Some(name) => {
                let field = format!("{path}.{name}");
                EvolveError::field(what, field.trim_start_matches('.'), "it is missing")
            }
            None => EvolveError::field(what, &path, &problem),
        }
    })
}

/// Removes the offending value from a message of serde's, since it may be a secret or an injected
/// instruction.
fn without_value(message: String) -> String {
    match message.rsplit_once(", expected ") {
        Some((found, expected)) if found.starts_with("unknown field") => {
            format!("there is no such field; expected {expected}")
        }
        Some((_, expected)) => format!("expected {expected}"),
        None => message,
    }
}

/// Removes from a field's path whatever could carry text of the input.
fn sanitise_path(mut path: String) -> String {
    path.retain(|c| c.is_ascii_alphanumeric() || "._[]".contains(c));
    // A key that is longer than any real key could be a sentence.
    let last_key = path.rfind('.').map_or(0, |dot| dot + 1);
    if path.len() - last_key > LONGEST_KEY {
        path.truncate(last_key);
    }
    path
}
