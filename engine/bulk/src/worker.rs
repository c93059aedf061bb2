//! The part of a bulk scan that runs on every thread.

use soulsieve_package::Package;
use soulsieve_scanner::{Origin, Pipeline, Report};
use soulsieve_store::{Entry, Examined, Results};

/// Scans packages, or reuses their stored results, and finishes their reports. All threads share
/// it.
pub(crate) struct Worker<'a, T> {
    pub(crate) pipeline: &'a Pipeline,
    pub(crate) origin: &'a Origin,
    pub(crate) stored: Option<Results<'a>>,
    pub(crate) is_gone: &'a (dyn Fn(&str) -> bool + Sync),
    pub(crate) prepare: &'a (dyn Fn(&Package, &mut Report) -> T + Sync),
}

/// One package's result, as a thread hands it to the collector.
pub(crate) struct Scanned<T> {
    pub(crate) for_the_sink: T,
    pub(crate) for_the_store: Option<Entry>,
}

impl<T> Worker<'_, T> {
    /// Sets the package's publisher. This comes first, because the publisher is part of a stored
    /// result's key.
    pub(crate) fn with_publisher(&self, mut package: Package) -> Package {
        self.pipeline.name_publisher(&mut package, self.origin);
        package
    }

    pub(crate) fn scan_batch(&self, batch: Vec<Package>) -> Vec<Scanned<T>> {
        let scanner = &self.pipeline.scanner;
        let batch: Vec<_> = batch.into_iter().map(|package| self.with_publisher(package)).collect();
        match &self.stored {
            Some(stored) => {
                let results = stored.reuse_or_all(&batch, |new| scanner.scan_all(new));
                let pairs = batch.iter().zip(results);
                pairs.map(|(package, result)| self.finish_and_record(package, result)).collect()
            }
            None => {
                let reports = scanner.scan_all(&batch.iter().collect::<Vec<_>>());
                let pairs = batch.iter().zip(reports);
                pairs.map(|(package, mut report)| self.finish(package, &mut report)).collect()
            }
        }
    }

    pub(crate) fn reuse(&self, package: &Package) -> Option<Scanned<T>> {
        let result = self.stored.as_ref()?.reuse(package)?;
        Some(self.finish_and_record(package, result))
    }

    pub(crate) fn reuse_or(&self, package: &Package, scan: impl FnOnce() -> Report) -> Scanned<T> {
        match &self.stored {
            Some(stored) => self.finish_and_record(package, stored.reuse_or(package, scan)),
            None => self.finish(package, &mut scan()),
        }
    }

    fn finish_and_record(&self, package: &Package, mut result: Examined) -> Scanned<T> {
        let scanned = self.finish(package, &mut result.report);
        Scanned { for_the_store: Some(result.into_entry()), ..scanned }
    }

    fn finish(&self, package: &Package, report: &mut Report) -> Scanned<T> {
        self.pipeline.finish(package, report, self.origin, self.is_gone);
        Scanned { for_the_sink: (self.prepare)(package, report), for_the_store: None }
    }
}
