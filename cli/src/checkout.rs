//! `--base` and `--tracked`, which ask the Git checkout that a scan's input lies in.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use soulsieve_engine::Exclusions;
use soulsieve_engine::Origin;
use soulsieve_engine::bulk::Input;
use soulsieve_engine::{Base, Kind, LoadError, Package, Pipeline};
use soulsieve_git as git;

use crate::audit::Examiner;
use crate::input;
use crate::located::{Located, with_stand_ins};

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
    pub fn add_to(
        &self,
        mut exclusions: Exclusions,
        inputs: &[PathBuf],
    ) -> anyhow::Result<Exclusions> {
        for folder in inputs.iter().filter(|input| self.tracked && input.is_dir()) {
            exclusions
                .untracked
                .extend(git::untracked_in(folder).context("--tracked needs a Git checkout")?);
        }
        Ok(exclusions)
    }
}

/// How the earlier revision is scanned, which must be as the present one is.
pub struct BaseScan<'a> {
    pub pipeline: &'a Pipeline,
    pub examiner: &'a Examiner<'a>,
    pub kind: Option<Kind>,
    /// That of the present revision.
    pub origin: &'a Origin,
}

impl CheckoutOptions {
    pub fn ensure_one_input(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let is_one = matches!(inputs, [only] if !input::is_jsonl(only));
        ensure!(self.base.is_none() || is_one, "--base takes one folder or file of a Git checkout");
        Ok(())
    }

    /// `only_package` is the name of the input, if that is one package.
    pub fn scan_base(
        &self,
        located: &Located,
        only_package: Option<&str>,
        how: &BaseScan<'_>,
    ) -> anyhow::Result<Option<Base>> {
        let Some(revision) = &self.base else { return Ok(None) };
        let export = located
            .at_revision(revision)
            .with_context(|| format!("cannot compare with {revision}"))?;
        let exclusions = with_stand_ins(how.pipeline.exclusions.clone(), &export);
        let packages = match only_package {
            _ if !export.folder.exists() => Input::packages([]),
            None => how
                .kind
                .into_iter()
                .fold(Input::open(&export.folder)?, Input::with_kind)
                .without(exclusions.into()),
            Some(name) => match Package::load_without(&export.folder, how.kind, &exclusions) {
                Err(LoadError::NoPackage(_)) => Input::packages([]),
                loaded => Input::packages([loaded?.with_name(name)]),
            },
        };
        let BaseScan { pipeline, examiner, origin, .. } = how;
        let examine = |mut package: Package| {
            pipeline.name_publisher(&mut package, origin);
            let report = examiner.scan(&package);
            let record = pipeline.scanner.record_of(&package, &report, origin);
            (report, record)
        };
        let mut scanned = Vec::new();
        packages.for_each(None, examine, |result| {
            scanned.push(result);
            ControlFlow::Continue(())
        })?;
        Ok(Some(Base::new(export.commit.clone(), scanned)))
    }
}
