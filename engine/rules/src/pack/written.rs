//! A rule, written out again.

use serde_yaml::{Mapping, Value};

use super::RuleDefinition;

/// A rule's keys, without those that were left out.
pub fn as_written(rule: &RuleDefinition) -> Mapping {
    let mut value = serde_yaml::to_value(rule).unwrap_or_default();
    prune(&mut value);
    value.as_mapping().cloned().unwrap_or_default()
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
