//! YAML from scanned packages, parsed under tight budgets.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, Spanned};
use soulsieve_base::limits;
use soulsieve_base::yaml::{Budget, budgeted, without_position};

use super::{Document, Fault, Node, Refusal, Value};
use crate::lines::entries;
use crate::span::Span;

/// The YAML between the `---` lines that open a Markdown file. HTML comments may come first.
pub fn frontmatter(text: &str) -> Option<Span> {
    let mut rest = text.trim_start();
    while let Some(comment) = rest.strip_prefix("<!--") {
        rest = comment.split_once("-->")?.1.trim_start();
    }
    let is_delimiter = |line: &str| line.trim_end() == "---";
    let mut lines = rest.split_inclusive('\n');
    let start = text.len() - rest.len() + lines.next().filter(|line| is_delimiter(line))?.len();
    let length: usize = lines.take_while(|line| !is_delimiter(line)).map(str::len).sum();
    (start + length < text.len()).then_some(start..start + length)
}

/// Parses `text[part]`. Spans count from the start of `text`.
pub fn parse_yaml(text: &str, part: Span) -> Document {
    if part.len() > limits::DOCUMENT_BYTES {
        return Document::refused(Refusal::TooLarge);
    }
    let yaml = &text[part.clone()];
    match budgeted::<Spanned<Tree>>(yaml, Budget::Package) {
        Ok(tree) => Document { root: Some(convert(tree, part.start)), ..Document::default() },
        Err(serde_saphyr::Error::Budget { .. }) => Document::refused(Refusal::OverBudget),
        Err(error) => {
            let offset = error.location().map_or(0, |at| at.span().offset() as usize);
            let start =
                part.start + yaml.char_indices().nth(offset).map_or(yaml.len(), |(at, _)| at);
            let message = without_position(&error);
            let fault = Fault { span: start..text.ceil_char_boundary(start + 1), message };
            Document { faults: vec![fault], ..Document::default() }
        }
    }
}

/// A YAML value as the parser gives it.
enum Tree {
    Scalar(Value),
    Sequence(Vec<Spanned<Tree>>),
    Mapping(Vec<(String, Spanned<Tree>)>),
}

/// Converts the parser's tree, and shifts its spans by `base`.
fn convert(tree: Spanned<Tree>, base: usize) -> Arc<Node> {
    let value = match tree.value {
        Tree::Scalar(value) => value,
        Tree::Sequence(items) => {
            Value::Array(items.into_iter().map(|item| convert(item, base)).collect())
        }
        Tree::Mapping(entries) => Value::Object(
            entries.into_iter().map(|(key, tree)| (key, convert(tree, base))).collect(),
        ),
    };
    Arc::new(Node { span: span_of(tree.referenced, base), value })
}

fn span_of(location: Location, base: usize) -> Span {
    let start = base + location.span().byte_offset().unwrap_or(0) as usize;
    start..start + location.span().byte_len().unwrap_or(0) as usize
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_unit<E: Error>(self) -> Result<Tree, E> {
        Ok(Tree::Scalar(Value::Null))
    }

    fn visit_none<E: Error>(self) -> Result<Tree, E> {
        self.visit_unit()
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Tree, E> {
        Ok(Tree::Scalar(Value::Boolean(value)))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Tree, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Tree, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Tree, E> {
        Ok(Tree::Scalar(Value::Number(value)))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Tree, E> {
        Ok(Tree::Scalar(Value::String(value.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Tree, A::Error> {
        let items = std::iter::from_fn(|| sequence.next_element().transpose());
        items.collect::<Result<_, _>>().map(Tree::Sequence)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Tree, A::Error> {
        let entries = std::iter::from_fn(|| mapping.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Tree::Mapping)
    }
}

/// Parses the top-level keys of a mapping one by one. Where a value is not valid YAML, its text is
/// taken as a string.
pub(super) fn parse_each_key(text: &str, part: Span) -> Document {
    let begins_a_key = |line: &str| !line.starts_with([' ', '\t', '-', '#', '\r', '\n']);
    let mut members = Vec::new();
    for entry in entries(text, part.clone(), begins_a_key) {
        let document = parse_yaml(text, entry.clone());
        if let Some(Node { value: Value::Object(parsed), .. }) = document.root.as_deref() {
            members.extend(parsed.iter().cloned());
        } else if let Some((key, value)) = text[entry.clone()].split_once(':') {
            let span = entry.start + key.len() + 1..entry.end;
            let node = Node { span, value: Value::String(value.trim().to_owned()) };
            members.push((key.trim().to_owned(), Arc::new(node)));
        }
    }
    Document {
        root: Some(Arc::new(Node { span: part, value: Value::Object(members) })),
        ..Document::default()
    }
}
