//! Package in, report out: runs the rules, judges their hits, masks what it quotes, scores the
//! result and applies the operator's waivers. It knows nothing of networks,
//! databases or terminals.

#![warn(unreachable_pub)]

mod behaviour;
mod finding;
mod report;
mod scan;
mod score;
mod waiver;

pub use behaviour::{Behaviour, Deed};
pub use finding::{Finding, Occurrence, fingerprint};
pub use report::{Audit, Report, Status};
pub use scan::{
    Briefing, Cost, Decision, Masker, Masks, Opinion, RuleInfo, SCAN_ROLE, Scanner, ScannerBuilder,
    Secrets, Signal, Trace, TraceStep, TracedFile, TracedHit, serve_scans,
};
pub use score::Grade;
pub use waiver::{Baseline, Origin, Waiver, WaiverError, Waivers, marker_in};
