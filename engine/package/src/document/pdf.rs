//! Reads a PDF's pages, and the strings of its notes, forms and properties.

use std::time::{Duration, Instant};

use lopdf::{Dictionary, Document, LoadOptions, Object};
use soulsieve_base::limits;

use super::Extract;

const STREAM_BYTES: usize = limits::FILE_BYTES as usize;
/// Any number of pages can share one large stream.
const LONGEST_READ: Duration = Duration::from_secs(10);

/// `room` is how many bytes the package may still take.
pub(super) fn read(bytes: &[u8], room: u64) -> Extract {
    let mut extract = Extract::default();
    // An agent may read the file as it lies, comments and all.
    if let Ok(plain) = str::from_utf8(bytes) {
        extract.text = format!("{plain}\n\n");
    }
    let options =
        LoadOptions { max_decompressed_size: Some(STREAM_BYTES), ..LoadOptions::default() };
    match Document::load_mem_with_options(bytes, options) {
        Ok(document) if document.is_encrypted() => extract.lacks("it is encrypted"),
        Ok(document) => {
            read_pages(&document, room, &mut extract);
            document.objects.values().for_each(|object| read_strings(object, &mut extract));
        }
        Err(error) => extract.lacks(format!("it is not a sound PDF: {error}")),
    }
    extract.unpacked = extract.unpacked.max(extract.text.len() as u64);
    extract
}

fn read_pages(document: &Document, room: u64, extract: &mut Extract) {
    let started = Instant::now();
    let pages = document.get_pages();
    if pages.is_empty() {
        extract.lacks("no page was found in it");
    }
    for number in pages.into_keys() {
        if extract.is_full() || extract.text.len() as u64 > room || started.elapsed() > LONGEST_READ
        {
            // Many such files must not add up to hours.
            extract.unpacked = room;
            return extract
                .lacks(format!("it is too large or too slow to read, from page {number} on"));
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
