//! `soulsieve scan`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use soulsieve_engine::internals::Origin;

use crate::audit::AuditOptions;
use crate::export::{self, Stream};
use crate::options::{KindOption, OutputOptions, ReportFormat, RuleOptions};
use crate::outcome::{Gate, Outcome};
use crate::{input, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// A package's folder, its .zip, .tar or .tar.gz archive, or one file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print one line
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    output: OutputOptions<ReportFormat>,
    /// Also list the hits that context checks and waivers set aside
    #[arg(long)]
    show_suppressed: bool,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    audit: AuditOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let package = input::package(&args.path, args.kind.kind)?;
    // Taking the rules apart would cost a tenth of a small scan, just before the process ends.
    let setup = ManuallyDrop::new(args.rules.setup()?);
    let origin = Origin::of_package(&args.path);
    let mut report = args.audit.examiner(&setup)?.scan(&package);
    terminal::print_unused(setup.waivers.apply_alone(&mut report, &origin));

    let format = args.output.format();
    match export::encoder(format, package.name(), &setup.scanner, &origin) {
        None if args.quiet => terminal::print(|out| terminal::report::one_line(out, &report))?,
        None => terminal::print(|out| terminal::report::full(out, &report, args.show_suppressed))?,
        Some(_) if format == ReportFormat::Json => {
            terminal::print(|out| terminal::json(out, &report, !args.quiet))?
        }
        Some(encoder) => {
            let mut stream = Stream::new(&*encoder);
            terminal::forgive_closed_pipe(stream.report(&report).and_then(|()| stream.finish()))?;
        }
    }
    if let Some(objection) = args.gate.objection(&report) {
        terminal::print_note(&format!("failing, since {objection}"));
    }
    Ok(args.gate.judge(&report))
}
