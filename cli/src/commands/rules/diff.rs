//! `soulsieve rules diff`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;
use soulsieve_authoring::{Evaluation, Impact, PackDiff};
use soulsieve_engine::{Pack, Package, Scanner};

use crate::input;
use crate::options::{DocumentFormat, DocumentOptions, percentage};
use crate::outcome::Outcome;
use crate::terminal::{self, Progress, percent};

#[derive(clap::Args)]
pub struct Args {
    /// The earlier version of a pack, built-in:NAME, or `none` before a first version
    old: PathBuf,
    /// The later version
    new: PathBuf,
    /// Scan these packages with both versions: a folder tree, a .jsonl file, or -
    #[arg(long, value_name = "INPUT")]
    corpus: Option<PathBuf>,
    /// Measure both versions on labelled cases, as `rules eval` does
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Exit with 1 if more than this many packages of the corpus newly fail
    #[arg(long, value_name = "N", requires = "corpus")]
    max_newly_failing: Option<usize>,
    /// Exit with 1 if more than this percentage of the corpus has a new or graver finding, info included
    #[arg(long, value_name = "PERCENT", value_parser = percentage, requires = "corpus")]
    max_newly_flagged: Option<f64>,
    /// How many gained, lost and regraded findings to show for each rule
    #[arg(long, value_name = "N", default_value_t = 3)]
    samples: u16,
    /// Exit with 1 if the new version number is too low for the changes
    #[arg(long)]
    check_version: bool,
    /// Run each version alone, without the built-in rules beside it
    #[arg(long)]
    no_default_rules: bool,
    #[command(flatten)]
    output: DocumentOptions,
}

#[derive(Serialize)]
struct PackComparison {
    #[serde(flatten)]
    packs: PackDiff,
    corpus: Option<Impact>,
    cases: Option<Accuracy>,
}

#[derive(Serialize)]
struct Accuracy {
    old: Evaluation,
    new: Evaluation,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let new = load(&args.new)?;
    let is_first = args.old == Path::new("none") && !args.old.exists();
    let empty_pack = format!("{{format: 1, name: '{}', version: 0.0.0}}", new.info().name);
    let old = if is_first { Pack::from_yaml(&empty_pack)? } else { load(&args.old)? };
    let scanner = |pack: &Pack| {
        Scanner::builder().default_rules(!args.no_default_rules).pack(pack.clone()).build()
    };
    let scanners = [scanner(&old)?, scanner(&new)?];
    let comparison = PackComparison {
        packs: PackDiff::new(&old, &new),
        corpus: args
            .corpus
            .as_deref()
            .map(|corpus| impact(corpus, &scanners, args.samples))
            .transpose()?,
        cases: args.cases.as_deref().map(|cases| accuracy(cases, &scanners)).transpose()?,
    };
    terminal::print(|out| match args.output.format() {
        DocumentFormat::Json => terminal::json(out, &comparison, true),
        format => terminal::diff::write(
            out,
            &comparison.packs,
            comparison.corpus.as_ref(),
            comparison.cases.as_ref().map(|cases| [&cases.old, &cases.new]),
            format == DocumentFormat::Markdown,
        ),
    })?;
    Ok(args.outcome_of(&comparison))
}

impl Args {
    /// Checks the comparison against the limits that the flags set, and says which one it exceeds.
    fn outcome_of(&self, comparison: &PackComparison) -> Outcome {
        if let Some(impact) = &comparison.corpus {
            if let Some(max) = self.max_newly_failing
                && impact.newly_failing.len() > max
            {
                terminal::print_note(&format!("more than {max} packages newly fail"));
                return Outcome::Failed;
            }
            if let Some(max) = self.max_newly_flagged
                && percent(impact.newly_flagged, impact.packages) > max
            {
                terminal::print_note(
                    "more packages have a new finding than --max-newly-flagged allows",
                );
                return Outcome::Failed;
            }
        }
        if self.check_version && !comparison.packs.version_is_enough {
            Outcome::Failed
        } else if comparison.corpus.as_ref().is_some_and(|impact| impact.incomplete > 0) {
            Outcome::Unchecked
        } else {
            Outcome::Passed
        }
    }
}

/// Loads the pack at `path`, or the built-in pack that `built-in:NAME` names.
fn load(path: &Path) -> anyhow::Result<Pack> {
    let Some(name) = path.to_str().and_then(|path| path.strip_prefix("built-in:")) else {
        return Ok(Pack::load(path)?);
    };
    let found = Pack::built_in().into_iter().find(|pack| pack.info().name == name);
    found.with_context(|| {
        format!("there is no built-in pack {name}; `soulsieve rules list` names them")
    })
}

fn impact(corpus: &Path, scanners: &[Scanner; 2], samples: u16) -> anyhow::Result<Impact> {
    let mut impact = Impact::new(samples.into());
    let progress = Progress::new(false, None);
    let scan_twice = |package: Package| scanners.each_ref().map(|scanner| scanner.scan(&package));
    input::open(corpus)?.for_each(None, scan_twice, |[old, new]| {
        impact.add(&old, &new);
        progress.advance(impact.newly_failing.len());
        ControlFlow::Continue(())
    })?;
    input::ensure_packages(corpus, impact.packages)?;
    Ok(impact)
}

fn accuracy(cases: &Path, scanners: &[Scanner; 2]) -> anyhow::Result<Accuracy> {
    let cases = super::cases::load_cases(cases)?;
    let [old, new] = scanners.each_ref().map(|scanner| {
        let codes = soulsieve_authoring::counted_codes(scanner);
        let mut evaluation = Evaluation::default();
        for case in &cases {
            evaluation.add(case, &scanner.scan(&case.package), &codes);
        }
        evaluation
    });
    Ok(Accuracy { old, new })
}
