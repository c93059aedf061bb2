//! `soulsieve rules list` and `explain`.

use std::io::{self, Write};

use anyhow::ensure;
use soulsieve_authoring::{self as authoring, ItemKind};
use soulsieve_engine::{RuleInfo, escape};

use super::catalogue;
use crate::options::{DocumentFormat, DocumentOptions, Format, FormatOptions, RuleOptions};
use crate::outcome::Outcome;
use crate::terminal::style::{BOLD, DIM};
use crate::terminal::{self, markdown};

#[derive(clap::Args)]
pub struct ListArgs {
    /// What to list
    #[arg(value_enum, default_value = "rules")]
    what: Listing,
    #[command(flatten)]
    output: DocumentOptions,
    #[command(flatten)]
    rules: RuleOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Listing {
    Rules,
    /// Term lists, for `<name>` in a phrase
    Terms,
    /// Context checks, for `context`
    Checks,
    /// Conditions on a hit, for a check's cases
    Conditions,
    /// Texts near a hit that packs define, for conditions to look at
    Parts,
    /// Kinds of fact, for `fact` and `flow`
    Facts,
    /// Libraries and programs that models describe
    Models,
    /// Agent hosts, with their folders
    Agents,
    /// Lists of paths and variables, for `in`
    Values,
    /// Lists of domains, for `host-in`
    Hosts,
    /// Indicator lists
    Indicators,
    /// What Rhai scripts can call
    Functions,
}

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// A rule's id such as SEC001, or the name of a list, a check or a kind of fact
    id: String,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn list(args: ListArgs) -> anyhow::Result<Outcome> {
    let format = args.output.format();
    let kind = match args.what {
        Listing::Rules => return list_rules(&args),
        Listing::Functions => {
            let entries = authoring::rhai_api()?;
            return terminal::print(|out| catalogue::functions(out, &entries, format))
                .map(|()| Outcome::Passed);
        }
        Listing::Terms => ItemKind::Terms,
        Listing::Checks => ItemKind::Check,
        Listing::Conditions => ItemKind::Condition,
        Listing::Parts => ItemKind::Part,
        Listing::Facts => ItemKind::Fact,
        Listing::Models => ItemKind::Model,
        Listing::Agents => ItemKind::Agent,
        Listing::Values => ItemKind::Values,
        Listing::Hosts => ItemKind::Hosts,
        Listing::Indicators => ItemKind::Indicators,
    };
    let mut items = authoring::catalogue(&args.rules.scanner()?);
    items.retain(|item| item.kind == kind);
    terminal::print(|out| catalogue::list(out, &items, format)).map(|()| Outcome::Passed)
}

fn list_rules(args: &ListArgs) -> anyhow::Result<Outcome> {
    let rules = args.rules.scanner()?.rules();
    terminal::print(|out| match args.output.format() {
        DocumentFormat::Json => terminal::json(out, &rules, true),
        DocumentFormat::Markdown => write_markdown_reference(out, &rules),
        DocumentFormat::Text => {
            for rule in &rules {
                writeln!(
                    out,
                    "{BOLD}{:<19}{BOLD:#} {:<9}{DIM}{:<13}{DIM:#}{}{}",
                    rule.id,
                    rule.severity,
                    rule.pack,
                    escape(&rule.title),
                    status_suffix(rule)
                )?;
            }
            Ok(())
        }
    })?;
    Ok(Outcome::Passed)
}

pub fn explain(args: ExplainArgs) -> anyhow::Result<Outcome> {
    let scanner = args.rules.scanner()?;
    let format = args.output.format();
    if let Some(rule) = scanner.rule(&args.id) {
        terminal::print(|out| match format {
            Format::Json => terminal::json(out, &rule, true),
            Format::Text => write_explanation(out, &rule),
        })?;
        return Ok(Outcome::Passed);
    }
    let mut items = authoring::catalogue(&scanner);
    items.retain(|item| item.name == args.id.trim_matches(['<', '>']));
    ensure!(
        !items.is_empty(),
        "there is no rule {}, and no list or check of that name; `soulsieve rules list` names them all",
        args.id
    );
    terminal::print(|out| match format {
        Format::Json => terminal::json(out, &items, true),
        Format::Text => {
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    writeln!(out)?;
                }
                catalogue::explain(out, item)?;
            }
            Ok(())
        }
    })?;
    Ok(Outcome::Passed)
}

fn write_explanation(out: &mut dyn Write, rule: &RuleInfo) -> io::Result<()> {
    writeln!(out, "{BOLD}{}: {}{BOLD:#}{}", rule.id, escape(&rule.title), status_suffix(rule))?;
    let labels =
        [&[rule.severity.to_string(), format!("pack {}", rule.pack)], &rule.tags[..]].concat();
    writeln!(out, "{DIM}{}{DIM:#}", escape(&labels.join(", ")))?;
    let lines = |text: &str| text.lines().map(str::to_owned).collect::<Vec<_>>();
    let measured = rule
        .measured
        .map(|measured| format!("Right in {} of {} real packages", measured.right, measured.of));
    let parts = [
        ("Why", lines(&rule.why)),
        ("Fix", lines(&rule.fix)),
        ("Measured", measured.into_iter().collect()),
        ("Flags", rule.flags.clone()),
        ("Passes", rule.passes.clone()),
        ("Logic", lines(&rule.logic)),
    ];
    for (title, lines) in parts.iter().filter(|(_, lines)| !lines.is_empty()) {
        writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
        for line in lines {
            writeln!(out, "  {}", escape(line))?;
        }
    }
    Ok(())
}

fn write_markdown_reference(out: &mut dyn Write, rules: &[RuleInfo]) -> io::Result<()> {
    writeln!(
        out,
        "# Rules\n\nGenerated by `soulsieve rules list --format markdown`. `soulsieve rules explain ID` shows a rule's logic and examples."
    )?;
    for pack in rules.chunk_by(|a, b| a.pack == b.pack) {
        writeln!(
            out,
            "\n## {}\n\n| Id | Severity | Finding | Why | Fix |\n|---|---|---|---|---|",
            markdown::text(&pack[0].pack)
        )?;
        for rule in pack {
            let cells = [
                &rule.id,
                &rule.severity.to_string(),
                &format!("{}{}", rule.title, status_suffix(rule)),
                &rule.why,
                &rule.fix,
            ];
            writeln!(out, "| {} |", cells.map(|cell| markdown::text(cell.trim())).join(" | "))?;
        }
    }
    Ok(())
}

/// What follows the title of a rule that is not stable.
fn status_suffix(rule: &RuleInfo) -> String {
    match (&*rule.status, &rule.replaced_by) {
        (_, Some(successor)) => format!(" (deprecated in favour of {})", escape(successor)),
        ("stable", _) => String::new(),
        (status, _) => format!(" ({status})"),
    }
}
