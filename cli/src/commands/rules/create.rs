//! `soulsieve rules new` and `import`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use soulsieve_authoring::{self as authoring, Files};

use crate::outcome::Outcome;
use crate::{disk, terminal};

#[derive(clap::Args)]
pub struct NewArgs {
    /// A new or empty folder; the pack is named after it
    dir: PathBuf,
}

#[derive(clap::Args)]
pub struct ImportArgs {
    /// SoulScan's scan-rules.json
    file: PathBuf,
    /// A new or empty folder for the pack
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub fn new(args: NewArgs) -> anyhow::Result<Outcome> {
    let folder = std::path::absolute(&args.dir)?;
    create(
        &args.dir,
        &authoring::scaffold(&folder.file_name().unwrap_or_default().to_string_lossy()),
    )
}

pub fn import(args: ImportArgs) -> anyhow::Result<Outcome> {
    create(&args.output, &authoring::import(&args.file)?)
}

fn create(folder: &Path, files: &Files) -> anyhow::Result<Outcome> {
    let is_free =
        folder.read_dir().map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "{} exists and is not an empty folder; nothing was written", folder.display());
    disk::write_all(folder, files)?;
    terminal::done(&format!(
        "Wrote {}. Edit it, then run `soulsieve rules check {}`.",
        terminal::path(&folder.join("pack.yaml")),
        terminal::argument(folder)
    ))
}
