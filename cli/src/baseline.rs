//! `--baseline`: an earlier report's findings, which are set aside.

use std::path::Path;

use anyhow::bail;
use soulsieve_engine::{Baseline, BaselineError};

use crate::terminal::count;
use crate::{disk, terminal};

/// A single report is taken to be about `only_package`, by whichever path that was reached then.
pub fn load(path: Option<&Path>, only_package: Option<&str>) -> anyhow::Result<Baseline> {
    let Some(path) = path else { return Ok(Baseline::default()) };
    match Baseline::read(disk::open(path)?, only_package) {
        Ok(baseline) => Ok(baseline),
        Err(BaselineError::Empty) => bail!("{} holds no report", path.display()),
        Err(cause) => bail!("{} is not a report that --json wrote: {cause}", path.display()),
    }
}

/// Without this note, nobody would notice what a baseline hides, or that it is one of other packages.
pub fn print_use(baseline: &Baseline) {
    let (used, total) = baseline.use_so_far();
    let all = count(total, "occurrence");
    match used {
        _ if total == 0 => {}
        0 => terminal::print_note(&format!("none of the baseline's {all} was found")),
        used => terminal::print_note(&format!("set aside {used} of the baseline's {all}")),
    }
}
