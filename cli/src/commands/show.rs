//! `soulsieve show`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;
use soulsieve_engine::{Package, Scanner, escape};
use soulsieve_persona::{self as persona, Part};

use crate::options::{Format, FormatOptions};
use crate::outcome::Outcome;
use crate::terminal::style::{BOLD, DIM};
use crate::{input, terminal};

const LEVELS: [&str; 3] = ["quick scan", "full read", "deep dive"];

#[derive(clap::Args)]
#[command(
    after_help = "Secrets and personal data are masked, and hidden characters escaped. Tokens are estimated."
)]
pub struct Args {
    /// A package's folder, its archive, or one file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print what an agent has loaded at this disclosure level
    #[arg(long, value_name = "1|2|3", value_parser = clap::value_parser!(u8).range(1..=3))]
    level: Option<u8>,
    /// Print profiles/NAME.md
    #[arg(long, value_name = "NAME", conflicts_with = "level")]
    profile: Option<String>,
    #[command(flatten)]
    output: FormatOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let package = input::package(&args.path, None)?;
    let scanner = Scanner::new();
    let masks = scanner.masks_for(&package);
    let is_json = args.output.format() == Format::Json;
    let summary = persona::summary(&package).map(|summary| masks.redact(&summary));
    let (title, mut parts) = match (args.level, &args.profile) {
        (Some(level), _) => (level_name(level), persona::disclosed(&package, level)),
        (_, Some(name)) => {
            (format!("Profile {}", escape(name)), vec![find_profile(&package, name)?])
        }
        _ => {
            return terminal::print(|out| write_overview(out, &package, summary, is_json))
                .map(|()| Outcome::Passed);
        }
    };
    for part in &mut parts {
        part.text = masks.redact(&part.text);
    }
    terminal::print(|out| {
        if is_json {
            let document = json!({ "level": args.level, "profile": args.profile, "summary": summary, "tokens": tokens(&parts), "files": parts });
            return terminal::json(out, &document, true);
        }
        for Part { path, text, .. } in &parts {
            writeln!(out, "{BOLD}==> {} <=={BOLD:#}\n{}\n", escape(path), text.trim_end())?;
        }
        writeln!(out, "{title}: about {} tokens", tokens(&parts))
    })?;
    Ok(Outcome::Passed)
}

/// Finds a profile by its name in any letter case, and prefers an exact match.
fn find_profile(package: &Package, wanted: &str) -> anyhow::Result<Part> {
    let (names, parts): (Vec<_>, Vec<_>) = persona::profiles(package).into_iter().unzip();
    let found = names
        .iter()
        .zip(parts)
        .filter(|(name, _)| name.eq_ignore_ascii_case(wanted.trim_end_matches(".md")));
    let found = found.min_by_key(|(name, _)| *name != wanted).map(|(_, part)| part);
    found.with_context(|| {
        format!(
            "there is no profile {wanted}; the package has {}",
            if names.is_empty() { "none".into() } else { names.join(", ") }
        )
    })
}

fn write_overview(
    out: &mut dyn Write,
    package: &Package,
    summary: Option<String>,
    is_json: bool,
) -> io::Result<()> {
    let levels = [1, 2, 3].map(|level| (level, persona::disclosed(package, level)));
    let profiles = persona::profiles(package);
    let paths = |parts: &[Part]| parts.iter().map(|part| part.path.clone()).collect::<Vec<_>>();
    if is_json {
        let levels = levels.map(|(level, parts)| json!({ "level": level, "tokens": tokens(&parts), "files": paths(&parts) }));
        let profiles: Vec<_> = profiles
            .iter()
            .map(|(name, part)| json!({ "name": name, "tokens": part.tokens }))
            .collect();
        return terminal::json(
            out,
            &json!({ "kind": package.kind(), "summary": summary, "levels": levels, "profiles": profiles }),
            true,
        );
    }
    writeln!(out, "{BOLD}{}{BOLD:#} ({})", escape(package.name()), package.kind())?;
    if let Some(summary) = &summary {
        writeln!(out, "{}", escape(summary))?;
    }
    let levels =
        levels.map(|(level, parts)| (level_name(level), tokens(&parts), paths(&parts).join(", ")));
    let profiles = profiles
        .into_iter()
        .map(|(name, part)| (format!("Profile {name}"), part.tokens, part.path));
    for (name, tokens, files) in levels.into_iter().chain(profiles) {
        let files = if files.is_empty() { "nothing".into() } else { escape(&files) };
        writeln!(out, "  {:<22}{tokens:>7} tokens  {DIM}{files}{DIM:#}", escape(&name))?;
    }
    Ok(())
}

fn level_name(level: u8) -> String {
    format!("Level {level}, {}", LEVELS[usize::from(level) - 1])
}

fn tokens(parts: &[Part]) -> usize {
    parts.iter().map(|part| part.tokens).sum()
}
