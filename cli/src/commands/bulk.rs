//! `soulsieve bulk`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use soulsieve_engine::bulk::{Input, Standing, Summary};
use soulsieve_engine::{Kind, Status};

use crate::audit::AuditOptions;
use crate::options::{Format, FormatOptions, RuleOptions, kind_parser};
use crate::outcome::Outcome;
use crate::terminal::{self, Progress};

#[derive(clap::Args)]
pub struct Args {
    /// A folder tree, a .jsonl file, or - for JSONL on standard input
    ///
    /// A JSONL line is {"id": "...", "files": {"SOUL.md": "text"}}.
    input: PathBuf,
    #[command(flatten)]
    output: FormatOptions,
    /// How many packages to scan at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Treat every package as this kind, whatever its marker files say
    #[arg(long, value_name = "K", value_parser = kind_parser())]
    kind: Option<Kind>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    audit: AuditOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let started = Instant::now();
    let input = open(&args.input)?;
    let input = if let Some(kind) = args.kind { input.with_kind(kind) } else { input };
    let scanner = args.rules.scanner()?;
    let examiner = args.audit.examiner(&scanner)?;
    let (input, jobs, total) = match examiner.requests_at_once() {
        None => (input, args.jobs, None),
        // Workers that wait for the model must leave others to go on scanning.
        Some(waiting) => {
            let scanning = args.jobs.or(std::thread::available_parallelism().ok());
            let total = (args.input.is_dir() || args.input.is_file())
                .then(|| open(&args.input))
                .transpose()?;
            (
                input.unbatched(),
                scanning.map(|jobs| jobs.saturating_add(waiting)),
                total.map(Input::count),
            )
        }
    };
    let streams = args.output.format() == Format::Json;

    let progress = Progress::new(streams, total);
    let (mut summary, mut outcome, mut written) = (Summary::default(), Outcome::Passed, Ok(()));
    let mut out = io::stdout().lock();
    let scan = |package| {
        let report = examiner.scan(&package);
        let mut line = Vec::new();
        let encoded = if streams { terminal::json(&mut line, &report, false) } else { Ok(()) };
        (Standing::from(&report), encoded.map(|()| line))
    };
    let totals = input.for_each(jobs, scan, |(standing, line)| {
        outcome = outcome.max(standing.status.into());
        summary.add(standing);
        progress.advance(summary.with_status(Status::Fail));
        written = line.and_then(|line| out.write_all(&line));
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let totals = totals.context("cannot start the worker threads")?;
    drop(progress);

    if written.is_err() {
        // The reader has gone, and the packages that were not scanned cannot be called clean.
        terminal::forgive_closed_pipe(written)?;
        return Ok(outcome.max(Outcome::Unchecked));
    }
    ensure!(totals.packages > 0, "{} holds no package", describe(&args.input));
    if !streams {
        terminal::print(|out| {
            terminal::summary::write(out, &summary, totals, &scanner, started.elapsed())
        })?;
    }
    Ok(outcome)
}

pub fn open(path: &Path) -> anyhow::Result<Input> {
    if path == Path::new("-") {
        return Ok(Input::jsonl(io::stdin()));
    }
    let is_jsonl = |extension: &std::ffi::OsStr| {
        ["jsonl", "ndjson"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    if path.is_file() && !path.extension().is_some_and(is_jsonl) {
        bail!(
            "{} is neither a folder nor a .jsonl file. For one file use `soulsieve scan`",
            path.display()
        );
    }
    Ok(Input::open(path)?)
}

fn describe(input: &Path) -> String {
    if input == Path::new("-") { "standard input".into() } else { input.display().to_string() }
}
