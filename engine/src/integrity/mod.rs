//! Notices when a package's files change, and puts them back.

mod checksums;
mod history;
mod restore;
mod state;

use std::io;
use std::path::Path;

pub use checksums::compare_with_checksums;
pub use history::{History, Reason, Version};
pub use state::{Difference, Edit, State};

/// Why files could not be compared, saved or restored.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct IntegrityError(String);

type Fallible<T> = Result<T, IntegrityError>;

fn cannot<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> IntegrityError + 'a {
    move |error| IntegrityError(format!("cannot {verb} {}: {error}", path.display()))
}
