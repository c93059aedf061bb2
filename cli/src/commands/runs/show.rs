//! `soulsieve runs show`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::ensure;
use soulsieve_engine::bulk::Summary;
use soulsieve_engine::store::Store;

use super::compare::RereadOptions;
use super::moderation::ProvenanceOptions;
use super::{Database, page, run_or_latest};
use crate::export::{Encoder, JsonLines, Stream, csv, html};
use crate::options::{OutputOptions, RunFormat};
use crate::outcome::Outcome;
use crate::{output, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// The run's id [default: the latest finished run]
    run: Option<i64>,
    /// The same, as the other commands take it
    #[arg(long = "run", value_name = "ID", conflicts_with = "run")]
    run_flag: Option<i64>,
    #[command(flatten)]
    db: Database,
    /// Print only this package's report
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    #[command(flatten)]
    output: OutputOptions<RunFormat>,
    /// Write to this file
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    output_file: Option<PathBuf>,
    #[command(flatten)]
    provenance: ProvenanceOptions,
    #[command(flatten)]
    reread: RereadOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    output::ensure_no_overwrite(args.output_file.as_deref(), [&*args.db.path])?;
    output::redirected(args.output_file.as_deref(), || show(&args))
}

fn show(args: &Args) -> anyhow::Result<Outcome> {
    let store = Store::open(&args.db.path)?;
    let run = run_or_latest(&store, args.run.or(args.run_flag))?;
    let title = format!(
        "Run {} of {}{}",
        run.id,
        run.input,
        if run.finished.is_none() { " (unfinished)" } else { "" }
    );
    let subtitle = format!("{} · {}", run.started, terminal::report::packs(&run.rule_packs));
    let page = html::Page::new(&title, &subtitle, run.rules());
    if args.output.format() == RunFormat::Html && args.package.is_none() && run.finished.is_some() {
        let page = page.of_stored_run(&format!(
            "--db {} --run {}{}",
            terminal::argument(&args.db.path),
            run.id,
            args.provenance.as_arguments()
        ));
        let moderation = args.provenance.moderation(&store, run)?;
        return page::write(&page, &store, &moderation, &args.reread).map(|()| Outcome::Passed);
    }
    let encoder: Option<&dyn Encoder> = match args.output.format() {
        RunFormat::Text => None,
        RunFormat::Json => Some(&JsonLines),
        RunFormat::Csv => Some(&csv::Verdicts),
        RunFormat::Html => Some(&page),
    };

    let mut stream = encoder.map(Stream::new);
    let mut summary = Summary::default();
    let mut chosen = Vec::new();
    let mut written = Ok(());
    store.for_each_report(&run, |report| {
        if args.package.as_ref().is_some_and(|name| *name != report.package) {
            return ControlFlow::Continue(());
        }
        summary.add((&report).into());
        if let Some(stream) = &mut stream {
            written = stream.write_report(&report);
        }
        if args.package.is_some() {
            chosen.push(report);
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    if let Some(name) = &args.package {
        ensure!(!chosen.is_empty(), "run {} has no package {name}", run.id);
    }
    match stream {
        Some(stream) => terminal::ignore_broken_pipe(written.and_then(|()| stream.finish()))?,
        None if chosen.is_empty() => terminal::print(|out| {
            terminal::summary::write(out, &summary, run.unclaimed_files, &run.rule_packs, |id| {
                run.rule_title(id)
            })?;
            writeln!(out, "{}", soulsieve_engine::escape(&title))
        })?,
        None => terminal::print(|out| {
            for report in &chosen {
                terminal::report::full(out, report, true)?;
            }
            Ok(())
        })?,
    }
    if run.finished.is_none() {
        terminal::print_note(&format!(
            "run {} is unfinished; repeat its command to finish it",
            run.id
        ));
        return Ok(Outcome::Unchecked);
    }
    Ok(Outcome::Passed)
}
