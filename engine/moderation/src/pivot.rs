//! Finds every package of a run that has some host, URL, file, publisher or dependency.

use soulsieve_behaviour::Address;
use soulsieve_dependencies::Purl;
use soulsieve_matcher::url_key;
use soulsieve_scanner::{Dependency, Link};

use crate::{Case, CaseId, Indicator, Mark, Moderation};
use soulsieve_store::{Store, StoreError};

/// Something to look for. A word may be a host and a publisher alike, so it is tried as each.
#[derive(Debug)]
pub struct Pivot {
    word: String,
    hash: Option<[u8; 32]>,
    host: Option<String>,
    /// If the word has a path, as much of the URL as a mark keeps.
    url: Option<Box<str>>,
}

impl Pivot {
    pub fn new(given: &str) -> Self {
        let word = given.trim().replace("[.]", ".");
        let rest = word.split_once("://").map_or(&*word, |(_, rest)| rest);
        let parts = rest.split(['?', '#']).next().unwrap_or_default().split('/');
        let start = parts.take(1 + Link::PATH_PARTS).collect::<Vec<_>>().join("/");
        Self {
            hash: hex::FromHex::from_hex(word.trim_start_matches("sha256:")).ok(),
            host: Address::parse(rest.trim_start_matches("*."), Some("http"))
                .map(|address| address.host),
            url: url_key(&start).ok().filter(|url| url.contains('/')),
            word,
        }
    }

    /// Says in words what the package has that matches, if anything does.
    fn found_in(&self, case: &Case) -> Option<String> {
        let publisher = case
            .publisher
            .as_ref()
            .filter(|name| name.eq_ignore_ascii_case(self.word.trim_start_matches('@')));
        let wanted_host = self.host.as_deref();
        let is_within = |host: &str| {
            wanted_host
                .and_then(|wanted| host.strip_suffix(wanted))
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        let is_wanted = |mark: &Mark<'_>| match mark {
            Mark::File(hash) => self.hash.as_ref() == Some(hash),
            Mark::Host(host) => self.url.is_none() && is_within(host),
            Mark::Url(url) => {
                let rest = self.url.as_deref().and_then(|wanted| url.strip_prefix(wanted));
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '@']))
            }
            Mark::Passage(_) | Mark::Line(_) | Mark::Account(_) => false,
        };
        let by_mark = || Some(Indicator::of(case.own_marks().find(is_wanted)?, case).to_string());
        publisher.map(|name| format!("publisher {name}")).or_else(by_mark)
    }
}

impl Moderation {
    /// Each package that depends on `wanted`, with where it says so. If `wanted` has a version,
    /// this includes the packages whose range may resolve to it.
    pub fn dependents(
        &self,
        store: &Store,
        wanted: &Purl,
    ) -> Result<Vec<(CaseId, String)>, StoreError> {
        let is_wanted = |dependency: &&Dependency| {
            let purl = dependency.purl.as_ref().and_then(|purl| purl.parse().ok());
            purl.is_some_and(|purl| wanted.covers(&purl, dependency.range.as_deref()))
        };
        let mut found = Vec::new();
        for (id, case) in self.cases.iter_enumerated() {
            let dependencies = self.report(store, case)?.behaviour.dependencies;
            let places: Vec<String> = dependencies
                .iter()
                .filter(is_wanted)
                .map(|dependency| {
                    format!("{} ({}:{})", dependency.value, dependency.file, dependency.line)
                })
                .collect();
            if !places.is_empty() {
                found.push((id, places.join(", ")));
            }
        }
        Ok(found)
    }

    /// Each package that matches the pivot, with what exactly it has.
    pub fn pivot(&self, pivot: &Pivot) -> Vec<(CaseId, String)> {
        self.cases
            .iter_enumerated()
            .filter_map(|(id, case)| Some((id, pivot.found_in(case)?)))
            .collect()
    }
}
