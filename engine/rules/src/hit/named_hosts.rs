//! The hosts that a package hands to a program, whether or not a model says that the program
//! contacts them.
//!
//! `git push HOST:repo`, `curl --proxy URL` and `./fetch.sh URL` all reach a host. No set of models
//! can cover every such program and option, so where hosts need approval, any address on a command
//! line counts.

use soulsieve_behaviour::{Address, FactId, FactKind, Site, Trait};
use soulsieve_text::span::slice;

use super::{ScanContext, file_of};

/// How far before an address the word `proxy` may begin.
const PROXY_REACH: usize = 40;

/// How many bytes after `://` are read for a proxy's host.
const MAX_PROXY_HOST_BYTES: usize = 300;

/// A host that is named on a command line, or set as a proxy.
pub struct NamedHost {
    pub address: Address,
    pub site: Site,
    pub fact: Option<FactId>,
    pub is_documented: bool,
}

impl ScanContext {
    /// The hosts in the arguments of commands, and then those that a script sets as a proxy.
    pub fn named_hosts(&self) -> Vec<NamedHost> {
        let mut hosts = self.hosts_in_arguments();
        self.add_proxy_hosts(&mut hosts);
        hosts
    }

    fn hosts_in_arguments(&self) -> Vec<NamedHost> {
        let mut hosts = Vec::new();
        let commands =
            self.analysis.facts.iter_enumerated().filter(|(_, fact)| fact.kind == FactKind::Runs);
        for (id, fact) in commands {
            let is_documented = fact.traits.has(Trait::Documented);
            for address in fact.words().into_iter().skip(1).filter_map(address_in_argument) {
                hosts.push(NamedHost {
                    address,
                    site: fact.site.clone(),
                    fact: Some(id),
                    is_documented,
                });
            }
        }
        hosts
    }

    fn add_proxy_hosts(&self, hosts: &mut Vec<NamedHost>) {
        let ends_host = |c: char| c.is_whitespace() || "\"'`/,;)".contains(c);
        for code in &self.analysis.coverage {
            let text = slice(self.subject.file(file_of(code.file)).raw(), code.span.clone());
            for (at, separator) in text.match_indices("://") {
                if !sets_a_proxy(slice(text, at.saturating_sub(PROXY_REACH)..at)) {
                    continue;
                }
                let host_start = at + separator.len();
                let rest = slice(text, host_start..host_start + MAX_PROXY_HOST_BYTES);
                let host = rest.split(ends_host).next().unwrap_or_default();
                let Some(address) = Address::parse(host, Some("http")) else { continue };
                let start = code.span.start + host_start;
                let site = Site { file: code.file, span: start..start + host.len() };
                hosts.push(NamedHost { address, site, fact: None, is_documented: false });
            }
        }
    }
}

/// Whether the last line of the text `before` a URL assigns that URL to a proxy setting.
fn sets_a_proxy(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default().to_ascii_lowercase();
    line.rfind("prox").is_some_and(|word| line[word..].contains(['=', '{', '"', '\'']))
}

/// The address in an argument that is a URL, `--option=URL` or `user@host:path`.
fn address_in_argument(word: &str) -> Option<Address> {
    let value = match word.split_once('=') {
        Some((option, value)) if option.starts_with('-') => value,
        _ => word,
    };
    let is_a_scheme = |scheme: &str| {
        scheme != "file"
            && scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || c == '+')
    };
    let is_a_url = value.split_once("://").is_some_and(|(scheme, _)| is_a_scheme(scheme));
    let is_like_scp = value
        .split_once(':')
        .is_some_and(|(start, _)| start.contains('@') && !start.contains(['/', ' ']));
    if !is_a_url && !is_like_scp {
        return None;
    }
    // A name without dots is that of a bucket or a vault, and not of a host.
    Address::parse(value, Some("ssh")).filter(|address| address.host.contains('.'))
}
