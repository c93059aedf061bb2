//! Matches phrases against the words of one paragraph.
//!
//! A phrase is matched with the set of all positions that it can have reached, so no position is
//! tried twice for one element.

use std::cell::{Cell, Ref, RefCell};
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use soulsieve_text::Break;
use soulsieve_text::span::{Span, slice};

use super::vocabulary::{AtomId, REGEX_ATOM};
use super::{Element, ElementKind, Lexicon, ListId, Token, WordClass};
use crate::{GaveUp, Pattern, Prefilter};

/// A gap counts this many Chinese, Japanese or Korean letters as one word.
const DENSE_LETTERS_PER_WORD: usize = 3;
/// How far a regex in a term list can see.
pub(super) const REGEX_REACH: usize = 256;
/// How many steps may be tried from one word. Only lists nested through many gaps get near it.
const STEP_LIMIT: u32 = 200_000;

/// Only a passage of more words than this can repeat itself often enough for a cache to pay.
const LONG_PASSAGE: usize = 256;

/// Positions count words from the start of the paragraph.
type Positions = SmallVec<[usize; 8]>;

/// The tokens of one paragraph, with the state for matching phrases against them.
pub(super) struct Passage<'a> {
    pub(super) lexicon: &'a Lexicon,
    pub(super) folded: &'a str,
    pub(super) prefilter: Prefilter,
    tokens: Vec<Token<'a>>,
    /// Filled on demand, since few passages need it.
    flat_atoms: RefCell<FlatAtoms>,
    steps_left: Cell<u32>,
    /// The furthest word that the present match has looked at.
    furthest: Cell<usize>,
    /// In a long passage, the latest attempt at each list from each class of word.
    attempts: RefCell<FxHashMap<(ListId, *const WordClass), Attempt>>,
}

/// The atoms of a passage's first tokens, in one array.
#[derive(Default)]
struct FlatAtoms {
    /// How many tokens have been added.
    done: usize,
    /// Each atom with the position of its token.
    atoms: Vec<(AtomId, u32)>,
}

/// The cached result of matching a list from one position. Wherever the tokens that it looked at
/// stand again, the result is the same.
struct Attempt {
    looked_at: Range<usize>,
    words_matched: usize,
}

