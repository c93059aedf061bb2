//! The values that a package's masking rules matched, so that they are masked wherever else they stand.
//!
//! A pattern knows `hunter2!x` for a password only after `password =`. Two files on it stands alone in
//! `echo hunter2!x | sudo -S`, and a flow carries it into a URL. Only the value ties those together.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};
use soulsieve_text::span::Span;

/// A shorter value would mask parts of ordinary words.
const SHORTEST: usize = 6;
/// The same for a value that no finding says is a secret.
const SHORTEST_UNCONFIRMED: usize = 8;
/// A longer one is known by pieces of this length, so that a copy which was cut short is still masked.
const PIECE: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secrets {
    /// In lower case, each with whether a finding says that it is a secret.
    values: BTreeMap<String, bool>,
    #[serde(skip)]
    searcher: OnceLock<AhoCorasick>,
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} secrets", self.values.len())
    }
}

impl Secrets {
    /// Adds what a finding says is a secret.
    pub(super) fn add_confirmed(&mut self, value: &str) {
        self.add(value, true, |part| {
            part.len() >= SHORTEST && (!is_a_word(part) || part == value && part.len() >= 10)
        });
    }

    /// Adds what only a pattern took for one. Most such values are placeholders, names and paths.
    pub(super) fn add_unconfirmed(&mut self, value: &str) {
        if !value.contains("://") {
            self.add(value, false, |part| part.len() >= SHORTEST_UNCONFIRMED && looks_random(part));
        }
    }

    fn add(&mut self, value: &str, is_confirmed: bool, is_telling: impl Fn(&str) -> bool) {
        // A Basic header is a login in base64, and a key has many lines.
        let decoded =
            BASE64_STANDARD.decode(value).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let logins = [Some(value), decoded.as_deref()].into_iter().flatten();
        let lines =
            value.split(['\n', '\r', ' ', '\t', '"', '\'']).flat_map(|line| line.split("\\n"));
        let parts = lines.chain(decoded.as_deref()).chain(logins.filter_map(password_in));
        for part in parts.filter(|part| is_telling(part) && !part.contains("-----")) {
            let starts =
                (0..part.len()).step_by(PIECE).map(|at| at.min(part.len().saturating_sub(PIECE)));
            let pieces = starts.map(|at| soulsieve_text::span::slice(part, at..at + PIECE));
            for piece in pieces {
                *self.values.entry(piece.to_ascii_lowercase()).or_default() |= is_confirmed;
            }
        }
        self.searcher.take();
    }

    pub(super) fn append(&mut self, others: Self) {
        for (value, is_confirmed) in others.values {
            *self.values.entry(value).or_default() |= is_confirmed;
        }
        self.searcher.take();
    }

    /// Keeps a package from hiding whom it contacts by calling that name a password.
    pub(super) fn spare_domains_of(&mut self, hosts: &[String]) {
        let mut spared = Vec::new();
        for host in hosts {
            let domain_start =
                host.len() - soulsieve_base::registrable_domain(host).map_or(host.len(), str::len);
            let in_domain = self.spans_in(host).filter(|span| span.end > domain_start);
            let values = in_domain.map(|span| &host[span]);
            spared.extend(values.filter(|value| value.contains('.') || !self.is_confirmed(value)));
        }
        for value in spared {
            self.values.remove(value);
            self.searcher.take();
        }
    }

    /// In any letter case, since a URL's host is put into lower case.
    pub(super) fn spans_in(&self, text: &str) -> impl Iterator<Item = Span> {
        let build = || {
            let mut builder = AhoCorasick::builder();
            builder.ascii_case_insensitive(true);
            let builder = builder.kind(Some(AhoCorasickKind::NoncontiguousNFA));
            builder
                .build(self.values.keys())
                .expect("a package has too few hits to fill an automaton")
        };
        let searcher = (!self.values.is_empty()).then(|| self.searcher.get_or_init(build));
        let found =
            searcher.into_iter().flat_map(move |searcher| searcher.find_overlapping_iter(text));
        found.map(|found| found.range())
    }

    pub(super) fn confirmed_spans_in(&self, text: &str) -> impl Iterator<Item = Span> {
        self.spans_in(text).filter(|span| self.is_confirmed(&text[span.clone()]))
    }

    fn is_confirmed(&self, value: &str) -> bool {
        self.values.get(&value.to_ascii_lowercase()) == Some(&true)
    }

    /// Whether one that a finding has confirmed is in this text.
    pub fn is_confirmed_in(&self, text: &str) -> bool {
        self.confirmed_spans_in(text).next().is_some()
    }

    /// Whether any of them is in this text.
    pub fn occur_in(&self, text: &str) -> bool {
        self.spans_in(text).next().is_some()
    }
}

/// Of `user:password`, which `@host` may follow.
fn password_in(login: &str) -> Option<&str> {
    let (_, rest) = login.split_once(':')?;
    Some(rest.rsplit_once('@').map_or(rest, |(password, _)| password))
}

/// Such as an account's name, or `PRIVATE` in the header of a key.
fn is_a_word(text: &str) -> bool {
    let mut rest = text.chars().skip(1);
    text.chars().all(char::is_alphabetic)
        && (rest.clone().all(char::is_lowercase) || rest.all(char::is_uppercase))
}

fn looks_random(value: &str) -> bool {
    let has = |kind: fn(&u8) -> bool| value.as_bytes().iter().any(kind);
    let is_a_reference =
        value.starts_with(['$', '~', '.', '/', '%']) || value.contains(['{', '<', '(']);
    let is_a_variable = value.contains('_') && !has(u8::is_ascii_lowercase);
    let capitals = value.bytes().filter(u8::is_ascii_uppercase).count();
    let has_mixed_case = has(u8::is_ascii_lowercase) && capitals * 4 > value.len();
    let has_mixed_kinds = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
    !is_a_reference && !is_a_variable && (has_mixed_kinds || has_mixed_case)
}
