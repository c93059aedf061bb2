//! One regex, which is compiled when it is first needed. A regex that is known to be valid is not
//! even parsed until then.

use std::sync::OnceLock;

use fancy_regex::{Expr, RegexInput};
use regex_automata::{Input, meta};
use regex_syntax::hir::{
    Capture, Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Repetition,
};
use serde::{Deserialize, Serialize};
use soulsieve_text::span::Span;

use super::approximation::approximate;
use super::dialect::{self, ASCII_BOUNDARIES, SPELLED_OUT_BOUNDARIES};
use super::javascript;
use super::trigger::Trigger;
use crate::{GaveUp, Match, PatternError};

/// A backtracking pattern looks for matches that start in one window of this many bytes and end
/// within the next. Its step limit would bound neither time nor false alarms on a whole file, but
/// does on a window.
const WINDOW: usize = 1024;
const BACKTRACK_LIMIT: usize = 1_000_000;

const SHORT_TEXT: usize = 1_024;
/// A pattern of this [`size`] is far below the regex engine's limit.
const SURELY_SMALL: usize = 10_000;

/// A regex in the rule dialect.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    pub(super) source: Box<str>,
    #[serde(skip)]
    parsed: OnceLock<Box<Parsed>>,
}

/// A parsed pattern, with the regexes that have been compiled from it so far.
#[derive(Debug)]
struct Parsed {
    /// The source, for a pattern that needs fancy-regex.
    backtracking: Option<String>,
    /// The pattern itself if it is regular, or else a regular one that matches wherever it does.
    hir: Hir,
    /// The number of the group named `value`, or 0 for the whole match.
    value_group: usize,
    compiled: OnceLock<Result<Compiled, PatternError>>,
    /// A version for short ASCII texts, which are most of what scripts test.
    for_ascii: OnceLock<Result<Compiled, PatternError>>,
}

#[derive(Debug)]
enum Compiled {
    Regular(meta::Regex),
    Backtracking(fancy_regex::Regex),
}

impl Parsed {
    fn of(source: &str) -> Result<Self, PatternError> {
        // After an error the source is parsed as written, so that the message's positions are the
        // author's.
        let with_crlf = format!("(?R){source}");
        let mut tree = Expr::parse_tree(&with_crlf)
            .map_err(|error| Expr::parse_tree(source).err().unwrap_or(error))
            .map_err(|error| PatternError::Syntax(error.to_string()))?;
        let with_boundaries = |text: &str, ascii| {
            if dialect::needs_unicode_boundaries(source) {
                text.to_owned()
            } else {
                dialect::with_boundaries(text, ascii)
            }
        };
        let backtracking = if dialect::backtracks(&tree.expr) {
            dialect::relax(&mut tree.expr);
            Some(with_boundaries(&with_crlf, SPELLED_OUT_BOUNDARIES))
        } else {
            None
        };
        let mut regular = String::new();
        tree.expr.to_str(&mut regular, 0);
        let hir = regex_syntax::parse(&with_boundaries(&regular, ASCII_BOUNDARIES))
            .map_err(|error| syntax_error_after("error: ", &error))?;
        let value_group =
            tree.named_groups.get("value").and_then(|groups| groups.first().copied()).unwrap_or(0);
        Ok(Self {
            backtracking,
            hir,
            value_group,
            compiled: OnceLock::new(),
            for_ascii: OnceLock::new(),
        })
    }

    fn compiled(&self) -> Result<&Compiled, PatternError> {
        let compile = || match &self.backtracking {
            None => compile_regular(&self.hir),
            Some(source) => fancy_regex::RegexBuilder::new(source)
                .backtrack_limit(BACKTRACK_LIMIT)
                .build()
                .map(Compiled::Backtracking)
                .map_err(|error| PatternError::Syntax(error.to_string())),
        };
        self.compiled.get_or_init(compile).as_ref().map_err(PatternError::clone)
    }

    fn compiled_for(&self, text: &str) -> Result<&Compiled, PatternError> {
        if self.backtracking.is_some() || text.len() > SHORT_TEXT || !text.is_ascii() {
            return self.compiled();
        }
        self.for_ascii
            .get_or_init(|| compile_regular(&within_ascii(&self.hir)))
            .as_ref()
            .map_err(PatternError::clone)
    }

