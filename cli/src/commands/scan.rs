//! `soulsieve scan`.

use std::path::PathBuf;

use anyhow::anyhow;
use soulsieve_engine::{Kind, LoadError, Package};

use crate::audit::AuditOptions;
use crate::options::{Format, FormatOptions, RuleOptions, kind_parser};
use crate::outcome::Outcome;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A package's folder, or one file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print one line
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    output: FormatOptions,
    /// Also list the hits that context checks set aside
    #[arg(long)]
    show_suppressed: bool,
    /// Treat the package as this kind, whatever its marker files say
    #[arg(long, value_name = "K", value_parser = kind_parser())]
    kind: Option<Kind>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    audit: AuditOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let package = Package::load(&args.path, args.kind).map_err(|error| match error {
        LoadError::NoPackage(_) => anyhow!(
            "{error}. For packages further down use `soulsieve bulk`; to scan it anyway give --kind"
        ),
        other => other.into(),
    })?;
    let scanner = args.rules.scanner()?;
    let report = args.audit.examiner(&scanner)?.scan(&package);
    terminal::print(|out| match args.output.format() {
        Format::Json => terminal::json(out, &report, !args.quiet),
        Format::Text if args.quiet => terminal::report::one_line(out, &report),
        Format::Text => terminal::report::full(out, &report, args.show_suppressed),
    })?;
    Ok(report.status.into())
}
