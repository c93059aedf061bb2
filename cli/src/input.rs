//! What commands scan: the PATH of one package, or the INPUT of many.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use soulsieve_engine::bulk::Input;
use soulsieve_engine::{Archive, Exclusions, Kind, LoadError, Package};

pub fn package(path: &Path, kind: Option<Kind>) -> anyhow::Result<Package> {
    package_without(path, kind, &Exclusions::default())
}

pub fn package_without(
    path: &Path,
    kind: Option<Kind>,
    exclusions: &Exclusions,
) -> anyhow::Result<Package> {
    Package::load_without(path, kind, exclusions).map_err(|error| match error {
        LoadError::NoPackage(_) => {
            anyhow!("{error}. For packages further down use `soulsieve bulk` or `soulsieve lock`, and for your agents' own folders `soulsieve installed`; to scan every file in it give --kind")
        }
        other => other.into(),
    })
}

pub fn is_jsonl(path: &Path) -> bool {
    let is_known = |extension: &OsStr| {
        ["jsonl", "ndjson"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    path == Path::new("-") || (path.extension().is_some_and(is_known) && !path.is_dir())
}

pub fn is_archive(path: &Path) -> bool {
    path.is_file() && Archive::named(&path.to_string_lossy()).is_some()
}

pub fn open(path: &Path) -> anyhow::Result<Input> {
    if path == Path::new("-") {
        return Ok(Input::jsonl(io::stdin()));
    }
    ensure!(
        !path.is_file() || is_jsonl(path) || is_archive(path),
        "{} is no folder, archive or .jsonl file. For one file use `soulsieve scan`",
        path.display()
    );
    Ok(Input::open(path)?)
}

/// Treats every package of `input` as `kind`, if that is given.
pub fn with_kind(input: Input, kind: Option<Kind>) -> Input {
    match kind {
        Some(kind) => input.with_kind(kind),
        None => input,
    }
}

/// Opens several folders and archives as one input.
pub fn open_several(arguments: &[PathBuf]) -> anyhow::Result<Input> {
    let is_a_file = |path: &&PathBuf| (!is_archive(path) && path.is_file()) || is_jsonl(path);
    if let Some(file) = arguments.iter().find(is_a_file) {
        bail!("{} is no folder or archive, and only those can be given together", file.display());
    }
    Ok(Input::open_all(arguments)?)
}

/// Fails if the input at `path` held no package.
pub fn ensure_packages(path: &Path, packages: usize) -> anyhow::Result<()> {
    let name = if path == Path::new("-") { Path::new("standard input") } else { path };
    ensure!(packages > 0, "{} holds no package", name.display());
    Ok(())
}
