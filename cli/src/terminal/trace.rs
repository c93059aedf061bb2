//! A rule at work on a package.

use std::io::{self, Write};

use soulsieve_engine::trace::Trace;
use soulsieve_engine::trace::TraceNode;
use soulsieve_engine::trace::TracedHit;

use super::style::{BAD, BOLD, DIM, GOOD};

/// Everything is indented by `depth` levels.
pub fn write(out: &mut dyn Write, trace: &Trace, depth: usize) -> io::Result<()> {
    let margin = "  ".repeat(depth);
    trace.notes.iter().try_for_each(|note| writeln!(out, "{margin}{BOLD}Note:{BOLD:#} {note}"))?;
    for file in &trace.files {
        let origin =
            file.decoded_from.as_ref().map(|encoding| format!(", decoded from {encoding}"));
        writeln!(out, "{margin}{BOLD}{}{}{BOLD:#}, folded", file.file, origin.unwrap_or_default())?;
        file.folded.iter().try_for_each(|line| writeln!(out, "{margin}  {DIM}|{DIM:#} {line}"))?;
        steps(out, &file.patterns, depth + 1)?;
    }
    for (title, seen) in [
        ("Fields", &trace.fields),
        ("Facts", &trace.facts),
        ("Flows", &trace.flows),
        ("Where data stops", &trace.stops),
    ] {
        if !seen.is_empty() {
            writeln!(out, "{margin}{BOLD}{title}{BOLD:#}")?;
            steps(out, seen, depth + 1)?;
        }
    }
    if trace.hits.is_empty() {
        return writeln!(out, "{margin}{BOLD}No hit{BOLD:#}");
    }
    trace.hits.iter().try_for_each(|one| hit(out, one, &margin))?;
    if trace.more_hits > 0 {
        writeln!(out, "{margin}and {} more", trace.more_hits)?;
    }
    Ok(())
}

fn steps(out: &mut dyn Write, all: &[TraceNode], depth: usize) -> io::Result<()> {
    all.iter().try_for_each(|TraceNode { what, met, note, parts }| {
        let (style, mark) = match met {
            Some(true) => (GOOD, "yes"),
            Some(false) => (BAD, "no "),
            None => (DIM, "-  "),
        };
        let gap = if note.is_empty() { "" } else { "  " };
        writeln!(
            out,
            "{}{style}{mark}{style:#} {what}{gap}{DIM}{note}{DIM:#}",
            "  ".repeat(depth)
        )?;
        steps(out, parts, depth + 2)
    })
}

fn hit(out: &mut dyn Write, hit: &TracedHit, margin: &str) -> io::Result<()> {
    let gap = if hit.text.is_empty() { "" } else { ": " };
    writeln!(out, "{margin}{BOLD}Hit in {}{BOLD:#}{gap}{}", hit.place, hit.text)?;
    let (decided, silent): (Vec<_>, Vec<_>) =
        hit.checks.iter().partition(|one| one.verdict.is_some());
    for decision in decided {
        writeln!(
            out,
            "{margin}  {} {}",
            decision.check,
            decision.verdict.as_deref().unwrap_or_default()
        )?;
    }
    if !silent.is_empty() {
        let names: Vec<&str> = silent.iter().map(|one| one.check.as_str()).collect();
        writeln!(out, "{margin}  {DIM}left as it is by {}{DIM:#}", names.join(", "))?;
    }
    writeln!(out, "{margin}  {BOLD}{}{BOLD:#}", hit.outcome)
}
