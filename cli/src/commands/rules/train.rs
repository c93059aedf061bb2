//! `soulsieve rules train`.

use std::path::PathBuf;

use anyhow::Context;
use soulsieve_authoring::{Trained, Trainer};

use crate::options::{Format, FormatOptions, percentage};
use crate::outcome::Outcome;
use crate::{disk, input, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// JSON lines, each with a "text", a "label" of "flag" or "pass" and perhaps a "family"
    #[arg(required = true)]
    sentences: Vec<PathBuf>,
    /// Harmless packages to learn from: folder trees or .jsonl files
    #[arg(long, value_name = "INPUT", required = true, num_args = 1..)]
    ordinary: Vec<PathBuf>,
    /// Harmless packages that only set the threshold [default: a third of the ordinary ones]
    #[arg(long, value_name = "INPUT", num_args = 1..)]
    held_out: Vec<PathBuf>,
    /// How many of the held-out packages the model may flag
    #[arg(long, value_name = "PERCENT", default_value_t = 1.0, value_parser = percentage)]
    max_false_alarms: f64,
    /// The same seed and data give the same weights
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The pack to train; a new folder gets a copy of the built-in classifier rule
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    summary: FormatOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut trainer = Trainer::new(&args.output, args.seed)?;
    for path in &args.sentences {
        trainer.add_labelled(disk::open(path)?).with_context(|| path.display().to_string())?;
    }
    for path in &args.ordinary {
        trainer.add_ordinary(input::open(path)?, args.held_out.is_empty())?;
    }
    for path in &args.held_out {
        trainer.add_held_out(input::open(path)?)?;
    }
    let trained = trainer.finish(args.max_false_alarms)?;
    disk::write_all(&args.output, &trained.files)?;
    let Trained { hostile, harmless, ordinary_sentences, held_out, held_out_flagged, .. } = trained;
    terminal::print(|out| match args.summary.format() {
        Format::Json => terminal::json(out, &trained, true),
        Format::Text => {
            writeln!(
                out,
                "Learned from {hostile} hostile texts, {harmless} harmless ones and {ordinary_sentences} ordinary sentences."
            )?;
            writeln!(out, "The model flags {held_out_flagged} of {held_out} held-out packages.")?;
            writeln!(out, "Wrote {0}. Scan with `--rules {0}`.", terminal::path(&args.output))
        }
    })?;
    Ok(Outcome::Passed)
}
