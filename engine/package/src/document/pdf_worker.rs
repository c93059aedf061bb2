//! Reads PDF files in a worker process, since their parser has no limits of its own.

use std::io;

use serde_bytes::{ByteBuf, Bytes};
use soulsieve_worker::{Cause, Failure, Worker};

use super::{Extract, pdf};

/// The role of a worker process that reads PDF files.
pub const PDF_ROLE: &str = "pdf";
/// After this many files have each killed a worker, the package's other PDF files are not tried.
const MAX_FAILURES: usize = 2;

/// Reads the PDF files of one package, which share its time.
#[derive(Default)]
pub(crate) struct PdfReader {
    worker: Option<Worker>,
    failures: usize,
}

impl PdfReader {
    /// Extracts a PDF's text, in a worker if workers are enabled. `room` is how many bytes the
    /// package may still take.
    pub(super) fn read(&mut self, bytes: &[u8], room: u64) -> Extract {
        let unread = |why: String| Extract { gap: Some(why), ..Extract::default() };
        if !soulsieve_worker::is_enabled() {
            return pdf::read(bytes, room);
        }
        if self.failures >= MAX_FAILURES {
            return unread("not read: the package's other PDF files take too much".into());
        }
        self.ask(bytes, room).unwrap_or_else(|Failure { cause, .. }| {
            let is_of_one_file = matches!(cause, Cause::FileTime | Cause::Memory | Cause::Crash);
            self.failures += if is_of_one_file { 1 } else { MAX_FAILURES };
            unread(format!("not read: it {cause}"))
        })
    }

    fn ask(&mut self, bytes: &[u8], room: u64) -> Result<Extract, Failure> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start(PDF_ROLE, &())?,
        };
        let extract = worker.ask(&(Bytes::new(bytes), room))?;
        self.worker = Some(worker);
        Ok(extract)
    }
}

/// Answers requests to read PDF files. A worker process with [`PDF_ROLE`] runs this.
pub fn serve_pdfs() -> io::Result<()> {
    soulsieve_worker::serve(|()| Ok(|(bytes, room): (ByteBuf, u64)| pdf::read(&bytes, room)))
}
