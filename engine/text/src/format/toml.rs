//! TOML, which is parsed as far as it is valid.

use std::sync::Arc;

use soulsieve_base::limits;
use toml::de::{DeTable, DeValue};

use super::{Document, Fault, Node, Refusal, Value};
use crate::span::Span;

/// Parses `text[part]`. Spans count from the start of `text`.
pub(super) fn parse_toml(text: &str, part: Span) -> Document {
    if part.len() > limits::DOCUMENT_BYTES {
        return Document::refused(Refusal::TooLarge);
    }
    let (table, errors) = DeTable::parse_recoverable(&text[part.clone()]);
    let fault = |error: &toml::de::Error| Fault {
        span: shifted(error.span().unwrap_or(0..0), part.start),
        message: error.message().to_owned(),
    };
    match convert(&DeValue::Table(table.into_inner()), 0..part.len(), part.start, 0) {
        None => Document::refused(Refusal::TooDeep),
        root => {
            Document { root, faults: errors.iter().take(1).map(fault).collect(), refusal: None }
        }
    }
}

fn shifted(span: Span, base: usize) -> Span {
    base + span.start..base + span.end
}

/// Converts the parser's tree. Returns `None` if it is nested too deeply.
fn convert(value: &DeValue<'_>, span: Span, base: usize, depth: usize) -> Option<Arc<Node>> {
    if depth > limits::NESTING {
        return None;
    }
    let convert_child =
        |item: &toml::Spanned<DeValue<'_>>| convert(item.get_ref(), item.span(), base, depth + 1);
    let value = match value {
        DeValue::String(text) => Value::String(text.to_string()),
        DeValue::Integer(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(boolean) => Value::Boolean(*boolean),
        DeValue::Datetime(time) => Value::String(time.to_string()),
        DeValue::Array(items) => {
            Value::Array(items.iter().map(convert_child).collect::<Option<_>>()?)
        }
        DeValue::Table(table) => {
            let entries = table
                .iter()
                .map(|(key, item)| Some((key.get_ref().to_string(), convert_child(item)?)));
            Value::Object(entries.collect::<Option<_>>()?)
        }
    };
    Some(Arc::new(Node { span: shifted(span, base), value }))
}
