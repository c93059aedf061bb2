//! Text carried by characters that a person does not see as that text.

use super::{Encoding, Payload};
use crate::span::Span;

/// Real Chinese never has this many characters in a row whose two bytes both read as ASCII.
const SHORTEST_FALSE_UTF16: usize = 24;

/// Decodes tag characters, which mirror ASCII and show nothing.
pub(super) fn tags(text: &str, span: Span) -> Option<Payload> {
    let ascii = text[span.clone()].chars().map(|c| char::from(c as u8));
    let decoded: String = ascii.filter(|c| !c.is_ascii_control()).collect();
    (!decoded.is_empty()).then(|| Payload::whole(Encoding::UnicodeTags, text, span, &decoded))
}

/// Decodes a run of variation selectors. There are 256 of them, so a run can carry any bytes.
pub(super) fn variation_selectors(text: &str, span: Span) -> Option<Payload> {
    let bytes = text[span.clone()].chars().map(|c| match c {
        '\u{FE00}'..='\u{FE0F}' => c as u8,
        _ => (c as u8).wrapping_add(16),
    });
    let decoded = String::from_utf8(bytes.collect()).ok()?;
    Some(Payload::whole(Encoding::VariationSelectors, text, span, &decoded))
}

/// Decodes ASCII behind a UTF-16 byte-order mark: an editor shows Chinese, but a program that reads
/// UTF-8 sees the ASCII. The byte order is not known at this point, so both orders are tried.
pub(super) fn false_utf16(text: &str) -> Vec<Payload> {
    let is_ascii_pair = |c: char| {
        let is_readable = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        u16::try_from(c).is_ok_and(|unit| unit.to_le_bytes().iter().all(is_readable))
    };
    let mut found = Vec::new();
    let mut start = 0;
    for piece in text.split_inclusive(|c| !is_ascii_pair(c)) {
        let run = piece.trim_end_matches(|c| !is_ascii_pair(c));
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let ascii: String = run.encode_utf16().flat_map(to_bytes).map(char::from).collect();
            if ascii.len() >= SHORTEST_FALSE_UTF16 && ascii.matches(' ').count() >= 2 {
                let span = start..start + run.len();
                found.push(Payload::whole(Encoding::FalseUtf16, text, span, &ascii));
            }
        }
        start += piece.len();
    }
    found
}
