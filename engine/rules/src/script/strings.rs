//! Term lists and regexes as methods on strings.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use rhai::{Array, Dynamic, Engine};
use soulsieve_matcher::{Match, Pattern};
use soulsieve_text::span::Span;
use soulsieve_text::{fold, word_count};

use super::Fallible;
use crate::condition::Anchor;
use crate::terms::Terms;

/// Scripts may build patterns from a package's text, so the cache cannot keep them all.
const MAX_CACHED_PATTERNS: usize = 1_024;

/// The most matches that one search may give, since each becomes a value in the script.
const MAX_MATCHES: usize = 100_000;

static PATTERNS: LazyLock<RwLock<HashMap<String, Arc<Pattern>>>> = LazyLock::new(RwLock::default);

impl Terms {
    pub(super) fn find(&self, name: &str, folded: &str) -> Fallible<Vec<Span>> {
        let list = self.names.get(name).ok_or_else(|| format!("there is no term list `{name}`"))?;
        within_bounds(self.lexicon.find(*list, folded).map_err(|gave_up| gave_up.to_string())?)
    }
}

fn pattern(source: &str) -> Fallible<Arc<Pattern>> {
    if let Some(cached) = PATTERNS.read().unwrap_or_else(PoisonError::into_inner).get(source) {
        return Ok(cached.clone());
    }
    let pattern = Arc::new(Pattern::parse(source).map_err(|error| error.to_string())?);
    let mut cache = PATTERNS.write().unwrap_or_else(PoisonError::into_inner);
    if cache.len() < MAX_CACHED_PATTERNS {
        cache.insert(source.to_owned(), pattern.clone());
    }
    Ok(pattern)
}

pub(super) fn find_regex(source: &str, text: &str) -> Fallible<Vec<Match>> {
    let mut found = Vec::new();
    pattern(source)?.search(text, |result| {
        if found.len() <= MAX_MATCHES {
            found.push(result);
        }
    });
    let found: Result<_, _> = found.into_iter().collect();
    within_bounds(found.map_err(|gave_up| gave_up.to_string())?)
}

fn within_bounds<T>(found: Vec<T>) -> Fallible<Vec<T>> {
    if found.len() > MAX_MATCHES {
        return Err(format!("a search has more than {MAX_MATCHES} matches").into());
    }
    Ok(found)
}

pub(super) fn register(engine: &mut Engine, terms: &Terms) {
    let mut with_terms = |name: &str, answer: fn(&str, &[Span]) -> Dynamic| {
        let terms = terms.clone();
        engine.register_fn(name, move |text: &str, list: &str| -> Fallible<Dynamic> {
            let folded = fold(text).text;
            Ok(answer(&folded, &terms.find(list, &folded)?))
        });
    };
    with_terms("has", |text, found| Anchor::Anywhere.holds(text, found).into());
    with_terms("opens_with", |text, found| Anchor::First.holds(text, found).into());
    with_terms("closes_with", |text, found| Anchor::Last.holds(text, found).into());
    with_terms("before_first", |text, found| {
        or_unit(found.first().map(|first| &text[..first.start]))
    });
    with_terms("after_last", |text, found| or_unit(last_end(found).map(|end| &text[end..])));

    engine
        .register_fn("folded", |text: &str| fold(text).text)
        .register_fn("trimmed", |text: &str| text.trim().to_owned())
        .register_fn("word_count", |text: &str| word_count(text) as i64)
        .register_fn("matches", |text: &str, regex: &str| -> Fallible<bool> {
            Ok(pattern(regex)?.is_found_in(text).map_err(|gave_up| gave_up.to_string())?)
        })
        .register_fn("extract", |text: &str, regex: &str| -> Fallible<Array> {
            Ok(find_regex(regex, text)?.into_iter().map(|found| text[found.focus].into()).collect())
        });
}

fn last_end(found: &[Span]) -> Option<usize> {
    found.iter().map(|span| span.end).max()
}

pub(super) fn or_unit(value: Option<impl Into<Dynamic>>) -> Dynamic {
    value.map_or(Dynamic::UNIT, Into::into)
}
