//! The things that packages can share, and by which they are found again.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use soulsieve_behaviour::{Address, HostKind};
use soulsieve_matcher::url_key;
use soulsieve_package::Package;
use soulsieve_scanner::Secrets;
use soulsieve_text::key_like_runs;
use soulsieve_text::span::Span;

use super::Case;

/// On a shared host, these name the account and the project.
pub(super) const PATH_PARTS: usize = 2;
const LONGEST_PART: usize = 100;
/// These end more names of files than of hosts.
const FILE_ENDINGS: [&str; 14] =
    ["js", "json", "jsx", "md", "mjs", "py", "rb", "rs", "sh", "toml", "ts", "tsx", "yaml", "yml"];

/// Something that a package has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark<'a> {
    /// A public host, address or registrable domain.
    Host(&'a str),
    /// As a list of indicators spells it.
    Url(&'a str),
    File(&'a [u8; 32]),
    /// A flagged line's fingerprint.
    Passage(&'a str),
}

/// A [`Mark`] as it is shown and stored.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "lowercase")]
pub enum Indicator {
    Host(String),
    Address(String),
    Url(String),
    Hash(String),
    /// The rule's id and the flagged text.
    Passage(String),
}

impl std::fmt::Display for Indicator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Host(value) | Self::Address(value) | Self::Url(value) | Self::Passage(value) => {
                f.write_str(value)
            }
            Self::Hash(hash) => write!(f, "file {hash}"),
        }
    }
}

impl<'a> Mark<'a> {
    /// Its domain, or the account that a URL lies in.
    pub(super) fn wider(self) -> Option<Self> {
        match self {
            Self::Host(host) if !is_address(host) => soulsieve_base::registrable_domain(host)
                .filter(|domain| *domain != host)
                .map(Self::Host),
            Self::Url(url) => url
                .rsplit_once('/')
                .map(|(start, _)| start)
                .filter(|start| start.contains('/'))
                .map(Self::Url),
            _ => None,
        }
    }

    /// `holder` has it.
    pub(super) fn to_indicator(self, holder: &Case) -> Indicator {
        match self {
            Self::Host(host) if is_address(host) => Indicator::Address(host.to_owned()),
            Self::Host(host) => Indicator::Host(host.to_owned()),
            Self::Url(url) => Indicator::Url(url.to_owned()),
            Self::File(hash) => Indicator::Hash(hex::encode(hash)),
            Self::Passage(fingerprint) => {
                Indicator::Passage(holder.standing.passage(fingerprint).to_owned())
            }
        }
    }
}

impl Case {
    /// As the package has them. Some may come twice.
    pub(super) fn own_marks(&self) -> impl Iterator<Item = Mark<'_>> {
        let kept = self.dossier.iter().flat_map(|dossier| {
            let files = dossier.files().map(|(hash, _)| Mark::File(hash));
            dossier
                .hosts
                .lines()
                .map(Mark::Host)
                .chain(dossier.urls.lines().map(Mark::Url))
                .chain(files)
        });
        let contacted = self.standing.contacted.iter().map(|host| Mark::Host(host));
        kept.chain(contacted).chain(self.standing.flagged())
    }

    /// With the wider ones, in order.
    pub(super) fn marks(&self) -> Vec<Mark<'_>> {
        with_wider(self.own_marks())
    }

    /// Every host that it names or contacts, in order.
    pub fn hosts(&self) -> Vec<&str> {
        let hosts = self
            .own_marks()
            .filter_map(|mark| if let Mark::Host(host) = mark { Some(host) } else { None });
        Vec::from_iter(BTreeSet::from_iter(hosts))
    }
}

pub(super) fn with_wider<'a>(marks: impl Iterator<Item = Mark<'a>>) -> Vec<Mark<'a>> {
    let mut all: Vec<Mark<'a>> =
        marks.flat_map(|mark| [Some(mark), mark.wider()]).flatten().collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn is_address(host: &str) -> bool {
    host.parse::<std::net::IpAddr>().is_ok()
}

/// The public hosts that a package's files link to.
pub fn hosts_linked_by(package: &Package, secrets: &Secrets) -> BTreeSet<String> {
    addresses_of(package, secrets).map(|(host, _)| host).collect()
}

