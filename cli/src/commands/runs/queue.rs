//! `soulsieve runs queue` and `pivot`.

use anyhow::Context;
use soulsieve_moderation::{CaseId, Pivot, Row};

use super::{moderation, table};
use crate::options::{OutputOptions, TableFormat};
use crate::outcome::Outcome;
use crate::terminal::{self, count};

const SHOWN_IN_TEXT: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    moderation: moderation::ModerationOptions,
    /// List only the first N rows; a campaign is one [default: 50 as text, and else all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Also list the packages that have a verdict
    #[arg(long)]
    all: bool,
    /// List only the names that imitate another publisher's
    #[arg(long)]
    imitations: bool,
    #[command(flatten)]
    output: OutputOptions<TableFormat>,
}

#[derive(clap::Args)]
pub struct PivotArgs {
    /// A host (with its subdomains), an address, a URL, a file's SHA-256, a publisher, or a package URL such as pkg:npm/lodash
    value: String,
    #[command(flatten)]
    moderation: moderation::ModerationOptions,
    #[command(flatten)]
    output: OutputOptions<TableFormat>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (_, moderation) = args.moderation.open()?;
    let format = args.output.format();
    let mut queue = moderation.queue(args.all);
    if args.imitations {
        let packages = queue.into_iter().flat_map(|row| row.packages);
        queue = packages
            .filter(|&id| moderation.cases[id].imitates.is_some())
            .map(single_package_row)
            .collect();
    }
    let limit =
        args.limit.unwrap_or(if format == TableFormat::Text { SHOWN_IN_TEXT } else { usize::MAX });
    let queued: usize = queue.iter().map(|row| row.packages.len()).sum();
    let length = queue.len();
    let rows: Vec<_> = queue.into_iter().take(limit).map(|row| (row, None)).collect();
    terminal::print(|out| {
        table::write(out, &moderation, &rows, format)?;
        if format != TableFormat::Text {
            return Ok(());
        }
        let gap = if rows.is_empty() { "" } else { "\n" };
        let more = if rows.len() < length { "; --limit shows more" } else { "" };
        let decided = moderation.cases.iter().filter(|case| case.verdict().is_some()).count();
        let total = count(moderation.cases.len(), "package");
        writeln!(
            out,
            "{gap}Run {}: {queued} of {total} in the queue's {}, {decided} with a verdict{more}",
            moderation.run.id,
            count(length, "row")
        )
    })?;
    Ok(Outcome::Passed)
}

pub fn pivot(args: PivotArgs) -> anyhow::Result<Outcome> {
    let (store, moderation) = args.moderation.open()?;
    let is_a_purl = args.value.trim().starts_with("pkg:");
    let found = if is_a_purl {
        let purl = args
            .value
            .trim()
            .parse()
            .with_context(|| format!("{} is no package URL", args.value))?;
        moderation.dependents(&store, &purl)?
    } else {
        moderation.pivot(&Pivot::new(&args.value))
    };
    let rows: Vec<_> =
        found.into_iter().map(|(id, matched)| (single_package_row(id), Some(matched))).collect();
    terminal::print(|out| table::write(out, &moderation, &rows, args.output.format()))?;
    if rows.is_empty() {
        terminal::print_note(&format!(
            "no package of run {} has that {}",
            moderation.run.id,
            if is_a_purl { "dependency" } else { "host, URL, hash or publisher" }
        ));
    }
    let cut_short =
        moderation.cases.iter().filter(|case| !is_a_purl && case.is_known_in_full() == Some(false));
    for case in cut_short.take(SHOWN_IN_TEXT) {
        terminal::print_note(&format!("{} has more links than a run keeps", case.package));
    }
    Ok(Outcome::Passed)
}

fn single_package_row(package: CaseId) -> Row {
    Row { campaign: None, packages: vec![package] }
}
