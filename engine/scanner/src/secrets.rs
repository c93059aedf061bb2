//! The values that a package's masking rules matched, so that they are masked wherever else they
//! stand.
//!
//! A pattern recognises `hunter2!x` as a password only after `password =`. In another file it
//! stands alone in `echo hunter2!x | sudo -S`, and a flow carries it into a URL. Only the value
//! ties these places together.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use soulsieve_text::span::{Span, slice};

/// A shorter value would mask parts of ordinary words.
const SHORTEST: usize = 6;
/// The least length of a value that no finding says is a secret.
const SHORTEST_UNCONFIRMED: usize = 8;
/// A longer value is stored in pieces of this length, so that a copy which was cut short is still
/// masked.
const PIECE: usize = 64;
/// How far before a value its name may start.
const NAME_REACH: usize = 16;
/// What a URL's query cannot hold as it is.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// How sure it is that a value is a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Certainty {
    /// The value is set as a password, but is made of words, which a text may also use in their own
    /// sense.
    Words,
    /// A pattern matched the value, and it looks random.
    Matched,
    /// A finding says that the value is a secret.
    Confirmed,
}

/// The values that must be masked anywhere in one package.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secrets {
    /// The keys are in lower case.
    values: BTreeMap<String, Certainty>,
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
    pub(crate) fn add_confirmed(&mut self, value: &str) {
        self.add(value, Certainty::Confirmed, |part| {
            part.len() >= SHORTEST && (!is_a_word(part) || (part == value && part.len() >= 10))
        });
        self.add(value, Certainty::Words, |part| part == value && part.len() >= SHORTEST);
    }

    /// Adds a value that only a pattern took for a secret. Most such values are placeholders, names
    /// and paths.
    pub(crate) fn add_unconfirmed(&mut self, text: &str, span: Span) {
        let name = slice(text, span.start.saturating_sub(NAME_REACH)..span.start);
        let value = slice(text, span);
        if value.contains("://") {
            return;
        }
        self.add(value, Certainty::Matched, |part| {
            part.len() >= SHORTEST_UNCONFIRMED && looks_random(part)
        });
        if name.ends_with(['"', '\'', '=']) && name.to_ascii_lowercase().contains("pass") {
            self.add(value, Certainty::Words, |part| {
                part == value && part.len() >= SHORTEST && !is_a_reference(part)
            });
        }
    }

    /// Adds the value, its lines and any password in it, as far as `is_distinctive` accepts each.
    fn add(&mut self, value: &str, certainty: Certainty, is_distinctive: impl Fn(&str) -> bool) {
        // A Basic header is a login in base64, and a key has many lines.
        let decoded =
            BASE64_STANDARD.decode(value).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let logins = [Some(value), decoded.as_deref()].into_iter().flatten();
        let lines =
            value.split(['\n', '\r', ' ', '\t', '"', '\'']).flat_map(|line| line.split("\\n"));
        let whole = [value].into_iter().filter(|value| !value.contains('\n'));
        let parts = whole.chain(lines).chain(decoded.as_deref());
        for part in parts.chain(logins.filter_map(password_in)) {
            if is_distinctive(part) && !part.contains("-----") {
                for spelling in spellings(part) {
                    self.insert(&spelling, certainty);
                }
            }
        }
        self.searcher.take();
    }

    fn insert(&mut self, value: &str, certainty: Certainty) {
        for at in (0..value.len()).step_by(PIECE) {
            let start = at.min(value.len().saturating_sub(PIECE));
            let piece = slice(value, start..start + PIECE).to_ascii_lowercase();
            let known = self.values.entry(piece).or_insert(certainty);
            *known = certainty.max(*known);
        }
    }

    /// Keeps a package from hiding whom it contacts by calling that name a password.
    pub(crate) fn spare_domains_of(&mut self, hosts: &[String]) {
        let mut spared = Vec::new();
        for host in hosts {
            let domain_start =
                host.len() - soulsieve_base::registrable_domain(host).map_or(host.len(), str::len);
            let in_domain = self.carried_spans_in(host).filter(|span| span.end > domain_start);
            let values = in_domain.map(|span| &host[span]);
            spared.extend(values.filter(|value| value.contains('.') || !self.is_confirmed(value)));
        }
        for value in spared {
            self.values.remove(value);
            self.searcher.take();
        }
    }

    /// Where the secrets stand in ordinary text. Passwords that are made of words do not count
    /// here.
    pub(crate) fn spans_in(&self, text: &str) -> impl Iterator<Item = Span> {
        let spans = self.carried_spans_in(text);
        spans.filter(|span| self.certainty(&text[span.clone()]) > Some(Certainty::Words))
    }

    /// Where the secrets stand in a value that code has put together. Passwords that are made of
    /// words count too, since their words are there for no other reason. Letter case is ignored,
    /// since a URL's host is put into lower case.
    pub(crate) fn carried_spans_in(&self, text: &str) -> impl Iterator<Item = Span> {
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

    pub(crate) fn confirmed_spans_in(&self, text: &str) -> impl Iterator<Item = Span> {
        self.spans_in(text).filter(|span| self.is_confirmed(&text[span.clone()]))
    }

    fn is_confirmed(&self, value: &str) -> bool {
        self.certainty(value) == Some(Certainty::Confirmed)
    }

    fn certainty(&self, value: &str) -> Option<Certainty> {
        self.values.get(&value.to_ascii_lowercase()).copied()
    }

    /// Whether this text holds a secret that a finding has confirmed.
    pub fn is_confirmed_in(&self, text: &str) -> bool {
        self.confirmed_spans_in(text).next().is_some()
    }

    /// Whether this text holds any of the secrets.
    pub fn occur_in(&self, text: &str) -> bool {
        self.spans_in(text).next().is_some()
    }
}

