//! Term lists, and queries that ask for several of them in one sentence.
//!
//! One pass looks each word of the folded text up. Then phrases are tried, but only in sentences
//! that have the words for them.
//!
//! | Word | Meaning |
//! |---|---|
//! | atom | A word or a stem that some phrase names, kept in the [vocabulary] |
//! | phrase | A sequence of elements, each of which is an atom, a list, a regex or a gap |
//! | list | Phrases of which any one may match |
//! | query | A rule's `a & b & !c`: lists that must and must not match near each other |
//! | token | A word of the text, with the atoms that match there |
//! | [prefilter] | The test of whether a sentence has the words that a query requires |
//! | [index] | A list's phrases by their first atom |
//! | [passage] | The tokens of the paragraph that is being read |

mod builder;
mod index;
mod passage;
mod prefilter;
mod query;
mod sentence;
mod splitter;
mod syntax;
mod trace;
mod vocabulary;

use std::cell::OnceCell;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use builder::{LexiconBuilder, Term};
use index::PhraseIndex;
use index_vec::IndexVec;
use passage::{Passage, REGEX_REACH};
use prefilter::{Mask, Masks, QueryPrefilter};
use query::Query;
pub use query::Scope;
use regex_automata::util::pool::Pool;
use rustc_hash::FxHashSet;
pub use sentence::Sentence;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use soulsieve_text::span::Span;
use soulsieve_text::{Break, Word, words};
use splitter::SentenceSplitter;
pub use splitter::Words;
pub use trace::PartTrace;
use vocabulary::{AtomId, REGEX_ATOM, Vocabulary, WordCache};

use super::regex::RegexPrefilter;
use super::stored::LazyDecoded;
use super::{GaveUp, Pattern, Prefilter, RuleId, Sink};

index_vec::define_index_type! {
    /// A term list's index in its lexicon.
    pub struct ListId = u32;
}

/// The phrases of each list.
type Lists = IndexVec<ListId, Vec<Phrase>>;

/// How many words are looked up together.
const BATCH_SIZE: usize = 128;

/// All term lists and queries of a scanner.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Lexicon {
    vocabulary: Vocabulary,
    #[serde(skip, default = "WordCache::for_each_thread")]
    word_cache: Pool<WordCache>,
    lists: IndexVec<ListId, TermList>,
    queries: Vec<Query>,
    has_paragraph_queries: bool,
    /// The lists that are looked for in single sentences, beside the queries.
    watched: Vec<ListId>,
    query_prefilter: QueryPrefilter,
    /// The regexes among the terms.
    patterns: Vec<Pattern>,
    /// Finds the words at which one of `patterns` may start.
    regex_prefilter: RegexPrefilter,
    /// The word classes, by a word's longest atom. Each is made on first use, since most are never
    /// needed.
    word_classes: IndexVec<AtomId, WordClasses>,
    /// The interned masks. The words of one list have equal masks, and sharing them keeps them in
    /// the processor's cache.
    #[serde(skip)]
    interned_masks: Mutex<FxHashSet<Arc<Masks>>>,
}

/// The two classes of the words that have the same longest atom.
#[derive(Debug, Default, Serialize, Deserialize)]
struct WordClasses {
    /// Indexed by whether a regex may start at the word.
    #[serde(skip)]
    by_regex: [OnceLock<WordClass>; 2],
}

/// A named term list, or a group of alternatives inside a phrase.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
struct TermList {
    phrases: LazyDecoded<Vec<Phrase>>,
    #[serde(skip)]
    index: OnceLock<Box<PhraseIndex>>,
}

/// A sequence of elements that must match one after another.
type Phrase = Box<[Element]>;

/// One part of a phrase.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Element {
    kind: ElementKind,
    /// An optional element may match up to this many times. With `None`, it must match exactly
    /// once.
    optional_up_to: Option<u8>,
}

/// What an element matches.
#[derive(Debug, Clone, Serialize, Deserialize)]
enum ElementKind {
    Atom(AtomId),
    /// A group of single words, such as `(send|post)`. Most groups are like that, and need no list.
    AnyOf(Box<[AtomId]>),
    List(ListId),
    /// A regex, by its index among the lexicon's patterns.
    Regex(u32),
    /// `~3` or `~~3`: up to so many words of any kind.
    Gap {
        words: u8,
        crosses_clauses: bool,
    },
    /// `^` or `$`: the place between two clauses.
    ClauseEdge,
}

/// A word of a text, with the result of looking it up in the lexicon.
#[derive(Debug, Clone, Copy)]
struct Token<'a> {
    word: Word,
    class: &'a WordClass,
    /// The word's bucket in a classifier's gate. It means nothing for a dense letter.
    gate_bucket: u32,
}

impl Token<'_> {
    /// Whether the two tokens are the same to every phrase that has no regex.
    fn is_equivalent_to(&self, other: &Self) -> bool {
        std::ptr::eq(self.class, other.class)
            && (self.word.after, self.word.dense) == (other.word.after, other.word.dense)
    }
}

/// The atoms and the prefilter's masks of all words that the lexicon cannot tell apart.
#[derive(Debug)]
struct WordClass {
    atoms: SmallVec<[AtomId; 4]>,
    masks: Arc<Masks>,
}

impl Lexicon {
    pub fn has_queries(&self) -> bool {
        !self.queries.is_empty()
    }

    /// The rules with a query that requires no word, and so runs on every sentence.
    pub fn unfiltered_rules(&self) -> Vec<RuleId> {
        let mut rules = Vec::new();
        self.query_prefilter
            .start
            .for_queries
            .for_each_candidate(|query| rules.push(self.queries[query].rule));
        rules
    }

