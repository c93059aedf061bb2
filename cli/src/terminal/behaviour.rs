//! What a package does, on one screen.

use std::collections::BTreeMap;
use std::io::{self, Write};

use soulsieve_engine::lock::Comparison;
use soulsieve_engine::{Behaviour, Deed as Action, Report, escape};

use super::count;
use super::labels::{ThreatLabel, finding_counts, status_label, threat_label};
use super::style::{BOLD, DIM, DOUBTFUL};

const LABEL_WIDTH: usize = 14;
const LINE_WIDTH: usize = 100;
const LINES_PER_LIST: usize = 2;
const DROPPED_SHOWN: usize = 5;
/// An action of any other kind is unusual, so it is listed first and highlighted.
const ORDINARY_KINDS: [&str; 13] = [
    "sends",
    "call",
    "content",
    "named",
    "loopback",
    "private",
    "unknown",
    "library",
    "language",
    "syntax",
    "entangled",
    "host",
    "command",
];

/// Writes all that a package does. Unless `lists_all` is set, long lists are cut short.
pub fn write(out: &mut dyn Write, report: &Report, lists_all: bool) -> io::Result<()> {
    let files = count(report.file_count, "file");
    writeln!(out, "{BOLD}{}{BOLD:#} ({}, {files})", escape(&report.package), report.kind)?;
    if report.behaviour.is_empty() {
        writeln!(out, "\nNo script or command in it contacts, reads, writes or runs anything.")?;
    }
    write_lists(
        out,
        &report.behaviour,
        ["Its scripts", "Commands and code in its documents"],
        lists_all,
    )?;
    outcome(out, report)
}

/// Whether the package was compared with a base, and does something that it did not do there.
pub fn does_more(report: &Report) -> bool {
    report.base.is_some() && !report.behaviour.is_empty()
}

/// Writes what the package does that it did not do at its base, if there is anything.
pub fn since_base(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let Some(commit) = &report.base else { return Ok(()) };
    if !does_more(report) {
        return Ok(());
    }
    writeln!(out, "{BOLD}New since {commit:.12}{BOLD:#}")?;
    write_lists(
        out,
        &report.behaviour,
        ["Its scripts", "Commands and code in its documents"],
        true,
    )?;
    writeln!(out)
}

/// Writes what a version does that an earlier version did not, and what it no longer does.
pub fn comparison(
    out: &mut dyn Write,
    Comparison { more, less, .. }: &Comparison,
    lists_all: bool,
) -> io::Result<()> {
    if more.is_empty() {
        writeln!(out, "\nIts scripts and commands do nothing new.")?;
    }
    write_lists(
        out,
        more,
        ["Its scripts now also", "Commands and code in its documents now also"],
        lists_all,
    )?;
    if !less.is_empty() {
        writeln!(out, "\n{BOLD}It no longer{BOLD:#}")?;
    }
    let shown = if lists_all { less.len() } else { DROPPED_SHOWN };
    for capability in less.iter().take(shown) {
        writeln!(out, "  {}", escape(&capability.to_string()))?;
    }
    match less.len().saturating_sub(shown) {
        0 => Ok(()),
        more => writeln!(out, "  {DIM}and {more} more (--all){DIM:#}"),
    }
}

/// Writes the [`comparison`], and then the hosts that only `new` links to and the findings that it
/// has gained.
pub fn update(
    out: &mut dyn Write,
    [old, new]: [&Report; 2],
    compared: &Comparison,
    links: &[String],
    lists_all: bool,
) -> io::Result<()> {
    comparison(out, compared, lists_all)?;
    let behaviour = &compared.more;
    let is_unlisted = |link: &&str| behaviour.hosts.iter().all(|action| action.value != *link);
    let links: Vec<_> = links.iter().map(String::as_str).filter(is_unlisted).collect();
    if !links.is_empty() {
        writeln!(
            out,
            "\n{BOLD}Its text now also links to{BOLD:#}\n  {}",
            escape(&links.join(", "))
        )?;
    }
    let gained = new.findings_since(old);
    if !gained.is_empty() {
        writeln!(out, "\n{BOLD}New findings{BOLD:#}")?;
    }
    for finding in gained {
        let file = finding.file.as_deref().unwrap_or_default();
        writeln!(
            out,
            "  {:<8}{} {}  {DIM}{file}{DIM:#}",
            finding.severity, finding.code, finding.message
        )?;
    }
    outcome(out, new)
}

