//! What rule authors need beside a scan.

mod eval;
mod examples;

pub use eval::{Case, Evaluation, Label, Tally, read_cases};
pub use examples::{ExampleFailure, ExampleResults, Failure, test_examples};
