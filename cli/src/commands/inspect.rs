//! `soulsieve inspect`.

use std::path::PathBuf;

use soulsieve_engine::internals::moderation::hosts_linked_by;

use crate::options::{Format, FormatOptions, KindOption, RuleOptions};
use crate::outcome::Outcome;
use crate::terminal::style::BOLD;
use crate::{input, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Nothing is run. The verdict and the exit status are those of `soulsieve scan`, without waivers."
)]
pub struct Args {
    /// A package's folder, its archive, or one file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// A later version of it: show only what that does and PATH did not
    new: Option<PathBuf>,
    /// List every entry, each with its file and line
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let scanner = args.rules.scanner()?;
    anyhow::ensure!(
        !scanner.rules.models.is_empty(),
        "these rules follow no code, so there is nothing to show; leave out --no-default-rules"
    );
    let scan = |path: &PathBuf| {
        input::package(path, args.kind.kind).map(|package| {
            let mut report = scanner.scan(&package);
            let secrets = report.private.secrets.take();
            let secrets = secrets.unwrap_or_else(|| scanner.masks_for(&package).secrets);
            (report, hosts_linked_by(&package, &secrets))
        })
    };
    let (first, linked_before) = scan(&args.path)?;
    let (later, linked) = args.new.as_ref().map(scan).transpose()?.unzip();
    terminal::print(|out| match (args.output.format(), &later) {
        (Format::Json, None) => terminal::json(out, &first.behaviour, true),
        (Format::Json, Some(later)) => {
            terminal::json(out, &later.behaviour.since(&first.behaviour), true)
        }
        (Format::Text, None) => terminal::behaviour::write(out, &first, args.all),
        (Format::Text, Some(later)) => {
            let [old, new] = [Some(&args.path), args.new.as_ref()]
                .map(|path| path.map(|path| terminal::path(path)).unwrap_or_default());
            writeln!(out, "{BOLD}{old} → {new}{BOLD:#}")?;
            let links = linked.iter().flat_map(|linked| linked.difference(&linked_before));
            terminal::behaviour::update(
                out,
                &first,
                later,
                &Vec::from_iter(links.cloned()),
                args.all,
            )
        }
    })?;
    // What was not checked in the old version can only make more seem new.
    let report = later.unwrap_or(first);
    for part in &report.incomplete {
        terminal::print_note(&format!("not checked: {}", terminal::report::unchecked(part)));
    }
    Ok(report.status.into())
}
