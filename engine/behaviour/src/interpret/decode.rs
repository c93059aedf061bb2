//! Undoes encodings of constants.

use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use soulsieve_base::limits;

use super::Interpreter;
use super::value::{Taints, Value};
use crate::model::Codec;
use crate::{FactKind, Site, Trait};

const FORGIVING_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
/// A shorter constant hides nothing.
const SHORTEST_DISGUISE: usize = 4;

impl Interpreter<'_> {
    pub(super) fn decode(&mut self, codec: Codec, encoded: &Value, site: &Site) -> Value {
        let mut result = Value::tainted(encoded.all_taints());
        let decoded: Vec<Option<String>> = match (codec, encoded.as_list()) {
            (Codec::Reversed, Some(items)) => return Value::list(items.values().rev().cloned()),
            (Codec::Characters, Some(items)) => vec![items.values().map(character).collect()],
            (Codec::Characters, None) => {
                return character(encoded).map_or(result, |c| Value::text(c.to_string()));
            }
            _ => encoded.constants().map(|text| undo(codec, text)).collect(),
        };
        let is_constant = match codec {
            Codec::Characters => {
                decoded.iter().flatten().any(|text| text.len() >= SHORTEST_DISGUISE)
            }
            _ => encoded.constants().any(|text| text.len() >= SHORTEST_DISGUISE),
        };
        // Turning a variable around, or into letters, is everyday work.
        if is_constant || !matches!(codec, Codec::Reversed | Codec::Characters) {
            let fact = self.record(FactKind::Decodes, name(codec), site, &Taints::default());
            result.taints.add(&Taints::from_fact(fact));
            if is_constant {
                self.mark(fact, Trait::Encoded);
            }
        }
        result.shapes.extend(decoded.iter().flatten().flat_map(|text| Value::text(text).shapes));
        self.spend(result.weight());
        result
    }
}

fn name(codec: Codec) -> &'static str {
    match codec {
        Codec::Base64 => "base64",
        Codec::Hex => "hex",
        Codec::Rot13 => "ROT13",
        Codec::Characters => "character codes",
        Codec::Reversed => "reversed text",
        Codec::Opaque => "packed data",
    }
}

fn character(number: &Value) -> Option<char> {
    char::from_u32(number.constants().next()?.parse().ok()?)
}

fn undo(codec: Codec, text: &str) -> Option<String> {
    let symbols = || text.replace(|c: char| c.is_whitespace() || c == '=', "");
    match codec {
        Codec::Base64 => {
            as_text(FORGIVING_BASE64.decode(symbols().replace('-', "+").replace('_', "/")).ok()?)
        }
        Codec::Hex => as_text(hex::decode(symbols()).ok()?),
        Codec::Rot13 => Some(text.chars().map(rotated).collect()),
        Codec::Reversed => Some(text.chars().rev().collect()),
        Codec::Characters | Codec::Opaque => None,
    }
}

fn rotated(c: char) -> char {
    match c {
        'a'..='m' | 'A'..='M' => char::from(c as u8 + 13),
        'n'..='z' | 'N'..='Z' => char::from(c as u8 - 13),
        _ => c,
    }
}

/// Values hold only text, so what is packed is unpacked at once. PowerShell's UTF-16 reads as text
/// once its zeros are gone.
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
