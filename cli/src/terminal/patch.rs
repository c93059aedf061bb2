//! Two versions of a package's file, as a unified diff.

use std::io::{self, Write};
use std::time::Duration;

use similar::TextDiff;
use soulsieve_engine::{Masks, escape};

use super::style::{BAD, BOLD, DIM, GOOD};

/// After this time a diff is still right, but may be longer than it need be.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

/// Each side is a name and a text.
pub fn write(out: &mut dyn Write, masks: &Masks, [old, new]: [(&str, &str); 2]) -> io::Result<()> {
    let (old_name, old_text) = old;
    let (new_name, new_text) = new;
    writeln!(
        out,
        "{BOLD}--- {}\n+++ {}{BOLD:#}",
        escape(&masks.path(old_name)),
        escape(&masks.path(new_name))
    )?;
    let old_masked = masks.redact(old_text);
    let new_masked = masks.redact(new_text);
    if old_masked == new_masked && old_text != new_text {
        return writeln!(out, "{DIM}Only masked text or line ends differ.{DIM:#}");
    }
    let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(&old_masked, &new_masked);
    for line in diff.unified_diff().to_string().lines() {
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