    /// Calls `found` with each match in the regions, and with the match's `value` group.
    fn search_in(
        &self,
        text: &str,
        regions: &[Span],
        mut found: impl FnMut(Span, Option<Span>),
    ) -> Result<(), GaveUp> {
        let compiled = self.compiled_for(text)?;
        for region in regions {
            let input = Input::new(text).range(region.clone());
            match compiled {
                Compiled::Regular(regex) if self.value_group == 0 => {
                    for whole in regex.find_iter(input) {
                        found(whole.range(), None);
                    }
                }
                Compiled::Regular(regex) => {
                    for groups in regex.captures_iter(input) {
                        let group = |number| groups.get_group(number).map(|span| span.range());
                        found(group(0).unwrap_or_default(), group(self.value_group));
                    }
                }
                Compiled::Backtracking(regex) => {
                    self.search_backtracking(regex, text, region, &mut found)?;
                }
            }
        }
        Ok(())
    }

    /// Searches one region with a backtracking regex, a [`WINDOW`] at a time.
    fn search_backtracking(
        &self,
        regex: &fancy_regex::Regex,
        text: &str,
        region: &Span,
        found: &mut impl FnMut(Span, Option<Span>),
    ) -> Result<(), GaveUp> {
        let mut at = region.start;
        while at < region.end {
            let next_window = text.ceil_char_boundary(at + WINDOW).min(region.end);
            let reach = at..text.ceil_char_boundary(next_window + WINDOW);
            let groups = regex.captures_input(RegexInput::new(text).range(reach));
            let groups = groups.map_err(|_| GaveUp::Backtracks)?;
            let group = |number| Some(groups.as_ref()?.get(number)?.range());
            at = match group(0).filter(|whole| whole.start < next_window) {
                Some(whole) => {
                    found(whole.clone(), group(self.value_group));
                    text.ceil_char_boundary(whole.end.max(at + 1))
                }
                None => next_window,
            };
        }
        Ok(())
    }
}

impl Pattern {
    pub fn parse(source: &str) -> Result<Self, PatternError> {
        Ok(Self { source: source.into(), parsed: Box::new(Parsed::of(source)?).into() })
    }

    /// Makes a pattern without parsing it. The source must have been parsed before, as the built-in
    /// packs' patterns are when the program is built.
    pub fn known(source: &str) -> Self {
        Self { source: source.into(), parsed: OnceLock::new() }
    }

    fn parsed(&self) -> &Parsed {
        self.parsed
            .get_or_init(|| Parsed::of(&self.source).expect("it has been parsed before").into())
    }

    pub fn parse_javascript(source: &str) -> Result<Self, PatternError> {
        // A position in the translation would mean nothing to the author.
        Self::parse(&javascript::translate(source)?)
            .map_err(|error| syntax_error_after(": ", &error))
    }

