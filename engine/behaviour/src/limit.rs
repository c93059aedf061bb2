//! The limits of the analysis, and the gaps that they leave.

use soulsieve_base::limits;

use crate::SourceId;

/// A file with more bytes than this is analysed after the others.
pub(crate) const LARGE_FILE_BYTES: usize = 256 << 10;

/// A file whose code was not analysed in full.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    /// The file that holds the code.
    pub file: SourceId,
    /// The limit that the code exceeds.
    pub limit: Limit,
}

/// A limit of the analysis that some code exceeds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("the package holds too much code, and this file's was not analysed in full")]
    Size,
    #[error(
        "its code is nested more than {} deep, and was not analysed in full",
        limits::CODE_NESTING
    )]
    Nesting,
    #[error(
        "its commands are nested more than {} deep, and were not analysed in full",
        limits::SHELL_NESTING
    )]
    ShellNesting,
    #[error(
        "its code runs text as code more than {} levels deep, and was not analysed in full",
        limits::EVALUATION_DEPTH
    )]
    Evaluation,
    #[error("its code takes too many steps to parse, and was not analysed")]
    Parsing,
    #[error("the package's code takes more than {} million steps, and was not analysed in full", limits::ANALYSIS_STEPS / 1_000_000)]
    Steps,
    #[error("its code builds a path or a command in too many ways, which were not all analysed")]
    Spelling,
    #[error("its settings are too large or too deep, so the commands in them were not analysed")]
    Settings,
    #[error("its JSON is too large or too deep, so its code cells were not analysed")]
    Notebook,
}
