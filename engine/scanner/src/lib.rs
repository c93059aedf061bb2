//! Package in, report out: runs the rules, judges their hits, masks what it quotes, scores the
//! result and applies the operator's waivers, exceptions and lock. It knows nothing of networks,
//! databases or terminals.

#![warn(unreachable_pub)]

mod approval;
mod base;
mod behaviour;
mod dependency;
mod finding;
mod link;
pub mod lock;
mod origin;
mod pipeline;
mod provenance;
mod report;
mod scan;
mod score;
mod secrets;
mod summary;
mod waiver;

pub use base::Base;
pub use behaviour::{Action, Behaviour};
pub use dependency::{Advisory, Dependency, McpServer};
pub use finding::{Finding, Occurrence, fingerprint};
pub use link::Link;
pub use origin::{Origin, Revision, marker_in};
pub use pipeline::Pipeline;
pub use report::{Audit, Provenance, Report, Status};
pub use scan::{
    AuditResults, Cost, Decision, Masker, Masks, RuleInfo, SCAN_ROLE, Scanner, ScannerBuilder,
    Signal, StaticResults, Trace, TraceNode, TracedFile, TracedHit, serve_scans,
};
pub use score::Grade;
pub use secrets::Secrets;
pub use soulsieve_advisories::Collection as AdvisoryCollection;
pub use summary::{Standing, Summary};
pub use waiver::{Baseline, BaselineError, Waiver, Waivers};
