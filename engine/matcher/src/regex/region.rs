//! The stretches of a text that a pattern has to be run on.
//!
//! A match passes through a spot, is no longer than its pattern allows, and holds only bytes that the
//! pattern can match. So it lies in the run of such bytes around that spot. For `\d{3}-\d{4}`:
//!
//! ```text
//! Room 12, or call 555-0134 after six.
//!                  ^^^^^^^^              the region of the spot at `-0134`
//! ```
//!
//! Regions that touch are joined, so each is searched as the whole text would be at that place.
//! Assertions still see the text beyond.

use soulsieve_text::span::Span;

use super::bytes::ByteSet;

/// What bounds the matches of one pattern.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extent {
    pub(super) alphabet: ByteSet,
    /// `usize::MAX` if it has no longest match.
    pub(super) longest: usize,
}

impl Extent {
    /// The region of a spot, if that is at most `reach` long on each side. The text before `from`
    /// belongs to an earlier region and is not read again, which keeps the work linear.
    pub(super) fn around(&self, text: &str, at: usize, from: usize, reach: usize) -> Option<Span> {
        let bytes = text.as_bytes();
        let most = self.longest.min(reach.saturating_add(1));
        let belongs = |byte: &&u8| self.alphabet.contains(**byte);
        let start =
            at - bytes[from.min(at)..at].iter().rev().take(most).take_while(belongs).count();
        if at - start > reach {
            return None;
        }
        let known = from.max(at);
        let ahead = &bytes[known..at.saturating_add(most).clamp(known, bytes.len())];
        let end = known + ahead.iter().take_while(belongs).count();
        (end - at <= reach).then(|| text.floor_char_boundary(start)..text.ceil_char_boundary(end))
    }

    /// Whether a spot at `at` would add nothing to a region that was made for an earlier one.
    pub(super) fn is_covered(&self, text: &str, at: usize, region: &Span) -> bool {
        let goes_on =
            text.as_bytes().get(region.end).is_some_and(|&byte| self.alphabet.contains(byte));
        at < region.end && !goes_on
    }
}
