//! The text of PDF and Office files.

mod office;
mod pdf;
mod pdf_worker;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_text::Text;

pub(super) use self::pdf_worker::PdfReader;
pub use self::pdf_worker::{PDF_ROLE, serve_pdfs};
use crate::file::is_pdf;
use crate::{Archive, Builder, Content, File};

/// What was read of a document.
#[derive(Default, Serialize, Deserialize)]
struct Extract {
    text: String,
    /// Why the text is incomplete, if it is.
    gap: Option<String>,
    /// How many bytes were unpacked to get the text.
    unpacked: u64,
}

impl Extract {
    /// Records why the text is incomplete. Only the first reason is kept.
    fn note_gap(&mut self, what: impl Into<String>) {
        self.gap.get_or_insert_with(|| what.into());
    }

    /// Whether the text is over the limit for a file. If it is, this records a gap.
    fn is_full(&mut self) -> bool {
        let is_full = self.text.len() as u64 > limits::FILE_BYTES;
        if is_full {
            self.note_gap(format!(
                "it holds more than {} of text, and the rest was not read",
                mebibytes(limits::FILE_BYTES)
            ));
        }
        is_full
    }
}

impl Builder {
    /// Adds a file. If its name and content say that it is a document or an archive, this adds what
    /// it holds.
    pub(super) fn add_bytes(&mut self, path: String, bytes: Vec<u8>) {
        if self.is_inside_a_document {
            self.add(File::new(path, bytes));
            return;
        }
        let extension = path.rsplit('.').next().unwrap_or_default();
        let office =
            office::FORMATS.into_iter().find(|format| format.eq_ignore_ascii_case(extension));
        let (format, extract) = match office {
            Some(format) if bytes.starts_with(b"PK\x03\x04") => {
                (format, office::read(&bytes, self.bytes))
            }
            None if extension.eq_ignore_ascii_case("pdf") && is_pdf(&bytes) => {
                let room = limits::PACKAGE_BYTES.saturating_sub(self.bytes);
                ("pdf", self.pdf_reader.read(&bytes, room))
            }
            None if let Some(archive) = Archive::packing_of(&path, &bytes) => {
                return self.add_archive(archive, path, bytes);
            }
            _ => return self.add(File::new(path, bytes)),
        };
        // `add` counts the text, so only the rest of the unpacked bytes is counted here.
        self.bytes += extract.unpacked.saturating_sub(extract.text.len() as u64);
        if let Some(gap) = &extract.gap {
            self.note(Some(&path), gap);
        }
        let content = Content::Document { format: format.into() };
        self.add(File {
            text: Some(Arc::new(Text::new(extract.text))),
            hash_as_saved: Some(Sha256::digest(&bytes).into()),
            ..File::without_text(path, bytes.len() as u64, content)
        });
    }
}
