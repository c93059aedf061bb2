//! What a package does, on one screen.

use std::io::{self, Write};

use soulsieve_engine::{Deed, Report, escape};

use super::count;
use super::report::{counts, threat, verdict};
use super::style::{BOLD, DIM, DOUBTFUL};

const LABEL_WIDTH: usize = 14;
const LINE_WIDTH: usize = 100;
const LINES_PER_LIST: usize = 2;

pub fn write(out: &mut dyn Write, report: &Report, lists_all: bool) -> io::Result<()> {
    let files = count(report.file_count, "file");
    writeln!(out, "{BOLD}{}{BOLD:#} ({}, {files})", escape(&report.package), report.kind)?;
    let mut is_empty = true;
    for (title, documented) in
        [("Its scripts", false), ("Commands and code in its documents", true)]
    {
        let of_this_part = |(name, deeds)| {
            (
                name,
                Vec::from_iter(<[Deed]>::iter(deeds).filter(|deed| deed.documented == documented)),
            )
        };
        let lists: Vec<_> = report
            .behaviour
            .lists()
            .map(of_this_part)
            .filter(|(_, deeds)| !deeds.is_empty())
            .collect();
        if !lists.is_empty() {
            is_empty = false;
            writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
        }
        for (name, deeds) in lists {
            if lists_all {
                each(out, label(name), &deeds)?
            } else {
                some(out, label(name), &deeds)?
            }
        }
    }
    if is_empty {
        writeln!(out, "\nNo script or command in it contacts, reads, writes or runs anything.")?;
    }
    if !report.behaviour.cut_short.is_empty() {
        writeln!(
            out,
            "\nThese lists have more entries than a report holds: {}",
            report.behaviour.cut_short.join(", ")
        )?;
    }
    let (style, verdict) = verdict(report.status);
    let (tone, level, _) = threat(report.threat);
    writeln!(
        out,
        "\nScan: {style}{verdict}{style:#}, threat {tone}{level}{tone:#}, {}",
        counts(report)
    )
}

fn label(list: &str) -> &str {
    match list {
        "hosts" => "contact",
        "reads" => "read",
        "writes" => "write",
        "environment" => "use variables",
        "commands" => "run",
        "installs" => "install",
        "startup" => "set to start",
        other => other,
    }
}

fn shown(deed: &Deed) -> String {
    match (deed.value.as_str(), deed.kind.as_deref()) {
        ("{}", _) => "(not constant)".to_owned(),
        ("*", _) => "(all of them)".to_owned(),
        (value, None | Some("named")) => value.to_owned(),
        (value, Some(kind)) => format!("{value} ({})", kind.replace('-', " ")),
    }
}

fn is_unusual(deed: &Deed) -> bool {
    deed.value == "*"
        || deed
            .kind
            .as_deref()
            .is_some_and(|kind| !["named", "loopback", "private", "unknown"].contains(&kind))
}

fn each(out: &mut dyn Write, label: &str, deeds: &[&Deed]) -> io::Result<()> {
    for (index, deed) in deeds.iter().enumerate() {
        let label = if index == 0 { label } else { "" };
        writeln!(
            out,
            "  {label:<LABEL_WIDTH$} {}  {DIM}{}:{}{DIM:#}",
            shown(deed),
            deed.file,
            deed.line
        )?;
    }
    Ok(())
}

/// As many as fit. What is unusual, and then what lies in the user's home, is never the part left out.
fn some(out: &mut dyn Write, label: &str, deeds: &[&Deed]) -> io::Result<()> {
    let mut deeds = deeds.to_vec();
    deeds.sort_by_key(|deed| {
        (!is_unusual(deed), !deed.value.starts_with(['~', '<']), deed.value == "{}")
    });
    let margin = 2 + LABEL_WIDTH;
    let mut column = margin;
    let mut line = 1;
    write!(out, "  {label:<LABEL_WIDTH$}")?;
    for (index, deed) in deeds.iter().enumerate() {
        let text = shown(deed);
        let width = text.chars().count() + 2;
        if column > margin && column + width > LINE_WIDTH {
            if line == LINES_PER_LIST {
                return writeln!(out, " {DIM}and {} more (--all){DIM:#}", deeds.len() - index);
            }
            write!(out, "\n{:margin$}", "")?;
            column = margin;
            line += 1;
        }
        let style = if is_unusual(deed) { DOUBTFUL } else { Default::default() };
        let comma = if index + 1 < deeds.len() { "," } else { "" };
        write!(out, " {style}{text}{style:#}{comma}")?;
        column += width;
    }
    writeln!(out)
}