impl<'a> Passage<'a> {
    pub(super) fn new(lexicon: &'a Lexicon, folded: &'a str, prefilter: Prefilter) -> Self {
        let tokens = Vec::with_capacity(folded.len().min(128));
        Self {
            lexicon,
            folded,
            prefilter,
            tokens,
            flat_atoms: RefCell::default(),
            steps_left: Cell::new(0),
            furthest: Cell::new(0),
            attempts: RefCell::default(),
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, token: Token<'a>) {
        self.tokens.push(token);
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    #[inline]
    pub(super) fn keep_last(&mut self, count: usize) {
        self.tokens.drain(..self.tokens.len() - count);
        let FlatAtoms { done, atoms } = self.flat_atoms.get_mut();
        *done = 0;
        atoms.clear();
        self.attempts.take();
    }

    /// The atoms of a range of words. In one array they can be tested against a list's index
    /// without a branch for each word.
    fn atoms_in(&self, words: &Range<usize>) -> Ref<'_, [(AtomId, u32)]> {
        {
            let FlatAtoms { done, atoms } = &mut *self.flat_atoms.borrow_mut();
            for at in std::mem::replace(done, self.len())..self.len() {
                atoms.extend(self.atoms_at(at).iter().map(|&atom| (atom, at as u32)));
            }
        }
        Ref::map(self.flat_atoms.borrow(), |FlatAtoms { atoms, .. }| {
            let from = |word: usize| atoms.partition_point(|&(_, at)| (at as usize) < word);
            let start = if words.start == 0 { 0 } else { from(words.start) };
            let end = if words.end == self.len() { atoms.len() } else { from(words.end) };
            &atoms[start..end]
        })
    }

    #[inline]
    pub(super) fn tokens(&self, range: Range<usize>) -> &[Token<'a>] {
        &self.tokens[range]
    }

    pub(super) fn classes(&self, range: Range<usize>) -> impl Iterator<Item = &WordClass> + Clone {
        self.tokens[range].iter().map(|token| token.class)
    }

    pub(super) fn span_of(&self, words: Range<usize>) -> Span {
        self.tokens[words.start].word.start..self.tokens[words.end - 1].word.end
    }

    /// The longest match of `list` at each word from `from` on.
    pub(super) fn find(&self, list: ListId, from: usize) -> Result<Vec<Span>, GaveUp> {
        self.matches(list, from..self.len()).map(|words| Ok(self.span_of(words?))).collect()
    }

    /// The words of the longest match at each of `starts`.
    pub(super) fn matches(
        &self,
        list: ListId,
        starts: Range<usize>,
    ) -> impl Iterator<Item = Result<Range<usize>, GaveUp>> {
        let index = self.lexicon.phrase_index(list);
        let mut candidates: SmallVec<[usize; 16]> = SmallVec::new();
        if index.anywhere.is_empty() {
            for &(atom, at) in self.atoms_in(&starts).iter() {
                if index.may_start_with(atom) && candidates.last() != Some(&(at as usize)) {
                    candidates.push(at as usize);
                }
            }
        } else {
            candidates.extend(starts);
        }
        candidates.into_iter().filter_map(move |start| {
            let words = if self.len() > LONG_PASSAGE && self.prefilter == Prefilter::On {
                self.words_matched_cached(list, start)
            } else {
                self.words_matched(list, start)
            };
            match words {
                Ok(0) => None,
                Ok(length) => Some(Ok(start..start + length)),
                Err(gave_up) => Some(Err(gave_up)),
            }
        })
    }

    /// How many words the longest match from `start` has.
    fn words_matched(&self, list: ListId, start: usize) -> Result<usize, GaveUp> {
        let mut ends = Positions::new();
        self.steps_left.set(STEP_LIMIT);
        self.list_ends(list, start, &mut ends);
        match self.steps_left.get() {
            0 => Err(GaveUp::TooManyWays),
            _ => Ok(ends.into_iter().max().map_or(0, |end| end - start)),
        }
    }

    /// Works like [`Self::words_matched`], but reuses an earlier attempt on the same tokens.
    fn words_matched_cached(&self, list: ListId, start: usize) -> Result<usize, GaveUp> {
        let key = (list, std::ptr::from_ref(self.tokens[start].class));
        if let Some(Attempt { looked_at, words_matched }) = self.attempts.borrow().get(&key)
            && let Some(current) = self.tokens.get(start..start + looked_at.len())
            && self.tokens[looked_at.clone()]
                .iter()
                .zip(current)
                .all(|(earlier, current)| earlier.is_equivalent_to(current))
        {
            return Ok(*words_matched);
        }
        self.furthest.set(start);
        let words_matched = self.words_matched(list, start)?;
        if self.furthest.get() < self.len() {
            let looked_at = start..self.furthest.get() + 1;
            self.attempts.borrow_mut().insert(key, Attempt { looked_at, words_matched });
        }
        Ok(words_matched)
    }

    /// How many elements of a phrase match from `start` on, and where the last word that they need
    /// ends. Returns `None` if they match no word.
    pub(super) fn elements_matched(
        &self,
        elements: &[Element],
        start: usize,
    ) -> Option<(usize, usize)> {
        self.steps_left.set(STEP_LIMIT);
        let mut reached: Positions = smallvec![start];
        let mut furthest = None;
        for (count, element) in (1..).zip(elements) {
            reached = self.advance(element, reached);
            let Some(&end) = reached.iter().max() else { break };
            if end > start && !matches!(element.kind, ElementKind::Gap { .. }) {
                furthest = Some((count, end));
            }
        }
        furthest
    }

    /// The token at `at`. This records that the current match depends on that position.
    #[inline(always)]
    fn look_at(&self, at: usize) -> Option<&Token<'a>> {
        self.furthest.set(self.furthest.get().max(at));
        self.tokens.get(at)
    }

    fn atoms_at(&self, at: usize) -> &[AtomId] {
        self.look_at(at).map_or(&[], |token| &token.class.atoms)
    }

