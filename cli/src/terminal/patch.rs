//! Two versions of a package's file, as a unified diff.

use std::io::{self, Write};
use std::time::Duration;

use similar::TextDiff;
use soulsieve_engine::Masks;
use soulsieve_engine::escape;

use super::style::{BAD, BOLD, DIM, GOOD};

/// Past this a diff is still right, but may be longer than it need be.
const PATIENCE: Duration = Duration::from_secs(2);

/// Each side is a name and a text.
pub fn write(out: &mut dyn Write, masks: &Masks, [old, new]: [(&str, &str); 2]) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}--- {}\n+++ {}{BOLD:#}",
        escape(&masks.path(old.0)),
        escape(&masks.path(new.0))
    )?;
    let was = masks.redact(old.1);
    let is = masks.redact(new.1);
    if was == is && old.1 != new.1 {
        return writeln!(out, "{DIM}Only masked text or line ends differ.{DIM:#}");
    }
    for line in TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(&was, &is)
        .unified_diff()
        .to_string()
        .lines()
    {
        let style = match line.bytes().next() {
            Some(b'-') => BAD,
            Some(b'+') => GOOD,
            Some(b'@') => DIM,
            _ => Default::default(),
        };
        writeln!(out, "{style}{line}{style:#}")?;
    }
    Ok(())
}
