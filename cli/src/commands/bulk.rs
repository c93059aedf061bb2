//! `soulsieve bulk`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use soulsieve_engine::bulk::{Input, Standing, Summary, Totals};
use soulsieve_engine::semantic::{Auditor, Budget};
use soulsieve_engine::{Kind, Package, Report, Status};

use crate::audit::{AuditOptions, Examiner};
use crate::input;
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
    /// Audit only this many packages, the most suspicious first; the rest are marked as not audited
    #[arg(long, value_name = "N", requires = "semantic")]
    max_audits: Option<usize>,
}

type Jobs = Option<NonZeroUsize>;

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let started = Instant::now();
    let input = input::open(&args.input)?;
    let input = if let Some(kind) = args.kind { input.with_kind(kind) } else { input };
    let scanner = args.rules.scanner()?;
    let streams = args.output.format() == Format::Json;
    let mut results = Results::new(streams);
    let totals = match (args.audit.examiner(&scanner)?, args.max_audits) {
        (Examiner::Static(scanner), _) => {
            results.gather(input, args.jobs, None, |package| scanner.scan(&package))
        }
        (Examiner::WithModel(auditor), None) => {
            results.audit(&auditor, input, args.jobs, input::count(&args.input))
        }
        (Examiner::WithModel(auditor), Some(most)) => {
            results.audit_the_worst(&auditor, input, args.jobs, most)
        }
    };
    let totals = totals.context("cannot start the worker threads")?;

    if results.written.is_err() {
        // The reader has gone, and the packages that were not scanned cannot be called clean.
        terminal::forgive_closed_pipe(results.written)?;
        return Ok(results.outcome.max(Outcome::Unchecked));
    }
    input::ensure_packages(&args.input, totals.packages)?;
    if !streams {
        terminal::print(|out| {
            terminal::summary::write(out, &results.summary, totals, &scanner, started.elapsed())
        })?;
    }
    Ok(results.outcome)
}

/// What has become of the reports so far.
struct Results {
    streams: bool,
    summary: Summary,
    outcome: Outcome,
    written: io::Result<()>,
}

/// A report as a worker hands it over: what the summary needs, and its line if reports are streamed.
type Digested = (Standing, io::Result<Vec<u8>>);

fn digest(report: &Report, streams: bool) -> Digested {
    let mut line = Vec::new();
    let encoded = if streams { terminal::json(&mut line, report, false) } else { Ok(()) };
    (Standing::from(report), encoded.map(|()| line))
}

impl Results {
    fn new(streams: bool) -> Self {
        Self { streams, summary: Summary::default(), outcome: Outcome::Passed, written: Ok(()) }
    }

    fn gather(
        &mut self,
        input: Input,
        jobs: Jobs,
        total: Option<usize>,
        scan: impl Fn(Package) -> Report + Sync,
    ) -> io::Result<Totals> {
        let (streams, progress) = (self.streams, Progress::new(self.streams, total));
        input.for_each(
            jobs,
            |package| digest(&scan(package), streams),
            |digested| self.add(digested, &progress),
        )
    }

    fn audit(
        &mut self,
        auditor: &Auditor<'_>,
        input: Input,
        jobs: Jobs,
        total: Option<usize>,
    ) -> io::Result<Totals> {
        // Workers that wait for the model must leave others to go on scanning.
        let jobs = jobs
            .or(std::thread::available_parallelism().ok())
            .map(|jobs| jobs.saturating_add(auditor.capacity()));
        self.gather(input.unbatched(), jobs, total, |package| auditor.scan(&package))
    }

    fn audit_the_worst(
        &mut self,
        auditor: &Auditor<'_>,
        input: Input,
        jobs: Jobs,
        most: usize,
    ) -> io::Result<Totals> {
        let (mut budget, progress) = (Budget::new(most), Progress::new(self.streams, None));
        let totals = input.for_each(
            jobs,
            |package| auditor.triage(package),
            |suspect| match budget.offer(suspect) {
                Some(left_out) => self.add(digest(&left_out, self.streams), &progress),
                None => ControlFlow::Continue(()),
            },
        )?;
        drop(progress);
        if self.written.is_ok() {
            let worst = budget.into_packages();
            let total = Some(worst.len());
            self.audit(auditor, Input::packages(worst), jobs, total)?;
        }
        Ok(totals)
    }

    fn add(&mut self, (standing, line): Digested, progress: &Progress) -> ControlFlow<()> {
        self.outcome = self.outcome.max(standing.status.into());
        self.summary.add(standing);
        progress.advance(self.summary.with_status(Status::Fail));
        self.written = line.and_then(|line| io::stdout().write_all(&line));
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
