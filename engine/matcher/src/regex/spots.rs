//! One pass for the anchors of many patterns.

use super::Pattern;
use super::anchor::Anchor;
use super::bytes::ByteSet;
use super::probe::may_match;
use super::sieve::{Sieve, Window};
use super::sketch::{Node, ODD_CASE_FORMS, sketch};

/// Once probes have taken this many steps for each byte, the regexes themselves are cheaper.
const STEPS_PER_BYTE: usize = 16;
const STEPS_AT_LEAST: usize = 4_096;
const ODD_CASE: usize = usize::MAX;

#[derive(Debug)]
pub(crate) struct Spots {
    sketches: Vec<Vec<Node>>,
    /// Every byte that a match of any of the patterns can hold.
    alphabet: ByteSet,
    /// Each with the index of its pattern.
    anchors: Vec<(usize, Anchor)>,
    /// Labelled with the indices of the anchors. Absent without patterns.
    sieve: Option<Sieve>,
    /// The patterns that have no rare spot, and so may match anywhere.
    pub(super) unanchored: Vec<usize>,
}

/// A place that a match of a pattern may pass through.
pub(super) struct Spot<'a> {
    pub(super) pattern: usize,
    anchor: &'a Anchor,
    at: usize,
}

impl Spots {
    /// Without `keeps_assertions`, the patterns may be run on any slice of the text.
    pub(crate) fn new<'a>(
        patterns: impl Iterator<Item = &'a Pattern>,
        keeps_assertions: bool,
    ) -> Self {
        let sketches: Vec<_> =
            patterns.map(|pattern| sketch(pattern.shape(), keeps_assertions)).collect();
        let mut anchors = Vec::new();
        let mut unanchored = Vec::new();
        for (index, sketch) in sketches.iter().enumerate() {
            match Anchor::all_of(sketch) {
                Some(found) => anchors.extend(found.into_iter().map(|anchor| (index, anchor))),
                None => unanchored.push(index),
            }
        }
        let window =
            |c: char| c.to_string().bytes().map(|byte| ByteSet::from_iter([byte]).into()).collect();
        let odd: [Window; 2] = ODD_CASE_FORMS.map(window);
        let windows = anchors.iter().zip(0..).flat_map(|((_, anchor), label)| {
            anchor.windows.iter().map(move |window| (window, label))
        });
        let sieve = (!sketches.is_empty())
            .then(|| Sieve::new(windows.chain(odd.iter().zip([ODD_CASE; 2])).collect()));
        let alphabet =
            sketches.iter().flatten().map(Node::alphabet).fold(ByteSet::default(), ByteSet::union);
        Self { sketches, alphabet, anchors, sieve, unanchored }
    }

    /// `visit` is given each spot, and the steps that are left for probing. Returns false if the
    /// spots say nothing about this text.
    pub(super) fn search(&self, text: &str, mut visit: impl FnMut(Spot<'_>, &mut usize)) -> bool {
        let mut budget = STEPS_AT_LEAST + STEPS_PER_BYTE * text.len();
        let mut is_telling = true;
        if let Some(sieve) = &self.sieve {
            sieve.search(text.as_bytes(), |at, label| match self.anchors.get(label) {
                Some((pattern, anchor)) => {
                    visit(Spot { pattern: *pattern, anchor, at }, &mut budget)
                }
                None => is_telling = false,
            });
        }
        is_telling
    }

    /// Tells, for rising offsets, whether a match of at most `reach` bytes may start there.
    pub(crate) fn starts<'a>(
        &'a self,
        text: &'a str,
        reach: usize,
    ) -> impl FnMut(usize) -> bool + 'a {
        let mut spots = std::collections::VecDeque::new();
        let is_telling = self.search(text, |spot, budget| {
            if spot.holds(text, budget) {
                let before = text.as_bytes()[..spot.at].iter().rev().take(reach);
                spots.push_back(
                    spot.at - before.take_while(|&&byte| self.alphabet.contains(byte)).count()
                        ..=spot.at,
                );
            }
        });
        let mut budget = STEPS_AT_LEAST + STEPS_PER_BYTE * text.len();
        let is_quiet = is_telling && spots.is_empty() && self.unanchored.is_empty();
        let mut look = move |at: usize| {
            while spots.pop_front_if(|starts| *starts.end() < at).is_some() {}
            let is_near = !self.unanchored.is_empty()
                || spots.front().is_some_and(|starts| starts.contains(&at));
            !is_telling
                || is_near
                    && self
                        .sketches
                        .iter()
                        .any(|sketch| may_match::<false>(sketch, text.as_bytes(), at, &mut budget))
        };
        #[inline(always)]
        move |at| !is_quiet && look(at)
    }
}

impl Spot<'_> {
    /// False only if no match passes through it.
    pub(super) fn holds(&self, text: &str, budget: &mut usize) -> bool {
        self.anchor.may_hold(text.as_bytes(), self.at, budget)
    }
}
