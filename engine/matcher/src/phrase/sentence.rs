//! The words of one sentence, lent to whatever shares the lexicon's pass over a text.

use std::ops::Range;

use soulsieve_text::Word;
use soulsieve_text::span::Span;

use super::ListId;
use super::passage::Passage;
use crate::{GaveUp, Prefilter};

/// Never empty, and never longer than `LONGEST`.
pub struct Sentence<'a> {
    passage: &'a Passage<'a>,
    words: Range<usize>,
    prefilter: Prefilter,
}

impl<'a> Sentence<'a> {
    /// A longer sentence is handed out in overlapping parts, so that padding cannot drown an order.
    pub(crate) const LONGEST: usize = 64;

    /// The passage's words from `from` on.
    #[inline]
    pub(super) fn parts(
        passage: &'a Passage<'a>,
        from: usize,
        prefilter: Prefilter,
    ) -> impl Iterator<Item = Self> {
        let starts = (from..passage.len()).step_by(Self::LONGEST / 2);
        let starts = starts
            .take_while(move |&start| start == from || start + Self::LONGEST / 2 < passage.len());
        starts.map(move |start| Self {
            passage,
            prefilter,
            words: start..passage.len().min(start + Self::LONGEST),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.passage.words(self.words.clone())
    }

    #[inline]
    pub fn text(&self, word: Word) -> &'a str {
        &self.passage.folded[word.start..word.end]
    }

    /// The folded text from a word on.
    #[inline]
    pub(crate) fn bytes_from(&self, word: Word) -> &'a [u8] {
        &self.passage.folded.as_bytes()[word.start..]
    }

    /// In the folded text.
    pub fn span(&self) -> Span {
        self.passage.span_of(self.words.clone())
    }

    /// The watched lists that may match, going by the sentence's words alone.
    pub(crate) fn likely_lists(&self) -> Vec<ListId> {
        let lexicon = self.passage.lexicon;
        // A match may run on from one part of a long sentence into the next.
        if self.prefilter != Prefilter::On || self.words.end < self.passage.len() {
            return lexicon.watched.clone();
        }
        let masks =
            self.passage.meanings(self.words.clone()).map(|meaning| &meaning.masks.for_watched);
        let mut likely = Vec::new();
        lexicon
            .gates
            .start
            .for_watched
            .with(masks)
            .each_open(|index| likely.push(lexicon.watched[index]));
        likely
    }

    /// Where `list` matches, in words from the start of the sentence.
    pub fn find(&self, list: ListId) -> Result<Vec<Range<usize>>, GaveUp> {
        let Range { start, end } = self.words;
        self.passage
            .find_as(list, start..end, |found| found.start - start..found.end.min(end) - start)
    }
}
