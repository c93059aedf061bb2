//! The files of a persona: drafts new ones, migrates their manifests, and reads their profiles. It
//! knows nothing of the terminal or of networks.

#![warn(unreachable_pub)]

mod draft;
mod migrate;
pub mod profile;
mod show;

pub use draft::{Draft, DraftError};
pub use migrate::{Migration, MigrationError, SPEC_VERSIONS, migrate};
pub use show::{Part, disclosed, profiles, summary};
use soulsieve_scanner::Scanner;

/// A scanner with only the built-in rules about format and structure.
pub fn validator() -> Scanner {
    Scanner::builder().only_format().build().expect("the tests build the built-in packs")
}
