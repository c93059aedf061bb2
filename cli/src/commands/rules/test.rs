//! `soulsieve rules test`.

use std::io::{self, Write};
use std::path::PathBuf;

use soulsieve_authoring::{ExampleResults, Failure, test_examples};
use soulsieve_engine::{Pack, Scanner};

use crate::outcome::Outcome;
use crate::terminal::style::{BAD, DIM};
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct Args {
    /// The pack to test [default: the current folder if it is a pack, or else the built-in packs]
    pack: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (scanner, packs) =
        match args.pack.or_else(super::pack_in_current_folder).map(Pack::load).transpose()? {
            Some(pack) => (Scanner::builder().pack(pack.clone()).build()?, vec![pack]),
            None => (Scanner::new(), Pack::built_in()),
        };
    let results: Vec<_> = packs.iter().map(|pack| test_examples(&scanner, pack)).collect();
    terminal::print(|out| {
        for (pack, results) in packs.iter().zip(&results) {
            write(out, pack, results)?;
        }
        Ok(())
    })?;
    Ok(Outcome::failed_if(results.iter().any(|pack| !pack.failures.is_empty())))
}

pub fn write(out: &mut dyn Write, pack: &Pack, results: &ExampleResults) -> io::Result<()> {
    for failed in &results.failures {
        let what = match failed.failure {
            Failure::Miss => "miss",
            Failure::FalseAlarm => "false alarm",
            Failure::Pin => "not as pinned",
            _ => "broken",
        };
        writeln!(out, "{BAD}{what}{BAD:#} {}: {}", failed.rule, failed.example)?;
        if let Some(note) = &failed.note {
            writeln!(out, "  {DIM}{note}{DIM:#}")?;
        }
        if let Some(trace) = &failed.trace {
            terminal::trace::write(out, trace, 1)?;
        }
    }
    writeln!(
        out,
        "{}: {}, {} failed",
        pack.info(),
        count(results.examples, "example"),
        results.failures.len()
    )
}
