//! The rule author's workbench: checks, tests, measures, compares, trains and publishes packs. It
//! returns what it finds, and knows nothing of the terminal.

#![warn(unreachable_pub)]

mod catalogue;
mod check;
mod diff;
mod eval;
mod examples;
mod precision;
mod profile;
mod publish;
mod reference;
mod scaffold;
mod train;
mod verdicts;

pub use catalogue::{Item, ItemKind, catalogue};
pub use check::{Review, check};
pub use diff::{Bump, Change, ChangeKind, Impact, Movement, PackDiff, RuleImpact, Sample};
pub use eval::{Case, CaseError, Evaluation, Label, Tally, counted_codes, read_cases};
pub use examples::{ExampleFailure, ExampleResults, Failure, test_examples};
pub use precision::{Failures, LabelError, Labels, Precision, RulePrecision};
pub use profile::{RuleCost, profile};
pub use publish::{KeyPair, SigningKey, bundle};
pub use reference::{ApiEntry, ReferenceError, SAMPLE, rhai_api};
pub use scaffold::{Files, import, pack_schema, policy_schema, scaffold};
pub use train::{Trained, Trainer, TrainingError};
pub use verdicts::{PackageLabels, VerdictCounts, Verdicts, rules_by_id};