    /// Runs every query over a folded text.
    pub fn search(&self, folded: &str, prefilter: Prefilter, sink: &mut impl Sink) {
        let start = &self.query_prefilter.start.for_queries;
        let mut in_paragraph: Option<Mask> = None;
        self.for_each_sentence(folded, prefilter, |passage, from, boundary| {
            let classes = passage.classes(from..passage.len());
            let in_sentence = start.with(classes.map(|class| &class.masks.for_queries));
            self.run_queries(Scope::Sentence, passage, from, &in_sentence, prefilter, sink);
            let candidates = OnceCell::new();
            for part in Sentence::parts(passage, from, &candidates) {
                sink.sentence(&part);
            }
            if !self.has_paragraph_queries {
                return;
            }
            let met = match in_paragraph.take() {
                Some(earlier) => earlier.with([&in_sentence].into_iter()),
                None => in_sentence,
            };
            match boundary {
                Break::Paragraph => {
                    self.run_queries(Scope::Paragraph, passage, 0, &met, prefilter, sink)
                }
                _ => in_paragraph = Some(met),
            }
        });
    }

    /// Runs the queries of one scope whose requirements are `met`, on the passage's words from
    /// `from` on.
    fn run_queries(
        &self,
        scope: Scope,
        passage: &Passage<'_>,
        from: usize,
        met: &Mask,
        prefilter: Prefilter,
        sink: &mut impl Sink,
    ) {
        let run = |index: usize| {
            let query = &self.queries[index];
            if query.scope == scope && sink.wants(query.rule) {
                match sink.attempt(query.rule, |_| query.matches(passage, from)) {
                    Ok(matches) => {
                        for found in matches {
                            sink.found(query.rule, Ok(found));
                        }
                    }
                    Err(gave_up) => sink.found(query.rule, Err(gave_up)),
                }
            }
        };
        match prefilter {
            Prefilter::On => met.for_each_candidate(run),
            Prefilter::Off => (0..self.queries.len()).for_each(run),
        }
    }

    /// Every place where a list matches in a folded text, overlapping ones too.
    pub fn find(&self, list: ListId, folded: &str) -> Result<Vec<Span>, GaveUp> {
        self.words_of(folded).find(list, folded)
    }

    /// Looks up the words of a short text once, so that many lists can be asked about it.
    pub fn words_of(&self, folded: &str) -> Words<'_> {
        let mut tokens = Vec::with_capacity(folded.len() / 4);
        self.tokenise(folded, Prefilter::On, |token| tokens.push(token));
        Words { lexicon: self, tokens }
    }

    /// Calls `visit` for each sentence, with the paragraph so far, the position of the sentence's
    /// first word, and the break after the sentence.
    #[inline]
    fn for_each_sentence(
        &self,
        folded: &str,
        prefilter: Prefilter,
        mut visit: impl FnMut(&Passage<'_>, usize, Break),
    ) {
        let mut splitter = SentenceSplitter::new(self, folded, prefilter);
        self.tokenise(folded, prefilter, |token| splitter.push(token, &mut visit));
        splitter.finish(visit);
    }

    /// Looks up each word of a folded text, and calls `visit` with its token.
    ///
    /// Most of the time goes on waiting for memory. In a short loop over a batch, the processor
    /// waits for several words at once.
    #[inline(always)]
    fn tokenise<'a>(
        &'a self,
        folded: &str,
        prefilter: Prefilter,
        mut visit: impl FnMut(Token<'a>),
    ) {
        let mut words = words(folded);
        let mut word_cache = self.word_cache.get();
        let mut may_start_regex = self.regex_prefilter.start_filter(folded, REGEX_REACH);
        let mut batch = Vec::with_capacity(folded.len().min(BATCH_SIZE));
        let mut entries = [(vocabulary::NO_ATOM, 0); BATCH_SIZE];
        loop {
            next_batch(&mut words, &mut batch);
            if batch.is_empty() {
                return;
            }
            for (entry, &word) in entries.iter_mut().zip(&batch) {
                *entry = self.vocabulary.look_up(folded, word, &mut word_cache);
            }
            for (word, &(atom, gate_bucket)) in batch.drain(..).zip(&entries) {
                let starts_regex = prefilter != Prefilter::On || may_start_regex(word.start);
                let class = self.word_class(atom, starts_regex);
                visit(Token { word, class, gate_bucket });
            }
        }
    }

    #[inline(always)]
    fn word_class(&self, longest: AtomId, starts_regex: bool) -> &WordClass {
        self.word_classes[longest].by_regex[usize::from(starts_regex)].get_or_init(|| {
            let atoms: SmallVec<_> = self
                .vocabulary
                .implied_by(longest)
                .chain(starts_regex.then_some(REGEX_ATOM))
                .collect();
            WordClass { masks: self.intern(self.query_prefilter.masks(&atoms)), atoms }
        })
    }

    fn intern(&self, masks: Masks) -> Arc<Masks> {
        let mut interned = self.interned_masks.lock().unwrap_or_else(PoisonError::into_inner);
        let masks = interned.get(&masks).cloned().unwrap_or_else(|| masks.into());
        interned.insert(masks.clone());
        masks
    }
}

/// Fills `batch` with the next words. This is a function of its own so that word splitting keeps
/// its state in registers.
#[inline(never)]
fn next_batch(words: &mut impl Iterator<Item = Word>, batch: &mut Vec<Word>) {
    for word in words {
        batch.push(word);
        if batch.len() == BATCH_SIZE {
            return;
        }
    }
}
