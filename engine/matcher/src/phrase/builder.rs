//! Compiles term lists and queries into a [`Lexicon`].

use std::sync::OnceLock;

use smallvec::SmallVec;
use soulsieve_base::limits;
use soulsieve_text::{fold_word, words};

use super::prefilter::QueryPrefilter;
use super::syntax::{self, Unresolved};
use super::vocabulary::{AtomId, LONGEST_STEM, Vocabulary, WordCache};
use super::{Element, ElementKind, Lexicon, ListId, Lists, Phrase, Query, Scope, TermList};
use crate::regex::RegexPrefilter;
use crate::{Pattern, PhraseError, RuleId};

/// One entry of a term list.
pub enum Term<'a> {
    Phrase(&'a str),
    Regex(&'a str),
}

/// Resolves the name of a term list.
type ListResolver<'a> = &'a dyn Fn(&str) -> Option<ListId>;

/// Collects term lists and queries, and compiles them into a [`Lexicon`].
#[derive(Default)]
pub struct LexiconBuilder {
    vocabulary: Vocabulary,
    lists: Lists,
    queries: Vec<Query>,
    watched: Vec<ListId>,
    patterns: Vec<Pattern>,
}

impl LexiconBuilder {
    /// Adds an empty list. Lists are declared before they are filled, so that they can refer to
    /// each other in any order.
    pub fn declare(&mut self) -> ListId {
        self.add_list(Vec::new())
    }

    pub fn add_term(
        &mut self,
        list: ListId,
        term: Term<'_>,
        resolve: ListResolver<'_>,
    ) -> Result<(), PhraseError> {
        let mut phrases = match term {
            Term::Phrase(source) => self.parse_phrases(source, resolve)?,
            Term::Regex(source) => {
                let kind = ElementKind::Regex(self.patterns.len() as u32);
                self.patterns.push(Pattern::parse(&format!(r"\A(?:{source})"))?);
                vec![Box::new([Element { kind, optional_up_to: None }]) as Phrase]
            }
        };
        self.lists[list].append(&mut phrases);
        Ok(())
    }

    /// Lets a [`Sentence`](super::Sentence) be asked about this list.
    pub fn watch(&mut self, list: ListId) {
        if !self.watched.contains(&list) {
            self.watched.push(list);
        }
    }

    /// Adds a query of the form `a & b & !c`.
    pub fn add_query(
        &mut self,
        rule: RuleId,
        scope: Scope,
        source: &str,
        resolve: ListResolver<'_>,
    ) -> Result<(), PhraseError> {
        let mut query = Query { rule, scope, required: Vec::new(), forbidden: Vec::new() };
        for part in source.split('&').map(str::trim) {
            let phrases = self.parse_phrases(part.strip_prefix('!').unwrap_or(part), resolve)?;
            let side =
                if part.starts_with('!') { &mut query.forbidden } else { &mut query.required };
            side.push(self.group(phrases));
        }
        if query.required.is_empty() {
            return Err(PhraseError::OnlyNegations);
        }
        self.queries.push(query);
        Ok(())
    }

    /// Builds the lexicon. The error is a list that contains itself, or nests too many other lists.
    pub fn finish(self) -> Result<Lexicon, ListId> {
        let mut depths = index_vec::index_vec![None; self.lists.len()];
        for list in self.lists.indices() {
            self.depth(list, 0, &mut depths).ok_or(list)?;
        }
        let needed: Vec<&[ListId]> = self.queries.iter().map(|query| &query.required[..]).collect();
        let query_prefilter =
            QueryPrefilter::new(&self.vocabulary, &self.lists, &needed, &self.watched);
        let list =
            |phrases: Vec<Phrase>| TermList { phrases: phrases.into(), index: OnceLock::new() };
        Ok(Lexicon {
            watched: self.watched,
            regex_prefilter: RegexPrefilter::new(self.patterns.iter(), false),
            patterns: self.patterns,
            word_cache: WordCache::for_each_thread(),
            word_classes: (0..self.vocabulary.len()).map(|_| Default::default()).collect(),
            interned_masks: Default::default(),
            vocabulary: self.vocabulary,
            lists: self.lists.into_iter().map(list).collect(),
            has_paragraph_queries: self.queries.iter().any(|query| query.scope == Scope::Paragraph),
            queries: self.queries,
            query_prefilter,
        })
    }

    /// How many levels of lists lie below `list`, which has `above` levels above it. Returns `None`
    /// if the nesting is too deep. `depths` caches the results.
    fn depth(
        &self,
        list: ListId,
        above: usize,
        depths: &mut index_vec::IndexVec<ListId, Option<usize>>,
    ) -> Option<usize> {
        if above + depths[list].unwrap_or(0) > limits::NESTING {
            return None;
        }
        if depths[list].is_none() {
            let mut deepest = 0;
            for element in self.lists[list].iter().flatten() {
                if let ElementKind::List(inner) = element.kind {
                    deepest = deepest.max(1 + self.depth(inner, above + 1, depths)?);
                }
            }
            depths[list] = Some(deepest);
        }
        depths[list]
    }

    fn add_list(&mut self, phrases: Vec<Phrase>) -> ListId {
        self.lists.push(phrases)
    }

    /// A list that matches any of the phrases. A lone reference to a list needs no new list.
    fn group(&mut self, phrases: Vec<Phrase>) -> ListId {
        match &phrases[..] {
            [only]
                if let [Element { kind: ElementKind::List(list), optional_up_to: None }] =
                    **only =>
            {
                list
            }
            _ => self.add_list(phrases),
        }
    }

    fn parse_phrases(
        &mut self,
        source: &str,
        resolve: ListResolver<'_>,
    ) -> Result<Vec<Phrase>, PhraseError> {
        syntax::parse(source, |unresolved| match unresolved {
            Unresolved::Word(written) => self.compile_word(written),
            Unresolved::List(name) => resolve(name)
                .map(ElementKind::List)
                .ok_or_else(|| PhraseError::UnknownList(name.to_owned())),
            Unresolved::Group(phrases) => match single_words(&phrases) {
                Some(atoms) => Ok(ElementKind::AnyOf(atoms)),
                None => Ok(ElementKind::List(self.add_list(phrases))),
            },
        })
    }

    /// A word is folded and split as the text is, so `Don't` and `SOUL.md` become two atoms.
    fn compile_word(&mut self, written: &str) -> Result<ElementKind, PhraseError> {
        if written.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return Ok(ElementKind::Atom(self.vocabulary.add(written, false, 1)));
        }
        let is_stem = written.ends_with('*');
        let folded = fold_word(written.trim_end_matches('*'));
        let words: SmallVec<[_; 8]> = words(&folded).collect();
        let mut elements = SmallVec::<[Element; 2]>::new();
        for run in words.chunk_by(|a, b| a.dense && b.dense && a.end == b.start) {
            let text = &folded[run[0].start..run[run.len() - 1].end];
            let is_prefix = run[0].dense || is_stem && run[0].end == folded.len();
            if is_prefix && !(3..=LONGEST_STEM).contains(&text.len()) {
                return Err(PhraseError::StemLength(written.to_owned()));
            }
            let atom = self.vocabulary.add(text, is_prefix, run.len());
            elements.push(Element { kind: ElementKind::Atom(atom), optional_up_to: None });
        }
        match &elements[..] {
            [] => Err(PhraseError::NoLetters(written.to_owned())),
            [only] => Ok(only.kind.clone()),
            _ => Ok(ElementKind::List(self.add_list(vec![elements.into_boxed_slice()]))),
        }
    }
}

/// The atom of each phrase, or `None` if a phrase is more than one word.
fn single_words(phrases: &[Phrase]) -> Option<Box<[AtomId]>> {
    let atom = |phrase: &Phrase| match **phrase {
        [Element { kind: ElementKind::Atom(atom), optional_up_to: None }] => Some(atom),
        _ => None,
    };
    phrases.iter().map(atom).collect()
}
