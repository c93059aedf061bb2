//! `soulsieve migrate`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use soulsieve_engine::Scanner;
use soulsieve_persona::{Migration, SPEC_VERSIONS, migrate};

use crate::outcome::Outcome;
use crate::{disk, input, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The package's folder, or its manifest
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The version of Soul Spec to go to
    #[arg(long, value_name = "VERSION", value_parser = SPEC_VERSIONS, default_value = "0.5")]
    to: String,
    /// Change the manifest; otherwise the change is only shown
    #[arg(long)]
    write: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let is_manifest = args.path.is_file()
        && args.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let folder = match args.path.parent() {
        Some(parent) if is_manifest => PathBuf::from(".").join(parent),
        _ => args.path.clone(),
    };
    let package = input::package(&folder, None)?;
    let scanner = Scanner::new();
    let masks = scanner.masks_for(&package);
    ensure!(folder.is_dir(), "{} is neither a folder nor a manifest", folder.display());
    let migration =
        migrate(&package, &args.to).map_err(|why| anyhow!(masks.redact(&why.to_string())))?;
    let Migration { old_path, new_path, old_text, new_text } = &migration;
    ensure!(!is_manifest || args.path.ends_with(old_path), "the package's manifest is {old_path}");
    if old_path == new_path && old_text == new_text {
        return terminal::done(&format!("{old_path} needs no change for {}.", args.to));
    }
    terminal::print(|out| {
        terminal::patch::write(out, &masks, [(old_path, old_text), (new_path, new_text)])
    })?;
    if !args.write {
        return terminal::done("\nNothing was written. --write applies this.");
    }
    disk::write(&folder.join(new_path), new_text.as_bytes())?;
    if old_path != new_path {
        fs::remove_file(folder.join(old_path))
            .with_context(|| format!("cannot remove {old_path}"))?;
    }
    terminal::done(&format!(
        "\nWrote {new_path}. `soulsieve validate` shows what is left to do by hand."
    ))
}
