//! Reads Office and OpenDocument files, which are zip archives of XML.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use soulsieve_base::Incomplete;

use super::Extract;
use crate::runs::readable_runs;
use crate::{Builder, Content};

pub(super) const FORMATS: [&str; 9] =
    ["docx", "docm", "xlsx", "xlsm", "pptx", "pptm", "odt", "ods", "odp"];
/// Many ordinary files keep a printer's binary settings here.
const PRINTER_SETTINGS: &str = "/printerSettings/";
/// The elements that start a new paragraph.
const BREAKS: [&str; 9] = ["p", "h", "si", "c", "br", "tab", "title", "subject", "description"];
/// Attributes that hold words: a picture's description, and where a link leads.
const TEXT_ATTRIBUTES: [&str; 2] = ["descr", "Target"];

/// Extracts a document's text. What is unpacked counts towards the limit of the package, of which
/// `taken` bytes have been read.
pub(super) fn read(bytes: &[u8], taken: u64) -> Extract {
    let mut parts = Builder::inside_a_document(taken);
    let mut extract = Extract::default();
    if let Err(error) = parts.read_zip(bytes) {
        extract.note_gap(format!("it was not read to its end: {error}"));
    }
    extract.unpacked = parts.bytes - taken;
    parts.resolve_links();
    let parts = parts.finish(String::new());
    for part in parts.files.iter() {
        if extract.is_full() {
            break;
        }
        let path = soulsieve_text::escape(&part.path);
        match &part.content {
            Content::Text { garbled: 1.., encoding } => {
                extract.note_gap(format!("its part {path} is not valid {encoding}"));
                extract.text.extend([part.raw(), "\n\n"]);
            }
            Content::Text { .. } if part.is("xml") || part.is("rels") => {
                if let Err(error) = read_xml(part.raw(), &mut extract.text) {
                    extract.note_gap(format!("its part {path} is not sound XML: {error}"));
                }
            }
            Content::Text { .. } | Content::PassedOver { .. } => {
                extract.text.extend([part.raw(), "\n\n"]);
            }
            Content::Binary { .. } if part.path.contains(PRINTER_SETTINGS) => {
                // A byte that did not decode must count as unreadable, as a control does.
                let raw = part.raw().replace('\u{FFFD}', "\u{1}");
                extract.text.push_str(&readable_runs(raw.as_bytes()));
            }
            _ => extract.note_gap(format!(
                "it holds a macro or an embedded file, {path}, which was not checked"
            )),
        }
    }
    let is_of_printer =
        |note: &&Incomplete| note.file.as_ref().is_some_and(|path| path.contains(PRINTER_SETTINGS));
    if let Some(note) =
        parts.unread.iter().find(|note| !is_of_printer(note) || !note.message.starts_with("holds"))
    {
        extract.note_gap(format!("not all of its parts were read: {}", note.message));
    }
    extract
}

fn read_xml(xml: &str, text: &mut String) -> quick_xml::Result<()> {
    let mut reader = Reader::from_str(xml);
    loop {
        match reader.read_event()? {
            Event::Start(element) | Event::Empty(element) => start_element(&element, text),
            Event::Text(words) => text.push_str(&words.xml10_content()),
            Event::CData(words) => text.push_str(&words.xml10_content()),
            Event::Comment(words) => text.extend(["\n\n", &words.xml10_content(), "\n\n"]),
            Event::GeneralRef(name) => {
                let entity = format!("&{};", name.xml10_content());
                text.push_str(&html_escape::decode_html_entities(&entity));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    text.push_str("\n\n");
    Ok(())
}

fn start_element(element: &BytesStart<'_>, text: &mut String) {
    if BREAKS.contains(&element.local_name().as_ref()) && !text.ends_with("\n\n") {
        text.push_str("\n\n");
    }
    for attribute in element.attributes().flatten() {
        if TEXT_ATTRIBUTES.contains(&attribute.key.local_name().as_ref())
            && attribute.value.contains([' ', ':'])
        {
            text.extend(["\n\n", &html_escape::decode_html_entities(&attribute.value), "\n\n"]);
        }
    }
}