/// Each action as a phrase. Unusual actions come first, and scripts come before documents.
pub fn in_words(behaviour: &Behaviour) -> Vec<String> {
    let mut actions: Vec<_> = behaviour
        .lists()
        .flat_map(|(name, actions)| actions.iter().map(move |action| (name, action)))
        .collect();
    actions.sort_by_key(|(_, action)| (!is_unusual(action), action.documented));
    let phrase = |(name, action): (&str, &Action)| {
        let verb = match name {
            "environment" => "uses the variable".into(),
            "startup" => "sets to start".into(),
            "grants" => "asks for".into(),
            "unknown" => "has what is not understood:".into(),
            other => format!("{}s", label(other)),
        };
        format!("{verb} {} ({}:{})", describe(action), action.file, action.line)
    };
    let mut phrases: Vec<_> = actions.into_iter().map(phrase).collect();
    let with_verb =
        |verb: &str, Action { value, file, line, .. }| format!("{verb} {value} ({file}:{line})");
    for server in &behaviour.servers {
        phrases.push(with_verb("sets up the server", server.as_action()));
    }
    for dependency in behaviour.dependencies.iter().filter(|dependency| !dependency.indirect) {
        phrases.push(with_verb("depends on", dependency.as_action()));
    }
    phrases
}

/// Writes every list of actions. The first of the `titles` is for what scripts do, and the second
/// for what documents show.
fn write_lists(
    out: &mut dyn Write,
    behaviour: &Behaviour,
    titles: [&str; 2],
    lists_all: bool,
) -> io::Result<()> {
    for (title, documented) in titles.into_iter().zip([false, true]) {
        let further = [("flows", &behaviour.flows[..]), ("clues", &behaviour.clues)];
        let mut lists = Vec::new();
        for (name, actions) in behaviour.lists().chain(further) {
            let actions: Vec<_> =
                actions.iter().filter(|action| action.documented == documented).collect();
            if !actions.is_empty() {
                lists.push((name, actions));
            }
        }
        if !lists.is_empty() {
            writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
        }
        for (name, actions) in lists {
            write_list(out, label(name), &actions, lists_all)?;
        }
    }
    write_dependencies_and_servers(out, behaviour, lists_all)?;
    if !behaviour.cut_short.is_empty() {
        let names = behaviour.cut_short.join(", ");
        writeln!(out, "\nThese lists have more entries than a report holds: {names}")?;
    }
    Ok(())
}

/// Writes the package's dependencies by ecosystem, and then its MCP servers.
fn write_dependencies_and_servers(
    out: &mut dyn Write,
    behaviour: &Behaviour,
    lists_all: bool,
) -> io::Result<()> {
    let mut by_ecosystem: BTreeMap<&str, Vec<Action>> = BTreeMap::new();
    for dependency in
        behaviour.dependencies.iter().filter(|dependency| lists_all || !dependency.indirect)
    {
        by_ecosystem.entry(&dependency.ecosystem).or_default().push(dependency.as_action());
    }
    if !behaviour.dependencies.is_empty() {
        writeln!(out, "\n{BOLD}Dependencies{BOLD:#}")?;
    }
    for (ecosystem, actions) in &by_ecosystem {
        write_list(out, ecosystem, &Vec::from_iter(actions), lists_all)?;
    }
    let indirect =
        behaviour.dependencies.len() - by_ecosystem.values().map(Vec::len).sum::<usize>();
    if indirect > 0 {
        writeln!(out, "  {DIM}{indirect} more that only those need (--all){DIM:#}")?;
    }
    if !behaviour.servers.is_empty() {
        writeln!(out, "\n{BOLD}MCP servers{BOLD:#}")?;
    }
    for server in &behaviour.servers {
        let Action { value, file, line, .. } = server.as_action();
        writeln!(out, "  {value}  {DIM}{file}:{line}{DIM:#}")?;
    }
    Ok(())
}

