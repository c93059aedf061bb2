//! Where a command's output goes: standard output, or the file that `-o` names.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, ensure};

/// Holds the output until the scan is over, so that it is neither scanned nor left half written.
static SPOOL: OnceLock<File> = OnceLock::new();

/// Runs `command`, with what it prints going to `path` if there is one.
pub fn redirected<T>(
    path: Option<&Path>,
    command: impl FnOnce() -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let Some(path) = path else { return command() };
    let temporary = tempfile::tempfile().context("cannot make a temporary file")?;
    let mut spool = SPOOL.get_or_init(|| temporary);
    let result = command()?;
    let saved = spool.rewind().and_then(|()| io::copy(&mut spool, &mut File::create(path)?));
    saved.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(result)
}

/// The output for programs, which gets every byte unchanged.
pub fn plain() -> Box<dyn Write> {
    match SPOOL.get() {
        Some(spool) => Box::new(spool),
        None => Box::new(io::stdout()),
    }
}

/// The output for people. Styles are stripped unless it is a terminal that wants them.
pub fn styled() -> Box<dyn Write> {
    match SPOOL.get() {
        Some(_) => Box::new(anstream::StripStream::new(plain())),
        None => Box::new(anstream::stdout().lock()),
    }
}

/// Fails if a report would be written over a file that the command `needs`, or over another report.
pub fn ensure_no_overwrite<'a>(
    reports: impl IntoIterator<Item = &'a Path>,
    needs: impl IntoIterator<Item = &'a Path>,
) -> anyhow::Result<()> {
    let real_path = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut taken: Vec<_> = needs.into_iter().map(real_path).collect();
    for report in reports.into_iter().filter(|path| path.is_file() || !path.exists()) {
        ensure!(
            !taken.contains(&real_path(report)),
            "{} is given twice, and a report would overwrite it",
            report.display()
        );
        taken.push(real_path(report));
    }
    Ok(())
}
