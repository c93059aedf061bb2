//! Reads labelled cases, and works through them.

use std::path::Path;

use anyhow::{anyhow, ensure};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use soulsieve_engine::internals::authoring::{Case, read_cases};

use crate::disk;
use crate::terminal::Progress;

pub fn load_cases(path: &Path) -> anyhow::Result<Vec<Case>> {
    let cases =
        read_cases(disk::open(path)?).map_err(|why| anyhow!("{}: {why}", path.display()))?;
    ensure!(!cases.is_empty(), "{} holds no cases", path.display());
    Ok(cases)
}

/// Works on `at_once` cases at a time, so that every model server has one. The results keep the cases' order.
pub fn map_cases<T: Send>(
    cases: &[Case],
    at_once: usize,
    work: impl Fn(&Case) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    let progress = Progress::new(false, Some(cases.len()));
    let threads = ThreadPoolBuilder::new().num_threads(at_once).build()?;
    let one_by_one = cases.par_iter().with_max_len(1);
    threads.install(|| one_by_one.map(|case| work(case).inspect(|_| progress.count())).collect())
}
