//! What packs know of paths, variables and hosts.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_behaviour::{Address, Fact, Glob};

use super::Section;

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
    owners: Vec<Arc<Owner>>,
}

impl Knowledge {
    #[must_use]
    pub(super) fn with<'a>(mut self, sections: impl Iterator<Item = &'a Section>) -> Self {
        for section in sections {
            self.values.extend(section.values.clone());
            self.hosts.extend(section.hosts.clone());
            self.owners.extend(section.owners.iter().cloned());
        }
        self
    }

    /// `None` if there is no such list.
    pub(crate) fn value_is_in(&self, list: &str, value: &str) -> Option<bool> {
        Some(self.values.get(list)?.iter().any(|glob| glob.matches(value)))
    }

    /// `None` if there is no such list.
    pub(crate) fn host_is_in(&self, list: &str, address: Option<&Address>) -> Option<bool> {
        let domains = self.hosts.get(list)?;
        Some(address.is_some_and(|address| domains.iter().any(|domain| address.is_within(domain))))
    }

    /// The first list of hosts, by name, that holds the address.
    pub fn list_of_host(&self, address: &Address) -> Option<&str> {
        let lists = self.hosts.keys().map(String::as_str);
        lists.filter(|list| self.host_is_in(list, Some(address)) == Some(true)).min()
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

    fn owners_of(&self, secret: &str) -> impl Iterator<Item = &Arc<Owner>> {
        self.owners
            .iter()
            .filter(move |owner| owner.secrets.iter().any(|glob| glob.matches(secret)))
    }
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
