//! Writes each report of a bulk scan to its outputs, and counts what the summary needs.

use std::io;
use std::ops::ControlFlow;

use soulsieve_engine::bulk::{Sink, Standing, Summary};
use soulsieve_engine::{Package, Report, Status};

use crate::export::{Presenter, Stream};
use crate::outcome::{Gate, Outcome};
use crate::terminal::report::lock_notice;
use crate::terminal::{self, Progress};

/// A report, ready to be written and counted.
pub struct EncodedReport {
    /// One entry for each output.
    entries: io::Result<Vec<Vec<u8>>>,
    standing: Standing,
    outcome: Outcome,
    excluded: usize,
    has_dependencies: bool,
    has_changed: bool,
}

impl EncodedReport {
    pub fn new(
        package: &Package,
        report: &mut Report,
        presenter: &Presenter<'_>,
        gate: Gate,
    ) -> Self {
        Self {
            entries: presenter.encode(package, report),
            standing: Standing::from(&*report),
            outcome: gate.outcome_of(report),
            excluded: report.excluded.len(),
            has_dependencies: !report.behaviour.dependencies.is_empty(),
            has_changed: lock_notice(report).is_some(),
        }
    }
}

/// The running totals of a bulk scan.
#[derive(Default)]
pub struct Counts {
    pub summary: Summary,
    pub outcome: Outcome,
    /// How many packages fail only because of `--fail-on` or `--min-score`.
    pub failed_by_gate: usize,
    /// How many files and folders the operator left out or accepted.
    pub excluded: usize,
    pub has_dependencies: bool,
    /// How many packages differ from the lock without doing more than it approves.
    pub changed: usize,
}

/// The sink of a bulk scan, which writes each report to every output.
pub struct Printer<'a> {
    pub counts: Counts,
    streams: Vec<Stream<'a>>,
    /// Whether each report goes to standard output as it comes.
    prints_each: bool,
    flushes_each: bool,
    progress: Option<Progress>,
    written: io::Result<()>,
}

impl<'a> Printer<'a> {
    pub fn new(streams: Vec<Stream<'a>>, prints_each: bool, flushes_each: bool) -> Self {
        Self {
            counts: Counts::default(),
            streams,
            prints_each,
            flushes_each,
            progress: None,
            written: Ok(()),
        }
    }

    /// Ends every output. Returns false if the reader of an output closed it early.
    pub fn finish(&mut self, unclaimed_files: usize) -> anyhow::Result<bool> {
        self.progress = None;
        if let Err(error) = std::mem::replace(&mut self.written, Ok(())) {
            terminal::ignore_broken_pipe(Err(error))?;
            return Ok(false);
        }
        for stream in self.streams.drain(..) {
            terminal::ignore_broken_pipe(stream.finish_with_unclaimed(unclaimed_files))?;
        }
        Ok(true)
    }

    fn write(&mut self, entries: Vec<Vec<u8>>) -> io::Result<()> {
        for (stream, entry) in self.streams.iter_mut().zip(entries) {
            stream.write_entry(&entry)?;
            if self.flushes_each {
                stream.flush()?;
            }
        }
        Ok(())
    }

    fn control_flow(&self) -> ControlFlow<()> {
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Sink for Printer<'_> {
    type Item = EncodedReport;

    fn size_of(report: &EncodedReport) -> usize {
        report.entries.iter().flatten().map(Vec::len).sum()
    }

    fn begin(&mut self, total: Option<usize>) {
        // The bar of an earlier pass must be cleared before the next is drawn.
        self.progress = None;
        self.progress = Some(Progress::new(self.prints_each, total));
    }

    fn add(&mut self, report: EncodedReport) -> ControlFlow<()> {
        let counts = &mut self.counts;
        counts.outcome = counts.outcome.max(report.outcome);
        counts.failed_by_gate += usize::from(report.outcome != report.standing.status.into());
        counts.excluded += report.excluded;
        counts.has_dependencies |= report.has_dependencies;
        counts.changed += usize::from(report.has_changed);
        counts.summary.add(report.standing);
        if let Some(progress) = &self.progress {
            progress.advance(counts.summary.with_status(Status::Fail));
        }
        self.written = report.entries.and_then(|entries| self.write(entries));
        self.control_flow()
    }

    fn idle(&mut self) -> ControlFlow<()> {
        self.written = self.streams.iter_mut().try_for_each(Stream::flush);
        self.control_flow()
    }
}
