//! `soulsieve runs campaigns`.

use std::io::{self, Write};

use anyhow::Context;
use serde_json::{Value, json};
use soulsieve_engine::escape;
use soulsieve_moderation::{CaseId, Group, GroupKind, Moderation};

use super::{moderation, table};
use crate::options::{Format, FormatOptions};
use crate::outcome::Outcome;
use crate::terminal::style::{BOLD, DIM};
use crate::terminal::{self, count};

const GROUPS_SHOWN: usize = 20;
const SIGNS_SHOWN: usize = 3;
const MEMBERS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Show this group in full
    id: Option<String>,
    #[command(flatten)]
    moderation: moderation::ModerationOptions,
    /// List only the first N [default: 20 as text, and else all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    output: FormatOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (_, moderation) = args.moderation.open()?;
    let format = args.output.format();
    let limit =
        args.limit.unwrap_or(if format == Format::Text { GROUPS_SHOWN } else { usize::MAX });
    let groups = match &args.id {
        Some(id) => vec![find(&moderation, id)?],
        None => moderation.groups.iter().take(limit).collect(),
    };
    terminal::print(|out| {
        if format == Format::Json {
            let described: Vec<_> =
                groups.iter().map(|group| to_json(&moderation, group)).collect();
            return terminal::json(out, &described, true);
        }
        for group in &groups {
            write(out, &moderation, group, args.id.is_some())?;
        }
        let campaigns =
            moderation.groups.iter().filter(|group| group.kind == GroupKind::Campaign).count();
        let copies = count(moderation.groups.len() - campaigns, "group");
        writeln!(
            out,
            "Run {}: {}, and {copies} of copies, which are no finding",
            moderation.run.id,
            count(campaigns, "campaign")
        )
    })?;
    Ok(Outcome::Passed)
}

fn find<'a>(moderation: &'a Moderation, id: &str) -> anyhow::Result<&'a Group> {
    moderation.group(id).with_context(|| {
        format!(
            "run {} has no group {id}; `soulsieve runs campaigns` names them",
            moderation.run.id
        )
    })
}

fn to_json(moderation: &Moderation, group: &Group) -> Value {
    let members = group.members.iter().map(|&id| {
        let mut member = table::describe(moderation, id);
        if group.kind == GroupKind::Campaign {
            member["supported"] = json!(group.supports(id));
        }
        member
    });
    json!({
        "id": group.id,
        "kind": group.kind,
        "urgency": moderation.level_of_group(group),
        "publishers": table::publishers(moderation, &group.members),
        "links": group.signs,
        "members": members.collect::<Vec<_>>(),
    })
}

fn write(
    out: &mut dyn Write,
    moderation: &Moderation,
    group: &Group,
    in_full: bool,
) -> io::Result<()> {
    let signs_shown = if in_full { usize::MAX } else { SIGNS_SHOWN };
    let members_shown = if in_full { usize::MAX } else { MEMBERS_SHOWN };
    let kind = if group.kind == GroupKind::Campaign { "campaign" } else { "copies" };
    writeln!(
        out,
        "{BOLD}{}{BOLD:#} {kind}: {}",
        group.id,
        table::size(moderation, &group.members)
    )?;
    for sign in group.signs.iter().take(signs_shown) {
        let verb = if sign.packages == 1 { "has" } else { "share" };
        let indicator = sign.indicator.to_string();
        writeln!(
            out,
            "  {} {verb} {}  {DIM}{}{DIM:#}",
            sign.packages,
            escape(&indicator),
            sign.reason
        )?;
    }
    for &id in group.members.iter().take(members_shown) {
        let remarks = remarks_on(moderation, group, id);
        let gap = if remarks.is_empty() { "" } else { "  " };
        let name = escape(&moderation.cases[id].package);
        writeln!(
            out,
            "    {} {name}{gap}{DIM}{}{DIM:#}",
            table::level(moderation.level(id)),
            escape(&remarks)
        )?;
    }
    let mut hidden = Vec::new();
    if group.signs.len() > signs_shown {
        hidden.push(count(group.signs.len() - signs_shown, "more sign"));
    }
    if group.members.len() > members_shown {
        hidden.push(count(group.members.len() - members_shown, "more package"));
    }
    if !hidden.is_empty() {
        writeln!(out, "    {DIM}and {}: runs campaigns {}{DIM:#}", hidden.join(" and "), group.id)?;
    }
    writeln!(out)
}

fn remarks_on(moderation: &Moderation, group: &Group, id: CaseId) -> String {
    let case = &moderation.cases[id];
    let remarks = [
        case.original.map(|original| format!("copy of {}", moderation.cases[original].package)),
        case.assessment.codes.first().cloned(),
        (!group.supports(id)).then(|| "loosely tied".to_owned()),
        case.verdict().map(|verdict| format!("marked {verdict}")),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
