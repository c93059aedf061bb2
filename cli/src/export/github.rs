//! Workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use soulsieve_engine::Origin;
use soulsieve_engine::{Report, escape};

use super::Encoder;
use super::alert::{Alert, alerts_of};

pub struct Annotations<'a>(pub &'a Origin);

impl Encoder for Annotations<'_> {
    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        alerts_of(self.0, report).iter().try_for_each(|alert| annotate(out, alert))
    }
}

fn annotate(out: &mut dyn Write, alert: &Alert<'_>) -> io::Result<()> {
    write!(out, "::{} file={}", alert.severity, property(&escape(&alert.place.path)))?;
    if let Some(at) = alert.exact_location() {
        write!(out, ",line={},endLine={}", at.line, at.end_line)?;
        // GitHub takes columns only within one line.
        if at.line == at.end_line {
            write!(out, ",col={},endColumn={}", at.column, at.end_column)?;
        }
    }
    let title = if alert.is_a_gap() { "Not checked" } else { alert.rule };
    let message = format!("{}\n{}", alert.message, alert.fix.unwrap_or_default());
    writeln!(out, ",title={}::{}", property(title), data(message.trim_end()))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
