//! What a waiver knows an occurrence by.
//!
//! The *fingerprint* is of the flagged lines. `bash install.sh` reads the same wherever that file was
//! downloaded from, so an occurrence that rests on what code does also has a *basis*: a hash of where
//! its data comes from and goes to.

use std::collections::BTreeSet;
use std::net::{IpAddr, SocketAddr};

use soulsieve_behaviour::{Fact, FactId, FactKind};
use soulsieve_package::Role;
use soulsieve_rules::hit::file_of;
use soulsieve_text::line_around;
use soulsieve_text::span::slice;

use super::Scan;
use super::judge::Judged;
use crate::fingerprint;

/// How much of a source's line counts, on each side of it.
const REACH: usize = 400;

impl Scan<'_> {
    /// `None` if the flagged lines are all that it rests on.
    pub(super) fn basis_of(&self, one: &Judged) -> Option<String> {
        let analysis = &self.context.analysis;
        let ends = one.evidence.iter().flat_map(|evidence| {
            let source = evidence.flow.map(|flow| analysis.flows[flow].from);
            source.map(|source| (source, true)).into_iter().chain([(evidence.fact, false)])
        });
        let ends: BTreeSet<(FactId, bool)> = ends.collect();
        let has_unknown_host = ends.iter().any(|&(id, _)| {
            analysis.facts[id].kind == FactKind::Contacts && analysis.facts[id].address.is_none()
        });
        let mut parts: BTreeSet<String> = ends
            .into_iter()
            .map(|(id, is_source)| self.describe_end(&analysis.facts[id], is_source))
            .collect();
        if has_unknown_host {
            parts.insert(self.addresses.get_or_init(|| self.hash_addresses()).clone());
        }
        if let Some((file, span)) = &one.hit.related {
            let text = slice(self.context.subject.file(*file).raw(), span.clone());
            parts.insert(self.without_secrets(text));
        }
        (!parts.is_empty()).then(|| fingerprint(parts.iter().map(String::as_str)))
    }

    /// A value may be computed, and then only its line tells one source from another.
    fn describe_end(&self, fact: &Fact, is_source: bool) -> String {
        let text = self.context.subject.file(file_of(fact.site.file)).raw();
        let end = text.ceil_char_boundary(fact.site.span.end);
        let lines =
            line_around(text, &(text.floor_char_boundary(fact.site.span.start)..end), REACH);
        let lines = if is_source { &text[lines] } else { "" };
        format!(
            "{} {} {}",
            fact.kind.name(),
            self.without_secrets(&fact.value),
            self.without_secrets(lines)
        )
    }

    /// A host that is computed may be any that the package's code and settings name.
    fn hash_addresses(&self) -> String {
        let with_code: BTreeSet<_> =
            self.context.analysis.facts.iter().map(|fact| file_of(fact.site.file)).collect();
        let files = self.context.subject.package.files.iter_enumerated();
        let files = files.filter(|(id, file)| file.role != Role::Prose || with_code.contains(id));
        let hosts: BTreeSet<&str> = files.flat_map(|(_, file)| hosts_in(file.raw())).collect();
        fingerprint([&*self.without_secrets(&Vec::from_iter(hosts).join(" "))])
    }

    /// A value that was cut short to be `shown` would compare as equal to one with another end, so it gets a hash of the whole.
    pub(super) fn told_apart(&self, shown: String, whole: &str) -> String {
        match self.scanner.is_for_comparing && shown.ends_with('…') {
            true => format!("{shown} {}", fingerprint([&*self.without_secrets(whole)])),
            false => shown,
        }
    }

    /// A hash of a short secret could be reversed by trying them all.
    fn without_secrets(&self, text: &str) -> String {
        let masked = self.quoter(text, Vec::new()).masked(0..text.len());
        masked.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// The hosts of URLs, and the strings that are nothing but an address or a name with dots.
fn hosts_in(text: &str) -> impl Iterator<Item = &str> {
    let is_in_host = |c: char| c.is_alphanumeric() || ".:-_@".contains(c);
    let of_urls = text
        .split("://")
        .skip(1)
        .filter_map(move |rest| rest.split(|c| !is_in_host(c)).next()?.rsplit('@').next());
    let is_an_address =
        |word: &&str| word.parse::<IpAddr>().is_ok() || word.parse::<SocketAddr>().is_ok();
    let addresses = text.split(move |c| !is_in_host(c)).filter(is_an_address);
    let names = text.split(['"', '\'']).filter(move |quoted| {
        let ends_in_letters = quoted.ends_with(char::is_alphabetic);
        quoted.contains('.') && ends_in_letters && quoted.chars().all(is_in_host)
    });
    of_urls.chain(addresses).chain(names)
}
