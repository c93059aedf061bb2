//! `soulsieve validate`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use soulsieve_engine::{Report, Status, escape};

use crate::options::{Format, FormatOptions, KindOption, RuleOptions};
use crate::outcome::Outcome;
use crate::{input, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "This says nothing about safety, so it gives no score. `soulsieve scan` checks both."
)]
pub struct Args {
    /// A package's folder, its archive, or one file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print one line
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let package = input::package(&args.path, args.kind.kind)?;
    let builder = args.rules.builder(&args.rules.config.load()?, Default::default())?;
    let skipped = builder.rules_beyond_format();
    let report = builder.only_format().build()?.scan(&package);
    terminal::print(|out| match args.output.format() {
        Format::Json => {
            let Report {
                package,
                kind,
                ok,
                status,
                completeness,
                errors,
                warnings,
                info,
                incomplete,
                ..
            } = &report;
            let verdict = json!({
                "package": package, "kind": kind, "ok": ok, "status": status, "completeness": completeness,
                "errors": errors, "warnings": warnings, "info": info, "incomplete": incomplete, "skippedRules": skipped,
            });
            terminal::json(out, &verdict, !args.quiet)
        }
        Format::Text if args.quiet => write_verdict(out, &report),
        Format::Text => terminal::report::findings(out, &report, false)
            .and_then(|()| write_verdict(out, &report)),
    })?;
    if !skipped.is_empty() {
        terminal::print_note(&format!(
            "not about format, and so left to `scan`: {}. A rule runs here if it has the tag `format`, or `field` checks and no `threat`",
            skipped.join(", ")
        ));
    }
    Ok(report.status.into())
}

fn write_verdict(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (style, label) = terminal::labels::status_label(report.status);
    let word = match report.status {
        Status::Pass | Status::Warn => "VALID",
        Status::Fail => "INVALID",
        _ => label,
    };
    writeln!(
        out,
        "{style}{word}{style:#} {} ({}): {}",
        escape(&report.package),
        report.kind,
        terminal::labels::finding_counts(report)
    )
}
