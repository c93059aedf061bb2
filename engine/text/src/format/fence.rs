//! Documents in the code fences of a Markdown file.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use soulsieve_base::limits;

use crate::span::Span;

/// The inside of the first code fence that has `name` among its opening words.
///
/// A text that is too large to look in is returned whole, so that parsing it is refused for its
/// size.
pub fn fence(text: &str, name: &str) -> Option<Span> {
    // Few files hold the name at all, and the others need no parsing.
    memchr::memmem::find(text.as_bytes(), name.as_bytes())?;
    // The parser's tree can take fifty times its text.
    if text.len() > limits::DOCUMENT_BYTES {
        return Some(0..text.len());
    }
    let mut events = Parser::new(text).into_offset_iter();
    let (_, block) = events.find(|(event, _)| {
        matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
            if info.split([' ', ',', ':']).any(|word| word == name))
    })?;
    let lines = events.map_while(|(event, span)| matches!(event, Event::Text(_)).then_some(span));
    Some(lines.reduce(|earlier, line| earlier.start..line.end).unwrap_or(block.start..block.start))
}
