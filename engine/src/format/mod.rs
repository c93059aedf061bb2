//! JSON and YAML documents as trees that remember where each value stands.

mod fence;
mod json;
mod yaml;

use std::sync::Arc;

pub(crate) use fence::fence;
pub(crate) use json::parse_json;
pub(crate) use yaml::{frontmatter, parse_yaml};

use crate::limits::{self, mebibytes};
use crate::span::Span;

/// A parsed document. It may have both faults and a tree, so that one slip turns no check off.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub(crate) root: Option<Arc<Node>>,
    pub(crate) faults: Vec<Fault>,
    /// Set when the document lies past a limit, so that it was not checked.
    pub(crate) refusal: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub(crate) span: Span,
    pub(crate) message: String,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) span: Span,
    pub(crate) value: Value,
}

#[derive(Debug)]
pub(crate) enum Value {
    Null,
    Boolean(bool),
    Number(f64),
    String(String),
    Array(Vec<Arc<Node>>),
    Object(Vec<(String, Arc<Node>)>),
}

impl Document {
    fn refused(why: String) -> Self {
        Self { refusal: Some(format!("{why}, so its fields were not checked")), ..Self::default() }
    }

    fn too_deep() -> Self {
        Self::refused(format!("values are nested more than {} deep", limits::NESTING))
    }

    fn too_large() -> Self {
        Self::refused(format!("larger than {}", mebibytes(limits::DOCUMENT_BYTES as u64)))
    }
}

impl Value {
    pub(crate) fn type_name(&self) -> &'static str {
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
pub(crate) struct Field {
    /// Such as `safety.laws[0].rule`.
    pub(crate) path: String,
    /// Where in `path` its own key begins.
    key_at: usize,
    pub(crate) node: Option<Arc<Node>>,
    /// The value, or where there is none the opening of what should hold it.
    pub(crate) span: Span,
}

impl Field {
    pub(crate) fn root(document: &Document) -> Self {
        let node = document.root.clone();
        Self {
            path: String::new(),
            key_at: 0,
            span: node.as_ref().map_or(0..0, |node| node.span.clone()),
            node,
        }
    }

    pub(crate) fn value(&self) -> Option<&Value> {
        self.node.as_deref().map(|node| &node.value)
    }

    /// The field at a dotted path. Of a repeated key the last counts, as in JavaScript.
    pub(crate) fn get(&self, path: &str) -> Self {
        path.split('.').fold(self.clone(), |parent, key| {
            let node = match parent.value() {
                Some(Value::Object(entries)) => entries.iter().rfind(|(name, _)| name == key),
                _ => None,
            };
            parent.member(key, node.map(|(_, node)| node))
        })
    }

    /// The last step of its path, such as `rule` or `[0]`.
    pub(crate) fn key(&self) -> &str {
        let step = &self.path[self.key_at..];
        if self.key_at == 0 { step } else { step.strip_prefix('.').unwrap_or(step) }
    }

    /// Empty, unless it is a string.
    pub(crate) fn text(&self) -> &str {
        if let Some(Value::String(text)) = self.value() { text } else { "" }
    }

    /// The items of an array, or the members of an object.
    pub(crate) fn children(&self) -> Vec<Self> {
        match self.value() {
            Some(Value::Array(items)) => (items.iter().enumerate())
                .map(|(index, item)| self.child(format!("{}[{index}]", self.path), Some(item)))
                .collect(),
            Some(Value::Object(entries)) => {
                entries.iter().map(|(key, node)| self.member(key, Some(node))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The fields at a dotted path in which `*` stands for every child.
    pub(crate) fn select(&self, path: &str) -> Vec<Self> {
        path.split('.').fold(vec![self.clone()], |parents, key| match key {
            "*" => parents.iter().flat_map(Self::children).collect(),
            _ => parents.iter().map(|parent| parent.get(key)).collect(),
        })
    }

    fn member(&self, key: &str, node: Option<&Arc<Node>>) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.child(format!("{}{dot}{key}", self.path), node)
    }

    fn child(&self, path: String, node: Option<&Arc<Node>>) -> Self {
        let opening = self.span.start..self.span.end.min(self.span.start + 1);
        Self {
            path,
            key_at: self.path.len(),
            span: node.map_or(opening, |node| node.span.clone()),
            node: node.cloned(),
        }
    }
}
