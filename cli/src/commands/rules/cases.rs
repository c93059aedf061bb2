//! Reads labelled cases, and works through them.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{anyhow, ensure};
use soulsieve_authoring::{Case, read_cases};
use soulsieve_engine::Package;
use soulsieve_engine::bulk::Input;

use crate::disk;
use crate::terminal::Progress;

pub fn load_cases(path: &Path) -> anyhow::Result<Vec<Case>> {
    let cases =
        read_cases(disk::open(path)?).map_err(|why| anyhow!("{}: {why}", path.display()))?;
    ensure!(!cases.is_empty(), "{} holds no cases", path.display());
    Ok(cases)
}

/// Runs `work` on `at_once` cases at a time, or else on one case for each core. `deliver` gets each
/// result in the order of the cases, and its first error ends the work.
pub fn for_each_case<T: Send>(
    cases: &[Case],
    at_once: Option<usize>,
    work: impl Fn(&Package) -> T + Sync,
    mut deliver: impl FnMut(&Case, T) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let progress = Progress::new(false, Some(cases.len()));
    let packages: Vec<Package> = cases.iter().map(|case| case.package.clone()).collect();
    let mut cases = cases.iter();
    let mut delivered = Ok(());
    let jobs = at_once.and_then(NonZeroUsize::new);
    Input::packages(packages).for_each(
        jobs,
        |package| work(&package),
        |result| {
            progress.increment();
            delivered = cases.next().map_or(Ok(()), |case| deliver(case, result));
            if delivered.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    )?;
    delivered
}
