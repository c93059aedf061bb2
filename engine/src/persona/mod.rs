//! Tools for those who write personas.

mod arena;
mod draft;
mod migrate;
mod show;

pub use arena::{Contest, Metrics, Side};
pub use draft::Draft;
pub use migrate::{Migration, SPEC_VERSIONS, migrate};
pub use show::{Part, disclosed, profiles, summary};

use crate::scan::{Scanner, ScannerBuilder};

/// Leaves only the rules about format and structure.
pub fn only_format(mut builder: ScannerBuilder) -> ScannerBuilder {
    builder.only = &["SCHEMA", "STRUCT", "SOULMD", "SKILL"];
    builder
}

pub(crate) fn validator() -> Scanner {
    only_format(Scanner::builder()).build_built_in()
}
