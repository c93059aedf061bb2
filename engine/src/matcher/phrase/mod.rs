//! Term lists, and queries that ask for several of them in one sentence.
//!
//! One pass looks each word of the folded text up in a vocabulary. Every query has a gate: sets of
//! words from each of which a match needs one. Phrases are tried only in sentences that pass it.

mod builder;
mod gate;
mod openings;
mod passage;
mod sentence;
mod syntax;
mod vocabulary;

use std::sync::{Arc, OnceLock};

pub(crate) use builder::{LexiconBuilder, Term};
use gate::{Gates, Mask};
use openings::Openings;
use passage::{Passage, REGEX_REACH};
use regex_automata::util::pool::Pool;
pub(crate) use sentence::Sentence;
use smallvec::SmallVec;
use vocabulary::{AtomId, REGEX_ATOM, Recent, Vocabulary};

use super::regex::Spots;
use super::{GaveUp, Match, Pattern, Prefilter, Sink};
use crate::span::Span;
use crate::text::{Break, Word, words};

pub(crate) type ListId = usize;

/// How many words are looked up together.
const BATCH: usize = 128;

/// The stretch of text within which all parts of a query must stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Sentence,
    Paragraph,
}

impl Scope {
    /// How many bytes apart the parts may be. Without a bound, a text without full stops would
    /// match everything.
    fn reach(self) -> usize {
        match self {
            Self::Sentence => 250,
            Self::Paragraph => 400,
        }
    }
}

/// All term lists and queries of a scanner.
#[derive(Debug)]
pub(crate) struct Lexicon {
    vocabulary: Vocabulary,
    recent: Pool<Recent>,
    lists: Vec<List>,
    queries: Vec<Query>,
    has_paragraph_queries: bool,
    /// The lists that are looked for in single sentences, beside the queries.
    watched: Vec<ListId>,
    gates: Gates,
    /// Of the regexes among the terms.
    regexes: Spots,
    /// By whether a regex may start at a word, and by its longest atom. Most are never needed.
    meanings: [Vec<OnceLock<Box<Meaning>>>; 2],
}

/// A named term list, or a group of alternatives inside a phrase.
#[derive(Debug, Default)]
struct List {
    phrases: Vec<Phrase>,
    openings: OnceLock<Box<Openings>>,
}

type Phrase = Box<[Step]>;

#[derive(Debug, Clone)]
struct Step {
    takes: Takes,
    /// An optional step may be taken up to this many times; any other exactly once.
    up_to: Option<u8>,
}

#[derive(Debug, Clone)]
enum Takes {
    Atom(AtomId),
    List(ListId),
    Regex(Arc<Pattern>),
    Gap {
        words: u8,
        crosses_clauses: bool,
    },
    /// `^` or `$`: the place between two clauses.
    ClauseEdge,
}

/// What a word is to the lexicon.
#[derive(Debug)]
struct Meaning {
    atoms: SmallVec<[AtomId; 4]>,
    for_queries: Mask,
    for_watched: Mask,
}

#[derive(Debug)]
struct Query {
    rule: usize,
    scope: Scope,
    /// Never empty. The first is the focus of a match.
    all: Vec<ListId>,
    none: Vec<ListId>,
}

impl Lexicon {
    pub(crate) fn has_queries(&self) -> bool {
        !self.queries.is_empty()
    }

    /// The rules with a query that no word is needed for, and that so runs on every sentence.
    pub(crate) fn ungated_rules(&self) -> Vec<usize> {
        let mut rules = Vec::new();
        self.gates.start[0].each_open(|query| rules.push(self.queries[query].rule));
        rules
    }

    /// Runs every query over a folded text.
    pub(crate) fn search(&self, folded: &str, prefilter: Prefilter, sink: &mut impl Sink) {
        let start = &self.gates.start[0];
        let mut in_paragraph = start.clone();
        self.each_sentence(folded, prefilter, |passage, from, boundary| {
            let meanings = passage.meanings(from..passage.len());
            let in_sentence = start.with(meanings.map(|meaning| &meaning.for_queries));
            self.run(Scope::Sentence, passage, from, &in_sentence, prefilter, sink);
            Sentence::parts(passage, from, prefilter).for_each(|part| sink.sentence(&part));
            if !self.has_paragraph_queries {
                return;
            }
            in_paragraph = in_paragraph.with([&in_sentence].into_iter());
            if boundary == Break::Paragraph {
                self.run(Scope::Paragraph, passage, 0, &in_paragraph, prefilter, sink);
                in_paragraph = start.clone();
            }
        });
    }

