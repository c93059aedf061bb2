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
    moderation: moderation::Options,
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
            return terminal::json(
                out,
                &Vec::from_iter(groups.iter().map(|group| describe(&moderation, group))),
                true,
            );
        }
        groups.iter().try_for_each(|group| write(out, &moderation, group, args.id.is_some()))?;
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

fn describe(moderation: &Moderation, group: &Group) -> Value {
    let members = group.members.iter().map(|&id| {
        let mut member = table::describe(moderation, id);
        if group.kind == GroupKind::Campaign {
            member["supported"] = json!(group.supports(id));
        }
        member
    });
    json!({
        "id": group.id, "kind": group.kind, "urgency": moderation.level_of_group(group),
        "publishers": table::publishers(moderation, &group.members), "links": group.signs, "members": Vec::from_iter(members),
    })
}

fn write(
    out: &mut dyn Write,
    moderation: &Moderation,
    group: &Group,
    in_full: bool,
) -> io::Result<()> {
    let [signs_shown, members_shown] =
        [SIGNS_SHOWN, MEMBERS_SHOWN].map(|few| if in_full { usize::MAX } else { few });
    let kind = if group.kind == GroupKind::Campaign { "campaign" } else { "copies" };
    writeln!(
        out,
        "{BOLD}{}{BOLD:#} {kind}: {}",
        group.id,
        table::size(moderation, &group.members)
    )?;
    for sign in group.signs.iter().take(signs_shown) {
        let verb = if sign.packages == 1 { "has" } else { "share" };
        let what = sign.indicator.to_string();
        writeln!(out, "  {} {verb} {}  {DIM}{}{DIM:#}", sign.packages, escape(&what), sign.reason)?;
    }
    for &id in group.members.iter().take(members_shown) {
        let about = about(moderation, group, id);
        let gap = if about.is_empty() { "" } else { "  " };
        let name = escape(&moderation.cases[id].package);
        writeln!(
            out,
            "    {} {name}{gap}{DIM}{}{DIM:#}",
            table::level(moderation.level(id)),
            escape(&about)
        )?;
    }
    let hidden = [
        (group.signs.len().saturating_sub(signs_shown), "more sign"),
        (group.members.len().saturating_sub(members_shown), "more package"),
    ];
    let hidden = Vec::from_iter(
        hidden
            .into_iter()
            .filter(|&(number, _)| number > 0)
            .map(|(number, noun)| count(number, noun)),
    );
    if !hidden.is_empty() {
        writeln!(out, "    {DIM}and {}: runs campaigns {}{DIM:#}", hidden.join(" and "), group.id)?;
    }
    writeln!(out)
}

fn about(moderation: &Moderation, group: &Group, id: CaseId) -> String {
    let case = &moderation.cases[id];
    let remarks = [
        case.original.map(|original| format!("copy of {}", moderation.cases[original].package)),
        case.assessment.codes.first().cloned(),
        (!group.supports(id)).then(|| "loosely tied".to_owned()),
        case.verdict().map(|verdict| format!("marked {verdict}")),
    ];
    Vec::from_iter(remarks.into_iter().flatten()).join(", ")
}
