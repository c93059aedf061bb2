//! One package's report, for a person.

use std::io::{self, Write};

use annotate_snippets::Level;

use soulsieve_engine::{AdvisoryCollection, Audit, Finding, PackInfo, Report, escape, lock};

use super::labels::{ThreatLabel, describe_unchecked, finding_counts, status_label, threat_label};
use super::style::{BAD, BOLD, DIM, DOUBTFUL};
use super::{count, snippet};

pub fn full(out: &mut dyn Write, report: &Report, show_suppressed: bool) -> io::Result<()> {
    writeln!(out, "{}", banner(&report.rule_packs))?;
    let files = count(report.file_count, "file");
    writeln!(
        out,
        "Scanning {BOLD}{}{BOLD:#} ({}, {files})\n",
        escape(&report.package),
        report.kind
    )?;

    findings(out, report, show_suppressed)?;
    super::behaviour::since_base(out, report)?;
    let ThreatLabel { style, name, meaning } = threat_label(report.threat);
    writeln!(out, "Threat: {style}{name}{style:#} ({meaning})")?;
    let unknown = report.behaviour.unknown_in_scripts();
    if unknown > 0 {
        writeln!(
            out,
            "Not understood: {} in its scripts (see `soulsieve inspect`)",
            count(unknown, "thing")
        )?;
    }
    if !report.advisories.is_empty() || !report.behaviour.dependencies.is_empty() {
        writeln!(out, "{}", advisories(&report.advisories))?;
    }
    if let Some(audit) = &report.semantic {
        write_audit(out, audit)?;
    }
    if let Some(memory) = report.memory_score {
        writeln!(out, "Memory hygiene: {memory}/100")?;
    }
    let (style, verdict) = status_label(report.status);
    writeln!(out, "Score: {BOLD}{}{BOLD:#}", score(report))?;
    write!(out, "{style}{verdict}{style:#}: {}", finding_counts(report))?;
    if !report.suppressed.is_empty() {
        let hint = if show_suppressed { "" } else { " (see --show-suppressed)" };
        write!(out, ", {} set aside{hint}", report.suppressed.len())?;
    }
    writeln!(out, "\nScanned in {} ms", report.scan_duration_ms)
}

fn write_audit(out: &mut dyn Write, audit: &Audit) -> io::Result<()> {
    let requests = count(audit.requests, "request");
    let dropped = count(audit.dropped_findings, "unproven finding");
    let model = escape(&audit.model);
    let cached = audit.cached_answers;
    let share =
        super::percent(audit.text_bytes.saturating_sub(audit.unread_bytes), audit.text_bytes);
    let read = if audit.text_bytes > 0 {
        format!("read {:.0}% of the text, ", share.floor())
    } else {
        String::new()
    };
    let plain = if audit.plain_answers > 0 { ", plain answers without probabilities" } else { "" };
    writeln!(out, "Model: {model} ({read}{requests}, {cached} cached, {dropped} dropped{plain})")
}

/// Says which advisories were used, and how old they are.
pub fn advisories(used: &[AdvisoryCollection]) -> String {
    if used.is_empty() {
        return "Advisories: none, so no dependency was looked up (see `soulsieve advisories update`)".to_owned();
    }
    let collections: Vec<_> = used.iter().map(describe_collection).collect();
    format!("Advisories: {}", collections.join("; "))
}

fn describe_collection(collection: &AdvisoryCollection) -> String {
    let today = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date();
    let age = match collection.newest.parse::<jiff::civil::Date>() {
        Ok(newest) => {
            let days = (today - newest).get_days().max(0) as usize;
            format!(", the newest {} old", count(days, "day"))
        }
        Err(_) => String::new(),
    };
    format!(
        "{} ({} for {}{age})",
        escape(&collection.name),
        count(collection.records, "record"),
        collection.ecosystems.join(", ")
    )
}

pub fn findings(out: &mut dyn Write, report: &Report, show_suppressed: bool) -> io::Result<()> {
    let suppressed = if show_suppressed { &report.suppressed[..] } else { &[] };
    let set_aside = Level::NOTE.with_name("set aside");
    for (findings, level) in [
        (&report.errors[..], Level::ERROR),
        (&report.warnings, Level::WARNING),
        (suppressed, set_aside),
    ] {
        for finding in findings {
            writeln!(out, "{}\n", snippet::finding(finding, level.clone()))?;
        }
    }
    for note in &report.info {
        let file = note.file.as_ref().filter(|file| !note.message.contains(*file));
        let place = match (file, note.line) {
            (Some(file), Some(line)) => format!(" ({file}:{line})"),
            (Some(file), None) => format!(" ({file})"),
            (None, _) => String::new(),
        };
        writeln!(out, "{DIM}info[{}]: {}{}{DIM:#}", note.code, note.message, place)?;
    }
    for part in &report.incomplete {
        writeln!(out, "{BAD}not checked{BAD:#}: {}", describe_unchecked(part))?;
    }
    for left_out in &report.excluded {
        writeln!(
            out,
            "{DOUBTFUL}not checked{DOUBTFUL:#}: {}: {}",
            left_out.file,
            escape(&left_out.reason)
        )?;
    }
    if !(report.info.is_empty() && report.incomplete.is_empty() && report.excluded.is_empty()) {
        writeln!(out)?;
    }

    if let Some(completeness) = report.completeness {
        writeln!(out, "Completeness: {completeness}/100")?;
    }
    Ok(())
}

pub fn one_line(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (style, verdict) = status_label(report.status);
    let name = escape(&report.package);
    writeln!(
        out,
        "{style}{verdict}{style:#} {name}: threat {}, {}, {}",
        threat_label(report.threat).name,
        score(report),
        finding_counts(report)
    )
}

/// The note that a package differs from the lock, although it passes.
pub fn lock_notice(report: &Report) -> Option<&Finding> {
    report.info.iter().find(|finding| finding.code == lock::CHANGED)
}

fn score(report: &Report) -> String {
    format!("{}/100, {}", report.score, report.grade)
}

pub fn banner(used: &[PackInfo]) -> String {
    format!("{DIM}soulsieve {} ({}){DIM:#}", env!("CARGO_PKG_VERSION"), packs(used))
}

pub fn packs(packs: &[PackInfo]) -> String {
    let packs: Vec<_> = packs.iter().map(PackInfo::to_string).collect();
    format!("rules: {}", escape(&packs.join(", ")))
}
