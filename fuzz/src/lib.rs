//! Feeds any bytes to each thing that soulsieve parses or decodes itself. A panic is a finding.
//!
//! Each public function is one target, and the file of its name in `bin/` hands it to libFuzzer.

mod operator;
mod package;
mod text;

pub use operator::*;
pub use package::*;
pub use text::*;
