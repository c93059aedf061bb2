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
mod arena;
mod compaction;
mod dimension;
mod error;
mod facet;
mod guard;
mod matrix;
mod observe;
mod proposal;
mod propose;
mod reader;
mod routines;
mod store;
mod transcript;
mod update;
mod version;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use apply::{Applied, Request, RolledBack, Versions};
pub use arena::{ArenaLoop, ArenaRun};
pub use error::EvolveError;
pub use facet::Facet;
pub use observe::{Extracted, Source};
pub use propose::Proposals;
pub use reader::{Reader, Turns};
use serde::Serialize;
use soulsieve_base::disk::read_text;
use soulsieve_package::{EntryType, list_folder};
use soulsieve_persona::profile;
use soulsieve_scanner::Scanner;
pub use store::User;
pub use transcript::Transcript;

type Result<T, E = EvolveError> = std::result::Result<T, E>;

const PROFILES: &str = "profiles";

/// The operations of the learning loop, for one package.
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

/// The outcome of an operation.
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
    /// The facet or the profile was found unsafe.
    Refused,
}

impl Status {
    /// Whether what was asked for was turned down.
    pub fn is_refusal(self) -> bool {
        matches!(self, Self::RateLimited | Self::NeedsApproval | Self::Refused)
    }
}

/// The result of `list-profiles`.
#[derive(Debug, Serialize)]
pub struct ProfileList {
    pub profiles: Vec<String>,
}

/// The result of `load-profile`.
#[derive(Debug, Serialize)]
pub struct LoadedProfile {
    pub content: String,
}

impl Evolution<'_> {
    /// The names of the package's own profiles and of the built-in profiles, sorted.
    pub fn list_profiles(&self) -> ProfileList {
        let entries = list_folder(&self.package.join(PROFILES), "").unwrap_or_default();
        let files = entries.iter().filter(|entry| entry.is == EntryType::File);
        let own = files.filter_map(|entry| entry.name.strip_suffix(".md"));
        let own =
            own.filter(|name| store::is_plain_name(name) && !name.eq_ignore_ascii_case("readme"));
        let built_in = profile::BUILT_IN.map(|(name, _)| name);
        let names: BTreeSet<&str> = own.chain(built_in).collect();
        ProfileList { profiles: names.into_iter().map(str::to_owned).collect() }
    }

    /// Returns a profile's text. The caller will adopt it, so a profile that fails its scan is
    /// refused.
    pub fn load_profile(&self, name: &str) -> Result<LoadedProfile> {
        let content = self.profile(name)?;
        guard::admit_profile(self.scanner, name, &content)?;
        Ok(LoadedProfile { content })
    }

    /// The text of the package's own profile of this name, or else of the built-in profile.
    fn profile(&self, name: &str) -> Result<String> {
        let name = name.trim().trim_end_matches(".md");
        let built_in = || profile::built_in(name).map(str::to_owned);
        self.own_profile(name)?
            .or_else(built_in)
            .ok_or_else(|| EvolveError::NoSuchProfile(name.to_owned()))
    }

    fn own_profile(&self, name: &str) -> Result<Option<String>> {
        let path = self.path_of(name)?;
        if path.exists() { Ok(Some(read_text(&path)?)) } else { Ok(None) }
    }

    fn path_of(&self, name: &str) -> Result<PathBuf> {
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
