//! Writes a folder of a Git commit out as plain files, to be scanned. It knows nothing of rules.
//!
//! The user's own `git` speaks to the remote, with their credentials and proxies. Nothing is ever
//! checked out, since that would run hooks and filters: the commit is fetched into an empty bare
//! repository, and its files are read from there and written by this crate.

#![warn(unreachable_pub)]

mod checkout;
mod command;
mod export;
mod fetch;
mod source;

use std::io;
use std::path::PathBuf;

pub use checkout::{export_revision, untracked_in};
pub use export::Export;
pub use source::Source;

/// Why a commit's files could not be fetched or written out.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("cannot run git, which must be installed for this")]
    NotStarted(#[source] io::Error),
    #[error("git {command} failed: {said}")]
    Failed { command: &'static str, said: String },
    #[error("{0}; write a Git source as URL#REVISION:FOLDER")]
    Malformed(&'static str),
    #[error("the commit has no `{0}`")]
    NoSuchFolder(String),
    #[error("this checkout has no commit `{0}`; a shallow clone must fetch it first")]
    NoSuchRevision(String),
    #[error("Git tracks nothing in {}", .0.display())]
    NothingTracked(PathBuf),
    #[error("the repository {0}")]
    PastLimit(String),
    #[error("the commit has the path `{path}`, which {why}")]
    UnsafePath { path: String, why: &'static str },
    #[error("cannot write the commit's files")]
    Io(#[from] io::Error),
}
