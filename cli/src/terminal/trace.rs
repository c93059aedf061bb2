//! A rule at work on a package.

use std::io::{self, Write};

use soulsieve_engine::trace::{Trace, TraceNode, TracedHit};

use super::style::{BAD, BOLD, DIM, GOOD};

/// Everything is indented by `depth` levels.
pub fn write(out: &mut dyn Write, trace: &Trace, depth: usize) -> io::Result<()> {
    let margin = "  ".repeat(depth);
    for note in &trace.notes {
        writeln!(out, "{margin}{BOLD}Note:{BOLD:#} {note}")?;
    }
    for file in &trace.files {
        let origin =
            file.decoded_from.as_ref().map(|encoding| format!(", decoded from {encoding}"));
        writeln!(out, "{margin}{BOLD}{}{}{BOLD:#}, folded", file.file, origin.unwrap_or_default())?;
        for line in &file.folded {
            writeln!(out, "{margin}  {DIM}|{DIM:#} {line}")?;
        }
        write_nodes(out, &file.patterns, depth + 1)?;
    }
    for (title, nodes) in [
        ("Fields", &trace.fields),
        ("Facts", &trace.facts),
        ("Flows", &trace.flows),
        ("Where data stops", &trace.stops),
    ] {
        if !nodes.is_empty() {
            writeln!(out, "{margin}{BOLD}{title}{BOLD:#}")?;
            write_nodes(out, nodes, depth + 1)?;
        }
    }
    if trace.hits.is_empty() {
        return writeln!(out, "{margin}{BOLD}No hit{BOLD:#}");
    }
    for hit in &trace.hits {
        write_hit(out, hit, &margin)?;
    }
    if trace.more_hits > 0 {
        writeln!(out, "{margin}and {} more", trace.more_hits)?;
    }
    Ok(())
}

fn write_nodes(out: &mut dyn Write, nodes: &[TraceNode], depth: usize) -> io::Result<()> {
    for TraceNode { what, met, note, parts, .. } in nodes {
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
        write_nodes(out, parts, depth + 2)?;
    }
    Ok(())
}

fn write_hit(out: &mut dyn Write, hit: &TracedHit, margin: &str) -> io::Result<()> {
    let gap = if hit.text.is_empty() { "" } else { ": " };
    writeln!(out, "{margin}{BOLD}Hit in {}{BOLD:#}{gap}{}", hit.place, hit.text)?;
    let (decided, silent): (Vec<_>, Vec<_>) =
        hit.checks.iter().partition(|decision| decision.verdict.is_some());
    for decision in decided {
        writeln!(
            out,
            "{margin}  {} {}",
            decision.check,
            decision.verdict.as_deref().unwrap_or_default()
        )?;
    }
    if !silent.is_empty() {
        let names: Vec<&str> = silent.iter().map(|decision| decision.check.as_str()).collect();
        writeln!(out, "{margin}  {DIM}left as it is by {}{DIM:#}", names.join(", "))?;
    }
    writeln!(out, "{margin}  {BOLD}{}{BOLD:#}", hit.outcome)
}
