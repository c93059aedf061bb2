//! Files of `NAME=value` lines.

use std::sync::Arc;

use soulsieve_base::limits;

use super::{Document, Node, Refusal, Value};

/// Parses a `.env` file. A line of another form is skipped, as the hosts' own readers skip it.
pub(super) fn parse_dotenv(text: &str) -> Document {
    if text.len() > limits::DOCUMENT_BYTES {
        return Document::refused(Refusal::TooLarge);
    }
    let variable = |line: &str| {
        let line = line.trim();
        let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once(['=', ':'])?;
        let value = value.split(" #").next()?.trim().trim_matches(['"', '\'', '`']);
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        let node = Node { span: start..start + value.len(), value: Value::String(value.into()) };
        (!line.starts_with('#')).then(|| (name.trim().to_owned(), Arc::new(node)))
    };
    let variables = text.split(['\n', '\r']).filter_map(variable).collect();
    let root = Node { span: 0..text.len(), value: Value::Object(variables) };
    Document { root: Some(root.into()), ..Document::default() }
}
