//! Reads a PDF's pages, and the strings of its notes, forms and properties.

use lopdf::{Dictionary, Document, LoadOptions, Object};

use super::Extract;
use crate::runs::readable_runs;

/// Two bytes of a page, or of a stream of objects, can take hundreds once they are parsed.
const STREAM_BYTES: usize = 1 << 20;
/// Every PDF value holds one of these bytes or follows one, so counting them bounds the number of
/// values.
const VALUE_MARKS: &[u8] = b" \t\r\n\x0C\0()<>[]/%+-.uf";
/// This allows for as many marks as 16 MiB of images hold.
const MAX_MARKS: usize = 1_400_000;
/// Extracts a PDF's text. `room` is how many bytes the package may still take.
pub(super) fn read(bytes: &[u8], room: u64) -> Extract {
    // An agent may read the raw file, including its comments.
    let text = str::from_utf8(bytes)
        .map_or_else(|_| lines_with_words(bytes), |plain| format!("{plain}\n\n"));
    let mut extract = Extract { text, ..Extract::default() };
    if bytes.iter().filter(|byte| VALUE_MARKS.contains(byte)).count() > MAX_MARKS {
        extract.note_gap("it holds too many values, and its pages were not read");
        return extract;
    }
    let options = LoadOptions { max_decompressed_size: Some(STREAM_BYTES), ..Default::default() };
    match Document::load_mem_with_options(bytes, options) {
        Ok(document) if document.is_encrypted() => extract.note_gap("it is encrypted"),
        Ok(document) => {
            read_pages(&document, room, &mut extract);
            for object in document.objects.values() {
                read_strings(object, &mut extract);
            }
        }
        Err(error) => extract.note_gap(format!("it is not a sound PDF: {error}")),
    }
    extract
}

/// The readable lines that hold words. The others are the file's own syntax, whose numbers would
/// pass for personal data.
fn lines_with_words(bytes: &[u8]) -> String {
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
        extract.note_gap("no page was found in it");
    }
    for number in pages.into_keys() {
        if extract.is_full() || extract.text.len() as u64 > room {
            extract.note_gap(format!("it is too large to read, from page {number} on"));
            return;
        }
        match document.extract_text_with_limit(&[number], STREAM_BYTES) {
            Ok(text) if text.trim().is_empty() => extract
                .note_gap(format!("page {number} has no text, and its images were not checked")),
            Ok(text) => extract.text.extend([&text, "\n"]),
            Err(error) => {
                extract.note_gap(format!("the text of page {number} cannot be read: {error}"))
            }
        }
    }
}

fn read_strings(object: &Object, extract: &mut Extract) {
    match object {
        Object::String(..) => {
            let text = lopdf::decode_text_string(object).unwrap_or_default();
            // A string without a space, or with control characters, is a name or a hash.
            if text.contains(' ')
                && !text.contains(|c: char| c.is_control() && !c.is_whitespace())
                && !extract.is_full()
            {
                extract.text.extend(["\n", &text, "\n"]);
            }
        }
        Object::Array(items) => {
            for item in items {
                read_strings(item, extract);
            }
        }
        Object::Dictionary(entries) => read_entries(entries, extract),
        Object::Stream(stream) => read_entries(&stream.dict, extract),
        _ => {}
    }
}

fn read_entries(entries: &Dictionary, extract: &mut Extract) {
    if entries.has(b"JS") {
        extract.note_gap("it holds a script, which was not checked");
    } else if entries.has(b"EF") {
        extract.note_gap("it holds an embedded file, which was not checked");
    }
    for (_, value) in entries.iter() {
        read_strings(value, extract);
    }
}
