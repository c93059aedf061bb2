//! A rule, written out again.

use serde_yaml::{Mapping, Value};

use super::RuleDefinition;

/// A rule's keys, without those that were left out.
pub fn as_written(rule: &RuleDefinition) -> Mapping {
    without_defaults(rule).as_mapping().cloned().unwrap_or_default()
}

/// The same for any part of a pack.
pub fn without_defaults(written: &impl serde::Serialize) -> Value {
    let mut value = serde_yaml::to_value(written).unwrap_or_default();
    prune(&mut value);
    value
}

/// Whether anything is left.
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
