//! Tools for those who write and keep personas: drafts, migration, the arena, snapshots that
//! notice a change, and profiles that follow a user's preferences. It knows nothing of the terminal or of networks.

#![warn(unreachable_pub)]

mod arena;
mod draft;
pub mod evolve;
pub mod integrity;
mod migrate;
pub mod profile;
mod show;

pub use arena::{BadMetric, Contest, Metrics, Side};
pub use draft::{Draft, DraftError};
pub use migrate::{Migration, MigrationError, SPEC_VERSIONS, migrate};
pub use show::{Part, disclosed, profiles, summary};
use soulsieve_scanner::Scanner;

/// A scanner with only the built-in rules about format and structure.
pub fn validator() -> Scanner {
    Scanner::builder().only_format().build_built_in()
}
