//! How the regexes of a pack are parsed.

use soulsieve_matcher::{Pattern, PatternError};

/// Parses a regex that a pack holds. The parser for a built-in pack skips the work, which was done
/// when the program was built.
pub(crate) type RegexParser = fn(&str) -> Result<Pattern, PatternError>;