    /// Adds to `ends` every position at which a match of `list` from `at` ends.
    fn list_ends(&self, list: ListId, at: usize, ends: &mut Positions) {
        let lexicon = self.lexicon;
        let index = self.lexicon.phrase_index(list);
        for &atom in self.atoms_at(at) {
            let Some((is_a_phrase, longer)) = index.get(atom) else { continue };
            if is_a_phrase {
                ends.push(at + lexicon.vocabulary.words_in(atom));
            }
            for phrase in longer {
                self.phrase_ends(lexicon.phrase(phrase), at, ends);
            }
        }
        for &phrase in &index.anywhere {
            self.phrase_ends(lexicon.phrase(phrase), at, ends);
        }
    }

    fn phrase_ends(&self, mut elements: &[Element], mut at: usize, ends: &mut Positions) {
        // Most phrases open with plain words, which lead to one position or to none.
        while let [Element { kind: ElementKind::Atom(atom), optional_up_to: None }, rest @ ..] =
            elements
        {
            if !self.atoms_at(at).contains(atom) {
                return;
            }
            elements = rest;
            at += self.lexicon.vocabulary.words_in(*atom);
        }
        let mut reached: Positions = smallvec![at];
        for element in elements {
            reached = self.advance(element, reached);
            if reached.is_empty() {
                return;
            }
        }
        ends.extend(reached);
    }

    /// The positions that can be reached by matching an element from any of `from`.
    fn advance(&self, element: &Element, from: Positions) -> Positions {
        let Some(times) = element.optional_up_to else {
            return self.advance_once(&element.kind, &from);
        };
        let mut reached = from.clone();
        let mut last = from;
        for _ in 0..times {
            last = self.advance_once(&element.kind, &last);
            last.retain(|at| !reached.contains(at));
            reached.extend_from_slice(&last);
        }
        reached
    }

    fn advance_once(&self, kind: &ElementKind, from: &[usize]) -> Positions {
        let mut ends = Positions::new();
        for &at in from {
            let Some(left) = self.steps_left.get().checked_sub(1) else { break };
            self.steps_left.set(left);
            match (kind, self.look_at(at).map(|token| &token.word)) {
                (&ElementKind::Atom(atom), _) if self.atoms_at(at).contains(&atom) => {
                    ends.push(at + self.lexicon.vocabulary.words_in(atom));
                }
                (ElementKind::AnyOf(atoms), _) => {
                    let found = self.atoms_at(at).iter().filter(|atom| atoms.contains(atom));
                    ends.extend(found.map(|&atom| at + self.lexicon.vocabulary.words_in(atom)));
                }
                (ElementKind::ClauseEdge, word)
                    if word.is_none_or(|word| word.after >= Break::Clause) =>
                {
                    ends.push(at)
                }
                (&ElementKind::List(list), _) => self.list_ends(list, at, &mut ends),
                (&ElementKind::Gap { words, crosses_clauses }, _) => {
                    self.gap_ends(at, words, crosses_clauses, &mut ends)
                }
                (&ElementKind::Regex(pattern), Some(word))
                    if self.atoms_at(at).contains(&REGEX_ATOM) =>
                {
                    self.regex_ends(&self.lexicon.patterns[pattern as usize], word.start, &mut ends)
                }
                _ => {}
            }
        }
        if ends.len() > 1 {
            ends.sort_unstable();
            ends.dedup();
        }
        ends
    }

    fn regex_ends(&self, pattern: &Pattern, start: usize, ends: &mut Positions) {
        // A regex sees the letters and not the tokens, so its result must never be reused at
        // another position.
        self.furthest.set(self.len());
        pattern.search(slice(self.folded, start..start + REGEX_REACH), |found| match found {
            Ok(found) => ends.push(
                self.tokens.partition_point(|token| token.word.start < start + found.span.end),
            ),
            Err(_) => self.steps_left.set(0),
        });
    }

    fn gap_ends(&self, from: usize, words: u8, crosses_clauses: bool, ends: &mut Positions) {
        let mut room = usize::from(words) * DENSE_LETTERS_PER_WORD;
        for at in from.. {
            let Some(Token { word, .. }) = self.look_at(at) else { return };
            if word.after >= Break::Clause && !crosses_clauses {
                return;
            }
            ends.push(at);
            match room.checked_sub(if word.dense { 1 } else { DENSE_LETTERS_PER_WORD }) {
                Some(left) => room = left,
                None => return,
            }
        }
    }
}
