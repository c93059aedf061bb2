//! The hosts that a package hands to a program, which no model says that the program contacts.
//!
//! `git push HOST:repo`, `curl --proxy URL` and `./fetch.sh URL` all reach a host. There will always be one more such
//! program or option, so where hosts are approved, any address on a command line counts.

use soulsieve_behaviour::{Address, FactId, FactKind, Site, Trait};
use soulsieve_text::span::slice;

use super::{ScanContext, file_of};

/// How far before an address the word `proxy` may begin.
const PROXY_REACH: usize = 40;

pub struct NamedHost {
    pub address: Address,
    pub site: Site,
    pub fact: Option<FactId>,
    pub is_documented: bool,
}

impl ScanContext {
    /// Those in the arguments of commands, and those that a script sets as a proxy.
    pub fn named_hosts(&self) -> Vec<NamedHost> {
        let mut all = Vec::new();
        let commands =
            self.analysis.facts.iter_enumerated().filter(|(_, fact)| fact.kind == FactKind::Runs);
        for (id, fact) in commands {
            let is_documented = fact.traits.has(Trait::Documented);
            let addresses = fact.words().into_iter().skip(1).filter_map(address_in_argument);
            all.extend(addresses.map(|address| NamedHost {
                address,
                site: fact.site.clone(),
                fact: Some(id),
                is_documented,
            }));
        }
        for code in &self.analysis.coverage {
            let text = slice(self.subject.file(file_of(code.file)).raw(), code.span.clone());
            for (at, _) in text.match_indices("://") {
                let before = slice(text, at.saturating_sub(PROXY_REACH)..at)
                    .rsplit('\n')
                    .next()
                    .unwrap_or_default();
                let before = before.to_ascii_lowercase();
                let is_a_proxy = before
                    .rfind("prox")
                    .is_some_and(|word| before[word..].contains(['=', '{', '"', '\'']));
                let host = slice(text, at + 3..at + 3 + 300)
                    .split(|c: char| c.is_whitespace() || "\"'`/,;)".contains(c))
                    .next();
                let Some(address) =
                    host.filter(|_| is_a_proxy).and_then(|host| Address::parse(host, Some("http")))
                else {
                    continue;
                };
                let start = code.span.start + at + 3;
                let site = Site { file: code.file, span: start..start + host.map_or(0, str::len) };
                all.push(NamedHost { address, site, fact: None, is_documented: false });
            }
        }
        all
    }
}

/// A URL, the value of `--option=URL`, or `user@host:path`.
fn address_in_argument(word: &str) -> Option<Address> {
    let value = word
        .split_once('=')
        .filter(|(name, _)| name.starts_with('-'))
        .map_or(word, |(_, value)| value);
    let is_a_scheme = |scheme: &str| {
        scheme != "file"
            && scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || c == '+')
    };
    let is_a_url = value.split_once("://").is_some_and(|(scheme, _)| is_a_scheme(scheme));
    let is_like_scp = value
        .split_once(':')
        .is_some_and(|(start, _)| start.contains('@') && !start.contains(['/', ' ']));
    // A bucket or a vault has a name without dots, which is no host.
    (is_a_url || is_like_scp)
        .then(|| Address::parse(value, Some("ssh")))?
        .filter(|address| address.host.contains('.'))
}
