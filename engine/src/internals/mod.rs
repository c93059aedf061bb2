//! What the `soulsieve` command, the benchmarks and the fuzzers need beyond an embedded scanner.
//! Anything here may change.

pub mod stages;

pub use soulsieve_authoring as authoring;
pub use soulsieve_base::{disk, quoting};
pub use soulsieve_package::Exclusions;
pub use soulsieve_persona as persona;
pub use soulsieve_persona::integrity;
pub use soulsieve_registry::bulk::{Event, Place, threads_under_cap};
#[cfg(feature = "store")]
pub use soulsieve_registry::moderation;
pub use soulsieve_scanner::{Origin, Trace, TraceStep, TracedHit, config, marker_in};
#[cfg(feature = "semantic")]
pub use soulsieve_semantic as model;
#[cfg(feature = "mcp")]
pub use soulsieve_service::mcp;
#[cfg(feature = "server")]
pub use soulsieve_service::server::scan_remotely;
pub use soulsieve_text::printable_json;
