//! The notation of phrases, as `docs/rule-language.md` gives it.

use smallvec::SmallVec;
use soulsieve_base::limits;

use super::{Phrase, Step, Takes};
use crate::PhraseError;

const LONGEST_GAP: u8 = 30;

/// What only a lexicon can turn into a step.
pub(super) enum Reference<'a> {
    /// A word as written, perhaps ending in `*`.
    Word(&'a str),
    List(&'a str),
    Group(Vec<Phrase>),
}

/// The alternatives of `source`.
pub(super) fn parse<'a>(
    source: &'a str,
    resolve: impl FnMut(Reference<'a>) -> Result<Takes, PhraseError>,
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

struct Parser<'a, R> {
    rest: &'a str,
    resolve: R,
}

impl<'a, R: FnMut(Reference<'a>) -> Result<Takes, PhraseError>> Parser<'a, R> {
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
        let mut steps = SmallVec::<[Step; 8]>::new();
        while let Some(takes) = self.element(depth)? {
            steps.push(Step { takes, up_to: self.repetition()? });
        }
        let is_gap =
            |step: Option<&Step>| step.is_some_and(|step| matches!(step.takes, Takes::Gap { .. }));
        // Inside a group the edge of a clause is an alternative too, as in `(to|$)`.
        let is_needed = |step: &Step| match step.takes {
            Takes::Gap { .. } => false,
            Takes::ClauseEdge => depth > 0,
            _ => step.up_to.is_none(),
        };
        if is_gap(steps.first()) || is_gap(steps.last()) {
            Err(PhraseError::GapAtEdge)
        } else if !steps.iter().any(is_needed) {
            Err(PhraseError::AllOptional)
        } else {
            Ok(steps.drain(..).collect())
        }
    }

    fn element(&mut self, depth: usize) -> Result<Option<Takes>, PhraseError> {
        if self.rest.starts_with(char::is_whitespace) {
            self.rest = self.rest.trim_start();
        }
        let reference = if self.eat("(") {
            let group = self.alternatives(depth + 1)?;
            self.expect(")")?;
            Reference::Group(group)
        } else if self.eat("<") {
            let name = self.take_while(|c| c != '>');
            self.expect(">")?;
            Reference::List(name)
        } else if self.eat("~") {
            return Ok(Some(Takes::Gap { crosses_clauses: self.eat("~"), words: self.number()? }));
        } else if self.eat("^") || self.eat("$") {
            return Ok(Some(Takes::ClauseEdge));
        } else {
            match self.take_while(|c| !ends_a_word(c)) {
                "" => return Ok(None),
                word => Reference::Word(word),
            }
        };
        (self.resolve)(reference).map(Some)
    }

    fn repetition(&mut self) -> Result<Option<u8>, PhraseError> {
        if self.eat("{,") {
            let times = self.number()?;
            self.expect("}").map(|()| Some(times))
        } else {
            Ok(self.eat("?").then_some(1))
        }
    }

    fn number(&mut self) -> Result<u8, PhraseError> {
        let number = self.take_while(|c| c.is_ascii_digit()).parse().ok();
        (number.filter(|number| (1..=LONGEST_GAP).contains(number)))
            .ok_or(PhraseError::BadCount { most: LONGEST_GAP })
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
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
