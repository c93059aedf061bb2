//! Two versions of a package's file, as a unified diff.

use std::io::{self, Write};
use std::time::Duration;

use similar::TextDiff;
use soulsieve_engine::{Scanner, escape};

use super::style::{BAD, BOLD, DIM, GOOD};

/// Past this a diff is still right, but may be longer than it need be.
const PATIENCE: Duration = Duration::from_secs(2);

/// Each side is a name and a text. The scanner masks the texts.
pub fn write(
    out: &mut dyn Write,
    scanner: &Scanner,
    [old, new]: [(&str, &str); 2],
) -> io::Result<()> {
    writeln!(out, "{BOLD}--- {}\n+++ {}{BOLD:#}", escape(old.0), escape(new.0))?;
    let was = scanner.redact(old.1);
    let is = scanner.redact(new.1);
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
