//! Confirms a candidate by walking an approximation over the text, so that most candidates are
//! ruled out before a regex is run.
//!
//! Suppose that the searcher has found `table` for the pattern `drop\s+table\b`. Confirmation walks
//! forwards from there over `table\b`, and backwards over `\s+` and then `drop`. In `a table` the
//! backward walk wants `p` and meets `a`, so the candidate is rejected, and the regex has not even
//! been compiled.
//!
//! No match is lost, because an approximation matches wherever its pattern does, every path through
//! the approximation is tried, and a walk that runs out of steps counts as a success.

use super::approximation::{Continuation, Leaf, PatternNode, Walker};

/// A walk that has not failed after this many steps counts as a success.
const MAX_STEPS: usize = 600;

/// Returns false only if `nodes` certainly do not match from `at` on, or with `BACKWARDS` up to
/// `at`. The steps are taken from `budget`.
pub(super) fn may_match<const BACKWARDS: bool>(
    nodes: &[PatternNode],
    text: &[u8],
    at: usize,
    budget: &mut usize,
) -> bool {
    let steps = MAX_STEPS.min(*budget);
    let mut confirmer = Confirmer::<BACKWARDS> { text, steps };
    let is_possible = confirmer.walk(&Continuation::Concat(nodes, &Continuation::Done), at);
    *budget -= steps - confirmer.steps;
    is_possible
}

/// Walks an approximation over a text in one direction.
struct Confirmer<'a, const BACKWARDS: bool> {
    text: &'a [u8],
    steps: usize,
}

impl<const BACKWARDS: bool> Confirmer<'_, BACKWARDS> {
    /// Moves over one byte or one whole character. Returns its first byte, and the offset beyond
    /// it.
    fn advance(&self, at: usize, is_whole_character: bool) -> Option<(u8, usize)> {
        let is_continuation = |byte: &&u8| is_whole_character && **byte & 0xC0 == 0x80;
        if BACKWARDS {
            let start = at.checked_sub(
                1 + self.text[..at].iter().rev().take_while(is_continuation).count(),
            )?;
            Some((self.text[start], start))
        } else {
            let (first, rest) = self.text[at..].split_first()?;
            Some((*first, at + 1 + rest.iter().take_while(is_continuation).count()))
        }
    }

    /// The offset after `leaf`, if the leaf matches at `at`.
    #[inline(always)]
    fn match_leaf(&self, leaf: &Leaf, at: usize) -> Option<usize> {
        match leaf {
            Leaf::Byte(class) => self
                .advance(at, false)
                .filter(|&(byte, _)| class.bytes.contains(byte))
                .map(|(_, next)| next),
            Leaf::Char(ascii, non_ascii) => {
                let holds = |&(first, _): &(u8, usize)| {
                    ascii.bytes.contains(first) || non_ascii.bytes.contains(first)
                };
                self.advance(at, true).filter(holds).map(|(_, next)| next)
            }
            Leaf::WordBoundary => {
                (self.is_word(at.wrapping_sub(1)) != self.is_word(at)).then_some(at)
            }
            Leaf::TextStart => (at == 0).then_some(at),
        }
    }

    fn is_word(&self, at: usize) -> bool {
        self.text.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }
}

impl<const BACKWARDS: bool> Walker for Confirmer<'_, BACKWARDS> {
    type Position = usize;
    const BACKWARDS: bool = BACKWARDS;

    fn has_steps_left(&mut self) -> bool {
        self.steps = self.steps.saturating_sub(1);
        self.steps > 0
    }

    /// Consecutive leaves offer no choice, so they are followed in a loop and not by recursion.
    #[inline]
    fn leaf(&mut self, leaf: &Leaf, rest: &Continuation<'_>, mut at: usize) -> bool {
        let mut leaf = leaf;
        let mut rest = *rest;
        while let Some(next) = self.match_leaf(leaf, at) {
            at = next;
            (leaf, rest) = match rest {
                _ if !self.has_steps_left() => return true,
                Continuation::Concat([PatternNode::Leaf(leaf), others @ ..], then)
                    if !BACKWARDS =>
                {
                    (leaf, Continuation::Concat(others, then))
                }
                Continuation::Concat([others @ .., PatternNode::Leaf(leaf)], then) if BACKWARDS => {
                    (leaf, Continuation::Concat(others, then))
                }
                Continuation::Repeat {
                    node: node @ PatternNode::Leaf(leaf),
                    min: min @ 1..,
                    max,
                    then,
                } => (leaf, Continuation::Repeat { node, min: min - 1, max: max - 1, then }),
                _ => return self.walk(&rest, at),
            };
        }
        false
    }

    fn end(&mut self, _: usize) -> bool {
        true
    }
}
