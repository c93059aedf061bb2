//! An answer's fields as an indented outline, for a person.

use std::io::{self, Write};

use serde_json::Value;
use soulsieve_engine::escape;

use super::style::DIM;

/// These fields say how the operation ended, so they come first.
const LEADING: [&str; 4] = ["status", "reason", "id", "version_tag"];

pub fn write(out: &mut dyn Write, value: &Value) -> io::Result<()> {
    if value.as_object().is_some_and(|fields| fields.values().all(is_empty)) {
        return writeln!(out, "There are none.");
    }
    write_at(out, value, "")
}

fn write_at(out: &mut dyn Write, value: &Value, indent: &str) -> io::Result<()> {
    let inner = format!("{indent}  ");
    match value {
        Value::Object(fields) => {
            let mut shown: Vec<_> = fields.iter().filter(|(_, value)| !is_empty(value)).collect();
            shown.sort_by_key(|(name, _)| {
                LEADING.iter().position(|first| first == name).unwrap_or(usize::MAX)
            });
            for (name, value) in shown {
                write!(out, "{indent}{DIM}{}:{DIM:#}", escape(&name.replace('_', " ")))?;
                match scalar_text(value) {
                    Some(text) => writeln!(out, " {text}")?,
                    None => {
                        writeln!(out)?;
                        write_at(out, value, &inner)?;
                    }
                }
            }
        }
        Value::Array(items) => {
            for item in items {
                match scalar_text(item) {
                    Some(text) => writeln!(out, "{indent}- {text}")?,
                    None => {
                        writeln!(out, "{indent}-")?;
                        write_at(out, item, &inner)?;
                    }
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(escape(text).into_owned()),
        Value::Array(_) | Value::Object(_) => None,
        other => Some(other.to_string()),
    }
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || *value == "" || value.as_array().is_some_and(Vec::is_empty)
}
