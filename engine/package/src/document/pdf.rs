//! Reads a PDF's pages, and the strings of its notes, forms and properties.

use lopdf::{Dictionary, Document, LoadOptions, Object};

use super::Extract;
use crate::runs::readable_runs;

/// Two bytes of a page, or of a stream of objects, can take hundreds once they are parsed.
const STREAM_BYTES: usize = 1 << 20;
/// Every value holds one of these, or follows one. The limit allows for as many as 16 MiB of images hold.
const MARKS_OF_VALUES: &[u8] = b" \t\r\n\x0C\0()<>[]/%+-.uf";
const MOST_MARKS: usize = 1_400_000;
/// Readers look this far for the header.
const HEADER_REACH: usize = 1_024;

pub(crate) fn is_pdf(bytes: &[u8]) -> bool {
    memchr::memmem::find(&bytes[..bytes.len().min(HEADER_REACH)], b"%PDF-").is_some()
}

/// `room` is how many bytes the package may still take.
pub(super) fn read(bytes: &[u8], room: u64) -> Extract {
    // An agent may read the file as it lies, comments and all.
    let text =
        str::from_utf8(bytes).map_or_else(|_| comments(bytes), |plain| format!("{plain}\n\n"));
    let mut extract = Extract { text, ..Extract::default() };
    if bytes.iter().filter(|byte| MARKS_OF_VALUES.contains(byte)).count() > MOST_MARKS {
        extract.lacks("it holds too many values, and its pages were not read");
        return extract;
    }
    let options = LoadOptions { max_decompressed_size: Some(STREAM_BYTES), ..Default::default() };
    match Document::load_mem_with_options(bytes, options) {
        Ok(document) if document.is_encrypted() => extract.lacks("it is encrypted"),
        Ok(document) => {
            read_pages(&document, room, &mut extract);
            document.objects.values().for_each(|object| read_strings(object, &mut extract));
        }
        Err(error) => extract.lacks(format!("it is not a sound PDF: {error}")),
    }
    extract
}

/// The readable lines that hold words. The others are the file's own syntax, whose numbers would pass
/// for personal data.
fn comments(bytes: &[u8]) -> String {
    let is_word =
        |word: &&str| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let runs = readable_runs(bytes);
    let lines = runs.split_inclusive(['\n', '\r']);
    let wordy =
        lines.filter(|line| line.split(' ').filter(is_word).count() > 1 || !line.is_ascii());
    wordy.chain(["\n\n"]).collect()
}

fn read_pages(document: &Document, room: u64, extract: &mut Extract) {
    let pages = document.get_pages();
    if pages.is_empty() {
        extract.lacks("no page was found in it");
    }
    for number in pages.into_keys() {
        if extract.is_full() || extract.text.len() as u64 > room {
            return extract.lacks(format!("it is too large to read, from page {number} on"));
        }
        match document.extract_text_with_limit(&[number], STREAM_BYTES) {
            Ok(text) if text.trim().is_empty() => {
                extract.lacks(format!("page {number} has no text, and its images were not checked"))
            }
            Ok(text) => extract.text.extend([&text, "\n"]),
            Err(error) => {
                extract.lacks(format!("the text of page {number} cannot be read: {error}"))
            }
        }
    }
}

fn read_strings(object: &Object, extract: &mut Extract) {
    match object {
        Object::String(..) => {
            let text = lopdf::decode_text_string(object).unwrap_or_default();
            // Others are names and hashes.
            if text.contains(' ')
                && !text.contains(|c: char| c.is_control() && !c.is_whitespace())
                && !extract.is_full()
            {
                extract.text.extend(["\n", &text, "\n"]);
            }
        }
        Object::Array(items) => items.iter().for_each(|item| read_strings(item, extract)),
        Object::Dictionary(entries) => read_entries(entries, extract),
        Object::Stream(stream) => read_entries(&stream.dict, extract),
        _ => {}
    }
}

fn read_entries(entries: &Dictionary, extract: &mut Extract) {
    if entries.has(b"JS") {
        extract.lacks("it holds a script, which was not checked");
    } else if entries.has(b"EF") {
        extract.lacks("it holds an embedded file, which was not checked");
    }
    entries.iter().for_each(|(_, value)| read_strings(value, extract));
}
