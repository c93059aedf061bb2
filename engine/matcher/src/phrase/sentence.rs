//! A view of one sentence, for a sink that shares the lexicon's pass over a text.

use std::cell::OnceCell;
use std::ops::Range;

use soulsieve_text::Word;
use soulsieve_text::span::Span;

use super::ListId;
use super::passage::Passage;
use crate::{GaveUp, Prefilter};

/// The words of a sentence, or of one part of a long sentence. It has at least one word, and at
/// most `LONGEST`.
pub struct Sentence<'a> {
    passage: &'a Passage<'a>,
    words: Range<usize>,
    /// The first word of the whole sentence, which this may be a part of.
    from: usize,
    /// The candidate lists of the whole sentence, which its parts share.
    candidates: &'a OnceCell<Vec<ListId>>,
}

impl<'a> Sentence<'a> {
    /// A longer sentence is handed out in overlapping parts, so that padding cannot dilute an
    /// instruction.
    pub(crate) const LONGEST: usize = 64;

    /// Cuts the passage's words from `from` on into parts.
    #[inline]
    pub(super) fn parts(
        passage: &'a Passage<'a>,
        from: usize,
        candidates: &'a OnceCell<Vec<ListId>>,
    ) -> impl Iterator<Item = Self> {
        let starts = (from..passage.len()).step_by(Self::LONGEST / 2);
        let starts = starts
            .take_while(move |&start| start == from || start + Self::LONGEST / 2 < passage.len());
        starts.map(move |start| Self {
            passage,
            from,
            candidates,
            words: start..passage.len().min(start + Self::LONGEST),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.passage.tokens(self.words.clone()).iter().map(|token| token.word)
    }

    /// Each word with its bucket in a classifier's gate. The bucket means nothing for a dense
    /// letter.
    #[inline]
    pub(crate) fn words_with_buckets(&self) -> impl Iterator<Item = (Word, u32)> {
        self.passage.tokens(self.words.clone()).iter().map(|token| (token.word, token.gate_bucket))
    }

    #[inline]
    pub fn text(&self, word: Word) -> &'a str {
        &self.passage.folded[word.start..word.end]
    }

    /// The sentence's span in the folded text.
    pub fn span(&self) -> Span {
        self.passage.span_of(self.words.clone())
    }

    /// The watched lists that pass the prefilter. A match may run on from one part of a long
    /// sentence into the next, so every part uses the words of the whole sentence.
    pub(crate) fn candidate_lists(&self) -> &[ListId] {
        let lexicon = self.passage.lexicon;
        if self.passage.prefilter != Prefilter::On {
            return &lexicon.watched;
        }
        self.candidates.get_or_init(|| {
            let classes = self.passage.classes(self.from..self.passage.len());
            let met = lexicon
                .query_prefilter
                .start
                .for_watched
                .with(classes.map(|class| &class.masks.for_watched));
            let mut candidates = Vec::new();
            met.for_each_candidate(|index| candidates.push(lexicon.watched[index]));
            candidates
        })
    }

    /// Where `list` first matches, in words from the start of the sentence.
    pub fn find_first(&self, list: ListId) -> Result<Option<Range<usize>>, GaveUp> {
        let Range { start, end } = self.words;
        let first = self.passage.matches(list, start..end).next().transpose()?;
        Ok(first.map(|found| found.start - start..found.end.min(end) - start))
    }
}