    /// Why the pattern would slow a scan down, if it would.
    pub fn slowness(&self) -> Option<&'static str> {
        if self.parsed().backtracking.is_some() && repetition_depth(self.hir()) > 1 {
            Some("it backtracks and repeats a repetition, which can take exponential time")
        } else if Trigger::choose(&approximate(self.hir(), true)).is_none() {
            Some("it has no usable literal, so it runs on every file in full")
        } else {
            None
        }
    }

    pub(super) fn hir(&self) -> &Hir {
        &self.parsed().hir
    }

    /// The length of the longest match in bytes, or `usize::MAX` if there is no bound.
    pub(super) fn longest_match(&self) -> usize {
        self.hir().properties().maximum_len().unwrap_or(usize::MAX)
    }

    /// Whether the pattern is compiled already, and so is quick to run on a few bytes.
    pub(super) fn is_compiled(&self) -> bool {
        let compiled = self.parsed.get().and_then(|parsed| parsed.compiled.get());
        matches!(compiled, Some(Ok(Compiled::Regular(_))))
    }

    /// Finds the errors that parsing cannot see. For a regular pattern the only one is its size.
    pub fn check(&self) -> Result<(), PatternError> {
        let is_safe = self.parsed().backtracking.is_none() && size(self.hir()) < SURELY_SMALL;
        if is_safe { Ok(()) } else { self.parsed().compiled().map(drop) }
    }

    /// Reports each match that is not empty. An error is the last thing reported.
    pub fn search(&self, text: &str, report: impl FnMut(Result<Match, GaveUp>)) {
        self.search_in(text, std::slice::from_ref(&(0..text.len())), report);
    }

    /// Whether [`Self::search`] would report a match.
    pub fn is_found_in(&self, text: &str) -> Result<bool, GaveUp> {
        if self.hir().properties().minimum_len() > Some(0)
            && let Compiled::Regular(regex) = self.parsed().compiled_for(text)?
        {
            return Ok(regex.is_match(text));
        }
        let mut result = Ok(false);
        self.search(text, |found| result = found.map(|_| true));
        result
    }

    /// Like [`Self::search`], for the matches that lie in these regions.
    pub(super) fn search_in(
        &self,
        text: &str,
        regions: &[Span],
        mut report: impl FnMut(Result<Match, GaveUp>),
    ) {
        let found = |span: Span, value: Option<Span>| {
            if !span.is_empty() {
                report(Ok(Match { focus: value.unwrap_or(span.clone()), span }));
            }
        };
        if let Err(gave_up) = self.parsed().search_in(text, regions, found) {
            report(Err(gave_up));
        }
    }
}

/// The end of a parser's message, which says what is wrong and not where.
fn syntax_error_after(marker: &str, error: &impl ToString) -> PatternError {
    PatternError::Syntax(error.to_string().rsplit(marker).next().unwrap_or_default().to_owned())
}

/// Compiles a regular pattern. The prefilter has searched for literals already, and a full DFA
/// costs more to build than the few texts that get this far repay. A large cache keeps large
/// patterns off the slowest engine.
fn compile_regular(hir: &Hir) -> Result<Compiled, PatternError> {
    let config =
        meta::Config::new().auto_prefilter(false).dfa(false).hybrid_cache_capacity(16 << 20);
    let regex = meta::Builder::new().configure(config).build_from_hir(hir);
    regex.map(Compiled::Regular).map_err(|_| PatternError::TooLarge)
}

/// Restricts every class to ASCII. The result matches the same on ASCII text, and compiles in a
/// fraction of the time that Unicode's `\w` takes.
fn within_ascii(hir: &Hir) -> Hir {
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => {
            let mut ascii = ClassUnicode::new([ClassUnicodeRange::new('\0', '\x7F')]);
            ascii.intersect(class);
            Hir::class(Class::Unicode(ascii))
        }
        HirKind::Repetition(repetition) => {
            Hir::repetition(Repetition { sub: within_ascii(&repetition.sub).into(), ..*repetition })
        }
        HirKind::Capture(group) => Hir::capture(Capture {
            sub: within_ascii(&group.sub).into(),
            name: group.name.clone(),
            ..*group
        }),
        HirKind::Concat(subs) => Hir::concat(subs.iter().map(within_ascii).collect()),
        HirKind::Alternation(subs) => Hir::alternation(subs.iter().map(within_ascii).collect()),
        _ => hir.clone(),
    }
}

/// How many repetitions without an upper bound stand inside each other.
fn repetition_depth(hir: &Hir) -> usize {
    let is_unbounded =
        matches!(hir.kind(), HirKind::Repetition(repetition) if repetition.max.is_none());
    usize::from(is_unbounded) + hir.kind().subs().iter().map(repetition_depth).max().unwrap_or(0)
}

/// About how many states the pattern compiles to.
fn size(hir: &Hir) -> usize {
    let inner = hir.kind().subs().iter().map(size).fold(1, usize::saturating_add);
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Class(Class::Unicode(class)) => 8 * class.ranges().len(),
        HirKind::Repetition(repetition) => {
            inner.saturating_mul(repetition.max.unwrap_or(repetition.min).max(1) as usize)
        }
        _ => inner,
    }
}
