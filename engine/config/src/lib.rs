//! The operator's configuration. It is never looked for in what is scanned, which must switch
//! nothing off.

#![warn(unreachable_pub)]

mod edit;
mod rules;

use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

pub use edit::with_waivers;
pub use rules::{RuleChoice, RuleChoiceError};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use soulsieve_base::Severity;
use soulsieve_base::version::{FormatHeader, UnknownFormat, check_format};
use soulsieve_base::yaml::{Budget, budgeted};
use soulsieve_package::{ExclusionError, Exclusions};
use soulsieve_scanner::{Waiver, Waivers};
use soulsieve_worker::Limits;

pub const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    #[allow(dead_code, reason = "it is checked before the rest is read")]
    format: Option<u32>,
    rules: Vec<PathBuf>,
    default_rules: Option<bool>,
    trusted_keys: Vec<String>,
    pins: Vec<String>,
    disable: Vec<String>,
    severity: BTreeMap<String, Severity>,
    exclude: Vec<String>,
    accept: Vec<Accepted>,
    /// Folders and zips of OSV records.
    pub advisories: Vec<PathBuf>,
    pub policy: Option<PathBuf>,
    pub limits: Limits,
    pub semantic: Semantic,
    pub evolve: Evolve,
    #[serde(deserialize_with = "list_or_nothing")]
    waivers: Vec<Waiver>,
    /// Where the file's relative paths start.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// A file that cannot be checked, but that someone has reviewed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Accepted {
    sha256: String,
    reason: String,
}

/// Each key is the default for the flag of its name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Semantic {
    pub model: Option<String>,
    pub ollama_url: Vec<String>,
    pub openai_url: Vec<String>,
    pub max_passages: Option<usize>,
    pub thresholds: Option<PathBuf>,
    pub semantic_errors: bool,
    pub context: Option<usize>,
    pub model_timeout: Option<NonZeroU64>,
    pub model_jobs: Option<NonZeroUsize>,
    pub cache_dir: Option<PathBuf>,
    pub no_cache: bool,
}

/// Each key is the default for the flag of its name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Evolve {
    pub facets_per_day: Option<usize>,
    pub evolutions_per_day: Option<usize>,
}

/// Why a configuration cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("cannot use {}: it must begin with `format: {FORMAT}`", .0.display())]
    NoFormat(PathBuf),
    #[error("cannot use {}: it is {unknown}", path.display())]
    Format { path: PathBuf, unknown: UnknownFormat },
    #[error("cannot use {}: {cause}", path.display())]
    Malformed { path: PathBuf, cause: String },
    #[error("in the configuration, {0}")]
    Waiver(String),
    #[error("cannot add to {}: write its `waivers` as a list with one `- ` for each", .0.display())]
    NotEditable(PathBuf),
}

impl Config {
    /// `path` is where the text came from.
    pub fn parse(text: &str, path: &Path) -> Result<Self, ConfigError> {
        let header: Option<FormatHeader> = from_yaml(text, path)?;
        let format = header.and_then(|header| header.format);
        let format = format.ok_or_else(|| ConfigError::NoFormat(path.to_owned()))?;
        check_format(format, FORMAT)
            .map_err(|unknown| ConfigError::Format { path: path.to_owned(), unknown })?;
        Ok(Self { folder: path.parent().unwrap_or(path).to_owned(), ..from_yaml(text, path)? })
    }

    /// `more` are further patterns to exclude.
    pub fn exclusions(&self, more: &[String]) -> Result<Exclusions, ExclusionError> {
        self.accepting([&self.exclude, more].concat())
    }

    /// Without the patterns, so that every file is still read.
    pub fn accepted_files(&self) -> Result<Exclusions, ExclusionError> {
        self.accepting(Vec::new())
    }

    fn accepting(&self, patterns: Vec<String>) -> Result<Exclusions, ExclusionError> {
        Exclusions::new(patterns, self.accept.iter().map(|file| (&*file.sha256, &*file.reason)))
    }

    pub fn waivers(&self) -> Result<Waivers, ConfigError> {
        Waivers::new(self.waivers.iter().cloned()).map_err(ConfigError::Waiver)
    }
}

/// Deleting the last waiver leaves its key without a value.
fn list_or_nothing<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Vec<Waiver>, D::Error> {
    Option::deserialize(value).map(Option::unwrap_or_default)
}

fn from_yaml<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T, ConfigError> {
    budgeted(text, Budget::Configuration).map_err(|error| {
        let mut cause = error.to_string().replace("sequence start", "a list such as [a, b]");
        let line_index = error.location().and_then(|at| (at.line() as usize).checked_sub(1));
        if let Some(line) = line_index.and_then(|index| text.lines().nth(index)) {
            cause += &format!(", in `{:.80}`", line.trim());
        }
        ConfigError::Malformed { path: path.to_owned(), cause }
    })
}
