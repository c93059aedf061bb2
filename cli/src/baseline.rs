//! `--baseline`: an earlier report's findings, which are set aside.

use std::path::Path;

use anyhow::bail;
use soulsieve_engine::{Baseline, BaselineError};

use crate::terminal::count;
use crate::{disk, terminal};

/// Reads the baseline at `path`. A file with a single report is taken to be about `only_package`,
/// whatever path that package had when the report was made.
pub fn load(path: Option<&Path>, only_package: Option<&str>) -> anyhow::Result<Baseline> {
    let Some(path) = path else { return Ok(Baseline::default()) };
    match Baseline::read(disk::open(path)?, only_package) {
        Ok(baseline) => Ok(baseline),
        Err(BaselineError::Empty) => bail!("{} holds no report", path.display()),
        Err(cause) => bail!("{} is not a report that --json wrote: {cause}", path.display()),
    }
}

/// Says how much of the baseline was used. Without this note, nobody would notice what a baseline
/// hides, or that it was made for other packages.
pub fn print_use(baseline: &Baseline) {
    let (used, total) = baseline.use_so_far();
    if total == 0 {
        return;
    }
    let occurrences = count(total, "occurrence");
    if used == 0 {
        terminal::print_note(&format!("none of the baseline's {occurrences} was found"));
    } else {
        terminal::print_note(&format!("set aside {used} of the baseline's {occurrences}"));
    }
}
