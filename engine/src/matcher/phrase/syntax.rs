//! The notation of phrases, as `docs/rule-language.md` gives it.

use crate::limits;

const SPECIAL: [char; 13] = ['$', '(', ')', '|', '<', '>', '?', '{', '}', '~', '^', '&', '!'];
const LONGEST_GAP: u8 = 30;

pub(super) type Alternatives<'a> = Vec<Vec<Item<'a>>>;

#[derive(Debug)]
pub(super) struct Item<'a> {
    pub(super) is: Is<'a>,
    pub(super) up_to: Option<u8>,
}

#[derive(Debug)]
pub(super) enum Is<'a> {
    /// A word as written, perhaps ending in `*`.
    Word(&'a str),
    List(&'a str),
    Group(Alternatives<'a>),
    Gap {
        words: u8,
        crosses_clauses: bool,
    },
    /// `^` or `$`: the place between two clauses.
    ClauseEdge,
}

pub(super) fn parse(source: &str) -> Result<Alternatives<'_>, String> {
    let mut parser = Parser { rest: source };
    let alternatives = parser.alternatives(0)?;
    match parser.rest.chars().next() {
        None => Ok(alternatives),
        Some(stray) => Err(format!("`{stray}` is out of place")),
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn alternatives(&mut self, depth: usize) -> Result<Alternatives<'a>, String> {
        if depth > limits::NESTING {
            return Err("groups are nested too deeply".into());
        }
        let mut alternatives = vec![self.sequence(depth)?];
        while self.eat("|") {
            alternatives.push(self.sequence(depth)?);
        }
        Ok(alternatives)
    }

    fn sequence(&mut self, depth: usize) -> Result<Vec<Item<'a>>, String> {
        let mut items = Vec::new();
        while let Some(is) = self.element(depth)? {
            items.push(Item { is, up_to: self.repetition()? });
        }
        let is_gap =
            |item: Option<&Item<'_>>| item.is_some_and(|item| matches!(item.is, Is::Gap { .. }));
        // Inside a group the edge of a clause is an alternative too, as in `(to|$)`.
        let is_needed = |item: &Item<'_>| match item.is {
            Is::Gap { .. } => false,
            Is::ClauseEdge => depth > 0,
            _ => item.up_to.is_none(),
        };
        if is_gap(items.first()) || is_gap(items.last()) {
            Err("a gap needs words on both sides".into())
        } else if !items.iter().any(is_needed) {
            Err("every alternative needs a word that is not optional".into())
        } else {
            Ok(items)
        }
    }

    fn element(&mut self, depth: usize) -> Result<Option<Is<'a>>, String> {
        self.rest = self.rest.trim_start();
        Ok(Some(if self.eat("(") {
            let group = self.alternatives(depth + 1)?;
            self.expect(")")?;
            Is::Group(group)
        } else if self.eat("<") {
            let name = self.take_while(|c| c != '>');
            self.expect(">")?;
            Is::List(name)
        } else if self.eat("~") {
            Is::Gap { crosses_clauses: self.eat("~"), words: self.number()? }
        } else if self.eat("^") || self.eat("$") {
            Is::ClauseEdge
        } else {
            match self.take_while(|c| !c.is_whitespace() && !SPECIAL.contains(&c)) {
                "" => return Ok(None),
                word => Is::Word(word),
            }
        }))
    }

    fn repetition(&mut self) -> Result<Option<u8>, String> {
        if self.eat("{,") {
            let times = self.number()?;
            self.expect("}").map(|()| Some(times))
        } else {
            Ok(self.eat("?").then_some(1))
        }
    }

    fn number(&mut self) -> Result<u8, String> {
        let number = self.take_while(|c| c.is_ascii_digit()).parse().ok();
        (number.filter(|number| (1..=LONGEST_GAP).contains(number)))
            .ok_or_else(|| format!("expected a number from 1 to {LONGEST_GAP}"))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(format!("`{token}` is missing")) }
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        taken
    }
}
