//! Looks up what the static rules have noticed in a part of a file.

use soulsieve_scanner::Signal;

use super::Snippet;

/// Signals, sorted by their places.
pub(crate) struct Signals(Vec<Signal>);

impl Signals {
    pub(crate) fn new(mut signals: Vec<Signal>) -> Self {
        signals.sort_by_key(|signal| (signal.file, signal.at));
        Self(signals)
    }

    /// The signals that start inside the snippet.
    pub(crate) fn within(&self, Snippet { file, span, .. }: &Snippet<'_>) -> &[Signal] {
        let count_before =
            |at| self.0.partition_point(|signal| (signal.file, signal.at) < (*file, at));
        &self.0[count_before(span.start)..count_before(span.end)]
    }
}
