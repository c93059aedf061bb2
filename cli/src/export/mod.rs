//! Reports for programs and browsers. Each format is a head, an entry for each package and a tail,
//! so that any number of packages can be streamed.

mod alert;
pub mod csv;
mod cyclonedx;
mod github;
mod gitlab;
pub mod html;
mod junit;
mod markdown;
mod place;
mod presenter;
mod sarif;
mod text;
mod top_ranked;

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
pub use presenter::Presenter;
use soulsieve_engine::{Origin, Report, Scanner, printable_json};

use crate::options::ReportFormat;
use crate::terminal;

/// An output format.
pub trait Encoder: Sync {
    fn head(&self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Encodes one report. Several threads call this at once, each with a buffer of its own.
    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()>;

    /// Offers each entry to the encoder, in order. An encoder that keeps the entry for its tail
    /// returns true, and the stream then does not write it.
    fn defer_entry(&self, _entry: &[u8]) -> bool {
        false
    }

    /// What stands between two entries that are not empty.
    fn separator(&self) -> &'static str {
        ""
    }

    /// Writes the number of files that belong to no package. The stream calls this before the tail.
    fn unclaimed(&self, _out: &mut dyn Write, _files: usize) -> io::Result<()> {
        Ok(())
    }

    fn tail(&self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Whether the format needs each package's provenance and all its behaviour, even if the user
    /// has asked only for what is new.
    fn lists_everything(&self) -> bool {
        false
    }

    /// Whether the format writes styles, which only a terminal gets.
    fn is_styled(&self) -> bool {
        false
    }
}

/// One format of a run's reports.
pub struct Output<'a> {
    pub encoder: Box<dyn Encoder + 'a>,
    /// The file of `--also`, or `None` for the command's main output.
    file: Option<&'a Path>,
}

/// What the formats say of a run.
pub struct RunInfo<'a> {
    pub title: &'a str,
    pub scanner: &'a Scanner,
    pub origin: &'a Origin,
    /// Whether the run lists what is installed, and where each package came from.
    pub is_an_inventory: bool,
}

impl<'a> RunInfo<'a> {
    /// The output in the command's `main` format, if it has one, and then those of `--also`.
    pub fn outputs(
        &self,
        main: Option<ReportFormat>,
        also: &'a [(ReportFormat, PathBuf)],
    ) -> Vec<Output<'a>> {
        let mut outputs = Vec::new();
        if let Some(format) = main {
            outputs.push(Output { encoder: self.encoder(format), file: None });
        }
        for (format, file) in also {
            outputs.push(Output { encoder: self.encoder(*format), file: Some(file) });
        }
        outputs
    }

    fn encoder(&self, format: ReportFormat) -> Box<dyn Encoder + 'a> {
        let Self { title, scanner, origin, is_an_inventory } = *self;
        match format {
            ReportFormat::Text => Box::new(text::WorstFindings::default()),
            ReportFormat::Json => Box::new(JsonLines),
            ReportFormat::Cyclonedx => Box::new(cyclonedx::Bom::new(title, scanner)),
            ReportFormat::Csv if is_an_inventory => Box::new(csv::Inventory),
            ReportFormat::Csv => Box::new(csv::Verdicts),
            ReportFormat::Html => {
                let rules = scanner.rules();
                let rules = rules.iter().map(|rule| [&*rule.id, &rule.title, &rule.why]);
                Box::new(html::Page::new(title, &terminal::report::packs(&scanner.packs()), rules))
            }
            ReportFormat::Sarif => Box::new(sarif::Sarif::new(scanner, origin)),
            ReportFormat::Markdown => Box::new(markdown::Comment::default()),
            ReportFormat::Github => Box::new(github::Annotations(origin)),
            ReportFormat::Gitlab => Box::new(gitlab::CodeQuality(origin)),
            ReportFormat::Junit => Box::new(junit::TestSuites(origin)),
        }
    }
}

impl Output<'_> {
    pub fn stream(&self) -> anyhow::Result<Stream<'_>> {
        let Some(path) = self.file else { return Ok(Stream::new(&*self.encoder)) };
        // The output goes to a temporary file until the scan is over, so that it is neither scanned
        // nor left half written.
        let spool = tempfile::tempfile().context("cannot make a temporary file")?;
        Ok(Stream {
            out: BufWriter::new(Box::new(spool.try_clone()?)),
            spool: Some((spool, path)),
            ..Stream::new(&*self.encoder)
        })
    }
}

pub struct JsonLines;

impl Encoder for JsonLines {
    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        writeln!(out, "{}", printable_json(report.to_json()))
    }
}

/// An encoder's output. Nothing is written before the first entry, so that an
/// early error leaves no half of a document.
pub struct Stream<'a> {
    encoder: &'a dyn Encoder,
    out: BufWriter<Box<dyn Write>>,
    /// The temporary file that `out` writes to, and the path that it is copied to at the end.
    spool: Option<(File, &'a Path)>,
    has_begun: bool,
    /// What goes before the next entry. It is empty before the first.
    separator: &'static str,
}

impl<'a> Stream<'a> {
    pub fn new(encoder: &'a dyn Encoder) -> Self {
        let out =
            if encoder.is_styled() { crate::output::styled() } else { crate::output::plain() };
        Self {
            encoder,
            out: BufWriter::with_capacity(1 << 16, out),
            spool: None,
            has_begun: false,
            separator: "",
        }
    }

    pub fn write_report(&mut self, report: &Report) -> io::Result<()> {
        let mut entry = Vec::new();
        self.encoder.entry(&mut entry, report)?;
        self.write_entry(&entry)
    }

    pub fn write_entry(&mut self, entry: &[u8]) -> io::Result<()> {
        if !self.has_begun {
            self.has_begun = true;
            self.encoder.head(&mut self.out)?;
        }
        if self.encoder.defer_entry(entry) {
            return Ok(());
        }
        if !entry.is_empty() {
            let separator = std::mem::replace(&mut self.separator, self.encoder.separator());
            self.out.write_all(separator.as_bytes())?;
        }
        self.out.write_all(entry)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(self) -> io::Result<()> {
        self.finish_with_unclaimed(0)
    }

    /// Ends the output. `unclaimed_files` counts the input's files that belong to no package.
    pub fn finish_with_unclaimed(mut self, unclaimed_files: usize) -> io::Result<()> {
        // An empty entry makes sure that the head is written.
        self.write_entry(&[])?;
        self.encoder.unclaimed(&mut self.out, unclaimed_files)?;
        self.encoder.tail(&mut self.out)?;
        self.flush()?;
        let Some((mut spool, path)) = self.spool else { return Ok(()) };
        let saved = spool.rewind().and_then(|()| io::copy(&mut spool, &mut File::create(path)?));
        saved.map(drop).map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
    }
}
