//! The part of a bulk scan that runs on one thread: it records each result and hands it to the
//! sink.

use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use soulsieve_input::{Event, Input, Totals};
use soulsieve_package::Package;
use soulsieve_scanner::Scanner;
use soulsieve_store::{Recorder, Run, StoreError};

use crate::Sink;
use crate::worker::Scanned;

/// Hands the results of a bulk scan to the store and the sink.
pub(crate) struct Collector<'a, S> {
    pub(crate) sink: &'a mut S,
    recorder: Option<Recorder<'a>>,
    store_error: Option<StoreError>,
    is_stopped_by_the_sink: bool,
}

impl<'a, S: Sink> Collector<'a, S> {
    pub(crate) fn new(sink: &'a mut S, recorder: Option<Recorder<'a>>) -> Self {
        Self { sink, recorder, store_error: None, is_stopped_by_the_sink: false }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.store_error.is_none() && !self.is_stopped_by_the_sink
    }

    /// Runs `scan` on batches of the input, and takes its results.
    pub(crate) fn collect(
        &mut self,
        input: Input,
        threads: Option<NonZeroUsize>,
        scan: impl Fn(Vec<Package>) -> Vec<Scanned<S::Item>> + Sync,
    ) -> io::Result<Totals> {
        let size_of = |scanned: &Scanned<S::Item>| S::size_of(&scanned.for_the_sink);
        input.run(threads, scan, size_of, |event| self.handle(event))
    }

    /// A package is recorded as soon as it finishes, so that a kill loses little. The sink gets the
    /// packages in the input's order.
    fn handle(&mut self, event: Event<'_, Scanned<S::Item>>) -> ControlFlow<()> {
        match event {
            Event::Next(scanned) => return self.add(scanned),
            Event::Finished(place, scanned) => {
                if let Some(entry) = scanned.for_the_store.take() {
                    self.record(|recorder| recorder.record_at(place, entry));
                }
            }
            Event::Idle => {
                self.record(Recorder::save);
                self.is_stopped_by_the_sink |= self.sink.idle().is_break();
            }
        }
        self.control_flow()
    }

    pub(crate) fn add(&mut self, scanned: Scanned<S::Item>) -> ControlFlow<()> {
        if let Some(entry) = scanned.for_the_store {
            self.record(|recorder| recorder.record(entry));
        }
        self.is_stopped_by_the_sink |= self.sink.add(scanned.for_the_sink).is_break();
        self.control_flow()
    }

    fn record(&mut self, write: impl FnOnce(&mut Recorder<'a>) -> Result<(), StoreError>) {
        if let Some(recorder) = &mut self.recorder
            && let Err(error) = write(recorder)
        {
            self.store_error.get_or_insert(error);
        }
    }

    fn control_flow(&self) -> ControlFlow<()> {
        if self.is_running() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// Ends the recorded run. A run that was stopped stays unfinished, so that the next run takes
    /// it up.
    pub(crate) fn finish(
        self,
        totals: Totals,
        scanner: &Scanner,
    ) -> Result<Option<Run>, StoreError> {
        if let Some(error) = self.store_error {
            return Err(error);
        }
        let Some(recorder) = self.recorder.filter(|_| !self.is_stopped_by_the_sink) else {
            return Ok(None);
        };
        if totals.packages + totals.in_other_shards == 0 {
            recorder.discard()?;
            return Ok(None);
        }
        recorder.keep_quiet_files(scanner)?;
        recorder.finish(totals.unclaimed_files).map(Some)
    }
}
