//! Scripts and event handlers in HTML and SVG.

use std::collections::BTreeMap;

use html5gum::Tokenizer;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use soulsieve_text::span::{Rewriter, Span, slice};

use super::{Extractor, Placement};
use crate::Language;

const URL_ATTRIBUTES: [&[u8]; 6] =
    [b"href", b"xlink:href", b"src", b"action", b"formaction", b"data"];
/// A `<script>` whose type has one of these words holds data.
const DATA_TYPES: [&str; 3] = ["json", "template", "importmap"];

/// A piece of code in a page.
enum Fragment {
    /// The content of a `<script>`.
    Script { body: Span, is_data: bool },
    /// The span of an attribute's value, and the code in it with its entities decoded.
    Handler { value: Span, code: String },
}

/// The fragments of a page, by the offset of their tag or attribute.
type Fragments = BTreeMap<usize, Fragment>;

impl Extractor<'_, '_> {
    pub(super) fn markup(&mut self) {
        // In HTML `<title>` and its like hold plain text, and in SVG they hold tags. Either reading
        // could hide code from the other.
        let mut reader = PageReader::default();
        reader.read_part(self.text, 0..self.text.len(), false);
        let comments = std::mem::take(&mut reader.comments);
        reader.read_part(self.text, 0..self.text.len(), true);
        // Code that is commented out is one edit from running, and is judged by what it would do.
        for comment in comments {
            reader.read_part(self.text, comment, true);
        }
        for (start, fragment) in reader.fragments {
            match fragment {
                Fragment::Script { body, is_data } => {
                    let placement = Placement::Embedded(start..body.end);
                    self.script(if is_data { body.start..body.start } else { body }, placement);
                }
                Fragment::Handler { value, code } => {
                    self.decoded(value.clone(), &code, Placement::Embedded(start..value.end));
                }
            }
        }
    }

    fn script(&mut self, body: Span, placement: Placement) {
        let text = &self.text[body.clone()];
        if let Some(code) = text.trim().strip_prefix("<![CDATA[") {
            let start = body.start + (code.as_ptr().addr() - text.as_ptr().addr());
            let length = code.trim_end_matches("]]>").len();
            self.add(Language::JavaScript, start..start + length, placement);
        } else if text.contains("&amp;&amp;") || text.contains(" &lt; ") {
            // In SVG, a script's own `&` and `<` are written as entities.
            self.decoded(body, &html_escape::decode_html_entities(text), placement);
        } else {
            self.add(Language::JavaScript, body, placement);
        }
    }

    fn decoded(&mut self, span: Span, code: &str, placement: Placement) {
        let written = &self.text[span.clone()];
        let mut rewriter = Rewriter::new(written);
        if code != written {
            rewriter.replace(0..written.len(), code);
        }
        self.add_rewritten(Language::JavaScript, span.start, rewriter.finish(), placement);
    }
}

/// Collects a page's fragments from the tokeniser's events.
#[derive(Default)]
struct PageReader {
    fragments: Fragments,
    /// The name of the attribute that is being read, and where it begins.
    attribute: (Vec<u8>, usize),
    script: Option<OpenScript>,
    comments: Vec<Span>,
}

/// A `<script>` whose end tag has not been read yet.
struct OpenScript {
    tag_start: usize,
    /// The offset of the content, which is known once the start tag has ended.
    body_start: Option<usize>,
    is_data: bool,
}

impl PageReader {
    fn read_part(&mut self, text: &str, part: Span, is_html: bool) {
        let mut emitter =
            CallbackEmitter::new(|event: CallbackEvent<'_>, at: html5gum::Span<usize>| {
                let in_text = |offset: usize| text.floor_char_boundary(part.start + offset);
                self.read(event, in_text(at.start)..in_text(at.end));
                None::<()>
            });
        emitter.naively_switch_states(is_html);
        Tokenizer::new_with_emitter(slice(text, part.clone()), emitter).for_each(drop);
        self.end_script(part.end);
    }

    fn read(&mut self, event: CallbackEvent<'_>, at: Span) {
        let is_in_body = self.script.as_ref().is_some_and(|script| script.body_start.is_some());
        match event {
            CallbackEvent::EndTag { name } if is_script(name) => self.end_script(at.start),
            _ if is_in_body => {}
            CallbackEvent::Comment { value } if value.contains(&b'<') => {
                self.comments.push(at.start + 1..at.end);
            }
            CallbackEvent::OpenStartTag { name } => {
                let script = OpenScript { tag_start: at.start, body_start: None, is_data: false };
                self.script = is_script(name).then_some(script);
            }
            CallbackEvent::AttributeName { name } => self.attribute = (name.to_vec(), at.start),
            CallbackEvent::AttributeValue { value } => {
                self.read_attribute(&String::from_utf8_lossy(value), at);
            }
            CallbackEvent::CloseStartTag { .. } => {
                if let Some(script) = &mut self.script {
                    script.body_start = Some(at.end);
                }
            }
            _ => {}
        }
    }

    fn read_attribute(&mut self, value: &str, at: Span) {
        let (name, start) = (&self.attribute.0[..], self.attribute.1);
        let code = match &mut self.script {
            Some(script) if name == b"type" => {
                let kind = value.to_ascii_lowercase();
                script.is_data = DATA_TYPES.iter().any(|word| kind.contains(word));
                None
            }
            _ if name.starts_with(b"on") => Some(value),
            _ if URL_ATTRIBUTES.contains(&name) => code_in_url(value),
            _ => None,
        };
        if let Some(code) = code.filter(|_| !at.is_empty()) {
            self.fragments.insert(start, Fragment::Handler { value: at, code: code.to_owned() });
        }
    }

    fn end_script(&mut self, end: usize) {
        if let Some(OpenScript { tag_start, body_start: Some(start), is_data }) = self.script.take()
        {
            self.fragments
                .insert(tag_start, Fragment::Script { body: start..end.max(start), is_data });
        }
    }
}

/// Whether the tag is `script`, with or without a namespace's prefix.
fn is_script(tag: &[u8]) -> bool {
    tag == b"script" || tag.ends_with(b":script")
}

fn code_in_url(url: &str) -> Option<&str> {
    let (scheme, code) = url.split_once(':')?;
    let scheme = scheme.replace(|c: char| c <= ' ', "");
    scheme.eq_ignore_ascii_case("javascript").then_some(code)
}
