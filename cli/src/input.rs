//! The INPUT of commands that take many packages.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use anyhow::ensure;
use soulsieve_engine::bulk::Input;

pub fn open(path: &Path) -> anyhow::Result<Input> {
    if path == Path::new("-") {
        return Ok(Input::jsonl(io::stdin()));
    }
    let is_jsonl = |extension: &OsStr| {
        ["jsonl", "ndjson"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    ensure!(
        !path.is_file() || path.extension().is_some_and(is_jsonl),
        "{} is neither a folder nor a .jsonl file. For one file use `soulsieve scan`",
        path.display()
    );
    Ok(Input::open(path)?)
}

/// `None` for a stream, which can be read only once.
pub fn count(path: &Path) -> Option<usize> {
    (path.is_dir() || path.is_file()).then(|| Some(open(path).ok()?.count()))?
}

pub fn ensure_packages(path: &Path, packages: usize) -> anyhow::Result<()> {
    let name = if path == Path::new("-") { Path::new("standard input") } else { path };
    ensure!(packages > 0, "{} holds no package", name.display());
    Ok(())
}
