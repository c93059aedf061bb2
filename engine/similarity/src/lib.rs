//! Extracts the features by which a package is compared with others: a sketch of its main document,
//! and its hosts, URLs, files and lines. It knows nothing of databases or of verdicts.

#![warn(unreachable_pub)]

mod features;
mod mark;
mod sketch;
mod usage;

pub use features::{Features, REGISTRY_METADATA, path_key};
pub use mark::{Mark, is_address};
pub use sketch::Sketch;
pub use usage::{Usage, hosts_linked_by};
