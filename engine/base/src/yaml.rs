//! Reads YAML, always with one parser and within a budget. [`without_aliases`] is for rule packs
//! and policies, and [`budgeted`] for all else.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{DuplicateKeyPolicy, MergeKeyPolicy};

use crate::limits;

/// The node budget for the operator's own files, which may list a whole registry.
const MAX_NODES: usize = 4_000_000;

/// Why [`without_aliases`] refused a text.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct YamlError {
    /// The message begins with the path of the value at fault, such as `rules[2].severity`, if
    /// there is such a value.
    pub message: String,
    /// Where the fault is, in bytes from the start of the text.
    pub offset: Option<usize>,
}

/// Reads a pack or a policy. An alias is refused, since a reviewer could not see what it stands
/// for.
///
/// Packs that users have stored must keep their meaning, so `no`, `null`, `007` and `1_000` stay
/// the words that they are in a list of terms.
pub fn without_aliases<T: DeserializeOwned>(text: &str) -> Result<T, YamlError> {
    // A repeated name of a list replaces the earlier one, as in every release. A repeated field is
    // an error, but only the parser's own check can say where it is.
    parse_without_aliases(text, DuplicateKeyPolicy::PassThrough).map_err(|mut error| {
        if error.offset.is_none() {
            let strict = parse_without_aliases::<IgnoredAny>(text, DuplicateKeyPolicy::Error);
            error.offset = strict.err().and_then(|repeated| repeated.offset);
        }
        error
    })
}

fn parse_without_aliases<T: DeserializeOwned>(
    text: &str,
    repeated_keys: DuplicateKeyPolicy,
) -> Result<T, YamlError> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        strict_booleans: true,
        null_as_string: true,
        leading_zero_numbers_as_strings: true,
        allow_numeric_underscores: false,
        lowercase_radix_prefixes_only: true,
        duplicate_keys: repeated_keys,
        merge_keys: MergeKeyPolicy::AsOrdinary,
        budget: serde_saphyr::budget! {
            max_aliases: 0,
            max_depth: limits::NESTING,
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
        },
    };
    let mut track = serde_path_to_error::Track::new();
    let parsed = serde_saphyr::with_deserializer_from_str_with_options(text, options, |yaml| {
        T::deserialize(serde_path_to_error::Deserializer::new(yaml, &mut track))
    });
    parsed.map_err(|error| {
        let path = track.path();
        let message = match error.budget_breach() {
            Some(BudgetBreach::Aliases { .. }) => {
                "YAML aliases are not allowed in a pack; use a term list".to_owned()
            }
            Some(BudgetBreach::Depth { .. }) => "values are nested too deeply".to_owned(),
            _ if path.iter().next().is_none() => without_position(&error),
            _ => format!("{path}: {}", without_position(&error)),
        };
        let offset = error.location().and_then(|at| at.span().byte_offset());
        YamlError { message, offset: offset.map(|offset| offset as usize) }
    })
}

/// How much a document may expand to.
#[derive(Debug, Clone, Copy)]
pub enum Budget {
    /// A tight budget, for a file of a scanned package. Only `true` and `false` are booleans.
    Package,
    /// A large budget, since a registry may have many waivers.
    Configuration,
    /// The same large budget, for a file that soulsieve wrote. A key `<<` in such a file is an
    /// ordinary name, and merges nothing.
    Generated,
}

/// Reads YAML that may use aliases, within a budget.
pub fn budgeted<T: DeserializeOwned>(text: &str, budget: Budget) -> Result<T, serde_saphyr::Error> {
    let options = match budget {
        Budget::Package => serde_saphyr::options! {
            strict_booleans: true,
            with_snippet: false,
            budget: serde_saphyr::budget! {
                max_depth: limits::NESTING,
                max_nodes: 50_000,
                max_aliases: 100,
                max_total_scalar_bytes: 2 * limits::DOCUMENT_BYTES,
            },
        },
        Budget::Configuration | Budget::Generated => serde_saphyr::options! {
            with_snippet: false,
            merge_keys: match budget {
                Budget::Generated => MergeKeyPolicy::AsOrdinary,
                _ => MergeKeyPolicy::Merge,
            },
            budget: serde_saphyr::budget! { max_nodes: MAX_NODES, max_events: 2 * MAX_NODES },
        },
    };
    serde_saphyr::from_str_with_options(text, options)
}

/// A serde parser's message, for a caller that shows the place itself.
pub fn without_position(error: &impl ToString) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_pack_keeps_the_meaning_that_it_had_in_earlier_releases() {
        let text = "a: [old]\nnone:\na: [no, null, ~, 007, 1_000, 1.10, true, <<]\n";
        let lists: BTreeMap<String, Vec<String>> = without_aliases(text).unwrap();
        assert_eq!(lists["a"], ["no", "null", "~", "007", "1_000", "1.10", "true", "<<"]);
        assert!(lists["none"].is_empty());
        let untyped: serde_json::Value = without_aliases("[no, on, y, 007, 1_000, 7]").unwrap();
        assert_eq!(untyped, serde_json::json!(["no", "on", "y", "007", "1_000", 7]));
    }
}
