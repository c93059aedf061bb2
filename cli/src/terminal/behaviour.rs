//! What a package does, on one screen.

use std::collections::BTreeMap;
use std::io::{self, Write};

use soulsieve_engine::lock::Comparison;
use soulsieve_engine::{Behaviour, Deed as Action, McpServer, Report, escape};

use super::count;
use super::report::{counts, threat, verdict};
use super::style::{BOLD, DIM, DOUBTFUL};

const LABEL_WIDTH: usize = 14;
const LINE_WIDTH: usize = 100;
const LINES_PER_LIST: usize = 2;
const DROPPED_SHOWN: usize = 5;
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

pub fn write(out: &mut dyn Write, report: &Report, lists_all: bool) -> io::Result<()> {
    let files = count(report.file_count, "file");
    writeln!(out, "{BOLD}{}{BOLD:#} ({}, {files})", escape(&report.package), report.kind)?;
    if report.behaviour.is_empty() {
        writeln!(out, "\nNo script or command in it contacts, reads, writes or runs anything.")?;
    }
    lists(
        out,
        &report.behaviour,
        ["Its scripts", "Commands and code in its documents"],
        lists_all,
    )?;
    outcome(out, report)
}

/// Whether it was compared with a base, and does what it did not do there.
pub fn does_more(report: &Report) -> bool {
    report.base.is_some() && !report.behaviour.is_empty()
}

/// Nothing, unless it does more than at its base.
pub fn since_base(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let Some(commit) = report.base.as_ref().filter(|_| does_more(report)) else { return Ok(()) };
    writeln!(out, "{BOLD}New since {commit:.12}{BOLD:#}")?;
    lists(out, &report.behaviour, ["Its scripts", "Commands and code in its documents"], true)?;
    writeln!(out)
}

/// What a version does besides what an earlier one did, and what it no longer does.
pub fn comparison(
    out: &mut dyn Write,
    Comparison { more, less, .. }: &Comparison,
    lists_all: bool,
) -> io::Result<()> {
    if more.is_empty() {
        writeln!(out, "\nIts scripts and commands do nothing new.")?;
    }
    lists(
        out,
        more,
        ["Its scripts now also", "Commands and code in its documents now also"],
        lists_all,
    )?;
    if !less.is_empty() {
        writeln!(out, "\n{BOLD}It no longer{BOLD:#}")?;
    }
    let shown = if lists_all { less.len() } else { DROPPED_SHOWN };
    less.iter()
        .take(shown)
        .try_for_each(|capability| writeln!(out, "  {}", escape(&capability.to_string())))?;
    match less.len().saturating_sub(shown) {
        0 => Ok(()),
        more => writeln!(out, "  {DIM}and {more} more (--all){DIM:#}"),
    }
}

/// The same with the findings that `new` has gained, and the hosts that only it links to.
pub fn update(
    out: &mut dyn Write,
    [old, new]: [&Report; 2],
    compared: &Comparison,
    links: &[String],
    lists_all: bool,
) -> io::Result<()> {
    comparison(out, compared, lists_all)?;
    let behaviour = &compared.more;
    let is_untold = |link: &&str| behaviour.hosts.iter().all(|action| action.value != *link);
    let links = Vec::from_iter(links.iter().map(String::as_str).filter(is_untold));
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

/// Each action as a phrase, the unusual ones and the hosts first.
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
        format!("{verb} {} ({}:{})", shown(action), action.file, action.line)
    };
    let dependencies = behaviour
        .dependencies
        .iter()
        .filter(|one| !one.indirect)
        .map(|one| ("depends on", one.as_action()));
    let supplies = behaviour
        .servers
        .iter()
        .map(|one| ("sets up the server", one.as_action()))
        .chain(dependencies);
    let supplies = supplies
        .map(|(verb, Action { value, file, line, .. })| format!("{verb} {value} ({file}:{line})"));
    actions.into_iter().map(phrase).chain(supplies).collect()
}

/// `titles` are for what scripts do, and for what documents show.
fn lists(
    out: &mut dyn Write,
    behaviour: &Behaviour,
    titles: [&str; 2],
    lists_all: bool,
) -> io::Result<()> {
    for (title, documented) in titles.into_iter().zip([false, true]) {
        let of_this_part = |(name, actions)| {
            (
                name,
                Vec::from_iter(
                    <[Action]>::iter(actions).filter(|action| action.documented == documented),
                ),
            )
        };
        let further = [("flows", &behaviour.flows[..]), ("clues", &behaviour.clues)];
        let lists: Vec<_> = behaviour
            .lists()
            .chain(further)
            .map(of_this_part)
            .filter(|(_, actions)| !actions.is_empty())
            .collect();
        if !lists.is_empty() {
            writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
        }
        for (name, actions) in lists {
            if lists_all {
                each(out, label(name), &actions)?
            } else {
                some(out, label(name), &actions)?
            }
        }
    }
    supplies(out, behaviour, lists_all)?;
    if !behaviour.cut_short.is_empty() {
        let names = behaviour.cut_short.join(", ");
        writeln!(out, "\nThese lists have more entries than a report holds: {names}")?;
    }
    Ok(())
}

/// Its dependencies by ecosystem, and its servers.
fn supplies(out: &mut dyn Write, behaviour: &Behaviour, lists_all: bool) -> io::Result<()> {
    let mut by_ecosystem: BTreeMap<&str, Vec<Action>> = BTreeMap::new();
    for one in behaviour.dependencies.iter().filter(|one| lists_all || !one.indirect) {
        by_ecosystem.entry(&one.ecosystem).or_default().push(one.as_action());
    }
    if !behaviour.dependencies.is_empty() {
        writeln!(out, "\n{BOLD}Dependencies{BOLD:#}")?;
    }
    for (ecosystem, actions) in &by_ecosystem {
        (if lists_all { each } else { some })(out, ecosystem, &Vec::from_iter(actions))?;
    }
    let indirect =
        behaviour.dependencies.len() - by_ecosystem.values().map(Vec::len).sum::<usize>();
    if indirect > 0 {
        writeln!(out, "  {DIM}{indirect} more that only those need (--all){DIM:#}")?;
    }
    if !behaviour.servers.is_empty() {
        writeln!(out, "\n{BOLD}MCP servers{BOLD:#}")?;
    }
    behaviour.servers.iter().map(McpServer::as_action).try_for_each(
        |Action { value, file, line, .. }| writeln!(out, "  {value}  {DIM}{file}:{line}{DIM:#}"),
    )
}

pub fn outcome(out: &mut dyn Write, report: &Report) -> io::Result<()> {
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

fn shown(action: &Action) -> String {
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

fn each(out: &mut dyn Write, label: &str, actions: &[&Action]) -> io::Result<()> {
    for (index, action) in actions.iter().enumerate() {
        let label = if index == 0 { label } else { "" };
        writeln!(
            out,
            "  {label:<LABEL_WIDTH$} {}  {DIM}{}:{}{DIM:#}",
            shown(action),
            action.file,
            action.line
        )?;
    }
    Ok(())
}

/// As many as fit. What is unusual, and then what lies in the user's home, is never the part left out.
fn some(out: &mut dyn Write, label: &str, actions: &[&Action]) -> io::Result<()> {
    let mut actions = actions.to_vec();
    actions.sort_by_key(|action| {
        (!is_unusual(action), !action.value.starts_with(['~', '<']), action.value == "{}")
    });
    let margin = 2 + LABEL_WIDTH;
    let mut column = margin;
    let mut line = 1;
    write!(out, "  {label:<LABEL_WIDTH$}")?;
    for (index, action) in actions.iter().enumerate() {
        let text = shown(action);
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
