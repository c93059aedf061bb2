//! What packs know of paths, variables and hosts.

mod homes;
mod popular;

use std::collections::HashMap;
use std::sync::Arc;

use homes::HttpsUrl;
use soulsieve_behaviour::{Address, Fact, FactKind, Glob};
use soulsieve_dependencies::{Installer, Popular};
use soulsieve_matcher::{IndicatorKind, Indicators};

use crate::definition::{Home, Owner};

/// A domain may add this many letters to a service's name, as in `npmjs`.
const MAX_NAME_SUFFIX: usize = 2;
/// Words of a secret's name that say nothing of whose it is.
const GENERIC_WORDS: [&str; 8] =
    ["api", "key", "token", "secret", "access", "auth", "config", "json"];

/// The lists that one pack can name: its own, laid over those of earlier packs.
#[derive(Debug, Clone, Default)]
pub struct Knowledge {
    pub(crate) values: SharedLists<Glob>,
    pub(crate) hosts: SharedLists<String>,
    pub(crate) indicators: HashMap<String, Arc<Indicators>>,
    pub(crate) owners: Vec<Arc<Owner>>,
    pub(crate) homes: Vec<Arc<Home>>,
    /// The installers of later packs come first.
    pub installers: Vec<Arc<Installer>>,
    pub(crate) popular: Vec<Arc<Popular>>,
}

/// Lists by their names. Packs that see the same list share its `Arc`.
pub(crate) type SharedLists<T> = HashMap<String, Arc<Vec<T>>>;

impl Knowledge {
    pub(crate) fn indicators(&self, list: &str) -> Option<&Arc<Indicators>> {
        self.indicators.get(list)
    }

    /// Whether the list of values matches `value`. `None` if there is no such list.
    pub fn value_is_in(&self, list: &str, value: &str) -> Option<bool> {
        Some(self.values.get(list)?.iter().any(|glob| glob.matches(value)))
    }

    /// Whether the list of hosts or indicators holds the address's host. `None` if there is no such
    /// list.
    pub fn host_is_in(&self, list: &str, address: Option<&Address>) -> Option<bool> {
        let names_hosts = |list: &&Arc<Indicators>| {
            matches!(list.kind(), IndicatorKind::Hosts | IndicatorKind::Addresses)
        };
        if let Some(listed) = self.indicators.get(list).filter(names_hosts) {
            return Some(address.is_some_and(|address| listed.holds_host(&address.host)));
        }
        let domains = self.hosts.get(list)?;
        Some(address.is_some_and(|address| domains.iter().any(|domain| address.is_within(domain))))
    }

    /// The first list of hosts, by name, that holds the address.
    pub fn list_of_host(&self, address: &Address) -> Option<&str> {
        let lists = self.hosts.keys().chain(self.indicators.keys()).map(String::as_str);
        lists.filter(|list| self.host_is_in(list, Some(address)) == Some(true)).min()
    }

    /// Whether a list of hosts, such as that of paste sites, holds the address. Lists of indicators
    /// do not count.
    pub fn is_a_known_service(&self, address: &Address) -> bool {
        self.hosts.keys().any(|list| self.host_is_in(list, Some(address)) == Some(true))
    }

    /// Whether the URL is at the home of an agent host or a tool.
    pub(crate) fn is_official(&self, url: &str) -> bool {
        HttpsUrl::parse(url).is_some_and(|url| self.homes.iter().any(|home| home.contains(&url)))
    }

    /// The name of an agent host or a tool that occurs in `text`, which may be a word, a host name
    /// or a file name.
    pub(crate) fn trusted_name_in(&self, text: &str) -> Option<&str> {
        let letters = text.to_ascii_lowercase().replace(['-', '_', ' '], "");
        self.homes.iter().find_map(|home| home.name_in(&letters))
    }

    pub(crate) fn has_owner(&self, secret: &str) -> bool {
        self.owners_of(secret).next().is_some()
    }

    /// Whether what `source` takes is not the own secret of the service that `sink` contacts.
    pub(crate) fn is_foreign(&self, source: &Fact, sink: &Fact) -> bool {
        let Some(address) = &sink.address else { return true };
        let mut domains = self.owners_of(&source.value).flat_map(|owner| &owner.hosts);
        !domains.any(|domain| address.belongs_to(domain)) && !is_named_after(&source.value, address)
    }

    /// Whether a request to the address needs the secret, as a request to any bucket needs AWS's
    /// key.
    ///
    /// Anyone can register a domain that is named like a well-known file or variable, so a likeness
    /// of names counts only for a variable that has no owner.
    pub(crate) fn is_used_with(&self, secret: &Fact, address: &Address) -> bool {
        let goes_by_name = secret.kind == FactKind::Environment && !self.has_owner(&secret.value);
        let mut domains = self.owners_of(&secret.value).flat_map(|owner| &owner.hosts);
        domains.any(|domain| address.is_within(domain))
            || (goes_by_name && is_named_after(&secret.value, address))
    }

    fn owners_of(&self, secret: &str) -> impl Iterator<Item = &Arc<Owner>> {
        self.owners
            .iter()
            .filter(move |owner| owner.secrets.iter().any(|glob| glob.matches(secret)))
    }
}

/// Whether the secret is named after the address's domain. `NOTEHUB_API_KEY` and
/// `~/.config/notehub/key` are named after `api.notehub.test`, and not after `notehub.other.test`.
fn is_named_after(secret: &str, address: &Address) -> bool {
    let service = address.domain().split('.').next().unwrap_or_default().replace('-', "");
    let secret = secret.to_ascii_lowercase();
    let words = secret.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| word.len() >= 3 && !GENERIC_WORDS.contains(word)).any(|word| {
        service.strip_prefix(word).is_some_and(|ending| ending.len() <= MAX_NAME_SUFFIX)
    })
}
