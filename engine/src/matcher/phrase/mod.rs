//! Term lists, and queries that ask for several of them in one sentence.
//!
//! One pass looks each word of the folded text up in a vocabulary. Every query has a gate: sets of
//! words from each of which a match needs one. Phrases are tried only in sentences that pass it.

mod builder;
mod gate;
mod passage;
mod sentence;
mod syntax;
mod vocabulary;

use std::sync::{Arc, OnceLock};

pub(crate) use builder::{LexiconBuilder, Term};
use gate::{Gates, Mask};
use passage::Passage;
use rustc_hash::FxHashMap;
pub(crate) use sentence::Sentence;
use smallvec::SmallVec;
use vocabulary::{AtomId, Vocabulary};

use super::{GaveUp, Match, Pattern, Prefilter, Sink};
use crate::span::Span;
use crate::text::{Break, words};

pub(crate) type ListId = usize;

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
    lists: Vec<List>,
    queries: Vec<Query>,
    gates: Gates,
}

/// A named term list, or a group of alternatives inside a phrase.
#[derive(Debug, Default)]
struct List {
    phrases: Vec<Phrase>,
    openings: OnceLock<Openings>,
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
    Gap { words: u8, crosses_clauses: bool },
    ClauseEdge,
}

/// The phrases of a list, by the word that they can open with.
#[derive(Debug, Default)]
struct Openings {
    by_atom: FxHashMap<AtomId, SmallVec<[u32; 2]>>,
    anywhere: Vec<u32>,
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
    pub(crate) fn ungated_rules(&self) -> impl Iterator<Item = usize> {
        let open = [Scope::Sentence, Scope::Paragraph]
            .map(|scope| self.gates.opened_by(scope, &Mask::EMPTY));
        open.into_iter().flatten().map(|query| self.queries[query].rule)
    }

    /// Runs every query over a folded text.
    pub(crate) fn search(&self, folded: &str, prefilter: Prefilter, sink: &mut impl Sink) {
        let mut passage = Passage::new(self, folded);
        let mut words = words(folded).peekable();
        let (mut sentence_start, mut in_sentence, mut in_paragraph) = (0, Mask::EMPTY, Mask::EMPTY);
        while let Some(word) = words.next() {
            passage.push(word, |atom| self.gates.mark(atom, &mut in_sentence));
            let boundary = words.peek().map_or(Break::Paragraph, |next| next.after);
            if boundary >= Break::Sentence {
                self.run(Scope::Sentence, &passage, sentence_start, &in_sentence, prefilter, sink);
                Sentence::parts(&passage, sentence_start).for_each(|part| sink.sentence(&part));
                in_paragraph.add(&in_sentence);
                (sentence_start, in_sentence) = (passage.len(), Mask::EMPTY);
            }
            if boundary == Break::Paragraph {
                self.run(Scope::Paragraph, &passage, 0, &in_paragraph, prefilter, sink);
                passage.clear();
                (sentence_start, in_paragraph) = (0, Mask::EMPTY);
            }
        }
    }

    fn run(
        &self,
        scope: Scope,
        passage: &Passage<'_>,
        from: usize,
        present: &Mask,
        prefilter: Prefilter,
        sink: &mut impl Sink,
    ) {
        let mut open = match prefilter {
            Prefilter::On => self.gates.opened_by(scope, present),
            #[cfg(test)]
            Prefilter::Off => (0..self.queries.len()).collect(),
        };
        open.sort_unstable();
        for query in open.into_iter().map(|index| &self.queries[index]) {
            if query.scope == scope && sink.wants(query.rule) {
                match sink.attempt(query.rule, |_| query.matches(passage, from)) {
                    Ok(found) => found.into_iter().for_each(|one| sink.found(query.rule, Ok(one))),
                    Err(gave_up) => sink.found(query.rule, Err(gave_up)),
                }
            }
        }
    }

    /// Every place where a list matches in a folded text, overlapping ones too.
    pub(crate) fn find(&self, list: ListId, folded: &str) -> Result<Vec<Span>, GaveUp> {
        let mut passage = Passage::new(self, folded);
        let (mut found, mut words) = (Vec::new(), words(folded).peekable());
        while let Some(word) = words.next() {
            passage.push(word, drop);
            if words.peek().is_none_or(|next| next.after >= Break::Sentence) {
                found.append(&mut passage.find(list, 0)?);
                passage.clear();
            }
        }
        Ok(found)
    }

    fn openings(&self, list: ListId) -> &Openings {
        self.lists[list].openings.get_or_init(|| {
            let mut openings = Openings::default();
            for (number, phrase) in (0..).zip(&self.lists[list].phrases) {
                let mut atoms = Vec::new();
                if self.first_atoms(phrase, &mut atoms).is_none() {
                    openings.anywhere.push(number);
                    continue;
                }
                atoms.sort_unstable();
                atoms.dedup();
                atoms
                    .into_iter()
                    .for_each(|atom| openings.by_atom.entry(atom).or_default().push(number));
            }
            openings
        })
    }

    /// Collects the atoms that a phrase can open with. `None` if it can open with anything.
    fn first_atoms(&self, phrase: &[Step], atoms: &mut Vec<AtomId>) -> Option<()> {
        for step in phrase {
            match &step.takes {
                Takes::ClauseEdge => continue,
                Takes::Atom(atom) => atoms.push(*atom),
                Takes::List(list) => {
                    let inner =
                        Some(self.openings(*list)).filter(|inner| inner.anywhere.is_empty())?;
                    atoms.extend(inner.by_atom.keys());
                }
                Takes::Regex(_) | Takes::Gap { .. } => return None,
            }
            if step.up_to.is_none() {
                return Some(());
            }
        }
        None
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
