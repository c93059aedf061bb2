//! Package in, report out: runs the rules, judges their hits, masks what it quotes, scores the
//! result and applies the operator's configuration and waivers. It knows nothing of networks,
//! databases or terminals.

#![warn(unreachable_pub)]

mod behaviour;
pub mod config;
mod finding;
mod report;
mod scan;
mod score;
mod waiver;

pub use behaviour::{Behaviour, Deed};
pub use finding::{Finding, Occurrence, fingerprint};
pub use report::{Audit, Report, Status};
pub use scan::{
    Briefing, Cost, Decision, Memo, Opinion, RuleInfo, Scanner, ScannerBuilder, Signal, Trace,
    TraceStep, TracedFile, TracedHit,
};
pub use score::Grade;
pub use waiver::{Origin, Waiver, Waivers, marker_in};
