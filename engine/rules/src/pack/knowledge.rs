//! What packs know of paths, variables and hosts.

use std::collections::HashMap;
use std::sync::Arc;

use index_vec::IndexVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_behaviour::{Address, Fact, FactKind, Glob};
use soulsieve_dependencies::{Installer, Popular};
use soulsieve_matcher::{IndicatorKind, Indicators};

use super::homes::{Home, Visit};
use super::{Pack, PackId, Packs, Problem};

/// A domain may add this many letters to a service's name, as in `npmjs`.
const LONGEST_NAME_ENDING: usize = 2;
/// Words of a secret's name that say nothing of whose it is.
const GENERIC_WORDS: [&str; 8] =
    ["api", "key", "token", "secret", "access", "auth", "config", "json"];

/// A service's secrets, and where that service takes them.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Owner {
    /// Names of variables, and paths of files.
    secrets: Vec<Glob>,
    /// Registrable domains.
    hosts: Vec<String>,
}

/// The lists that one pack can name: its own, laid over those of earlier packs.
#[derive(Debug, Clone, Default)]
pub struct Knowledge {
    values: HashMap<String, Arc<Vec<Glob>>>,
    hosts: HashMap<String, Arc<Vec<String>>>,
    indicators: HashMap<String, Arc<Indicators>>,
    owners: Vec<Arc<Owner>>,
    homes: Vec<Arc<Home>>,
    /// Those of later packs come first.
    pub installers: Vec<Arc<Installer>>,
    pub(super) popular: Vec<Arc<Popular>>,
}

type Lists<T> = HashMap<String, Arc<Vec<T>>>;

impl Knowledge {
    /// What each pack sees. An extension reaches back to every pack that sees the same list.
    pub(super) fn of_each(
        packs: &Packs,
        problems: &mut Vec<Problem>,
    ) -> IndexVec<PackId, Arc<Self>> {
        let mut each: Vec<Self> = Vec::new();
        for pack in packs {
            for (source, section) in pack.sections.parsed.iter() {
                let mut lacks = |what: &str, name: &str| {
                    let why = format!("there is no earlier list of {what} `{name}` to extend");
                    problems.push(source.problem(why, &["extend", name]));
                };
                for (name, more) in &section.extend.values {
                    extend(each.iter_mut().map(|seen| &mut seen.values), name, more)
                        .unwrap_or_else(|| lacks("values", name));
                }
                for (name, more) in &section.extend.hosts {
                    extend(each.iter_mut().map(|seen| &mut seen.hosts), name, more)
                        .unwrap_or_else(|| lacks("hosts", name));
                }
                for seen in &mut each {
                    seen.homes.extend(section.extend.homes.iter().cloned());
                    seen.popular.extend(section.popular.iter().cloned());
                }
            }
            each.push(each.last().cloned().unwrap_or_default().with(pack));
        }
        each.into_iter().map(Arc::new).collect()
    }

    fn with(mut self, pack: &Pack) -> Self {
        for (_, section) in pack.sections.parsed.iter() {
            self.values.extend(section.values.clone());
            self.hosts.extend(section.hosts.clone());
            self.owners.extend(section.owners.iter().cloned());
            self.homes.extend(section.homes.iter().cloned());
            self.installers.splice(..0, section.installers.iter().cloned());
            self.popular.extend(section.popular.iter().cloned());
        }
        self.indicators.extend(pack.lists.clone());
        self
    }

    pub(super) fn indicators(&self, list: &str) -> Option<&Arc<Indicators>> {
        self.indicators.get(list)
    }

    /// `None` if there is no such list.
    pub fn value_is_in(&self, list: &str, value: &str) -> Option<bool> {
        Some(self.values.get(list)?.iter().any(|glob| glob.matches(value)))
    }

    /// `None` if there is no such list.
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

    /// Whether a list of kinds of hosts, such as paste sites, holds it. Lists of indicators do not count.
    pub fn is_a_known_service(&self, address: &Address) -> bool {
        self.hosts.keys().any(|list| self.host_is_in(list, Some(address)) == Some(true))
    }

    pub(crate) fn is_official(&self, url: &str) -> bool {
        Visit::to(url).is_some_and(|visit| self.homes.iter().any(|home| home.holds(&visit)))
    }

    /// The name of a host or a tool that stands in a word, a host's name or a file's.
    pub(crate) fn name_borrowed_by(&self, text: &str) -> Option<&str> {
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

    /// Whether a request to the address is one that the secret is needed for, as AWS's key is for any bucket.
    ///
    /// Anyone can register a name like that of a well-known file or variable, so a name tells only of a variable
    /// that has no owner.
    pub(crate) fn is_used_with(&self, secret: &Fact, address: &Address) -> bool {
        let goes_by_name = secret.kind == FactKind::Environment && !self.has_owner(&secret.value);
        let mut domains = self.owners_of(&secret.value).flat_map(|owner| &owner.hosts);
        domains.any(|domain| address.is_within(domain))
            || goes_by_name && is_named_after(&secret.value, address)
    }

    fn owners_of(&self, secret: &str) -> impl Iterator<Item = &Arc<Owner>> {
        self.owners
            .iter()
            .filter(move |owner| owner.secrets.iter().any(|glob| glob.matches(secret)))
    }
}

/// `None` if the latest pack sees no list of that name.
fn extend<'a, T: Clone + 'a>(
    seen: impl DoubleEndedIterator<Item = &'a mut Lists<T>>,
    name: &str,
    more: &[T],
) -> Option<()> {
    let mut lists = seen.rev().filter_map(|lists| lists.get_mut(name)).peekable();
    let old = Arc::clone(lists.peek()?);
    let new = Arc::new([&old, more].concat());
    lists.filter(|list| Arc::ptr_eq(list, &old)).for_each(|list| *list = new.clone());
    Some(())
}

/// `NOTEHUB_API_KEY` and `~/.config/notehub/key` are named after `api.notehub.test`, and not after
/// `notehub.other.test`.
fn is_named_after(secret: &str, address: &Address) -> bool {
    let service = address.domain().split('.').next().unwrap_or_default().replace('-', "");
    let secret = secret.to_ascii_lowercase();
    let words = secret.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| word.len() >= 3 && !GENERIC_WORDS.contains(word)).any(|word| {
        service.strip_prefix(word).is_some_and(|ending| ending.len() <= LONGEST_NAME_ENDING)
    })
}
