//! The stretches of a text that a pattern has to be run on.
//!
//! A match passes through a candidate, is no longer than its pattern allows, and holds only bytes
//! that the pattern can match. So it lies in the run of such bytes around that candidate. For
//! `\d{3}-\d{4}`:
//!
//! ```text
//! Room 12, or call 555-0134 after six.
//!                  ^^^^^^^^              the region of the candidate at `-0134`
//! ```
//!
//! Regions that touch are joined, so each is searched as the whole text would be at that place.
//! Assertions still see the text beyond.

use serde::{Deserialize, Serialize};
use soulsieve_text::span::Span;

use super::approximation::{Leaf, PatternNode};
use super::bytes::ByteSet;

/// What bounds the matches of one pattern.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct MatchBounds {
    /// Every byte that a match can hold.
    pub(super) alphabet: ByteSet,
    /// The length of the longest match, or `usize::MAX` if there is no bound.
    pub(super) longest: usize,
}

impl MatchBounds {
    /// The region of a candidate, if that is at most `reach` long on each side. The text before
    /// `from` belongs to an earlier region and is not read again, which keeps the work linear.
    pub(super) fn around(&self, text: &str, at: usize, from: usize, reach: usize) -> Option<Span> {
        let bytes = text.as_bytes();
        let max_length = self.longest.min(reach.saturating_add(1));
        let belongs = |byte: &&u8| self.alphabet.contains(**byte);
        let start =
            at - bytes[from.min(at)..at].iter().rev().take(max_length).take_while(belongs).count();
        if at - start > reach {
            return None;
        }
        let known = from.max(at);
        let ahead = &bytes[known..at.saturating_add(max_length).clamp(known, bytes.len())];
        let end = known + ahead.iter().take_while(belongs).count();
        (end - at <= reach).then(|| text.floor_char_boundary(start)..text.ceil_char_boundary(end))
    }

    /// Whether a candidate at `at` would add nothing to the region of an earlier candidate.
    pub(super) fn is_covered(&self, text: &str, at: usize, region: &Span) -> bool {
        let goes_on =
            text.as_bytes().get(region.end).is_some_and(|&byte| self.alphabet.contains(byte));
        at < region.end && !goes_on
    }
}

/// A tighter region, for a pattern such as `key\s*=\s*".+"` whose alphabet has every byte.
///
/// Each node in turn takes all that it can from the furthest distance so far. A real match has
/// taken no more by then, since it began no further on. So `\s*` may cross blank lines, but `.+`
/// still ends with its line. Returns `None` once the `budget` of steps is used up.
pub(super) fn reach_of(
    approximation: &[PatternNode],
    text: &str,
    at: usize,
    case_forms: CaseForms,
    budget: &mut usize,
) -> Option<Span> {
    let (before, after) = text.as_bytes().split_at(at);
    let left =
        ReachWalker::<true> { text: before, case_forms, budget }.over_concat(approximation, 0)?;
    let right =
        ReachWalker::<false> { text: after, case_forms, budget }.over_concat(approximation, 0)?;
    Some(text.floor_char_boundary(at - left)..text.ceil_char_boundary(at + right))
}

/// Whether a match may hold one of the [odd case forms](super::approximation::ODD_CASE_FORMS).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CaseForms {
    Usual,
    /// What an approximation takes for one byte may be a longer character.
    Odd,
}

/// Works out how far a match can reach in one direction. Distances count bytes from the candidate.
struct ReachWalker<'a, const BACKWARDS: bool> {
    text: &'a [u8],
    case_forms: CaseForms,
    budget: &'a mut usize,
}

impl<const BACKWARDS: bool> ReachWalker<'_, BACKWARDS> {
    fn byte(&self, distance: usize) -> Option<u8> {
        let at = if BACKWARDS { self.text.len().checked_sub(distance + 1)? } else { distance };
        self.text.get(at).copied()
    }

    fn over_concat(&mut self, nodes: &[PatternNode], distance: usize) -> Option<usize> {
        if BACKWARDS {
            nodes.iter().rev().try_fold(distance, |distance, node| self.over_node(node, distance))
        } else {
            nodes.iter().try_fold(distance, |distance, node| self.over_node(node, distance))
        }
    }

    fn over_node(&mut self, node: &PatternNode, distance: usize) -> Option<usize> {
        *self.budget = self.budget.checked_sub(1)?;
        match node {
            PatternNode::Leaf(Leaf::Byte(_))
                if self.case_forms == CaseForms::Odd
                    && matches!(self.byte(distance), Some(0x80..)) =>
            {
                Some(self.text.len().min(distance + char::MAX_LEN_UTF8))
            }
            PatternNode::Leaf(Leaf::Byte(class)) => {
                let matches = self.byte(distance).is_some_and(|byte| class.bytes.contains(byte));
                Some(distance + usize::from(matches))
            }
            PatternNode::Leaf(Leaf::Char(ascii, _)) => Some(match self.byte(distance) {
                Some(0x80..) => self.text.len().min(distance + char::MAX_LEN_UTF8),
                byte => distance + usize::from(byte.is_some_and(|byte| ascii.bytes.contains(byte))),
            }),
            PatternNode::Leaf(_) => Some(distance),
            PatternNode::Concat(nodes) => self.over_concat(nodes, distance),
            PatternNode::Alternation(branches) => {
                let mut furthest = distance;
                for branch in branches.iter() {
                    furthest = furthest.max(self.over_node(branch, distance)?);
                }
                Some(furthest)
            }
            PatternNode::Repeat { node, max, .. } => {
                let mut distance = distance;
                for _ in 0..*max {
                    let further = self.over_node(node, distance)?;
                    if further == distance {
                        break;
                    }
                    distance = further;
                }
                Some(distance)
            }
        }
    }
}
