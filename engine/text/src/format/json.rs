//! JSON, which is checked strictly for faults but parsed leniently.

use std::collections::HashSet;
use std::sync::Arc;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use serde::de::IgnoredAny;
use soulsieve_base::limits;
use soulsieve_base::yaml::without_position;

use super::{Document, Fault, Node, Refusal, Value};
use crate::span::Span;

/// Parses `text[part]`. Spans count from the start of `text`.
pub fn parse_json(text: &str, part: Span) -> Document {
    if part.len() > limits::DOCUMENT_BYTES {
        return Document::refused(Refusal::TooLarge);
    }
    parse(&text[part.clone()], part.start)
}

/// Parses JSON that holds images or other long strings beside its commands. The limit is on the
/// number of values, and allows as many as any other document may have.
pub fn parse_json_of_any_size(text: &str) -> Document {
    if memchr::memchr3_iter(b',', b'[', b'"', text.as_bytes()).count() > limits::DOCUMENT_BYTES / 2
    {
        return Document::refused(Refusal::TooLarge);
    }
    parse(text, 0)
}

fn parse(text: &str, base: usize) -> Document {
    let mut faults: Vec<Fault> = strict_fault(text, base).into_iter().collect();
    let tree = match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()) {
        Err(error) if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) => {
            return Document::refused(Refusal::TooDeep);
        }
        parsed => parsed.ok().and_then(|parsed| parsed.value),
    };
    let Some(tree) = tree else { return Document { root: None, faults, refusal: None } };
    match convert(tree, base, 0, &mut faults) {
        Some(root) => Document { root: Some(root), faults, refusal: None },
        None => Document::refused(Refusal::TooDeep),
    }
}

/// The first fault by strict JSON. `IgnoredAny` gives a vaguer message for a trailing comma, so a
/// text that fails is parsed again as a `Value`.
fn strict_fault(text: &str, base: usize) -> Option<Fault> {
    let vague = serde_json::from_str::<IgnoredAny>(text).err()?;
    let error = serde_json::from_str::<serde_json::Value>(text).err().unwrap_or(vague);
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let start = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let message = without_position(&error);
    Some(Fault { span: base + start..base + text.ceil_char_boundary(start + 1), message })
}

/// Converts the parser's tree. Returns `None` if it is nested too deeply.
fn convert(
    value: ast::Value<'_>,
    base: usize,
    depth: usize,
    faults: &mut Vec<Fault>,
) -> Option<Arc<Node>> {
    if depth > limits::NESTING {
        return None;
    }
    let span = span_of(&value, base);
    let value = match value {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(boolean) => Value::Boolean(boolean.value),
        ast::Value::NumberLit(number) => Value::Number(number.value.parse().unwrap_or(f64::NAN)),
        ast::Value::StringLit(string) => Value::String(string.value.into_owned()),
        ast::Value::Array(array) => {
            let items =
                array.elements.into_iter().map(|item| convert(item, base, depth + 1, faults));
            Value::Array(items.collect::<Option<_>>()?)
        }
        ast::Value::Object(object) => {
            let mut seen = HashSet::new();
            let entries = object.properties.into_iter().map(|property| {
                let span = span_of(&property.name, base);
                let key = property.name.into_string();
                if !seen.insert(key.clone()) {
                    faults.push(Fault { span, message: format!("the key `{key}` appears twice") });
                }
                Some((key, convert(property.value, base, depth + 1, faults)?))
            });
            Value::Object(entries.collect::<Option<_>>()?)
        }
    };
    Some(Arc::new(Node { span, value }))
}

fn span_of(node: &impl Ranged, base: usize) -> Span {
    base + node.start()..base + node.end()
}
