//! Where the results of a bulk scan go.

use std::ops::ControlFlow;

use soulsieve_scanner::Report;

/// Takes the results of a bulk scan in order, on the thread that started it.
pub trait Sink {
    /// What is left of a report when its thread hands it over.
    type Item: Send;

    /// About how many bytes an item holds. The scan pauses while too many wait for a slow package.
    fn size_of(item: &Self::Item) -> usize;

    /// A pass over the packages begins. `total` is their number, if that is known.
    fn begin(&mut self, _total: Option<usize>) {}

    /// Takes the next result. A break stops the scan.
    fn add(&mut self, item: Self::Item) -> ControlFlow<()>;

    /// Nothing has finished for a moment, so it is a good time to flush. A break stops the scan.
    fn idle(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Hands whole reports to a function.
pub(crate) struct Reports<F>(pub(crate) F);

impl<F: FnMut(Report) -> ControlFlow<()>> Sink for Reports<F> {
    type Item = Report;

    fn size_of(report: &Report) -> usize {
        const BYTES_OF_A_LOCATION: usize = 1 << 10;
        let findings = report.findings().chain(&report.suppressed);
        let locations: usize = findings.map(|finding| finding.locations.len()).sum();
        size_of::<Report>() + locations * BYTES_OF_A_LOCATION
    }

    fn add(&mut self, report: Report) -> ControlFlow<()> {
        (self.0)(report)
    }
}
