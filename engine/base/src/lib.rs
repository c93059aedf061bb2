//! What every other crate shares: the types that findings are made of, the limits, and the code
//! that reads and writes soulsieve's own files. This crate knows nothing of what a package or a
//! rule holds.

#![warn(unreachable_pub)]

pub mod disk;
mod domain;
mod glob;
mod incomplete;
pub mod limits;
mod location;
mod position;
pub mod progress;
pub mod quoting;
mod relative;
mod severity;
mod stage;
mod step;
mod threat;
pub mod version;
pub mod yaml;

pub use domain::{public_suffix, registrable_domain};
pub use glob::Glob;
pub use incomplete::Incomplete;
pub use location::{Around, Excerpt, Location, Related};
pub use position::Position;
pub use relative::{is_in_a_dependency, resolve_path};
pub use severity::Severity;
pub use stage::Stage;
pub use step::Step;
pub use threat::{Confidence, Threat};
