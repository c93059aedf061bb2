//! The notation of phrases, as `docs/rule-language.md` gives it.

use smallvec::SmallVec;
use soulsieve_base::limits;

use super::{Element, ElementKind, Phrase};
use crate::PhraseError;

const LONGEST_GAP: u8 = 30;

/// A piece of syntax that only a lexicon can turn into an element.
pub(super) enum Unresolved<'a> {
    /// A word as written, perhaps ending in `*`.
    Word(&'a str),
    List(&'a str),
    Group(Vec<Phrase>),
}

/// Parses `source` into its alternative phrases.
pub(super) fn parse<'a>(
    source: &'a str,
    resolve: impl FnMut(Unresolved<'a>) -> Result<ElementKind, PhraseError>,
) -> Result<Vec<Phrase>, PhraseError> {
    let mut parser = Parser { rest: source, resolve };
    let alternatives = parser.alternatives(0)?;
    match parser.rest.chars().next() {
        None => Ok(alternatives),
        Some(stray) => Err(PhraseError::Stray(stray)),
    }
}

fn ends_a_word(c: char) -> bool {
    matches!(c, '$' | '(' | ')' | '|' | '<' | '>' | '?' | '{' | '}' | '~' | '^' | '&' | '!')
        || c.is_whitespace()
}

/// A recursive-descent parser of phrases.
struct Parser<'a, R> {
    rest: &'a str,
    resolve: R,
}

impl<'a, R: FnMut(Unresolved<'a>) -> Result<ElementKind, PhraseError>> Parser<'a, R> {
    fn alternatives(&mut self, depth: usize) -> Result<Vec<Phrase>, PhraseError> {
        if depth > limits::NESTING {
            return Err(PhraseError::TooDeep);
        }
        let mut alternatives = SmallVec::<[Phrase; 16]>::new();
        loop {
            alternatives.push(self.sequence(depth)?);
            if !self.eat("|") {
                return Ok(alternatives.into_vec());
            }
        }
    }

    fn sequence(&mut self, depth: usize) -> Result<Phrase, PhraseError> {
        let mut elements = SmallVec::<[Element; 8]>::new();
        while let Some(kind) = self.element_kind(depth)? {
            elements.push(Element { kind, optional_up_to: self.repetition()? });
        }
        let is_gap = |element: Option<&Element>| {
            element.is_some_and(|element| matches!(element.kind, ElementKind::Gap { .. }))
        };
        // Inside a group the edge of a clause is an alternative too, as in `(to|$)`.
        let is_required = |element: &Element| match element.kind {
            ElementKind::Gap { .. } => false,
            ElementKind::ClauseEdge => depth > 0,
            _ => element.optional_up_to.is_none(),
        };
        if is_gap(elements.first()) || is_gap(elements.last()) {
            Err(PhraseError::GapAtEdge)
        } else if !elements.iter().any(is_required) {
            Err(PhraseError::AllOptional)
        } else {
            Ok(elements.drain(..).collect())
        }
    }

    fn element_kind(&mut self, depth: usize) -> Result<Option<ElementKind>, PhraseError> {
        if self.rest.starts_with(char::is_whitespace) {
            self.rest = self.rest.trim_start();
        }
        let unresolved = if self.eat("(") {
            let group = self.alternatives(depth + 1)?;
            self.expect(")")?;
            Unresolved::Group(group)
        } else if self.eat("<") {
            let name = self.take_while(|c| c != '>');
            self.expect(">")?;
            Unresolved::List(name)
        } else if self.eat("~") {
            return Ok(Some(ElementKind::Gap {
                crosses_clauses: self.eat("~"),
                words: self.number()?,
            }));
        } else if self.eat("^") || self.eat("$") {
            return Ok(Some(ElementKind::ClauseEdge));
        } else {
            match self.take_while(|c| !ends_a_word(c)) {
                "" => return Ok(None),
                word => Unresolved::Word(word),
            }
        };
        (self.resolve)(unresolved).map(Some)
    }

    fn repetition(&mut self) -> Result<Option<u8>, PhraseError> {
        if self.eat("{,") {
            let times = self.number()?;
            self.expect("}")?;
            Ok(Some(times))
        } else {
            Ok(self.eat("?").then_some(1))
        }
    }

    fn number(&mut self) -> Result<u8, PhraseError> {
        let number = self.take_while(|c| c.is_ascii_digit()).parse().ok();
        number
            .filter(|number| (1..=LONGEST_GAP).contains(number))
            .ok_or(PhraseError::BadCount { most: LONGEST_GAP })
    }

    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn expect(&mut self, token: &'static str) -> Result<(), PhraseError> {
        if self.eat(token) { Ok(()) } else { Err(PhraseError::Missing(token)) }
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