pub fn outcome(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (style, verdict) = status_label(report.status);
    let ThreatLabel { style: tone, name: level, .. } = threat_label(report.threat);
    writeln!(
        out,
        "\nScan: {style}{verdict}{style:#}, threat {tone}{level}{tone:#}, {}",
        finding_counts(report)
    )
}

fn label(list: &str) -> &str {
    match list {
        "hosts" => "contact",
        "reads" => "read",
        "writes" => "write",
        "deletes" => "delete",
        "environment" => "use variables",
        "commands" => "run",
        "installs" => "install",
        "startup" => "set to start",
        "grants" => "ask for",
        "unknown" => "not understood",
        "flows" => "pass on",
        "clues" => "may also",
        other => other,
    }
}

fn describe(action: &Action) -> String {
    match (action.value.as_str(), action.kind.as_deref()) {
        ("{}", Some(kind @ ("host" | "command"))) => format!("a computed {kind}"),
        (file, Some("syntax")) => format!("the syntax of {file}"),
        (file, Some("entangled")) => format!("the details of {file}"),
        (way, Some("sends")) => way.replace("{}", "(not constant)"),
        (host, Some("runs")) => {
            format!("what {} answers, to be run", host.replace("{}", "a computed host"))
        }
        (function, Some("call")) => format!("call {function}"),
        (host, Some("host")) => format!("contact {host}"),
        (content, Some("content")) => {
            format!("do anything in {}", content.rsplit_once(' ').map_or(content, |(file, _)| file))
        }
        ("{}", _) => "(not constant)".to_owned(),
        ("*", _) => "(all of them)".to_owned(),
        (value, None | Some("named")) => value.to_owned(),
        (value, Some(kind)) => format!("{value} ({})", kind.replace('-', " ")),
    }
}

fn is_unusual(action: &Action) -> bool {
    action.value == "*"
        || action.kind.as_deref().is_some_and(|kind| !ORDINARY_KINDS.contains(&kind))
}

fn write_list(
    out: &mut dyn Write,
    label: &str,
    actions: &[&Action],
    lists_all: bool,
) -> io::Result<()> {
    if lists_all { write_in_full(out, label, actions) } else { write_abridged(out, label, actions) }
}

/// Writes each action on a line of its own, with its file and line.
fn write_in_full(out: &mut dyn Write, label: &str, actions: &[&Action]) -> io::Result<()> {
    for (index, action) in actions.iter().enumerate() {
        let label = if index == 0 { label } else { "" };
        writeln!(
            out,
            "  {label:<LABEL_WIDTH$} {}  {DIM}{}:{}{DIM:#}",
            describe(action),
            action.file,
            action.line
        )?;
    }
    Ok(())
}

/// Writes as many actions as fit. Unusual actions come first, and then those in the user's home, so
/// that they are the last to be left out.
fn write_abridged(out: &mut dyn Write, label: &str, actions: &[&Action]) -> io::Result<()> {
    let mut actions = actions.to_vec();
    actions.sort_by_key(|action| {
        (!is_unusual(action), !action.value.starts_with(['~', '<']), action.value == "{}")
    });
    let margin = 2 + LABEL_WIDTH;
    let mut column = margin;
    let mut line = 1;
    write!(out, "  {label:<LABEL_WIDTH$}")?;
    for (index, action) in actions.iter().enumerate() {
        let text = describe(action);
        let width = text.chars().count() + 2;
        if column > margin && column + width > LINE_WIDTH {
            if line == LINES_PER_LIST {
                return writeln!(out, " {DIM}and {} more (--all){DIM:#}", actions.len() - index);
            }
            write!(out, "\n{:margin$}", "")?;
            column = margin;
            line += 1;
        }
        let style = if is_unusual(action) { DOUBTFUL } else { Default::default() };
        let comma = if index + 1 < actions.len() { "," } else { "" };
        write!(out, " {style}{text}{style:#}{comma}")?;
        column += width;
    }
    writeln!(out)
}
