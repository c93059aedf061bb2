//! Notices when a package's files change, and puts them back.

#![warn(unreachable_pub)]

mod checksums;
mod error;
mod history;
mod install;
mod names;
mod restore;
mod state;
mod verify;

pub use error::IntegrityError;
use error::{Result, cannot};
pub use history::{History, Reason, Version, number_of};
pub use state::{Difference, Edit, State};
pub use verify::{Action, Baseline, Integrity};
