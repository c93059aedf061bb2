//! Walks a sketch over the text at one place, to rule a match out before a regex is run.
//!
//! The sieve has found `table` for the pattern `drop\s+table\b`. The probe walks forwards from there
//! over `table\b`, and backwards over `\s+` and then `drop`. In `a table` the backward walk wants `p`
//! and meets `a`, so this spot is no match, and the regex has not even been compiled.
//!
//! It is valid because a sketch matches wherever its pattern does, every way through the sketch is
//! tried, and a walk that runs out of steps counts as a success.

use super::sketch::{Leaf, Node, Rest, Walker};

/// A probe that has not failed by then counts as a success.
const MOST_STEPS: usize = 600;

/// False only if `row` certainly does not match from `at` on, or with `BACKWARDS` up to `at`. The
/// steps are taken from `budget`.
pub(super) fn may_match<const BACKWARDS: bool>(
    row: &[Node],
    text: &[u8],
    at: usize,
    budget: &mut usize,
) -> bool {
    let steps = MOST_STEPS.min(*budget);
    let mut probe = Probe::<BACKWARDS> { text, steps };
    let may = probe.walk(&Rest::Row(row, &Rest::Nothing), at);
    *budget -= steps - probe.steps;
    may
}

struct Probe<'a, const BACKWARDS: bool> {
    text: &'a [u8],
    steps: usize,
}

impl<const BACKWARDS: bool> Probe<'_, BACKWARDS> {
    /// The first byte of the next byte or character, and the place beyond it.
    fn step(&self, at: usize, is_whole_character: bool) -> Option<(u8, usize)> {
        let continues = |byte: &&u8| is_whole_character && **byte & 0xC0 == 0x80;
        if BACKWARDS {
            let start =
                at.checked_sub(1 + self.text[..at].iter().rev().take_while(continues).count())?;
            Some((self.text[start], start))
        } else {
            let (first, rest) = self.text[at..].split_first()?;
            Some((*first, at + 1 + rest.iter().take_while(continues).count()))
        }
    }

    /// The place after `leaf`, if it matches at `at`.
    #[inline(always)]
    fn beyond(&self, leaf: &Leaf, at: usize) -> Option<usize> {
        match leaf {
            Leaf::Byte(choice) => self
                .step(at, false)
                .filter(|&(byte, _)| choice.bytes.contains(byte))
                .map(|(_, next)| next),
            Leaf::Char(ascii, beyond) => {
                let holds = |&(first, _): &(u8, usize)| {
                    ascii.bytes.contains(first) || beyond.bytes.contains(first)
                };
                self.step(at, true).filter(holds).map(|(_, next)| next)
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

impl<const BACKWARDS: bool> Walker for Probe<'_, BACKWARDS> {
    type Place = usize;
    const BACKWARDS: bool = BACKWARDS;

    fn has_steps_left(&mut self) -> bool {
        self.steps = self.steps.saturating_sub(1);
        self.steps > 0
    }

    /// Leaves in a row leave no choice, so they are followed in a loop and not by recursion.
    #[inline]
    fn leaf(&mut self, leaf: &Leaf, rest: &Rest<'_>, mut at: usize) -> bool {
        let mut leaf = leaf;
        let mut rest = *rest;
        while let Some(next) = self.beyond(leaf, at) {
            at = next;
            (leaf, rest) = match rest {
                _ if !self.has_steps_left() => return true,
                Rest::Row([Node::Leaf(leaf), others @ ..], then) if !BACKWARDS => {
                    (leaf, Rest::Row(others, then))
                }
                Rest::Row([others @ .., Node::Leaf(leaf)], then) if BACKWARDS => {
                    (leaf, Rest::Row(others, then))
                }
                Rest::Repeat { node: node @ Node::Leaf(leaf), min: min @ 1.., max, then } => {
                    (leaf, Rest::Repeat { node, min: min - 1, max: max - 1, then })
                }
                _ => return self.walk(&rest, at),
            };
        }
        false
    }

    fn end(&mut self, _: usize) -> bool {
        true
    }
}
