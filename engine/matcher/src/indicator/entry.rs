//! Parses one line of an indicator list, as incident reports and other tools spell it.

use std::borrow::Cow;
use std::net::IpAddr;
use std::ops::RangeInclusive;

use ipnet::IpNet;
use soulsieve_text::span::Span;

use super::strings::SHORTEST;
use super::tokens::{LONGEST_URL, ends_url, is_name_byte, lower_case, without_www};

/// Why a line is no entry of its list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum IndicatorError {
    #[error("expected one host name with a dot, such as drop.test")]
    Host,
    #[error("this is an address; it belongs in a list of `addresses`")]
    AddressAsHost,
    #[error("expected an address, a network such as 203.0.113.0/24, or FIRST-LAST")]
    Address,
    #[error("expected one URL of at most {LONGEST_URL} bytes, such as https://forge.test/mole/kit")]
    Url,
    #[error("expected a SHA-256, which has 64 hexadecimal digits")]
    Hash,
    #[error("a string has at least {SHORTEST} bytes; for a shorter one use a term or a regex")]
    ShortString,
}

/// The lines that are neither blank nor comments, trimmed, each with its span in `text`.
pub fn entries_of(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        (start..start + line.len(), line)
    })
}

/// Removes a trailing comment, and turns the defanged `[.]` and `[:]` back into `.` and `:`.
fn refang(line: &str) -> Cow<'_, str> {
    let comment = line.match_indices('#').find(|(at, _)| line[..*at].ends_with([' ', '\t']));
    let line = comment.map_or(line, |(at, _)| line[..at].trim_end());
    if line.contains('[') {
        line.replace("[.]", ".").replace("[:]", ":").into()
    } else {
        line.into()
    }
}

fn without_scheme(url: &str) -> &str {
    let scheme = url.split_once(':').filter(|(scheme, _)| !scheme.contains(['.', '/']));
    scheme.and_then(|(_, rest)| rest.strip_prefix("//")).unwrap_or(url)
}

/// A host's name in lower case and ASCII, or `None` if `written` is no name with a dot.
fn normalise_host(written: &str) -> Option<Cow<'_, str>> {
    let written = written.trim_end_matches('.');
    let name = if written.is_ascii() {
        lower_case(written)
    } else {
        url::Host::parse(written).ok()?.to_string().into()
    };
    let has_labels = name.contains('.') && name.split('.').all(|label| !label.is_empty());
    (has_labels && name.bytes().all(is_name_byte)).then_some(name)
}

pub(super) fn host(line: &str) -> Result<Box<str>, IndicatorError> {
    let line = refang(line);
    let written = without_scheme(&line).trim_end_matches('/').trim_start_matches(['*', '.']);
    if written.parse::<IpAddr>().is_ok() {
        return Err(IndicatorError::AddressAsHost);
    }
    normalise_host(written).map(Box::from).ok_or(IndicatorError::Host)
}

/// The key under which a URL is listed: in lower case, without scheme, `www.`, port, `.git` or
/// fragment.
pub fn url_key(line: &str) -> Result<Box<str>, IndicatorError> {
    let line = refang(line);
    let rest = without_scheme(&line).split('#').next().unwrap_or_default();
    let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let host =
        authority.rsplit('@').next().and_then(|host| normalise_host(host.split(':').next()?));
    let is_whole = path.len() <= LONGEST_URL && !path.contains(ends_url);
    let host = host.filter(|_| is_whole).ok_or(IndicatorError::Url)?;
    let path = path.trim_end_matches('/').trim_end_matches(".git");
    Ok([without_www(&host), path].concat().to_ascii_lowercase().into())
}

pub(super) fn range(line: &str) -> Result<RangeInclusive<u128>, IndicatorError> {
    let (first, last) = first_and_last_address(&refang(line)).ok_or(IndicatorError::Address)?;
    if first > last || first.is_ipv4() != last.is_ipv4() {
        return Err(IndicatorError::Address);
    }
    Ok(as_number(first)..=as_number(last))
}

/// Parses a network, a range `FIRST-LAST` or a single address.
fn first_and_last_address(line: &str) -> Option<(IpAddr, IpAddr)> {
    if line.contains('/') {
        let network: IpNet = line.parse().ok()?;
        return Some((network.network(), network.broadcast()));
    }
    let (first, last) = line.split_once('-').unwrap_or((line, line));
    Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
}

pub(super) fn as_number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// Parses a SHA-256. A file's name may follow it, as `sha256sum` prints it.
pub(super) fn hash(line: &str) -> Result<[u8; 32], IndicatorError> {
    let digits = line.split([' ', '\t']).next().unwrap_or_default();
    hex::FromHex::from_hex(digits.trim_start_matches("sha256:")).map_err(|_| IndicatorError::Hash)
}

pub(super) fn string(line: &str) -> Result<Box<[u8]>, IndicatorError> {
    if line.len() < SHORTEST {
        Err(IndicatorError::ShortString)
    } else {
        Ok(line.as_bytes().into())
    }
}
