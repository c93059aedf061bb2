//! The flags that choose the run for the moderation commands.

use anyhow::Context;
use soulsieve_engine::store::{Run, Store};
use soulsieve_moderation::{CaseId, Moderation, Provenance, PublisherPattern};

use super::{Database, run_or_latest};
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct ModerationOptions {
    #[command(flatten)]
    pub db: Database,
    /// The run's id [default: the latest finished run]
    #[arg(long, value_name = "ID")]
    run: Option<i64>,
    #[command(flatten)]
    provenance: ProvenanceOptions,
}

#[derive(clap::Args)]
pub struct ProvenanceOptions {
    /// Where a package's name has its publisher, such as 'skills/{publisher}/*' [default: as the input says, or its folder]
    #[arg(long = "publishers", value_name = "PATTERN", env = "SOULSIEVE_PUBLISHERS")]
    pattern: Option<PublisherPattern>,
    /// Believe the dates in each package's _meta.json; only for a mirror that writes that file itself
    #[arg(long)]
    trust_dates: bool,
}

impl ProvenanceOptions {
    /// These options as command-line arguments, for a command that is shown to the user.
    pub fn as_arguments(&self) -> String {
        let mut arguments = String::new();
        if let Some(pattern) = &self.pattern {
            arguments +=
                &format!(" --publishers={}", terminal::argument(pattern.to_string().as_ref()));
        }
        if self.trust_dates {
            arguments += " --trust-dates";
        }
        arguments
    }

    pub fn moderation(&self, store: &Store, run: Run) -> anyhow::Result<Moderation> {
        let pattern = self.pattern.as_ref();
        let provenance = Provenance { pattern, trusts_dates_in_packages: self.trust_dates };
        let moderation = Moderation::open(store, run, provenance)?;
        let fits_none = |pattern: &PublisherPattern| {
            moderation.cases.iter().all(|case| pattern.publisher_in(&case.package).is_none())
        };
        if pattern.is_some_and(fits_none) {
            terminal::print_note("--publishers fits no package's name");
        }
        Ok(moderation)
    }
}

impl ModerationOptions {
    pub fn open(&self) -> anyhow::Result<(Store, Moderation)> {
        let store = Store::open(&self.db.path)?;
        let moderation = self.read(&store)?;
        Ok((store, moderation))
    }

    pub fn read(&self, store: &Store) -> anyhow::Result<Moderation> {
        let run = run_or_latest(store, self.run)?;
        let moderation = self.provenance.moderation(store, run)?;
        let unknown =
            moderation.cases.iter().filter(|case| case.is_known_in_full().is_none()).count();
        if unknown > 0 {
            terminal::print_note(&format!(
                "the run kept no sketch, link or hash of {}, since it is from an older release or from JSON lines; `bulk --db` adds them",
                count(unknown, "package")
            ));
        }
        Ok(moderation)
    }
}

pub fn find(moderation: &Moderation, package: &str) -> anyhow::Result<CaseId> {
    let found = moderation.find(package).or_else(|| moderation.find(package.trim_end_matches('/')));
    found.with_context(|| format!("run {} has no package {package}", moderation.run.id))
}
