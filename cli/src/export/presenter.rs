//! Adds to a report what only some outputs show, and encodes it for each.

use std::io;

use soulsieve_engine::{Origin, Package, Pipeline, Report};

use super::Output;

/// Encodes each report for all the outputs of a run.
pub struct Presenter<'a> {
    pub pipeline: &'a Pipeline,
    pub origin: &'a Origin,
    pub outputs: &'a [Output<'a>],
    /// Whether every format says where each package came from.
    pub shows_provenance: bool,
}

impl Presenter<'_> {
    /// Returns an entry for each output.
    pub fn encode(&self, package: &Package, report: &mut Report) -> io::Result<Vec<Vec<u8>>> {
        let mut entries = Vec::new();
        for Output { encoder, .. } in self.outputs {
            let mut entry = Vec::new();
            let write = |report: &Report| encoder.entry(&mut entry, report);
            self.with_presented(package, report, encoder.lists_everything(), write)?;
            entries.push(entry);
        }
        Ok(entries)
    }

    /// Calls `write` with the report as it is shown. What is added for showing is taken out again
    /// afterwards, because a stored result must serve every copy of a package and every base.
    pub fn with_presented<T>(
        &self,
        package: &Package,
        report: &mut Report,
        lists_everything: bool,
        write: impl FnOnce(&Report) -> T,
    ) -> T {
        let Pipeline { scanner, base, .. } = self.pipeline;
        if self.shows_provenance || lists_everything {
            report.provenance = Some(scanner.provenance_of(package, self.origin).into());
        }
        let mut whole_behaviour = None;
        if let Some(base) = base
            && !lists_everything
        {
            let new = base.new_behaviour(report, &scanner.record_of(package, report, self.origin));
            whole_behaviour = Some(std::mem::replace(&mut report.behaviour, new));
            report.base = Some(base.commit().to_owned());
        }
        let written = write(report);
        report.provenance = None;
        report.base = None;
        if let Some(behaviour) = whole_behaviour {
            report.behaviour = behaviour;
        }
        written
    }
}
