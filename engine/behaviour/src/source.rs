//! The files that are analysed, and locations in them.

use soulsieve_text::span::Span;

index_vec::define_index_type! {
    /// The index of a file among those that were given to the analysis.
    pub struct SourceId = u32;
}

/// One file of a package.
#[derive(Debug, Clone, Copy)]
pub struct SourceFile<'a> {
    /// The path relative to the package, with `/` as its separator.
    pub path: &'a str,
    /// The file's content.
    pub text: &'a str,
}

/// A range of bytes in a file, as the file was saved.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Site {
    /// The file.
    pub file: SourceId,
    /// The range within the file.
    pub span: Span,
}
