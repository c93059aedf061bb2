//! Base64 and hex. Most runs of their alphabets are names, paths and hashes, so only those that
//! decode to readable text count.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Encoding, Payload};
use crate::span::Span;

/// Encoders wrap at 60 columns or more.
const SHORTEST_WRAPPED_LINE: usize = 60;
const SHORTEST_RUN: usize = 16;
const SHORTEST_TEXT: usize = 8;

const FORGIVING_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Extends a run over the lines that an encoder wrapped it onto.
pub(super) fn with_wrapped_lines(text: &str, mut block: Span) -> Span {
    let mut last_line = block.len();
    while last_line >= SHORTEST_WRAPPED_LINE && text[block.end..].starts_with(['\r', '\n']) {
        let rest = text[block.end..].trim_start_matches('\r');
        let line = rest.strip_prefix('\n').unwrap_or(rest).trim_start_matches([' ', '\t', '>']);
        last_line =
            line.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"+/=".contains(b)).count();
        let ends_there = line[last_line..].starts_with(['\r', '\n', '"', '\'', '`']);
        if last_line == 0 || !(ends_there || line.len() == last_line) {
            break;
        }
        block.end = text.len() - line.len() + last_line;
    }
    block
}

/// Decodes `block`, or failing that its parts, since a payload may sit inside a path or a name.
pub(super) fn base64_or_hex(text: &str, block: Span, found: &mut Vec<Payload>) {
    if let Some(payload) = decode(text, block.clone()) {
        found.push(payload);
        return;
    }
    let mut start = block.start;
    for part in text[block.clone()].split(['/', '-', '_', '\n']) {
        if (SHORTEST_RUN..block.len()).contains(&part.len())
            && let Some(payload) = decode(text, start..start + part.len())
        {
            found.push(payload);
        }
        start += part.len() + 1;
    }
}

fn decode(text: &str, span: Span) -> Option<Payload> {
    let run = &text[span.clone()];
    // Encoded text is never all lower-case letters, as most long names are.
    if !run.bytes().any(|b| b.is_ascii_uppercase() || b.is_ascii_digit()) {
        return None;
    }
    let symbols = run.bytes().filter_map(|byte| match byte {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        _ => (byte.is_ascii_alphanumeric() || b"+/".contains(&byte)).then_some(byte),
    });
    let mut symbols: Vec<u8> = symbols.collect();
    let (encoding, bytes) = match hex::decode(symbols.strip_prefix(b"0x").unwrap_or(&symbols)) {
        Ok(bytes) => (Encoding::Hex, bytes),
        Err(_) => {
            // One symbol left over holds no whole byte.
            if symbols.len() % 4 == 1 {
                symbols.pop();
            }
            (Encoding::Base64, FORGIVING_BASE64.decode(&symbols).ok()?)
        }
    };
    Some(Payload::whole(encoding, text, span, &readable(&bytes)?))
}

/// Decodes hex bytes that have spaces, colons or commas between them.
pub(super) fn separated_hex(text: &str, span: Span) -> Option<Payload> {
    let digits = text[span.clone()].replace("0x", "").replace([' ', ':', ','], "");
    Some(Payload::whole(Encoding::Hex, text, span, &readable(&hex::decode(digits).ok()?)?))
}

/// The bytes as text, if nine in ten of them are readable. A little noise must not hide the rest,
/// and PowerShell's UTF-16 reads as text once its zeros are gone.
fn readable(bytes: &[u8]) -> Option<String> {
    let meaningful = bytes.iter().filter(|&&byte| byte != 0).count();
    // Random data fails early, as soon as its invalid bytes exceed a tenth of the whole.
    let mut invalid = 0;
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        invalid += chunk.invalid().len();
        if invalid * 10 > meaningful {
            return None;
        }
        text.extend(chunk.valid().chars().filter(|c| !c.is_control() || c.is_ascii_whitespace()));
    }
    (text.len() >= SHORTEST_TEXT && text.len() * 10 >= meaningful * 9).then_some(text)
}
