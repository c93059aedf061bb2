//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use soulsieve_engine::{Origin, Report, escape};

use super::Encoder;
use super::alert::{Alert, alerts_of};

pub struct Annotations<'a>(pub &'a Origin);

impl Encoder for Annotations<'_> {
    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        for alert in &alerts_of(self.0, report) {
            annotate(out, alert)?;
        }
        Ok(())
    }
}

fn annotate(out: &mut dyn Write, alert: &Alert<'_>) -> io::Result<()> {
    write!(out, "::{} file={}", alert.severity, escape_property(&escape(&alert.place.path)))?;
    if let Some(location) = alert.exact_location() {
        write!(out, ",line={},endLine={}", location.line, location.end_line)?;
        // GitHub takes columns only within one line.
        if location.line == location.end_line {
            write!(out, ",col={},endColumn={}", location.column, location.end_column)?;
        }
    }
    let title = if alert.is_unchecked_part() { "Not checked" } else { alert.rule };
    let message = format!("{}\n{}", alert.message, alert.fix.unwrap_or_default());
    writeln!(out, ",title={}::{}", escape_property(title), escape_data(message.trim_end()))
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
