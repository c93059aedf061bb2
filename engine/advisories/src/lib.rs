//! Looks dependencies up in OSV's advisories, offline.
//!
//! ```text
//! a folder or a zip  ->  records  ->  entries by package  ->  an index in the cache  ->  what is known against a spec
//!                        `source`     `record`                `index`, `cache`           `lookup`
//! ```
//!
//! Reading the records takes seconds, so it is done once. A scan reads only the few entries that it
//! asks for.

#![warn(unreachable_pub)]

mod cache;
mod index;
mod lookup;
mod range;
mod record;
mod source;

use std::io;
use std::path::PathBuf;

pub use index::{Collection, Index};
pub use lookup::Advisories;
pub use source::count_records;

/// Why advisories cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AdvisoryError {
    /// A file or a folder of records cannot be read.
    #[error("cannot read the advisories at {}", path.display())]
    Unreadable {
        /// The file or the folder.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// A file that should hold a record cannot be parsed, or is too large.
    #[error("{name} is no OSV record: {why}")]
    Malformed {
        /// The file's path, or its name and the path of its zip.
        name: String,
        /// What is wrong with the file.
        why: String,
    },
    /// There is no record at this path.
    #[error("{} holds no OSV records; give a folder of them, or OSV's zip for an ecosystem", .0.display())]
    Empty(PathBuf),
    /// The index cannot be written, not even into a temporary folder.
    #[error("cannot write the index of the advisories")]
    Unwritable(#[source] io::Error),
}
