//! Learns a user's preferences from conversations, and proposes changes to a profile.
//!
//! ```text
//! transcript -> facet -> buffers -> matrix -> proposal -> arena -> profile
//! ```
//!
//! A conversation may be poisoned, so no text of it ever reaches a profile. It can only move nine
//! numbers, slowly, and each number picks one of a few fixed sentences. Facets and candidates are
//! scanned besides.

#![warn(unreachable_pub)]

mod apply;
mod compaction;
mod contest;
mod dimension;
mod error;
mod facet;
mod guard;
mod matrix;
mod observe;
mod proposal;
mod reader;
mod routines;
mod store;
mod transcript;

use std::path::PathBuf;

pub use apply::{Applied, Request, RolledBack, Versions};
pub use contest::{ArenaLoop, ArenaRun};
pub use error::EvolveError;
pub use facet::Facet;
pub use observe::{Extracted, Source};
pub use proposal::Proposals;
pub use reader::{Reader, Turns};
use serde::Serialize;
use soulsieve_base::disk::read_text;
use soulsieve_package::{EntryType, list_folder};
use soulsieve_scanner::Scanner;
pub use store::User;
pub use transcript::Transcript;

use soulsieve_persona::profile;

type Fallible<T> = Result<T, EvolveError>;

const PROFILES: &str = "profiles";

/// The loop for one package.
pub struct Evolution<'a> {
    pub scanner: &'a Scanner,
    /// The folder whose `profiles` are read and written.
    pub package: PathBuf,
    pub state_dir: PathBuf,
    pub limits: Limits,
}

/// How fast a user's profile may change.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub facets_per_day: usize,
    pub evolutions_per_day: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { facets_per_day: 3, evolutions_per_day: 1 }
    }
}

/// What came of an operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    Stored,
    Applied,
    Restored,
    /// There was nothing to do.
    Skipped,
    Duplicate,
    RateLimited,
    NeedsApproval,
    /// By the guard.
    Refused,
}

impl Status {
    /// Whether what was asked for was turned down.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::RateLimited | Self::NeedsApproval | Self::Refused)
    }
}

#[derive(Debug, Serialize)]
pub struct Listed {
    pub profiles: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Loaded {
    pub content: String,
}

impl Evolution<'_> {
    /// The package's own and the built-in ones, by name.
    pub fn list_profiles(&self) -> Listed {
        let entries = list_folder(&self.package.join(PROFILES), "").unwrap_or_default();
        let files = entries.iter().filter(|entry| entry.is == EntryType::File);
        let own = files.filter_map(|entry| entry.name.strip_suffix(".md"));
        let own =
            own.filter(|name| store::is_plain_name(name) && !name.eq_ignore_ascii_case("readme"));
        let names = std::collections::BTreeSet::from_iter(
            own.chain(profile::BUILT_IN.map(|(name, _)| name)),
        );
        Listed { profiles: names.into_iter().map(str::to_owned).collect() }
    }

    /// A profile is there to be adopted, so one that fails its scan is not given out.
    pub fn load_profile(&self, name: &str) -> Fallible<Loaded> {
        let content = self.profile(name)?;
        guard::admit_profile(self.scanner, name, &content)?;
        Ok(Loaded { content })
    }

    /// The package's own of this name, or else the built-in one.
    fn profile(&self, name: &str) -> Fallible<String> {
        let name = name.trim().trim_end_matches(".md");
        let built_in = || profile::built_in(name).map(str::to_owned);
        self.own_profile(name)?
            .or_else(built_in)
            .ok_or_else(|| EvolveError::NoSuchProfile(name.to_owned()))
    }

    fn own_profile(&self, name: &str) -> Fallible<Option<String>> {
        let path = self.path_of(name)?;
        Ok(path.exists().then(|| read_text(&path)).transpose()?)
    }

    fn path_of(&self, name: &str) -> Fallible<PathBuf> {
        if !store::is_plain_name(name) {
            return Err(EvolveError::OddName { field: "profile" });
        }
        let folder = self.package.join(PROFILES);
        let path = folder.join(format!("{name}.md"));
        if folder.is_symlink() || path.is_symlink() || path.exists() && !path.is_file() {
            return Err(EvolveError::NotAFile(relative_path(name)));
        }
        Ok(path)
    }
}

fn relative_path(profile: &str) -> String {
    format!("{PROFILES}/{profile}.md")
}
