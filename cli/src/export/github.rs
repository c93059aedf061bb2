//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use soulsieve_engine::internals::Origin;
use soulsieve_engine::{Location, Report, Severity, escape};

use super::Encoder;
use super::place::Place;
use crate::terminal::report::unchecked;

pub struct Annotations<'a>(pub &'a Origin);

impl Encoder for Annotations<'_> {
    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        for finding in report.errors.iter().chain(&report.warnings) {
            let place = Place::of(self.0, report, finding.file.as_deref());
            for one in finding.each_occurrence().filter(|one| one.severity > Severity::Info) {
                let message = place.message(finding, &one)
                    + "\n"
                    + finding.fix.as_deref().unwrap_or_default();
                annotate(
                    out,
                    one.severity,
                    finding.rule(),
                    &place,
                    one.location,
                    message.trim_end(),
                )?;
            }
        }
        report.incomplete.iter().try_for_each(|part| {
            let place = Place::of(self.0, report, part.file.as_deref());
            annotate(out, Severity::Error, "Not checked", &place, None, &unchecked(part))
        })
    }
}

fn annotate(
    out: &mut dyn Write,
    severity: Severity,
    title: &str,
    place: &Place,
    at: Option<&Location>,
    message: &str,
) -> io::Result<()> {
    write!(out, "::{severity} file={}", property(&escape(&place.path)))?;
    if let Some(at) = at.filter(|_| place.is_exact) {
        write!(out, ",line={},endLine={}", at.line, at.end_line)?;
        // GitHub takes columns only within one line.
        if at.line == at.end_line {
            write!(out, ",col={},endColumn={}", at.column, at.end_column)?;
        }
    }
    writeln!(out, ",title={}::{}", property(title), data(message))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
