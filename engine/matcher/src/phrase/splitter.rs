//! Splits a stream of tokens into sentences.

use soulsieve_text::Break;
use soulsieve_text::span::Span;

use super::passage::Passage;
use super::{Lexicon, ListId, Token};
use crate::{GaveUp, Prefilter};

/// A paragraph of more words is read in parts, which overlap by more than any query reaches.
const LONGEST_PASSAGE: usize = 32_768;
const OVERLAP: usize = 1_024;

/// Takes tokens one at a time, and hands each finished sentence to a visitor.
pub(super) struct SentenceSplitter<'a> {
    passage: Passage<'a>,
    /// The first word of the sentence that is being read.
    from: usize,
}

impl<'a> SentenceSplitter<'a> {
    pub(super) fn new(lexicon: &'a Lexicon, folded: &'a str, prefilter: Prefilter) -> Self {
        Self { passage: Passage::new(lexicon, folded, prefilter), from: 0 }
    }

    /// Adds a token. If it begins a new sentence, the sentence before it is visited first.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        token: Token<'a>,
        visit: &mut impl FnMut(&Passage<'a>, usize, Break),
    ) {
        let Self { passage, from } = self;
        if passage.len() == LONGEST_PASSAGE {
            visit(passage, *from, Break::Paragraph);
            passage.keep_last(OVERLAP);
            *from = 0;
        }
        if token.word.after >= Break::Sentence && passage.len() > 0 {
            visit(passage, *from, token.word.after);
            if token.word.after == Break::Paragraph {
                passage.keep_last(0);
            }
            *from = passage.len();
        }
        passage.push(token);
    }

    pub(super) fn finish(self, mut visit: impl FnMut(&Passage<'a>, usize, Break)) {
        if self.passage.len() > 0 {
            visit(&self.passage, self.from, Break::Paragraph);
        }
    }
}

/// The words of one folded text, looked up in a lexicon.
#[derive(Debug)]
pub struct Words<'a> {
    pub(super) lexicon: &'a Lexicon,
    pub(super) tokens: Vec<Token<'a>>,
}

impl Words<'_> {
    /// Every place where a list matches, overlapping ones too. `folded` is the text of these words.
    pub fn find(&self, list: ListId, folded: &str) -> Result<Vec<Span>, GaveUp> {
        let mut found = Ok(Vec::new());
        if !self.may_hold(list) {
            return found;
        }
        let mut visit = |passage: &Passage<'_>, from, _| {
            if let Ok(spans) = &mut found {
                match passage.find(list, from) {
                    Ok(mut more) => spans.append(&mut more),
                    Err(gave_up) => found = Err(gave_up),
                }
            }
        };
        let mut splitter = SentenceSplitter::new(self.lexicon, folded, Prefilter::On);
        for &token in &self.tokens {
            splitter.push(token, &mut visit);
        }
        splitter.finish(visit);
        found
    }

    fn may_hold(&self, list: ListId) -> bool {
        let index = self.lexicon.phrase_index(list);
        let mut atoms = self.tokens.iter().flat_map(|token| &token.class.atoms);
        !index.anywhere.is_empty() || atoms.any(|&atom| index.may_start_with(atom))
    }
}
