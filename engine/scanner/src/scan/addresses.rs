//! Finds the hosts and URLs that a hit points at. Moderation groups packages by them.

use std::collections::BTreeSet;

use soulsieve_behaviour::Address;
use soulsieve_rules::hit::Hit;
use soulsieve_text::line_around;
use soulsieve_text::span::Span;

use super::Scan;
use crate::Link;

/// How far from a hit, in bytes, a link on its line still counts.
const REACH: usize = 300;
const MOST_LINKS: usize = 8;

impl Scan<'_> {
    /// The addresses at both ends of a hit's flow, in the text that the hit decodes to, and on its
    /// line.
    pub(super) fn addresses_behind(&self, hit: &Hit) -> Vec<String> {
        let analysis = &self.context.analysis;
        let facts = hit.evidence.iter().flat_map(|evidence| {
            let source = evidence.flow.map(|flow| analysis.flows[flow].from);
            source.into_iter().chain([evidence.fact]).map(|id| &analysis.facts[id])
        });
        let contacted = facts.filter(|fact| fact.address.is_some()).map(|fact| &*fact.value);
        let encoded = hit.passage.iter().filter(|passage| passage.encoding.is_some());
        let decoded = encoded.map(|passage| whole_words_around(passage.text.raw(), &passage.span));
        let line = hit.file.zip(hit.span.as_ref());
        let line = line
            .map(|(file, span)| whole_words_around(self.context.subject.file(file).raw(), span));

        let links = contacted.chain(decoded).chain(line).flat_map(Link::all_in).take(MOST_LINKS);
        let mut addresses = BTreeSet::new();
        for Link { host, url, .. } in
            links.filter_map(|link| link.without_secrets(&self.masks().secrets))
        {
            // An encoded payload may hold a secret that the package's other text does not.
            let has_a_plain_path = |url: &String| {
                url.split_once('/').is_some_and(|(_, path)| self.safe_message(path) == path)
            };
            addresses.extend(url.filter(has_a_plain_path));
            if !self.is_open_to_anyone(&host) {
                addresses.insert(host);
            }
        }
        addresses.into_iter().collect()
    }

    /// Whether the host is a service that anyone can use, such as a paste site. A subdomain of a
    /// service, such as a tunnel's, belongs to one person.
    fn is_open_to_anyone(&self, host: &str) -> bool {
        let knowledge = &self.scanner.rules.knowledge;
        soulsieve_base::registrable_domain(host) == Some(host)
            && Address::parse(host, Some("https"))
                .is_some_and(|address| knowledge.is_a_known_service(&address))
    }
}

/// The hit's line. Of a long line this is a part, which does not end in the middle of a link.
fn whole_words_around<'a>(text: &'a str, span: &Span) -> &'a str {
    let start = span.start..text.floor_char_boundary(span.end.min(span.start + 4 * REACH));
    let near = line_around(text, &start, REACH);
    let is_in_word = |c: char| !c.is_whitespace();
    let mut part = &text[near.clone()];
    if text[near.end..].starts_with(is_in_word) {
        part = part.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-._/".contains(c));
    }
    part
}
