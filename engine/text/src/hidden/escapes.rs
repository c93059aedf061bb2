//! Percent encoding, and the backslash escapes of JSON, YAML and most programming languages.

use crate::lines::lines_in;
use crate::span::{Rewriter, Rewritten, Span};

/// Decodes percent escapes. Returns `None` if the line has none.
pub(super) fn percent(line: &str) -> Option<Rewritten> {
    let mut rewriter = Rewriter::new(line);
    let is_escape =
        |triple: &[u8]| triple[0] == b'%' && triple[1..].iter().all(u8::is_ascii_hexdigit);
    while let Some(start) = line.as_bytes()[rewriter.consumed()..].windows(3).position(is_escape) {
        let start = rewriter.consumed() + start;
        let escapes =
            line.as_bytes()[start..].chunks_exact(3).take_while(|triple| is_escape(triple)).count();
        let run = start..start + 3 * escapes;
        let decoded = percent_encoding::percent_decode_str(&line[run.clone()]).decode_utf8_lossy();
        rewriter.replace(run, &decoded);
    }
    (rewriter.consumed() > 0).then(|| rewriter.finish())
}

/// The insides of the double-quoted strings that hold a backslash. No parser is needed, so a
/// document that is broken, or repeats a key, hides nothing.
pub(super) fn escaped_strings(data: &str) -> Vec<Span> {
    let mut strings = Vec::new();
    let mut open = None;
    let mut has_escape = false;
    let mut escaped_at = usize::MAX;
    for at in memchr::memchr2_iter(b'"', b'\\', data.as_bytes()) {
        match (data.as_bytes()[at], open) {
            _ if at == escaped_at => {}
            (b'\\', _) => {
                has_escape = true;
                escaped_at = at + 1;
            }
            (_, None) => {
                open = Some(at + 1);
                has_escape = false;
            }
            (_, Some(start)) => {
                if has_escape {
                    strings.push(start..at);
                }
                open = None;
            }
        }
    }
    if has_escape && let Some(start) = open {
        strings.push(start..data.len());
    }
    // A stray quote in a YAML comment or block would pair the quotes wrongly from there on, so
    // escapes between strings count too.
    with_stray_lines(data, strings)
}

/// Adds each line between the strings that holds a backslash.
fn with_stray_lines(data: &str, mut strings: Vec<Span>) -> Vec<Span> {
    let starts = [0].into_iter().chain(strings.iter().map(|string| string.end));
    let ends = strings.iter().map(|string| string.start).chain([data.len()]);
    let mut stray = Vec::new();
    for (start, end) in starts.zip(ends) {
        let lines = lines_in(data, start..end).filter(|(_, line)| line.contains('\\'));
        stray.extend(lines.map(|(span, _)| span));
    }
    strings.append(&mut stray);
    strings.sort_unstable_by_key(|string| string.start);
    strings
}

/// Decodes backslash escapes. Returns `None` if the text has none.
pub fn backslashes(text: &str) -> Option<Rewritten> {
    let mut rewriter = Rewriter::new(text);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at >= rewriter.consumed()
            && let Some((decoded, rest)) = unescape(&text[at + 1..])
        {
            rewriter.replace(at..text.len() - rest.len(), &decoded);
        }
    }
    (rewriter.consumed() > 0).then(|| rewriter.finish())
}

/// Decodes the escape that follows a backslash, and returns what follows the escape.
fn unescape(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let kind = chars.next()?;
    let rest = chars.as_str();
    let (c, rest) = match kind {
        // `\r\n` is one line end.
        'r' => ('\n', rest.strip_prefix("\\n").unwrap_or(rest)),
        'n' | 'N' | 'L' | 'P' => ('\n', rest),
        't' | ' ' | '_' => (' ', rest),
        '"' | '/' | '\\' => (kind, rest),
        '0' | 'a' | 'b' | 'e' | 'f' | 'v' => return Some((String::new(), rest)),
        '\n' | '\r' => return Some((String::new(), rest.trim_start())),
        'x' => {
            let (decoded, rest) = byte_run(text);
            return (rest.len() < text.len()).then_some((decoded, rest));
        }
        'U' => code_point(rest, 8)?,
        'u' if rest.starts_with('{') => {
            let digits = rest[1..].bytes().take(7).position(|byte| byte == b'}')?;
            code_point(&rest[1..], digits).map(|(c, rest)| (c, &rest[1..]))?
        }
        'u' => code_point(rest, 4).or_else(|| surrogate_pair(rest))?,
        _ => return None,
    };
    Some((c.to_string(), rest))
}

fn number(text: &str, digits: usize) -> Option<(u32, &str)> {
    let (number, rest) = text.split_at_checked(digits)?;
    Some((u32::from_str_radix(number, 16).ok()?, rest))
}

fn code_point(text: &str, digits: usize) -> Option<(char, &str)> {
    let (number, rest) = number(text, digits)?;
    Some((char::from_u32(number)?, rest))
}

fn surrogate_pair(text: &str) -> Option<(char, &str)> {
    let (high, rest) = number(text, 4)?;
    let (low, rest) = number(rest.strip_prefix("\\u")?, 4)?;
    Some((char::decode_utf16([high as u16, low as u16]).next()?.ok()?, rest))
}

/// `\x` escapes are bytes, and several may make one character.
fn byte_run(text: &str) -> (String, &str) {
    let mut bytes = Vec::new();
    let mut rest = text;
    let mut next = text.strip_prefix('x');
    while let Some((byte, after)) = next.and_then(|digits| number(digits, 2)) {
        bytes.push(byte as u8);
        rest = after;
        next = after.strip_prefix("\\x");
    }
    (String::from_utf8_lossy(&bytes).into_owned(), rest)
}
