//! Finds the links in a text, and cuts each down to the part that tells who owns it.

use soulsieve_behaviour::{Address, HostKind};
use soulsieve_matcher::url_key;
use soulsieve_text::key_like_runs;
use soulsieve_text::span::Span;

use crate::Secrets;

const LONGEST_PART: usize = 100;
/// These endings are more often those of files than of hosts.
const FILE_ENDINGS: [&str; 14] =
    ["js", "json", "jsx", "md", "mjs", "py", "rb", "rs", "sh", "toml", "ts", "tsx", "yaml", "yml"];

/// A link to a public host.
#[derive(Debug, Clone)]
pub struct Link {
    /// A name or an IP address.
    pub host: String,
    /// The host with the start of the path, as a list of indicators spells it. Absent without a
    /// path.
    pub url: Option<String>,
    /// Where the whole link stands in the text, without its scheme.
    pub span: Span,
}

impl Link {
    /// How many parts of a path are kept. On a shared host they name the account and the
    /// repository.
    pub const PATH_PARTS: usize = 2;

    /// Finds `https://burrow.test`, and also `burrow.test/kit`.
    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        spans(text).filter_map(|span| Self::parse(text, span))
    }

    fn parse(text: &str, span: Span) -> Option<Self> {
        let link = text[span.clone()].trim_end_matches(['.', ':', '_']);
        let address = Address::parse(link, Some("http"))?;
        let is_public = matches!(address.kind, HostKind::Named | HostKind::BareAddress);
        let is_plain = |part: &&str| {
            (1..=LONGEST_PART).contains(&part.len())
                && !part.contains([':', '='])
                && key_like_runs(part).next().is_none()
        };
        let path: Vec<&str> =
            link.split('/').skip(1).take(Self::PATH_PARTS).take_while(is_plain).collect();
        let url = if path.is_empty() {
            None
        } else {
            url_key(&format!("{}/{}", address.host, path.join("/"))).ok().map(String::from)
        };
        let span = span.start..span.start + link.len();
        (is_public && address.host.len() <= 253).then_some(Self { host: address.host, url, span })
    }

    /// Leaves out a subdomain or a part of the path that holds one of the package's secrets.
    pub fn without_secrets(self, secrets: &Secrets) -> Option<Self> {
        if !is_ip_address(&self.host) && secrets.occur_in(&self.host) {
            let domain = soulsieve_base::registrable_domain(&self.host)
                .filter(|domain| !secrets.is_confirmed_in(domain))?;
            return Some(Self { host: domain.to_owned(), url: None, span: self.span });
        }
        let mut url_prefixes = std::iter::successors(self.url.as_deref(), |url| {
            url.rsplit_once('/').map(|(start, _)| start)
        });
        let has_a_clean_path =
            |url: &&str| url.find('/').is_some_and(|at| !secrets.occur_in(&url[at..]));
        let url = url_prefixes.find(has_a_clean_path).map(String::from);
        Some(Self { url, ..self })
    }
}

fn is_ip_address(host: &str) -> bool {
    host.parse::<std::net::IpAddr>().is_ok()
}

/// The spans of all that looks like a link, each from its host on.
fn spans(text: &str) -> impl Iterator<Item = Span> {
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

/// Where the host begins, if this slash is that of `://`, or follows a name as in
/// `burrow.test/kit`.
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
    (stands_alone && !rest.is_empty() && (is_a_name || is_ip_address(&text[start..slash])))
        .then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_kept_without_their_secrets() {
        let text = "See https://me:pw@www.Forge.test:8/Mole/kit.git/a.sh, `drop.test/in`, http://203.0.113.7. \
            Not node.js/deno, src/a.b/c or http://localhost/a, but https://hook.test/9f8a7b6c5d4e3f2a1b0c9d8e/x";
        let found: Vec<_> = Link::all_in(text).map(|link| link.url.unwrap_or(link.host)).collect();
        assert_eq!(found, ["forge.test/mole/kit", "drop.test/in", "203.0.113.7", "hook.test"]);
    }
}
