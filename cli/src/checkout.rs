//! `--base` and `--tracked`, which ask the Git checkout that a scan's input lies in.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use soulsieve_engine::bulk::Input;
use soulsieve_engine::{Base, Exclusions, Kind, LoadError, Origin, Package, Pipeline};
use soulsieve_git as git;

use crate::audit::Analyser;
use crate::input;
use crate::resolved::{ResolvedInput, with_stand_ins};

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Git")]
pub struct CheckoutOptions {
    /// Report only the findings and the behaviour that are new since this revision
    #[arg(long, value_name = "REF")]
    pub base: Option<String>,
    #[command(flatten)]
    pub tracked: TrackedOption,
}

#[derive(Default, clap::Args)]
pub struct TrackedOption {
    /// Leave out what Git does not track, such as a .venv; reports name it
    #[arg(long)]
    tracked: bool,
}

impl TrackedOption {
    /// With `--tracked`, adds what Git does not track in `inputs` to `exclusions`.
    pub fn add_to(
        &self,
        mut exclusions: Exclusions,
        inputs: &[PathBuf],
    ) -> anyhow::Result<Exclusions> {
        if !self.tracked {
            return Ok(exclusions);
        }
        for folder in inputs.iter().filter(|input| input.is_dir()) {
            let untracked = git::untracked_in(folder).context("--tracked needs a Git checkout")?;
            exclusions.untracked.extend(untracked);
        }
        Ok(exclusions)
    }
}

/// How the base revision is scanned. These settings must be those of the present revision.
pub struct BaseScan<'a> {
    pub pipeline: &'a Pipeline,
    pub analyser: &'a Analyser<'a>,
    pub kind: Option<Kind>,
    /// The origin of the present revision.
    pub origin: &'a Origin,
}

impl BaseScan<'_> {
    /// The packages in the exported `folder`. The base revision may lack the folder or the package.
    fn open(
        &self,
        folder: &Path,
        only_package: Option<&str>,
        exclusions: Exclusions,
    ) -> anyhow::Result<Input> {
        if !folder.exists() {
            return Ok(Input::packages([]));
        }
        let Some(name) = only_package else {
            return Ok(input::with_kind(Input::open(folder)?, self.kind).without(exclusions.into()));
        };
        match Package::load_without(folder, self.kind, &exclusions) {
            Err(LoadError::NoPackage(_)) => Ok(Input::packages([])),
            loaded => Ok(Input::packages([loaded?.with_name(name)])),
        }
    }
}

impl CheckoutOptions {
    pub fn ensure_one_input(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let is_single_input = matches!(inputs, [only] if !input::is_jsonl(only));
        ensure!(
            self.base.is_none() || is_single_input,
            "--base takes one folder or file of a Git checkout"
        );
        Ok(())
    }

    /// Scans the revision that `--base` names. `only_package` is the name of the input, if the
    /// input is one package.
    pub fn scan_base(
        &self,
        resolved: &ResolvedInput,
        only_package: Option<&str>,
        base_scan: &BaseScan<'_>,
    ) -> anyhow::Result<Option<Base>> {
        let Some(revision) = &self.base else { return Ok(None) };
        let export = resolved
            .at_revision(revision)
            .with_context(|| format!("cannot compare with {revision}"))?;
        let exclusions = with_stand_ins(base_scan.pipeline.exclusions.clone(), &export);
        let packages = base_scan.open(&export.folder, only_package, exclusions)?;
        let BaseScan { pipeline, analyser, origin, .. } = base_scan;
        let scan_and_record = |mut package: Package| {
            pipeline.name_publisher(&mut package, origin);
            let report = analyser.scan(&package);
            let record = pipeline.scanner.record_of(&package, &report, origin);
            (report, record)
        };
        let mut scanned = Vec::new();
        packages.for_each(None, scan_and_record, |result| {
            scanned.push(result);
            ControlFlow::Continue(())
        })?;
        Ok(Some(Base::new(export.commit.clone(), scanned)))
    }
}
