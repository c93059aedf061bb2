//! Finds a host's settings by their keys.
//!
//! A *selector* is a dotted path with `*` for any key or item, and perhaps `=` and the value that
//! it must have. Some hosts write a path as one key, so `chat.tools.autoApprove=true` finds the
//! last field of both of these:
//!
//! ```text
//! {"chat": {"tools": {"autoApprove": true}}}        {"chat.tools.autoApprove": true}
//! ```

use super::{Field, Value};

impl Field {
    /// The fields that exist at a selector. An empty selector means this field.
    pub fn settings(&self, selector: &str) -> Vec<Self> {
        let (path, wanted) = match selector.split_once('=') {
            Some((path, value)) => (path, Some(value)),
            None => (selector, None),
        };
        let mut found = Vec::new();
        self.collect_at(path, &mut found);
        found.retain(|field| wanted.is_none_or(|wanted| field.scalar().as_deref() == Some(wanted)));
        found
    }

    /// A string, a number or a truth value, as text.
    pub fn scalar(&self) -> Option<String> {
        match self.value()? {
            Value::String(text) => Some(text.clone()),
            Value::Boolean(truth) => Some(truth.to_string()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    fn collect_at(&self, path: &str, found: &mut Vec<Self>) {
        if path.is_empty() {
            if self.node.is_some() {
                found.push(self.clone());
            }
            return;
        }
        let path_after = |key: &str| {
            let rest = path.strip_prefix(key).filter(|_| !key.is_empty())?;
            if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
        };
        if let Some(rest) = path_after("*") {
            for child in self.children() {
                child.collect_at(rest, found);
            }
        } else if let Some(Value::Object(entries)) = self.value() {
            for (key, node) in entries {
                if let Some(rest) = path_after(key) {
                    self.member(key, Some(node)).collect_at(rest, found);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::format::{Document, Field};

    #[test]
    fn a_path_may_be_one_key_and_may_ask_for_a_value() {
        let text = r#"{"a": {"b": [true, false]}, "a.b": {"c": true}, "ab": true}"#;
        let root = Field::root(&Document::of_file("json", text));
        let paths = |selector| {
            root.settings(selector).into_iter().map(|field| field.path).collect::<Vec<_>>()
        };
        assert_eq!(paths("a.b.*=true"), ["a.b[0]", "a.b.c"]);
        assert!(paths("a.c").is_empty());
    }
}
