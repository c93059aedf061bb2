//! General facts about strings that scripts could not work out well for themselves.

use std::collections::HashMap;

use base64::Engine as _;
use rhai::{Array, Dynamic, Engine};
use soulsieve_package::normalise;

use super::strings::or_unit;

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_fn("entropy", entropy)
        .register_fn("passes_luhn", passes_luhn)
        .register_fn("crc32", |text: &str| i64::from(crc32fast::hash(text.as_bytes())))
        .register_fn("from_base64url", |text: &str| {
            let bytes = base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(text).ok();
            or_unit(bytes.and_then(|bytes| String::from_utf8(bytes).ok()))
        })
        .register_fn("stays_inside", |path: &str| normalise(path).1.is_none())
        .register_fn("spdx_refusals", spdx_refusals)
        .register_fn("spdx_suggestion", |name: &str| {
            or_unit(spdx::imprecise_license_id(name).map(|(id, _)| id.name))
        })
        .register_fn("is_copyleft", |id: &str| {
            spdx::license_id(id).is_some_and(spdx::LicenseId::is_copyleft)
        });
}

/// Shannon entropy in bits a character.
fn entropy(text: &str) -> f64 {
    let mut counts: HashMap<char, u32> = HashMap::new();
    for c in text.chars() {
        *counts.entry(c).or_default() += 1;
    }
    // Summed in a fixed order, so that the result is the same in every run.
    let mut counts: Vec<u32> = counts.into_values().collect();
    counts.sort_unstable();
    let total = f64::from(counts.iter().sum::<u32>());
    counts
        .into_iter()
        .map(|count| f64::from(count) / total)
        .map(|share| -share * share.log2())
        .sum()
}

/// Whether the text has a valid Luhn check digit, as card numbers do. Anything but digits is
/// skipped.
fn passes_luhn(text: &str) -> bool {
    let mut sum = 0;
    for (position, digit) in text.chars().rev().filter_map(|c| c.to_digit(10)).enumerate() {
        // Every second digit is doubled, and the two digits of the result are added.
        sum += if position % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit };
    }
    sum % 10 == 0
}

/// The licences that keep an SPDX expression from being met with the allowed ones, or `()` if it
/// is not an SPDX expression.
fn spdx_refusals(expression: &str, allowed: Array) -> Dynamic {
    let mode = spdx::ParseMode {
        allow_deprecated: true,
        allow_postfix_plus_on_gpl: true,
        ..spdx::ParseMode::STRICT
    };
    let Ok(expression) = spdx::Expression::parse_mode(expression, mode) else {
        return Dynamic::UNIT;
    };
    let name = |needed: &spdx::LicenseReq| {
        needed.license.id().map_or_else(|| needed.to_string(), |id| id.name.to_owned())
    };
    let allowed: Vec<String> = allowed.iter().map(Dynamic::to_string).collect();
    let refused: Array =
        match expression.evaluate_with_failures(|needed| allowed.contains(&name(needed))) {
            Ok(()) => Array::new(),
            Err(failures) => {
                failures.into_iter().map(|failure| Dynamic::from(name(&failure.req))).collect()
            }
        };
    refused.into()
}
