//! `soulsieve scan`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use soulsieve_engine::Origin;
use soulsieve_engine::Report;
use soulsieve_engine::bulk::Input;

use super::bulk::{self, ScanOptions};
use crate::checkout::{BaseScan, CheckoutOptions};
use crate::export::{Presenter, RunInfo};
use crate::located::Located;
use crate::options::{KindOption, ReportFormat, Setup};
use crate::outcome::Outcome;
use crate::{approval, baseline, input, output, terminal};

/// A smaller package is done before other threads have woken.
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
        let located = Located::of_all(paths)?;
        let open = |exclusions: &_| {
            let exclusions = self.checkout.tracked.add_to(Clone::clone(exclusions), paths)?;
            let packages =
                paths.iter().map(|path| input::package_without(path, self.kind.kind, &exclusions));
            Ok(Input::packages(packages.collect::<anyhow::Result<Vec<_>>>()?))
        };
        bulk::scan_all(&self.options, open, &located, Origin::of_packages(), false)
    }

    fn scan_one(&self, path: &Path) -> anyhow::Result<Outcome> {
        let ScanOptions { output, scope, gate, audit, .. } = &self.options;
        // Freeing the rules would cost a tenth of a small scan, just before the process ends.
        let mut setup = ManuallyDrop::new(self.options.setup(self.checkout.base.is_some(), None)?);
        let Setup { pipeline, config } = &mut *setup;
        pipeline.scanner.use_every_core_from(LARGE_PACKAGE);
        let located = Located::of(path)?;
        let origin = located.origin_of_package();
        let exclusions = located.complete(config.exclusions(&scope.exclude)?);
        pipeline.exclusions = self.checkout.tracked.add_to(exclusions, &self.paths)?;
        let mut package = located.package(self.kind.kind, &pipeline.exclusions)?;
        pipeline.baseline = baseline::load(scope.baseline.as_deref(), Some(package.name()))?;

        let scanner = &pipeline.scanner;
        let examiner = audit.examiner_of(scanner, config)?;
        let how = BaseScan { pipeline, examiner: &examiner, kind: self.kind.kind, origin: &origin };
        pipeline.base = self.checkout.scan_base(&located, Some(package.name()), &how)?;
        let scan = |package: &_| examiner.scan_showing_progress(package);
        let mut report = pipeline.scan_with(&mut package, &origin, scan);
        scanner.stop_workers();

        let format = output.format();
        // Text and JSON are laid out otherwise for one package than for many.
        let streamed = Some(format)
            .filter(|format| !matches!(format, ReportFormat::Text | ReportFormat::Json));
        let run =
            RunInfo { title: package.name(), scanner, origin: &origin, is_an_inventory: false };
        let outputs = run.outputs(streamed, &scope.also);
        let tells_provenance = located.fetched.is_some();
        let presenter =
            Presenter { pipeline, origin: &origin, outputs: &outputs, tells_provenance };
        terminal::print_unused(pipeline.waivers.unused_of(&report, &origin));
        terminal::print_lacking_a_basis(&pipeline.waivers);
        baseline::print_use(&pipeline.baseline);
        approval::print_expired_exceptions(scanner);

        if streamed.is_none() {
            presenter.show(&package, &mut report, false, |report| self.print(report, format))?;
        }
        for (output, entry) in outputs.iter().zip(presenter.encode(&package, &mut report)?) {
            let mut stream = output.stream()?;
            terminal::forgive_closed_pipe(stream.encoded(&entry).and_then(|()| stream.finish()))?;
        }
        if let Some(objection) = gate.objection(&report) {
            terminal::print_note(&format!("failing, since {objection}"));
        }
        Ok(gate.judge(&report))
    }

    fn print(&self, report: &Report, format: ReportFormat) -> anyhow::Result<()> {
        terminal::print(|out| match format {
            ReportFormat::Json => terminal::json(out, report, !self.quiet),
            _ if self.quiet => terminal::report::one_line(out, report),
            _ => terminal::report::full(out, report, self.show_suppressed),
        })
    }
}
