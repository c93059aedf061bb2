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
mod shortlist;
mod text;

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
pub use presenter::Presenter;
use soulsieve_engine::Origin;
use soulsieve_engine::printable_json;
use soulsieve_engine::{Report, Scanner};

use crate::options::ReportFormat;
use crate::terminal;

pub trait Encoder: Sync {
    fn head(&self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Workers call this, each with a buffer of its own.
    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()>;

    /// Called with each entry, in order. False if the encoder keeps it for its tail.
    fn passes_on(&self, _entry: &[u8]) -> bool {
        true
    }

    /// What stands between two entries that are not empty.
    fn separator(&self) -> &'static str {
        ""
    }

    /// Called before the tail, with the number of files that belong to no package.
    fn unclaimed(&self, _out: &mut dyn Write, _files: usize) -> io::Result<()> {
        Ok(())
    }

    fn tail(&self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Whether it needs where each package came from and all that it does, even where only what is new was asked for.
    fn lists_everything(&self) -> bool {
        false
    }

    /// Whether it writes styles, which only a terminal gets.
    fn is_styled(&self) -> bool {
        false
    }
}

/// One format of a run's reports.
pub struct Output<'a> {
    pub encoder: Box<dyn Encoder + 'a>,
    /// Without one, it is the command's own output.
    file: Option<&'a Path>,
}

/// What the formats say of a run.
pub struct RunInfo<'a> {
    pub title: &'a str,
    pub scanner: &'a Scanner,
    pub origin: &'a Origin,
    /// It is about what is installed, and where that came from.
    pub is_an_inventory: bool,
}

impl<'a> RunInfo<'a> {
    /// The command's `own` format, and then those of `--also`.
    pub fn outputs(
        &self,
        own: Option<ReportFormat>,
        also: &'a [(ReportFormat, PathBuf)],
    ) -> Vec<Output<'a>> {
        let further = also.iter().map(|(format, file)| (*format, Some(&**file)));
        let all = own.map(|format| (format, None)).into_iter().chain(further);
        all.map(|(format, file)| Output { encoder: self.encoder(format), file }).collect()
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
        // It is held back until the scan is over, so that it is neither scanned nor left half written.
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
    /// What `out` writes to, and the file that it becomes.
    spool: Option<(File, &'a Path)>,
    has_begun: bool,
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

    pub fn report(&mut self, report: &Report) -> io::Result<()> {
        let mut entry = Vec::new();
        self.encoder.entry(&mut entry, report)?;
        self.encoded(&entry)
    }

    pub fn encoded(&mut self, entry: &[u8]) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.encoder.head(&mut self.out)?;
        }
        if !self.encoder.passes_on(entry) {
            return Ok(());
        } else if !entry.is_empty() {
            self.out.write_all(
                std::mem::replace(&mut self.separator, self.encoder.separator()).as_bytes(),
            )?;
        }
        self.out.write_all(entry)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn finish(self) -> io::Result<()> {
        self.finish_beside(0)
    }

    /// `unclaimed_files` of the input belong to no package.
    pub fn finish_beside(mut self, unclaimed_files: usize) -> io::Result<()> {
        self.encoded(&[])?;
        self.encoder.unclaimed(&mut self.out, unclaimed_files)?;
        self.encoder.tail(&mut self.out)?;
        self.flush()?;
        let Some((mut spool, path)) = self.spool else { return Ok(()) };
        let saved = spool.rewind().and_then(|()| io::copy(&mut spool, &mut File::create(path)?));
        saved.map(drop).map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
    }
}