/// A subdomain or a part of a path that holds one of the package's secrets is left out.
pub(super) fn addresses_of(
    package: &Package,
    secrets: &Secrets,
) -> impl Iterator<Item = (String, Option<String>)> {
    let files = package.files.iter().filter(|file| file.is_read());
    files.flat_map(|file| addresses_in(file.raw())).filter_map(|(host, url)| {
        if is_address(&host) || !secrets.occur_in(&host) {
            let mut wider = std::iter::successors(url.as_deref().map(Mark::Url), |url| url.wider());
            let url = wider.find_map(|mark| match mark {
                Mark::Url(url) if !secrets.occur_in(&url[url.find('/')?..]) => Some(url.to_owned()),
                _ => None,
            });
            return Some((host, url));
        }
        let domain = soulsieve_base::registrable_domain(&host)
            .filter(|domain| !secrets.is_confirmed_in(domain))?;
        Some((domain.to_owned(), None))
    })
}

/// Each public host that a text links to, with the start of the link's path.
pub fn addresses_in(text: &str) -> impl Iterator<Item = (String, Option<String>)> {
    links(text).filter_map(|link| address(&text[link]))
}

/// The same for an excerpt, which may end in the middle of a name.
pub(super) fn addresses_in_excerpt(text: &str) -> impl Iterator<Item = (String, Option<String>)> {
    links(text)
        .filter(|link| !text[link.end..].starts_with('…'))
        .filter_map(|link| address(&text[link]))
}

/// Without their schemes.
fn links(text: &str) -> impl Iterator<Item = Span> {
    let is_in_link = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._~/:@%+=".contains(byte);
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let slash = from + memchr::memchr(b'/', &text.as_bytes()[from..])?;
            let start = link_start(text, from, slash);
            from = slash + 1;
            if let Some(start) = start {
                from = from.max(start + text.bytes().skip(start).take_while(is_in_link).count());
                return Some(start..from);
            }
        }
    })
}

fn address(link: &str) -> Option<(String, Option<String>)> {
    let link = link.trim_end_matches(['.', ':', '_']);
    let address = Address::parse(link, Some("http"))?;
    let is_public = matches!(address.kind, HostKind::Named | HostKind::BareAddress);
    let is_plain = |part: &&str| {
        (1..=LONGEST_PART).contains(&part.len())
            && !part.contains([':', '='])
            && key_like_runs(part).next().is_none()
    };
    let path: Vec<&str> = link.split('/').skip(1).take(PATH_PARTS).take_while(is_plain).collect();
    let url = (!path.is_empty()).then(|| url_key(&format!("{}/{}", address.host, path.join("/"))));
    let url = url.and_then(Result::ok).map(String::from);
    (is_public && address.host.len() <= 253).then_some((address.host, url))
}

/// Where the host begins, if this slash is that of `://`, or follows a name as in `burrow.test/kit`.
fn link_start(text: &str, from: usize, slash: usize) -> Option<usize> {
    let before = &text[from..slash];
    if before.ends_with(':') {
        return text[slash..].starts_with("//").then_some(slash + 2);
    }
    let is_in_name =
        |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-.".contains(byte);
    let start = slash - before.bytes().rev().take_while(is_in_name).count();
    let (rest, ending) = text[start..slash].rsplit_once('.')?;
    let stands_alone =
        start == 0 || text[..start].ends_with([' ', '\n', '\t', '(', '`', '"', '\'', '*', '[']);
    let is_a_name = ending.len() >= 2
        && ending.bytes().all(|byte| byte.is_ascii_lowercase())
        && !FILE_ENDINGS.contains(&ending);
    (stands_alone && !rest.is_empty() && (is_a_name || is_address(&text[start..slash])))
        .then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_kept_without_their_secrets() {
        let text = "See https://me:pw@www.Forge.test:8/Mole/kit.git/a.sh, `drop.test/in`, http://203.0.113.7. \
            Not node.js/deno, src/a.b/c, http://localhost/a or https://cut.te… But https://hook.test/9f8a7b6c5d4e3f2a1b0c9d8e/x";
        let found: Vec<_> =
            addresses_in_excerpt(text).map(|(host, url)| url.unwrap_or(host)).collect();
        assert_eq!(found, ["forge.test/mole/kit", "drop.test/in", "203.0.113.7", "hook.test"]);
    }
}
