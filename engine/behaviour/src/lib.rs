//! Works out what a package's code does, without running it.
//!
//! ```text
//! files -> snippets -> syntax trees -> one intermediate form -> facts and flows
//!          `snippet`   `syntax`        `syntax::Expr`           `interpret`
//! ```
//!
//! This is a taint analysis. A *fact* is one thing that code does, such as reading `~/.ssh/{}`. A
//! *flow* says that data from one fact, the *source*, reaches another, the *sink*. *Models*, which
//! are data in a pack, say which library call or command makes which fact. This crate knows nothing
//! of rules: it never says that anything is bad.

#![warn(unreachable_pub)]

mod address;
mod analysis;
mod driver;
mod fact;
mod interpret;
mod limit;
mod memo;
pub mod model;
mod snippet;
mod source;
mod syntax;
#[cfg(test)]
mod tests;

pub use address::{Address, HostKind};
pub use analysis::{Analysis, Coverage, Foreign};
pub use fact::{
    Barrier, BarrierKind, Fact, FactId, FactKind, Flow, FlowId, PathStep, PathStepKind, Trait,
    Traits,
};
pub use limit::{Gap, Limit};
pub use memo::AnalysisCache;
pub use model::Models;
pub use snippet::Server;
pub use soulsieve_base::Glob;
pub use source::{Site, SourceFile, SourceId};
pub use syntax::Language;
