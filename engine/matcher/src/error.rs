//! What can go wrong in building a matcher, and in running one.

use soulsieve_base::version::UnknownFormat;

/// A regex that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PatternError {
    /// The regex parser's own message.
    #[error("{0}")]
    Syntax(String),
    #[error("the pattern is too large to compile")]
    TooLarge,
    #[error("a group's name has no end")]
    UnendedGroupName,
    #[error("JavaScript has no such kind of group")]
    UnknownGroup,
    #[error("the pattern ends inside a class or an escape")]
    EndsEarly,
    #[error("control and octal escapes are not supported; use \\xHH")]
    UnsupportedEscape,
    #[error("half of a surrogate pair cannot be matched; write the whole character")]
    LoneSurrogate,
}

/// A phrase, query or term that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PhraseError {
    #[error(transparent)]
    Regex(#[from] PatternError),
    #[error("there is no term list `{0}`")]
    UnknownList(String),
    #[error("a query needs a part without `!`")]
    OnlyNegations,
    #[error("`{0}` is too short or too long for a stem")]
    StemLength(String),
    #[error("`{0}` has no letters or digits; use a regex for symbols")]
    NoLetters(String),
    #[error("`{0}` is out of place")]
    Stray(char),
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("groups are nested too deeply")]
    TooDeep,
    #[error("a gap needs words on both sides")]
    GapAtEdge,
    #[error("every alternative needs a word that is not optional")]
    AllOptional,
    #[error("expected a number from 1 to {most}")]
    BadCount { most: u8 },
}

/// A weights file that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    #[error("it is not a weights file; build one with `soulsieve rules train`")]
    NotWeights,
    #[error("it is {0}")]
    Format(#[from] UnknownFormat),
    #[error("it has the wrong length; was it cut short, or saved as text?")]
    WrongLength,
}

/// A matcher gave up on a text, which says nothing about whether it matches.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GaveUp {
    #[error(transparent)]
    Uncompilable(#[from] PatternError),
    #[error("the pattern backtracks too much on this text")]
    Backtracks,
    #[error("its phrases can match this text in too many ways")]
    TooManyWays,
}
