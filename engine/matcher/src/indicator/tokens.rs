//! Finds what may be a host, an address or a URL in any text.

use std::borrow::Cow;

use soulsieve_text::span::Span;

/// No host's name is longer.
const LONGEST_NAME: usize = 253;
pub(super) const LONGEST_URL: usize = 2_048;
/// How many leading parts of a path are looked up.
const MAX_PARTS: usize = 32;

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_')
}

pub(super) fn ends_url(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'' | '`' | '<' | '>' | '\\' | '|')
}

pub(super) fn lower_case(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

pub(super) fn without_www(host: &str) -> &str {
    host.strip_prefix("www.").unwrap_or(host)
}

/// Each maximal run of bytes that satisfy `belongs`, if the run holds `mark`.
fn runs(text: &str, mark: u8, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + memchr::memchr(mark, &bytes[from..])?;
        let start = at - bytes[from..at].iter().rev().take_while(|&&byte| belongs(byte)).count();
        from = at + bytes[at..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..from)
    })
}

/// Names and IPv4 addresses, without the punctuation and emphasis around them.
pub(super) fn names(text: &str) -> impl Iterator<Item = Span> {
    runs(text, b'.', is_name_byte).filter_map(|run| {
        let is_edge = |c: char| !c.is_ascii_alphanumeric();
        let end = run.start + text[run.clone()].trim_end_matches(is_edge).len();
        // Of an overlong name only the end matters, since a listed host covers its subdomains.
        let start = run.start.max(end.saturating_sub(LONGEST_NAME + 1));
        let name = text[start..end].trim_start_matches(is_edge);
        name.contains('.').then(|| end - name.len()..end)
    })
}

/// The runs that may be IPv6 addresses.
pub(super) fn colon_runs(text: &str) -> impl Iterator<Item = Span> {
    runs(text, b':', |byte| byte.is_ascii_hexdigit() || byte == b':').filter(|run| run.len() > 2)
}

/// The end of the shortest URL that begins with `host` and is listed.
pub(super) fn find_url(text: &str, host: &Span, is_listed: impl Fn(&str) -> bool) -> Option<usize> {
    let written = lower_case(&text[host.clone()]);
    let host_name = without_www(&written);
    if is_listed(host_name) {
        return Some(host.end);
    }
    let after_host = text[host.end..].trim_start_matches('.');
    let after_colon = after_host.strip_prefix(':');
    let rest = after_colon
        .map_or(after_host, |port| port.trim_start_matches(|c: char| c.is_ascii_digit()));
    // Git writes `host:path`.
    let slash = if rest.starts_with(['/', '?']) {
        ""
    } else if after_colon.is_some() {
        "/"
    } else {
        return None;
    };
    let path = rest[..rest.floor_char_boundary(LONGEST_URL)].split(ends_url).next()?;
    let path = path.trim_end_matches(['.', ',', ';', ':', '!', '*', '_']);
    let is_boundary = |c: char| "/?#&@)],;".contains(c) || !c.is_ascii() && !c.is_alphanumeric();
    let ends = path.match_indices(is_boundary).map(|(at, _)| at).take(MAX_PARTS);
    let key = [host_name, slash, path].concat().to_ascii_lowercase();
    let before_path = key.len() - path.len();
    for path_end in ends.chain([path.len()]) {
        let candidate = key[..before_path + path_end].trim_end_matches(".git");
        if candidate.len() >= before_path && is_listed(candidate) {
            return Some(text.len() - rest.len() + (candidate.len() - before_path));
        }
    }
    None
}