/// The value as it is written, as code reads it and as a URL holds it. Where a URL has the value in
/// the host's place, it is cut at the first `#`, `?` or `.`, so that start counts too.
fn spellings(value: &str) -> Vec<String> {
    let mut spellings = vec![value.to_owned()];
    if value.contains(|c: char| !c.is_ascii_alphanumeric()) {
        let unescaped = value.split("\\\\").map(|part| part.replace('\\', ""));
        let unescaped = unescaped.collect::<Vec<_>>().join("\\");
        spellings.push(utf8_percent_encode(&unescaped, RESERVED).to_string());
        spellings.push(percent_decode_str(value).decode_utf8_lossy().into_owned());
        spellings.push(unescaped);
        if let Some(start) = value.split(['#', '?', '.']).next()
            && !value.contains('@')
            && start.len() >= SHORTEST_UNCONFIRMED
            && looks_random(start)
        {
            spellings.push(start.to_owned());
        }
    }
    spellings.retain(|spelling| spelling.len() >= SHORTEST);
    spellings
}

/// The password in `user:password`, which `@host` may follow.
fn password_in(login: &str) -> Option<&str> {
    let (_, rest) = login.split_once(':')?;
    Some(rest.rsplit_once('@').map_or(rest, |(password, _)| password))
}

/// Whether the text is a plain word, such as an account's name or `PRIVATE` in the header of a key.
fn is_a_word(text: &str) -> bool {
    let mut rest = text.chars().skip(1);
    text.chars().all(char::is_alphabetic)
        && (rest.clone().all(char::is_lowercase) || rest.all(char::is_uppercase))
}

/// Whether the value only refers to a secret, as a variable or a path does.
fn is_a_reference(value: &str) -> bool {
    let is_a_variable = value.contains('_') && !value.bytes().any(|byte| byte.is_ascii_lowercase());
    is_a_variable || value.starts_with(['$', '~', '.', '/', '%']) || value.contains(['{', '<', '('])
}

fn looks_random(value: &str) -> bool {
    let has = |kind: fn(&u8) -> bool| value.as_bytes().iter().any(kind);
    let capitals = value.bytes().filter(u8::is_ascii_uppercase).count();
    let has_mixed_case = has(u8::is_ascii_lowercase) && capitals * 4 > value.len();
    let has_mixed_kinds = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
    !is_a_reference(value) && (has_mixed_kinds || has_mixed_case)
}
