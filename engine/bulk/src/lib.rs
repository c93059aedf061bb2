//! Runs a whole input through a [`Pipeline`]: in parallel, reusing stored results, and with a model
//! if there is one. It knows nothing of the terminal, or of the formats that reports are written
//! in.

#![warn(unreachable_pub)]

mod collector;
mod sink;
mod worker;

use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use collector::Collector;
pub use sink::Sink;
use soulsieve_input::{Input, Totals};
use soulsieve_package::Package;
use soulsieve_scanner::{Origin, Pipeline, Report};
use soulsieve_semantic::{Auditor, Budget};
use soulsieve_store::{Recorder, Run, StoreError};
use soulsieve_worker::workers_that_fit;
use worker::{Scanned, Worker};

/// One scan of many packages. Set the fields that you need, and [run](Self::run) it.
#[non_exhaustive]
pub struct BulkScan<'a> {
    pipeline: &'a Pipeline,
    origin: &'a Origin,
    /// How many packages are scanned at once. The default is one for each core, if memory allows.
    pub jobs: Option<NonZeroUsize>,
    /// Records the run, and spares the packages that an earlier run has scanned.
    pub recorder: Option<Recorder<'a>>,
    /// Has a model read each package too.
    pub auditor: Option<&'a Auditor<'a>>,
    /// The model reads only this many packages, the most suspicious ones. Their reports come last.
    pub max_audits: Option<usize>,
    /// Opens the input a second time, unless it is a stream. With this, a baseline knows a package
    /// that was renamed, and an audit knows how many packages are to come.
    pub reopen: &'a (dyn Fn() -> Option<Input> + Sync),
}

/// A bulk scan that has ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished {
    /// What the input held, as far as it was read.
    pub totals: Totals,
    /// The run as it was recorded. There is no run if the input was empty, or if the sink stopped
    /// the scan.
    pub run: Option<Run>,
}

/// Why a bulk scan did not reach its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BulkError {
    /// The system refused the threads.
    #[error("cannot start the worker threads")]
    Threads(#[from] io::Error),
    /// The database could not be written. What was recorded before is kept.
    #[error("the run was cut short, and the same command will finish it")]
    Store(#[from] StoreError),
}

impl<'a> BulkScan<'a> {
    /// A scan with the default settings. `origin` says where the input lies.
    pub fn new(pipeline: &'a Pipeline, origin: &'a Origin) -> Self {
        Self {
            pipeline,
            origin,
            jobs: None,
            recorder: None,
            auditor: None,
            max_audits: None,
            reopen: &|| None,
        }
    }

    /// Hands each report to `deliver`, in the input's order, until that breaks.
    pub fn for_each(
        self,
        input: Input,
        deliver: impl FnMut(Report) -> ControlFlow<()>,
    ) -> Result<Finished, BulkError> {
        self.run(input, |_, report| report.clone(), &mut sink::Reports(deliver))
    }

    /// Calls `prepare` with each report on the thread that made it, and hands the results to the
    /// `sink` in the input's order. Work that is done in `prepare`, such as encoding, runs in
    /// parallel.
    pub fn run<S: Sink>(
        mut self,
        input: Input,
        prepare: impl Fn(&Package, &mut Report) -> S::Item + Sync,
        sink: &mut S,
    ) -> Result<Finished, BulkError> {
        let input = input.without(Arc::new(self.pipeline.exclusions.clone()));
        let recorder = self.recorder.take();
        // The names are listed only if a baseline meets a package that it does not know.
        let reopen = self.reopen;
        let names = LazyLock::new(|| reopen().map(Input::names));
        let worker = Worker {
            pipeline: self.pipeline,
            origin: self.origin,
            stored: recorder.as_ref().map(Recorder::results),
            is_gone: &|name| names.as_ref().is_some_and(|names| !names.contains(name)),
            prepare: &prepare,
        };
        let mut collector = Collector::new(sink, recorder);
        let totals = match (self.auditor, self.max_audits) {
            (None, _) => {
                collector.sink.begin(None);
                collector.collect(input, self.jobs, |batch| worker.scan_batch(batch))?
            }
            (Some(auditor), None) => {
                collector.sink.begin(reopen().map(Input::count));
                self.audit_all(auditor, input, &worker, &mut collector)?
            }
            (Some(auditor), Some(most)) => {
                self.audit_the_worst(auditor, Budget::new(most), input, &worker, &mut collector)?
            }
        };
        let run = collector.finish(totals, &self.pipeline.scanner)?;
        Ok(Finished { totals, run })
    }

    fn audit_all<S: Sink>(
        &self,
        auditor: &Auditor<'_>,
        input: Input,
        worker: &Worker<'_, S::Item>,
        collector: &mut Collector<'_, S>,
    ) -> io::Result<Totals> {
        // While some threads wait for the model, the others go on scanning.
        let scanning = self.jobs.or(NonZeroUsize::new(workers_that_fit()));
        let threads = scanning.map(|jobs| jobs.saturating_add(auditor.capacity()));
        let audit = |package: Package| {
            let package = worker.with_publisher(package);
            worker.reuse_or(&package, || auditor.scan(&package))
        };
        collector
            .collect(input.unbatched(), threads, |batch| batch.into_iter().map(audit).collect())
    }

    /// Audits only the most suspicious packages. A stored audit costs nothing of the budget, so
    /// each run gets further than the run before.
    fn audit_the_worst<S: Sink>(
        &self,
        auditor: &Auditor<'_>,
        mut budget: Budget,
        input: Input,
        worker: &Worker<'_, S::Item>,
        collector: &mut Collector<'_, S>,
    ) -> io::Result<Totals> {
        enum FirstPass<T> {
            Stored(Box<Scanned<T>>),
            Suspect(Box<soulsieve_semantic::Suspect>),
        }
        let first_pass = |package| {
            let package = worker.with_publisher(package);
            match worker.reuse(&package) {
                Some(scanned) => FirstPass::Stored(scanned.into()),
                None => FirstPass::Suspect(auditor.triage(package).into()),
            }
        };
        collector.sink.begin(None);
        let totals = input.for_each(self.jobs, first_pass, |result| match result {
            FirstPass::Stored(scanned) => collector.add(*scanned),
            FirstPass::Suspect(suspect) => match budget.offer(*suspect) {
                Some((left_out, report)) => collector.add(worker.reuse_or(&left_out, || report)),
                None => ControlFlow::Continue(()),
            },
        })?;
        if collector.is_running() {
            let worst = budget.into_packages();
            collector.sink.begin(Some(worst.len()));
            self.audit_all(auditor, Input::packages(worst), worker, collector)?;
        }
        Ok(totals)
    }
}
