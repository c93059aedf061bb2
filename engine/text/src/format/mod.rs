//! JSON, YAML and TOML documents as trees that remember where each value stands.

mod dotenv;
mod fence;
mod json;
mod setting;
mod toml;
mod yaml;

use std::sync::Arc;

pub use fence::fence;
pub use json::{parse_json, parse_json_of_any_size};
use soulsieve_base::limits::{self, mebibytes};
pub use yaml::{frontmatter, parse_yaml};

use crate::span::Span;

/// A field's path keeps this much of its parent's, since one long key may have very many children.
const LONGEST_PARENT_PATH: usize = 200;

/// A parsed document. It may have both faults and a tree, so that one mistake in it turns no check
/// off.
#[derive(Debug, Default)]
pub struct Document {
    pub root: Option<Arc<Node>>,
    pub faults: Vec<Fault>,
    /// Set when the document lies past a limit, so that it was not checked.
    pub refusal: Option<Refusal>,
}

/// The limit that a document lies past.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum Refusal {
    #[error("values are nested more than {} deep, so its fields were not checked", limits::NESTING)]
    TooDeep,
    #[error("larger than {}, so its fields were not checked", mebibytes(limits::DOCUMENT_BYTES as u64))]
    TooLarge,
    #[error("its YAML has too many values, aliases or levels, so its fields were not checked")]
    OverBudget,
}

/// A syntax error or a repeated key.
#[derive(Debug, Clone)]
pub struct Fault {
    pub span: Span,
    pub message: String,
}

/// A value, with its span in the text.
#[derive(Debug)]
pub struct Node {
    pub span: Span,
    pub value: Value,
}

/// A value of a document. An object keeps its keys in order, repeated keys included.
#[derive(Debug)]
pub enum Value {
    Null,
    Boolean(bool),
    Number(f64),
    String(String),
    Array(Vec<Arc<Node>>),
    Object(Vec<(String, Arc<Node>)>),
}

impl Document {
    /// Parses a JSON, YAML, TOML or `.env` file by its extension in lower case, or any other file's
    /// frontmatter.
    pub fn of_file(extension: &str, text: &str) -> Self {
        match extension {
            "json" | "jsonc" | "json5" | "code-workspace" => parse_json(text, 0..text.len()),
            "env" => dotenv::parse_dotenv(text),
            "yaml" | "yml" => parse_yaml(text, 0..text.len()),
            "toml" => toml::parse_toml(text, 0..text.len()),
            _ => frontmatter(text).map(|part| parse_yaml(text, part)).unwrap_or_default(),
        }
    }

    /// Parses a file as a host reads it. Hosts forgive a fault in frontmatter, so there the other
    /// keys still count.
    pub fn of_settings(extension: &str, text: &str) -> Self {
        let document = Self::of_file(extension, text);
        let is_broken = document.root.is_none() && document.refusal.is_none() && extension == "md";
        if is_broken && let Some(part) = frontmatter(text) {
            return yaml::parse_each_key(text, part);
        }
        document
    }

    fn refused(refusal: Refusal) -> Self {
        Self { refusal: Some(refusal), ..Self::default() }
    }
}

/// Parses `text[part]` as `json`, `yaml` or `toml`. Spans count from the start of `text`.
pub fn parse_part(format: &str, text: &str, part: Span) -> Document {
    match format {
        "json" => parse_json(text, part),
        "yaml" => parse_yaml(text, part),
        _ => toml::parse_toml(text, part),
    }
}

impl Value {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean(_) => "boolean",
            Self::Number(_) => "number",
            Self::String(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
        }
    }
}

/// A place in a document, which may hold nothing.
#[derive(Debug, Clone, Default)]
pub struct Field {
    /// The path from the root, such as `safety.laws[0].rule`.
    pub path: String,
    /// Where in `path` the field's own key begins.
    key_at: usize,
    pub node: Option<Arc<Node>>,
    /// The span of the value. For a missing value, it is the first byte of the parent that should
    /// hold it.
    pub span: Span,
}

impl Field {
    pub fn root(document: &Document) -> Self {
        let node = document.root.clone();
        Self {
            path: String::new(),
            key_at: 0,
            span: node.as_ref().map_or(0..0, |node| node.span.clone()),
            node,
        }
    }

    pub fn value(&self) -> Option<&Value> {
        self.node.as_deref().map(|node| &node.value)
    }

    /// The field at a dotted path. Of a repeated key the last counts, as in JavaScript.
    pub fn get(&self, path: &str) -> Self {
        let mut keys = path.split('.');
        let first = self.at_key(keys.next().unwrap_or_default());
        keys.fold(first, |field, key| field.at_key(key))
    }

    /// The last segment of the field's path, such as `rule` or `[0]`.
    pub fn key(&self) -> &str {
        let segment = &self.path[self.key_at..];
        if self.key_at == 0 { segment } else { segment.strip_prefix('.').unwrap_or(segment) }
    }

    /// The field's string, or an empty text if the field is no string.
    pub fn text(&self) -> &str {
        if let Some(Value::String(text)) = self.value() { text } else { "" }
    }

    pub fn is_an_object(&self) -> bool {
        matches!(self.value(), Some(Value::Object(_)))
    }

    /// The items of an array, or the members of an object.
    pub fn children(&self) -> Vec<Self> {
        match self.value() {
            Some(Value::Array(items)) => items
                .iter()
                .enumerate()
                .map(|(index, item)| {
                    self.child(format!("{}[{index}]", self.parent_path()), Some(item))
                })
                .collect(),
            Some(Value::Object(entries)) => {
                entries.iter().map(|(key, node)| self.member(key, Some(node))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The fields at a dotted path in which `*` stands for every child.
    pub fn select(&self, path: &str) -> Vec<Self> {
        let mut fields = vec![self.clone()];
        for key in path.split('.') {
            fields = match key {
                "*" => fields.iter().flat_map(Self::children).collect(),
                _ => fields.iter().map(|parent| parent.get(key)).collect(),
            };
        }
        fields
    }

    fn at_key(&self, key: &str) -> Self {
        let entry = match self.value() {
            Some(Value::Object(entries)) => entries.iter().rfind(|(name, _)| name == key),
            _ => None,
        };
        self.member(key, entry.map(|(_, node)| node))
    }

    fn member(&self, key: &str, node: Option<&Arc<Node>>) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.child([self.parent_path(), dot, key].concat(), node)
    }

    fn parent_path(&self) -> &str {
        &self.path[..self.path.floor_char_boundary(LONGEST_PARENT_PATH)]
    }

    fn child(&self, path: String, node: Option<&Arc<Node>>) -> Self {
        let opening = self.span.start..self.span.end.min(self.span.start + 1);
        Self {
            path,
            key_at: self.parent_path().len(),
            span: node.map_or(opening, |node| node.span.clone()),
            node: node.cloned(),
        }
    }
}