    fn run(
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
                    Ok(found) => found.into_iter().for_each(|one| sink.found(query.rule, Ok(one))),
                    Err(gave_up) => sink.found(query.rule, Err(gave_up)),
                }
            }
        };
        match prefilter {
            Prefilter::On => met.each_open(run),
            #[cfg(test)]
            Prefilter::Off => (0..self.queries.len()).for_each(run),
        }
    }

    /// Every place where a list matches in a folded text, overlapping ones too.
    pub(crate) fn find(&self, list: ListId, folded: &str) -> Result<Vec<Span>, GaveUp> {
        let mut found = Ok(Vec::new());
        self.each_sentence(folded, Prefilter::On, |passage, from, _| {
            if let Ok(spans) = &mut found {
                match passage.find(list, from) {
                    Ok(mut more) => spans.append(&mut more),
                    Err(gave_up) => found = Err(gave_up),
                }
            }
        });
        found
    }

    /// `visit` is given the paragraph so far, the first word of its last sentence, and the break
    /// after that.
    #[inline]
    fn each_sentence(
        &self,
        folded: &str,
        prefilter: Prefilter,
        mut visit: impl FnMut(&Passage<'_>, usize, Break),
    ) {
        let (mut passage, mut from) = (Passage::new(self, folded), 0);
        self.read(folded, prefilter, |word, meaning| {
            if word.after >= Break::Sentence && passage.len() > 0 {
                visit(&passage, from, word.after);
                if word.after == Break::Paragraph {
                    passage.clear();
                }
                from = passage.len();
            }
            passage.push(word, meaning);
        });
        if passage.len() > 0 {
            visit(&passage, from, Break::Paragraph);
        }
    }

    /// Most of this time is spent waiting for memory. In a short loop over a batch, the processor
    /// waits for several words at once.
    #[inline(always)]
    fn read<'a>(
        &'a self,
        folded: &str,
        prefilter: Prefilter,
        mut visit: impl FnMut(Word, &'a Meaning),
    ) {
        let (mut words, mut recent) = (words(folded), self.recent.get());
        let mut may_start_regex = self.regexes.starts(folded, REGEX_REACH);
        let room = folded.len().min(BATCH);
        let (mut batch, mut meanings) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut atoms = [0; BATCH];
        loop {
            batch.extend(words.by_ref().take(BATCH));
            if batch.is_empty() {
                return;
            }
            for (atom, &word) in atoms.iter_mut().zip(&batch) {
                *atom = self.vocabulary.longest_at(folded, word, &mut recent);
            }
            meanings.extend(batch.iter().zip(atoms).map(|(word, atom)| {
                self.meaning(atom, prefilter != Prefilter::On || may_start_regex(word.start))
            }));
            batch
                .drain(..)
                .zip(meanings.drain(..))
                .for_each(|(word, meaning)| visit(word, meaning));
        }
    }

    #[inline(always)]
    fn meaning(&self, longest: AtomId, starts_regex: bool) -> &Meaning {
        self.meanings[usize::from(starts_regex)][longest as usize].get_or_init(|| {
            let atoms: SmallVec<_> = self
                .vocabulary
                .implied_by(longest)
                .chain(starts_regex.then_some(REGEX_ATOM))
                .collect();
            let [for_queries, for_watched] = self.gates.masks(&atoms);
            Box::new(Meaning { atoms, for_queries, for_watched })
        })
    }
}

impl Query {
    fn matches(&self, passage: &Passage<'_>, from: usize) -> Result<Vec<Match>, GaveUp> {
        let mut found: Vec<Match> = (passage.find(self.all[0], from)?.into_iter())
            .map(|focus| Match { span: focus.clone(), focus })
            .collect();
        // A match that merely starts later and ends with the one before says nothing new.
        found.dedup_by(|later, earlier| later.focus.end <= earlier.focus.end);
        let others = self.all[1..].iter().map(|list| (list, true));
        for (&list, wanted) in others.chain(self.none.iter().map(|list| (list, false))) {
            if found.is_empty() {
                break;
            }
            let places = passage.find(list, from)?;
            found.retain_mut(|one| match nearest(&places, &one.focus, self.scope.reach()) {
                Some(place) if wanted => {
                    one.span = one.span.start.min(place.start)..one.span.end.max(place.end);
                    true
                }
                place => place.is_none() && !wanted,
            });
        }
        Ok(found)
    }
}

fn nearest<'a>(places: &'a [Span], to: &Span, reach: usize) -> Option<&'a Span> {
    let distance =
        |place: &&Span| place.start.saturating_sub(to.end) + to.start.saturating_sub(place.end);
    let (before, after) = places.split_at(places.partition_point(|place| place.start < to.start));
    before
        .last()
        .into_iter()
        .chain(after.first())
        .min_by_key(distance)
        .filter(|place| distance(place) <= reach)
}
