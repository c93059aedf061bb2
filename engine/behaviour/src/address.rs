//! Network addresses, parsed as URLs and never judged by a substring.

use std::net::{IpAddr, Ipv4Addr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::syntax::{HOLE, HOLE_TEXT};

/// Endings that are reserved for local networks.
const LOCAL_SUFFIXES: [&str; 6] = ["local", "internal", "lan", "home.arpa", "svc", "localdomain"];
/// Stands for a part of a host that is not constant, while the rest is parsed.
const UNKNOWN_LABEL: &str = "0unknown0";

/// The scheme and the host to which a request goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    /// The URL's scheme, in lower case.
    pub scheme: String,
    /// The host in lower case, with `{}` for a subdomain that is not constant.
    pub host: String,
    /// What sort of machine the host is.
    pub kind: HostKind,
}

/// What sort of machine a host is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum HostKind {
    /// This machine.
    Loopback,
    /// A machine of the local network.
    Private,
    /// A public address without a name.
    BareAddress,
    /// A public name.
    Named,
    /// The host is not constant.
    Unknown,
}

impl HostKind {
    /// The name that rules use for this kind of host.
    pub fn name(self) -> &'static str {
        match self {
            Self::Loopback => "loopback",
            Self::Private => "private",
            Self::BareAddress => "bare-address",
            Self::Named => "named",
            Self::Unknown => "unknown",
        }
    }
}

impl Address {
    /// Parses a URL. Given a `usual_scheme`, it also parses `user@host:port/path`.
    pub fn parse(text: &str, usual_scheme: Option<&str>) -> Option<Self> {
        let with_holes = text.trim().replace("{}", HOLE_TEXT);
        let text = with_holes.as_str();
        let written = text.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', ' ']));
        let (scheme, rest) = written.or(usual_scheme.map(|scheme| (scheme, text)))?;
        let authority = rest.split(['/', '\\', '?', '#']).next()?;
        // In `host.test{}` the hole is nearly always a path or a port.
        let authority = without_port(authority.trim_end_matches(HOLE)).replace(HOLE, UNKNOWN_LABEL);
        // Only the web's schemes have their hosts normalised, as in `0x7f.1`.
        let url = Url::parse(&format!("http://{authority}")).ok()?;
        let (host, kind) = match url.host()? {
            Host::Domain(name) => {
                let name = name.trim_end_matches('.');
                (name.replace(UNKNOWN_LABEL, "{}"), kind_of_name(name)?)
            }
            Host::Ipv4(address) => (address.to_string(), kind_of_address(address.into())),
            Host::Ipv6(address) => (address.to_string(), kind_of_address(address.into())),
        };
        // Without a scheme, a lone word or number is more likely an option's value or a port.
        let is_a_lone_word = !authority.contains(['.', ':', '@']) && authority != "localhost";
        let is_plausible = written.is_some() || !is_a_lone_word;
        is_plausible.then(|| Self { scheme: scheme.to_ascii_lowercase(), host, kind })
    }

    /// The part of the host that one owner registered, by the public suffix list.
    pub fn domain(&self) -> &str {
        match self.kind {
            HostKind::Named => soulsieve_base::registrable_domain(&self.host).unwrap_or(&self.host),
            _ => &self.host,
        }
    }

    /// Whether the host is `domain`, or lies below it.
    pub fn is_within(&self, domain: &str) -> bool {
        is_within(&self.host, domain)
    }

    /// Whether the owner of `domain` owns the host. A customer's `shop.github.io` is not GitHub's,
    /// but a public suffix that is named in full, such as `googleapis.com`, covers what lies below
    /// it.
    pub fn belongs_to(&self, domain: &str) -> bool {
        is_within(&self.host, domain)
            && (is_within(domain, self.domain())
                || soulsieve_base::public_suffix(&self.host) == Some(domain))
    }
}

fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Drops the port of `host:port`, and likewise the path of `host:path`.
fn without_port(authority: &str) -> &str {
    let host_start = authority.rfind(['@', ']']).unwrap_or(0);
    let is_ipv6 = authority[host_start..].contains('[');
    match authority[host_start..].find(':') {
        Some(colon) if !is_ipv6 => &authority[..host_start + colon],
        _ => authority,
    }
}

/// Returns `None` if the registrable part is not constant, or if `name` is not a host name.
fn kind_of_name(name: &str) -> Option<HostKind> {
    let is_label = |label: &str| {
        !label.is_empty()
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    if !name.split('.').all(is_label)
        || name.rsplit('.').take(2).any(|label| label.contains(UNKNOWN_LABEL))
    {
        None
    } else if is_within(name, "localhost") {
        Some(HostKind::Loopback)
    } else if !name.contains('.') || LOCAL_SUFFIXES.iter().any(|suffix| is_within(name, suffix)) {
        Some(HostKind::Private)
    } else {
        Some(HostKind::Named)
    }
}

fn kind_of_address(address: IpAddr) -> HostKind {
    // 100.64.0.0/10 is the shared address space of carriers and overlay networks.
    let is_shared = |v4: Ipv4Addr| v4.octets()[0] == 100 && v4.octets()[1] & 0xC0 == 64;
    match address.to_canonical() {
        ip if ip.is_loopback() || ip.is_unspecified() => HostKind::Loopback,
        IpAddr::V4(v4) if v4.is_private() || v4.is_link_local() || is_shared(v4) => {
            HostKind::Private
        }
        IpAddr::V6(v6) if v6.is_unique_local() || v6.is_unicast_link_local() => HostKind::Private,
        _ => HostKind::BareAddress,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_are_parsed_and_not_searched_for() {
        for (text, host, kind) in [
            ("https://127.0.0.1.notes.test/localhost", "127.0.0.1.notes.test", HostKind::Named),
            ("http://localhost:80@notes.test/", "notes.test", HostKind::Named),
            ("http://0x7f.1:8080", "127.0.0.1", HostKind::Loopback),
            ("http://3405803783/", "203.0.113.7", HostKind::BareAddress),
            ("http://[::ffff:10.0.0.1]:1/", "::ffff:10.0.0.1", HostKind::Private),
            ("me@Box.Notes.test:in/box", "box.notes.test", HostKind::Named),
            ("https://ᐧ.notes.testᐧ", "{}.notes.test", HostKind::Named),
        ] {
            let address = Address::parse(text, Some("ssh")).unwrap();
            assert_eq!((&*address.host, address.kind), (host, kind), "{text}");
        }
        for text in ["https://ᐧ/a", "https://api.ᐧ.test", "4100", "POST", "/v1/notes"] {
            assert_eq!(Address::parse(text, Some("ssh")), None, "{text}");
        }
    }

    #[test]
    fn a_customers_subdomain_is_not_the_vendors() {
        let belongs = |url, domain| Address::parse(url, None).unwrap().belongs_to(domain);
        assert!(belongs("https://sts.amazonaws.com", "amazonaws.com"));
        assert!(belongs("https://maps.googleapis.com", "googleapis.com"));
        assert!(!belongs("https://drop.s3.amazonaws.com", "amazonaws.com"));
        assert!(!belongs("https://amazonaws.com.other.test", "amazonaws.com"));
    }
}
