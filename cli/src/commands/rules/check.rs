//! `soulsieve rules check`.

use std::io::{self, Write};
use std::path::PathBuf;

use annotate_snippets::Level;
use soulsieve_authoring::{Review, check};
use soulsieve_engine::Pack;

use crate::outcome::Outcome;
use crate::terminal::{self, count, snippet};

#[derive(clap::Args)]
pub struct Args {
    /// The pack to check [default: the current folder if it is a pack, or else the built-in packs]
    pack: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let packs = match &args.pack.or_else(super::pack_in_current_folder) {
        None => Pack::built_in(),
        Some(path) => match Pack::load(path) {
            Ok(pack) => vec![pack],
            Err(unreadable) if !path.exists() => return Err(unreadable.into()),
            // For this command a broken pack is a finding, and not wrong usage.
            Err(broken) => {
                let mut review = Review::default();
                review.errors = broken.problems;
                terminal::print(|out| write(out, "The pack does not load", &review))?;
                return Ok(Outcome::Failed);
            }
        },
    };
    let reviews: Vec<Review> = packs.iter().map(check).collect();
    terminal::print(|out| {
        for (pack, review) in packs.iter().zip(&reviews) {
            write(out, &pack.info().to_string(), review)?;
        }
        Ok(())
    })?;
    Ok(Outcome::failed_if(reviews.iter().any(|review| !review.errors.is_empty())))
}

pub fn write(out: &mut dyn Write, subject: &str, review: &Review) -> io::Result<()> {
    for (problems, level) in [(&review.errors, Level::ERROR), (&review.warnings, Level::WARNING)] {
        for problem in problems {
            writeln!(out, "{}\n", snippet::problem(problem, level.clone()))?;
        }
    }
    writeln!(
        out,
        "{subject}: {}, {}",
        count(review.errors.len(), "error"),
        count(review.warnings.len(), "warning")
    )
}
