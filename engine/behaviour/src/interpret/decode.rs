//! Undoes encodings of constants.

use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use soulsieve_base::limits;

use super::Interpreter;
use super::heap::ObjectKind;
use super::invocation::Invocation;
use super::taint::Taint;
use super::value::{Shape, Value, ValueFlags};
use crate::model::Codec;
use crate::syntax::HOLE;
use crate::{FactKind, Trait};

const FORGIVING_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
/// A shorter constant hides nothing.
const SHORTEST_DISGUISE: usize = 4;

impl Interpreter<'_> {
    /// Decodes the constants among the value's texts, and records a `decodes` fact.
    pub(super) fn decode(&mut self, codec: Codec, encoded: &Value, call: &Invocation) -> Value {
        let mut result = self.derived([encoded]);
        let is_a_list = self.is_a(encoded, ObjectKind::List);
        let items = if is_a_list { self.spread(encoded) } else { Vec::new() };
        let encoded = self.expanded(encoded);
        let decoded: Vec<Option<String>> = match codec {
            Codec::Reversed if is_a_list => {
                return self.list(&Vec::from_iter(items.into_iter().rev()), call.point);
            }
            // Checksums and hashes do the same to data that is not constant.
            Codec::Scrambled
                if !encoded.is_text() || encoded.texts().any(|text| text.contains(HOLE)) =>
            {
                return result;
            }
            Codec::Characters if is_a_list => vec![items.iter().map(character).collect()],
            Codec::Characters => {
                return match character(&encoded) {
                    Some(c) if c.is_alphanumeric() => {
                        Value { flags: ValueFlags::DECODED, ..Value::text(c.to_string()) }
                    }
                    Some(c) => Value::text(c.to_string()),
                    None => {
                        result.or(&encoded.filter_shapes(|shape| matches!(shape, Shape::Text(_))))
                    }
                };
            }
            _ => encoded.constants().map(|text| decode_text(codec, text)).collect(),
        };
        let is_constant = match codec {
            Codec::Characters => {
                decoded.iter().flatten().any(|text| text.len() >= SHORTEST_DISGUISE)
            }
            _ => encoded.constants().any(|text| text.len() >= SHORTEST_DISGUISE),
        };
        // Reversing a variable, or turning its numbers into characters, is ordinary code.
        if is_constant || !matches!(codec, Codec::Reversed | Codec::Characters) {
            let fact =
                self.record_fact(FactKind::Decodes, codec_name(codec), &call.site, &Taint::Empty);
            result.taint.join(&self.source_taint(fact));
            if is_constant {
                self.add_trait(fact, Trait::Encoded);
                result.flags |= ValueFlags::DECODED;
            }
        }
        let is_known =
            decoded.len() == encoded.shapes.len() && !encoded.flags.intersects(ValueFlags::OPEN);
        if is_known && !decoded.is_empty() && decoded.iter().all(Option::is_some) {
            result.flags.remove(ValueFlags::UNKNOWN);
        }
        let bytes = encoded.texts().map(str::len).chain(decoded.iter().flatten().map(String::len));
        self.spend(bytes.sum::<usize>() / 8);
        result.shapes =
            decoded.into_iter().flatten().map(|text| Shape::Text(text.into())).collect();
        result
    }
}

fn codec_name(codec: Codec) -> &'static str {
    match codec {
        Codec::Base64 => "base64",
        Codec::Hex => "hex",
        Codec::Rot13 => "ROT13",
        Codec::Characters => "character codes",
        Codec::Reversed => "reversed text",
        Codec::Scrambled => "scrambled numbers",
        Codec::Encrypted => "encrypted data",
        Codec::Opaque => "packed data",
    }
}

fn character(number: &Value) -> Option<char> {
    char::from_u32(number.only_text()?.parse().ok()?)
}

fn decode_text(codec: Codec, text: &str) -> Option<String> {
    let symbols = || text.replace(|c: char| c.is_whitespace() || c == '=', "");
    match codec {
        Codec::Base64 => {
            as_text(FORGIVING_BASE64.decode(symbols().replace('-', "+").replace('_', "/")).ok()?)
        }
        Codec::Hex => as_text(hex::decode(symbols()).ok()?),
        Codec::Rot13 => Some(text.chars().map(rotated).collect()),
        Codec::Reversed => Some(text.chars().rev().collect()),
        Codec::Characters | Codec::Scrambled | Codec::Encrypted | Codec::Opaque => None,
    }
}

fn rotated(c: char) -> char {
    match c {
        'a'..='m' | 'A'..='M' => char::from(c as u8 + 13),
        'n'..='z' | 'N'..='Z' => char::from(c as u8 - 13),
        _ => c,
    }
}

/// Turns decoded bytes into text. Values hold only text, so compressed bytes are inflated at once.
/// PowerShell's UTF-16 reads as text once its zeros are gone.
fn as_text(bytes: Vec<u8>) -> Option<String> {
    let mut inflated = Vec::new();
    let room = limits::UNPACKED_CODE_BYTES;
    let is_packed = match bytes.first() {
        Some(0x78) => ZlibDecoder::new(&bytes[..]).take(room).read_to_end(&mut inflated).is_ok(),
        Some(0x1F) => GzDecoder::new(&bytes[..]).take(room).read_to_end(&mut inflated).is_ok(),
        _ => false,
    };
    Some(String::from_utf8(if is_packed { inflated } else { bytes }).ok()?.replace('\0', ""))
}
