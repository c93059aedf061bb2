//! `soulsieve init`.

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use soulsieve_engine::Kind;
use soulsieve_persona::{Draft, profile};

use crate::options::kind_parser;
use crate::outcome::Outcome;
use crate::{disk, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write to, or with --kind soul-md the file; nothing is overwritten
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The format to write
    #[arg(long, value_name = "KIND", value_parser = kind_parser(), default_value = "soul-spec")]
    kind: Kind,
    /// Write a soul for a robot, with safety laws
    #[arg(long)]
    embodied: bool,
    /// Start from a built-in profile
    #[arg(long, value_name = "NAME", value_parser = profile::BUILT_IN.map(|(name, _)| name))]
    profile: Option<String>,
    /// The agent's name [default: the folder's]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// What it does, in one sentence
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Who it is, in a few sentences
    #[arg(long, value_name = "TEXT")]
    personality: Option<String>,
    /// Who publishes it
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
}

pub fn run(
    Args { dir, kind, embodied, profile, name, description, personality, author }: Args,
) -> anyhow::Result<Outcome> {
    let target = dir.canonicalize().unwrap_or(dir.clone());
    let target_name = target.file_name().unwrap_or_default().to_string_lossy();
    let stem = target_name.strip_suffix(".soul.md").filter(|_| kind == Kind::SoulMd);
    let name = name.unwrap_or_else(|| title_case(stem.unwrap_or(&target_name)));
    let folder = Some(target_name.to_string());
    let draft = Draft {
        name,
        description,
        personality,
        author,
        kind: Some(kind),
        embodied,
        profile,
        folder,
    };
    let mut files = draft.files().map_err(|why| anyhow!("nothing was written: {why}"))?;
    let mut folder = dir.clone();
    if stem.is_some() {
        folder = dir.with_file_name(".");
        files[0].0 = target_name.into();
    }
    for (name, _) in &files {
        let path = folder.join(name);
        ensure!(path.symlink_metadata().is_err(), "nothing was written: {} exists", path.display());
    }
    for (name, text) in &files {
        disk::write(&folder.join(name), text.as_bytes())?;
    }
    let names: Vec<_> = files.iter().map(|(name, _)| name.as_str()).collect();
    terminal::done(&format!(
        "Wrote {} in {}. Edit, then run `soulsieve scan {}`.",
        names.join(", "),
        terminal::path(&folder),
        terminal::argument(&dir)
    ))
}

/// Makes a name such as "Garden Helper" of `garden-helper`.
fn title_case(folder: &str) -> String {
    let words = folder.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let capitalise = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    let words: Vec<_> = words.map(capitalise).collect();
    if words.is_empty() { "My Soul".into() } else { words.join(" ") }
}
