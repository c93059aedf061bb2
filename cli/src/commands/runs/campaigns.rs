//! `soulsieve runs campaigns`.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anyhow::Context;
use serde_json::{Value, json};
use soulsieve_engine::escape;
use soulsieve_engine::internals::moderation::{Docket, Group, GroupKind};

use super::docket;
use crate::options::{Format, FormatOptions};
use crate::outcome::Outcome;
use crate::terminal::style::{BOLD, DIM};
use crate::terminal::{self, count};

const GROUPS_SHOWN: usize = 20;
const LINKS_SHOWN: usize = 3;
const MEMBERS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Show this group in full
    id: Option<String>,
    #[command(flatten)]
    docket: docket::Options,
    /// List only the first N [default: 20 as text, and else all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    output: FormatOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (_, docket) = args.docket.open()?;
    let format = args.output.format();
    let limit =
        args.limit.unwrap_or(if format == Format::Text { GROUPS_SHOWN } else { usize::MAX });
    let groups = match &args.id {
        Some(id) => vec![find(&docket, id)?],
        None => docket.groups.iter().take(limit).collect(),
    };
    terminal::print(|out| {
        if format == Format::Json {
            return terminal::json(
                out,
                &Vec::from_iter(groups.iter().map(|group| describe(&docket, group))),
                true,
            );
        }
        groups.iter().try_for_each(|group| write(out, &docket, group, args.id.is_some()))?;
        let campaigns =
            docket.groups.iter().filter(|group| group.kind == GroupKind::Campaign).count();
        let copies = count(docket.groups.len() - campaigns, "group");
        writeln!(
            out,
            "Run {}: {}, and {copies} of copies, which are no finding",
            docket.run.id,
            count(campaigns, "campaign")
        )
    })?;
    Ok(Outcome::Passed)
}

fn find<'a>(docket: &'a Docket, id: &str) -> anyhow::Result<&'a Group> {
    docket.group(id).with_context(|| {
        format!("run {} has no group {id}; `soulsieve runs campaigns` names them", docket.run.id)
    })
}

fn publishers<'a>(docket: &'a Docket, group: &Group) -> BTreeSet<&'a str> {
    group.members.iter().filter_map(|&id| docket.cases[id].publisher.as_deref()).collect()
}

fn describe(docket: &Docket, group: &Group) -> Value {
    let links = group.links.iter().map(|(indicator, holders)| {
        let mut link = json!(indicator);
        link["packages"] = json!(holders);
        link
    });
    json!({
        "id": group.id, "kind": group.kind, "urgency": group.urgency, "publishers": publishers(docket, group),
        "links": Vec::from_iter(links),
        "members": Vec::from_iter(group.members.iter().map(|&id| docket::describe(docket, id))),
    })
}

fn write(out: &mut dyn Write, docket: &Docket, group: &Group, in_full: bool) -> io::Result<()> {
    let [links_shown, members_shown] =
        [LINKS_SHOWN, MEMBERS_SHOWN].map(|few| if in_full { usize::MAX } else { few });
    let style = docket::style(group.urgency);
    let kind = if group.kind == GroupKind::Campaign { "campaign" } else { "copies" };
    let publishers = count(publishers(docket, group).len(), "publisher");
    writeln!(
        out,
        "{BOLD}{}{BOLD:#} {style}{kind}{style:#}: {} from {publishers}",
        group.id,
        count(group.members.len(), "package")
    )?;
    for (link, holders) in group.links.iter().take(links_shown) {
        writeln!(out, "  {holders} share {}", escape(&link.to_string()))?;
    }
    for &id in group.members.iter().take(members_shown) {
        let case = &docket.cases[id];
        let original =
            case.original.map(|original| format!("copy of {}", docket.cases[original].package));
        let verdict = case.verdict().map(|verdict| format!("marked {verdict}"));
        let about: Vec<String> = original
            .into_iter()
            .chain(case.standing.codes.first().cloned())
            .chain(verdict)
            .collect();
        let gap = if about.is_empty() { "" } else { "  " };
        writeln!(
            out,
            "    {}{gap}{DIM}{}{DIM:#}",
            escape(&case.package),
            escape(&about.join(", "))
        )?;
    }
    if group.members.len() > members_shown {
        writeln!(
            out,
            "    {DIM}and {} more: runs campaigns {}{DIM:#}",
            group.members.len() - members_shown,
            group.id
        )?;
    }
    writeln!(out)
}
