//! The basis of an occurrence, by which a waiver identifies it along with its fingerprint.
//!
//! The *fingerprint* is a hash of the flagged lines. But `bash install.sh` reads the same wherever
//! that file was downloaded from, so an occurrence that rests on what code does also has a *basis*:
//! a hash of where its data comes from and goes to.

use std::collections::BTreeSet;
use std::net::{IpAddr, SocketAddr};

use soulsieve_behaviour::{Fact, FactId, FactKind};
use soulsieve_package::Role;
use soulsieve_rules::hit::file_of;
use soulsieve_text::line_around;
use soulsieve_text::span::slice;

use super::Scan;
use super::judge::JudgedHit;
use crate::fingerprint;

/// How much of a source's line counts, on each side of it.
const REACH: usize = 400;

impl Scan<'_> {
    /// Returns `None` if the hit rests on nothing but the flagged lines.
    pub(super) fn basis_of(&self, judged: &JudgedHit) -> Option<String> {
        let analysis = &self.context.analysis;
        // Each end of a flow comes with whether it is the source.
        let mut ends: BTreeSet<(FactId, bool)> = BTreeSet::new();
        for evidence in &judged.evidence {
            if let Some(flow) = evidence.flow {
                ends.insert((analysis.flows[flow].from, true));
            }
            ends.insert((evidence.fact, false));
        }
        let has_unknown_host = ends.iter().any(|&(id, _)| {
            analysis.facts[id].kind == FactKind::Contacts && analysis.facts[id].address.is_none()
        });
        let mut parts: BTreeSet<String> = ends
            .into_iter()
            .map(|(id, is_source)| self.describe_end(&analysis.facts[id], is_source))
            .collect();
        if has_unknown_host {
            parts.insert(self.hosts_hash.get_or_init(|| self.hash_named_hosts()).clone());
        }
        if let Some((file, span)) = &judged.hit.related {
            let text = slice(self.context.subject.file(*file).raw(), span.clone());
            parts.insert(self.without_secrets(text));
        }
        (!parts.is_empty()).then(|| fingerprint(parts.iter().map(String::as_str)))
    }

    /// Describes a source or a sink. A source's line is included, because its value may be
    /// computed, and then only the line tells one source from another.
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

    /// Hashes every host that the package's code and settings name, since a computed host may be
    /// any of them.
    fn hash_named_hosts(&self) -> String {
        let with_code: BTreeSet<_> =
            self.context.analysis.facts.iter().map(|fact| file_of(fact.site.file)).collect();
        let files = self.context.subject.package.files.iter_enumerated();
        let files = files.filter(|(id, file)| file.role != Role::Prose || with_code.contains(id));
        let hosts: BTreeSet<&str> = files.flat_map(|(_, file)| hosts_in(file.raw())).collect();
        let hosts: Vec<&str> = hosts.into_iter().collect();
        fingerprint([&*self.without_secrets(&hosts.join(" "))])
    }

    /// When versions are compared, appends a hash of the `whole` value to a `shown` value that was
    /// cut short. Otherwise two values with different ends would compare as equal.
    pub(super) fn with_hash_if_clipped(&self, shown: String, whole: &str) -> String {
        if self.scanner.is_for_comparing && shown.ends_with('…') {
            format!("{shown} {}", fingerprint([&*self.without_secrets(whole)]))
        } else {
            shown
        }
    }

    /// Prepares a text for hashing. Secrets are masked, because the hash of a short secret could be
    /// reversed by trying every secret.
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
