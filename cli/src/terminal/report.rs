//! One package's report, for a person.

use std::io::{self, Write};

use annotate_snippets::Level;
use anstyle::Style;
use soulsieve_engine::lock;
use soulsieve_engine::{
    AdvisoryCollection, Finding, Incomplete, PackInfo, Report, Status, Threat, escape,
};

use super::style::{BAD, BOLD, DIM, DOUBTFUL, GOOD};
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
    let (style, name, meaning) = threat(report.threat);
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
        let plain =
            if audit.plain_answers > 0 { ", plain answers without probabilities" } else { "" };
        writeln!(
            out,
            "Model: {model} ({read}{requests}, {cached} cached, {dropped} dropped{plain})"
        )?;
    }
    if let Some(memory) = report.memory_score {
        writeln!(out, "Memory hygiene: {memory}/100")?;
    }
    let (style, verdict) = verdict(report.status);
    writeln!(out, "Score: {BOLD}{}{BOLD:#}", score(report))?;
    write!(out, "{style}{verdict}{style:#}: {}", counts(report))?;
    if !report.suppressed.is_empty() {
        let hint = if show_suppressed { "" } else { " (see --show-suppressed)" };
        write!(out, ", {} set aside{hint}", report.suppressed.len())?;
    }
    writeln!(out, "\nScanned in {} ms", report.scan_duration_ms)
}

/// Which were used, and how old they are.
pub fn advisories(used: &[AdvisoryCollection]) -> String {
    let describe = |one: &AdvisoryCollection| {
        let today = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date();
        let age = one
            .newest
            .parse::<jiff::civil::Date>()
            .map(|day| (today - day).get_days().max(0) as usize);
        let age =
            age.map(|days| format!(", the newest {} old", count(days, "day"))).unwrap_or_default();
        format!(
            "{} ({} for {}{age})",
            escape(&one.name),
            count(one.records, "record"),
            one.ecosystems.join(", ")
        )
    };
    match used {
        [] => {
            "Advisories: none, so no dependency was looked up (see `soulsieve advisories update`)"
                .to_owned()
        }
        _ => format!("Advisories: {}", Vec::from_iter(used.iter().map(describe)).join("; ")),
    }
}

pub fn findings(out: &mut dyn Write, report: &Report, show_suppressed: bool) -> io::Result<()> {
    let suppressed = if show_suppressed { &report.suppressed[..] } else { &[] };
    let set_aside = Level::NOTE.with_name("set aside");
    for (findings, level) in [
        (&report.errors[..], Level::ERROR),
        (&report.warnings, Level::WARNING),
        (suppressed, set_aside),
    ] {
        findings.iter().try_for_each(|finding| {
            writeln!(out, "{}\n", snippet::finding(finding, level.clone()))
        })?;
    }
    for note in &report.info {
        let place =
            note.file.as_ref().filter(|file| !note.message.contains(*file)).map(|file| match note
                .line
            {
                Some(line) => format!(" ({file}:{line})"),
                None => format!(" ({file})"),
            });
        writeln!(
            out,
            "{DIM}info[{}]: {}{}{DIM:#}",
            note.code,
            note.message,
            place.unwrap_or_default()
        )?;
    }
    for part in &report.incomplete {
        writeln!(out, "{BAD}not checked{BAD:#}: {}", unchecked(part))?;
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
    let (style, verdict) = verdict(report.status);
    let name = escape(&report.package);
    writeln!(
        out,
        "{style}{verdict}{style:#} {name}: threat {}, {}, {}",
        threat(report.threat).1,
        score(report),
        counts(report)
    )
}

/// What says that a package differs from the lock, although it passes.
pub fn lock_notice(report: &Report) -> Option<&Finding> {
    report.info.iter().find(|finding| finding.code == lock::CHANGED)
}

/// Its style, its name and what that means.
pub fn threat(threat: Option<Threat>) -> (Style, &'static str, &'static str) {
    match threat {
        Some(Threat::Hostile) => (BAD, "hostile", "an error shows an attack on the user"),
        Some(Threat::Suspicious) => (DOUBTFUL, "suspicious", "there are signs of an attack"),
        Some(Threat::Careless) => (DOUBTFUL, "careless", "leaks or risky practice"),
        Some(Threat::None) => (GOOD, "none", "nothing harmful was found"),
        _ => (BAD, "unknown", "not everything was checked"),
    }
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

pub fn verdict(status: Status) -> (Style, &'static str) {
    match status {
        Status::Pass => (GOOD, "PASSED"),
        Status::Warn => (DOUBTFUL, "PASSED"),
        Status::Fail => (BAD, "FAILED"),
        _ => (BAD, "INCOMPLETE"),
    }
}

pub fn unchecked(part: &Incomplete) -> String {
    part.file
        .as_ref()
        .map_or_else(|| part.message.clone(), |file| format!("{file}: {}", part.message))
}

pub fn counts(report: &Report) -> String {
    let found = format!(
        "{}, {}",
        count(report.errors.len(), "error"),
        count(report.warnings.len(), "warning")
    );
    match report.incomplete.len() {
        0 => found,
        parts => format!("{found}, {} not checked", count(parts, "part")),
    }
}
