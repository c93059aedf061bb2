//! Writes definitions out again as YAML.

use serde_yaml::{Mapping, Value};

use super::rule::RuleDefinition;

/// A rule's keys, without those that were left out.
pub fn as_written(rule: &RuleDefinition) -> Mapping {
    without_defaults(rule).as_mapping().cloned().unwrap_or_default()
}

/// Any definition as YAML, without the values that are null, false or empty.
pub fn without_defaults(written: &impl serde::Serialize) -> Value {
    let mut value = serde_yaml::to_value(written).unwrap_or_default();
    prune(&mut value);
    value
}

/// Removes what is null, false or empty inside `value`, and returns whether anything is left.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Mapping(members) => {
            members.retain(|_, member| prune(member));
            !members.is_empty()
        }
        Value::Sequence(items) => {
            items.retain_mut(prune);
            !items.is_empty()
        }
        other => !matches!(other, Value::Null | Value::Bool(false)),
    }
}
