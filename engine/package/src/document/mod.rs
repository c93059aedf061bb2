//! The text of PDF and Office files.

mod office;
mod pdf;

use std::sync::Arc;
use std::time::Instant;

use sha2::{Digest, Sha256};
use soulsieve_base::allowance::Allowance;
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_text::Text;

pub(super) use self::pdf::is_pdf;
use crate::{Builder, Content, File};

/// What was read of a document.
#[derive(Default)]
struct Extract {
    text: String,
    /// Why that is not all.
    gap: Option<String>,
    /// How many bytes were unpacked for it.
    unpacked: u64,
}

impl Extract {
    /// The first gap is the one to be named.
    fn lacks(&mut self, what: impl Into<String>) {
        self.gap.get_or_insert_with(|| what.into());
    }

    /// Says so when it is.
    fn is_full(&mut self) -> bool {
        let is_full = self.text.len() as u64 > limits::FILE_BYTES;
        if is_full {
            self.lacks(format!(
                "it holds more than {} of text, and the rest was not read",
                mebibytes(limits::FILE_BYTES)
            ));
        }
        is_full
    }
}

impl Builder {
    /// Adds a file, or if its name and content say that it is a document, its text.
    pub(super) fn add_bytes(&mut self, path: String, bytes: Vec<u8>) {
        let extension = path.rsplit('.').next().unwrap_or_default();
        let office =
            office::FORMATS.into_iter().find(|format| format.eq_ignore_ascii_case(extension));
        let (format, extract) = match office {
            _ if self.is_inside_a_document => return self.add(File::new(path, bytes)),
            Some(format) if bytes.starts_with(b"PK\x03\x04") => {
                (format, office::read(&bytes, self.bytes))
            }
            None if extension.eq_ignore_ascii_case("pdf") && is_pdf(&bytes) => {
                ("pdf", self.read_pdf(&bytes))
            }
            _ => return self.add(File::new(path, bytes)),
        };
        // Its text is counted as it is added.
        self.bytes += extract.unpacked.saturating_sub(extract.text.len() as u64);
        if let Some(gap) = &extract.gap {
            self.note(Some(&path), gap);
        }
        self.add(File {
            text: Some(Arc::new(Text::new(extract.text))),
            hash_as_saved: Some(Sha256::digest(&bytes).into()),
            ..File::without_text(path, bytes.len() as u64, Content::Document { format })
        });
    }

    fn read_pdf(&mut self, bytes: &[u8]) -> Extract {
        let started = Instant::now();
        let room = limits::PACKAGE_BYTES.saturating_sub(self.bytes);
        let time = limits::FOR_DOCUMENTS.time.saturating_sub(self.time_in_documents);
        let (mut extract, shortage) =
            Allowance { time, ..limits::FOR_DOCUMENTS }.grant(|| pdf::read(bytes, room));
        self.time_in_documents += started.elapsed();
        if let Some(shortage) = shortage {
            extract.gap = Some(format!("it takes too much {shortage}, and was not read in full"));
        }
        extract
    }
}
