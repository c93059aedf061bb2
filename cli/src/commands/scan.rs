//! `soulsieve scan`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use soulsieve_engine::bulk::Input;
use soulsieve_engine::{Exclusions, Origin, Report};

use super::bulk::{self, ScanOptions};
use crate::checkout::{BaseScan, CheckoutOptions};
use crate::export::{Presenter, RunInfo};
use crate::options::{KindOption, ReportFormat, Setup};
use crate::outcome::Outcome;
use crate::resolved::ResolvedInput;
use crate::{approval, baseline, input, output, terminal};

/// The size from which a package is scanned on every core. A smaller package is done before the
/// other threads have woken.
pub const LARGE_PACKAGE: usize = 512 << 10;

#[derive(clap::Args)]
pub struct Args {
    /// A package's folder, its .zip, .skill, .tar or .tar.gz archive, one file, or a Git URL#REVISION:FOLDER. Several are reported as by `bulk`
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one line, for one PATH
    #[arg(short, long)]
    quiet: bool,

    /// Also list the hits that context checks and waivers set aside
    #[arg(long)]
    show_suppressed: bool,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    options: ScanOptions,
    #[command(flatten)]
    checkout: CheckoutOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    args.checkout.ensure_one_input(&args.paths)?;
    output::redirected(args.options.scope.output_file.as_deref(), || match &args.paths[..] {
        [path] => args.scan_one(path),
        paths => args.scan_several(paths),
    })
}

impl Args {
    fn scan_several(&self, paths: &[PathBuf]) -> anyhow::Result<Outcome> {
        let resolved = ResolvedInput::of_all(paths)?;
        let open = |exclusions: &Exclusions| {
            let exclusions = self.checkout.tracked.add_to(exclusions.clone(), paths)?;
            let packages =
                paths.iter().map(|path| input::package_without(path, self.kind.kind, &exclusions));
            Ok(Input::packages(packages.collect::<anyhow::Result<Vec<_>>>()?))
        };
        bulk::scan_all(&self.options, open, &resolved, Origin::of_packages(), false)
    }

    fn scan_one(&self, path: &Path) -> anyhow::Result<Outcome> {
        let ScanOptions { output, scope, gate, audit, .. } = &self.options;
        // Freeing the rules would cost a tenth of a small scan, just before the process ends.
        let mut setup = ManuallyDrop::new(self.options.setup(self.checkout.base.is_some(), None)?);
        let Setup { pipeline, config } = &mut *setup;
        pipeline.scanner.use_every_core_from(LARGE_PACKAGE);
        let resolved = ResolvedInput::new(path)?;
        let origin = resolved.origin_of_package();
        let exclusions = resolved.add_stand_ins(config.exclusions(&scope.exclude)?);
        pipeline.exclusions = self.checkout.tracked.add_to(exclusions, &self.paths)?;
        let mut package = resolved.load_package(self.kind.kind, &pipeline.exclusions)?;
        pipeline.baseline = baseline::load(scope.baseline.as_deref(), Some(package.name()))?;

        let scanner = &pipeline.scanner;
        let analyser = audit.analyser_for(scanner, config)?;
        let base_scan =
            BaseScan { pipeline, analyser: &analyser, kind: self.kind.kind, origin: &origin };
        pipeline.base = self.checkout.scan_base(&resolved, Some(package.name()), &base_scan)?;
        let scan = |package: &_| analyser.scan_showing_progress(package);
        let mut report = pipeline.scan_with(&mut package, &origin, scan);
        scanner.stop_workers();

        let format = output.format();
        // Text and JSON have a layout of their own for a single package. The other formats are
        // streamed as `bulk` streams them.
        let streamed = match format {
            ReportFormat::Text | ReportFormat::Json => None,
            other => Some(other),
        };
        let run =
            RunInfo { title: package.name(), scanner, origin: &origin, is_an_inventory: false };
        let outputs = run.outputs(streamed, &scope.also);
        let shows_provenance = resolved.fetched.is_some();
        let presenter =
            Presenter { pipeline, origin: &origin, outputs: &outputs, shows_provenance };
        terminal::print_unused_waivers(pipeline.waivers.unused_of(&report, &origin));
        terminal::print_waivers_without_basis(&pipeline.waivers);
        baseline::print_use(&pipeline.baseline);
        approval::print_expired_exceptions(scanner);

        if streamed.is_none() {
            presenter.with_presented(&package, &mut report, false, |report| {
                self.print(report, format)
            })?;
        }
        for (output, entry) in outputs.iter().zip(presenter.encode(&package, &mut report)?) {
            let mut stream = output.stream()?;
            terminal::ignore_broken_pipe(
                stream.write_entry(&entry).and_then(|()| stream.finish()),
            )?;
        }
        if let Some(reason) = gate.failure_reason(&report) {
            terminal::print_note(&format!("failing, since {reason}"));
        }
        Ok(gate.outcome_of(&report))
    }

    fn print(&self, report: &Report, format: ReportFormat) -> anyhow::Result<()> {
        terminal::print(|out| match format {
            ReportFormat::Json => terminal::json(out, report, !self.quiet),
            _ if self.quiet => terminal::report::one_line(out, report),
            _ => terminal::report::full(out, report, self.show_suppressed),
        })
    }
}
