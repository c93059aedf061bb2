//! The summary and the notes that follow the last report of a bulk scan.

use std::io::{self, Write};
use std::time::Instant;

use soulsieve_engine::Scanner;
use soulsieve_engine::store::Run;

use super::printer::Counts;
use crate::terminal::{self, count, print_note};

/// What a bulk scan prints once all packages are scanned.
pub struct Footer<'a> {
    pub counts: &'a Counts,
    pub scanner: &'a Scanner,
    pub unclaimed_files: usize,
    pub run: Option<Run>,
    pub started: Instant,
}

impl Footer<'_> {
    /// Prints the summary for a person. A program gets no summary, only notes on standard error.
    pub fn print(&self, is_for_a_person: bool) -> anyhow::Result<()> {
        let Counts { excluded, failed_by_gate, .. } = *self.counts;
        if is_for_a_person {
            terminal::print(|out| self.write_summary(out))?;
        } else if self.unclaimed_files > 0 {
            print_note(&format!(
                "not scanned: {} outside any package",
                count(self.unclaimed_files, "file")
            ));
        }
        if excluded > 0 && is_for_a_person {
            print_note(&format!(
                "excluded or accepted, and so not checked: {}; --json names them",
                count(excluded, "path")
            ));
        }
        if failed_by_gate > 0 {
            print_note(&format!(
                "--fail-on or --min-score fails {}",
                count(failed_by_gate, "package")
            ));
        }
        Ok(())
    }

    fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { counts, scanner, .. } = *self;
        let title = |id: &str| scanner.rule_title(id);
        terminal::summary::write(
            out,
            &counts.summary,
            self.unclaimed_files,
            &scanner.packs(),
            title,
        )?;
        if counts.changed > 0 {
            writeln!(
                out,
                "Changed since the lock, and doing no more: {}",
                count(counts.changed, "package")
            )?;
        }
        let advisories = scanner.advisories();
        if counts.has_dependencies || !advisories.is_empty() {
            writeln!(out, "{}", terminal::report::advisories(&advisories))?;
        }
        if let Some(run) = &self.run {
            writeln!(
                out,
                "Recorded as run {}, with {} reused",
                run.id,
                count(run.reused, "result")
            )?;
        }
        writeln!(out, "Scanned in {} ms", self.started.elapsed().as_millis())
    }
}
