//! `soulsieve runs compare`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde_json::json;
use soulsieve_engine::lock::Comparison;
use soulsieve_engine::{PackInfo, escape};
use soulsieve_moderation::{Additions, CaseId, Moderation};

use super::{export, moderation};
use crate::options::{Format, FormatOptions, RuleOptions};
use crate::outcome::Outcome;
use crate::terminal::style::{BOLD, DIM, GOOD};
use crate::{input, terminal};

const MAX_LINES: usize = 400;

#[derive(clap::Args)]
pub struct Args {
    /// The copy's name
    package: String,
    /// The package to compare it with [default: its likely original]
    original: Option<String>,
    #[command(flatten)]
    moderation: moderation::ModerationOptions,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    reread: RereadOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading copies again")]
pub struct RereadOptions {
    /// Where the packages are now, to read copies again [default: the run's input]
    #[arg(long = "input", value_name = "INPUT", id = "input")]
    path: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleOptions,
}

impl RereadOptions {
    /// What each copy adds to its original, with secrets masked as the run's rules would mask them.
    pub fn additions(
        &self,
        moderation: &Moderation,
        pairs: &[(CaseId, CaseId)],
        max_lines: usize,
    ) -> anyhow::Result<HashMap<CaseId, Additions>> {
        if pairs.is_empty() {
            return Ok(HashMap::new());
        }
        let recorded = Some(Path::new(&moderation.run.input)).filter(|path| path.is_absolute());
        let path = (self.path.as_deref().or(recorded))
            .filter(|path| path.is_dir() || path.is_file())
            .context("the run's input is not there to be read again; give --input")?;
        let scanner = self.rules.scanner()?;
        let loaded = scanner.packs_in_use(true);
        let may_mask_more = |pack: &&PackInfo| {
            pack.name != export::PACK_NAME && loaded.iter().all(|own| own.name != pack.name)
        };
        if let Some(pack) = moderation.run.rule_packs.iter().find(may_mask_more) {
            bail!(
                "the run used the pack {}, which may mask secrets; give it with --rules",
                pack.name
            );
        }
        moderation.additions(pairs, || input::open(path), &scanner, max_lines)
    }
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (store, moderation) = args.moderation.open()?;
    let copy = moderation::find(&moderation, &args.package)?;
    let original = match &args.original {
        Some(name) => moderation::find(&moderation, name)?,
        None => moderation.cases[copy].original.with_context(|| {
            format!("{} is not known as a copy; name the package to compare it with", args.package)
        })?,
    };
    let mut found = args.reread.additions(&moderation, &[(copy, original)], MAX_LINES)?;
    let additions = found.remove(&copy).context("the input no longer holds both packages")?;
    let copy = moderation.report(&store, &moderation.cases[copy])?;
    let original = moderation.report(&store, &moderation.cases[original])?;
    let behaviour = copy.behaviour.since(&original.behaviour);
    terminal::print(|out| match args.output.format() {
        Format::Json => {
            let document = json!({ "package": copy.package, "original": original.package, "added": additions, "newBehaviour": behaviour });
            terminal::json(out, &document, true)
        }
        Format::Text => {
            writeln!(
                out,
                "{BOLD}{}{BOLD:#} adds to {BOLD}{}{BOLD:#}",
                escape(&copy.package),
                escape(&original.package)
            )?;
            write(out, &additions)?;
            let mut compared = Comparison::default();
            compared.more = behaviour.clone();
            terminal::behaviour::update(out, [&original, &copy], &compared, &[], true)
        }
    })?;
    if additions.is_stale {
        terminal::print_note("one of the two has changed since the run, and its lines are today's");
    }
    Ok(Outcome::Passed)
}

fn write(out: &mut dyn Write, additions: &Additions) -> io::Result<()> {
    if additions.files.is_empty() {
        return writeln!(out, "\nNo line and no file.");
    }
    for file in &additions.files {
        writeln!(out, "\n{BOLD}{}{BOLD:#}{}", file.file, if file.is_new { " (new)" } else { "" })?;
        for (number, line) in &file.lines {
            writeln!(out, "{DIM}{number:>5}{DIM:#} {GOOD}+{GOOD:#} {line}")?;
        }
    }
    if additions.more_lines > 0 {
        writeln!(out, "\nAnd {} more lines.", additions.more_lines)?;
    }
    Ok(())
}
