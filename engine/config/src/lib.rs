//! The operator's configuration. It is never looked for in what is scanned, because a package must
//! not be able to switch a check off.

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

/// The version of the configuration's format, which a file gives under the key `format`.
pub const FORMAT: u32 = 1;

/// The content of a configuration file. The default is what applies without a file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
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
    /// The policy file that applies unless a command names another.
    pub policy: Option<PathBuf>,
    /// The memory and processor time that the scan of one package may take.
    pub limits: Limits,
    /// The settings of the local model.
    pub semantic: Semantic,
    /// The daily limits on evolving a profile.
    pub evolve: Evolve,
    #[serde(deserialize_with = "list_or_nothing")]
    waivers: Vec<Waiver>,
    /// The folder that the file's relative paths start from.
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

/// The settings of the local model. Each key is the default for the flag of the same name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Semantic {
    /// The name of the model.
    pub model: Option<String>,
    /// The addresses of Ollama servers.
    pub ollama_url: Vec<String>,
    /// The addresses of OpenAI-compatible servers, which are used if no Ollama server is named.
    pub openai_url: Vec<String>,
    /// How many passages of a package the model reads at most.
    pub max_passages: Option<usize>,
    /// The file that holds each model's thresholds.
    pub thresholds: Option<PathBuf>,
    /// Whether the model's findings may be errors. Otherwise they are warnings.
    pub semantic_errors: bool,
    /// The context size to ask Ollama for, in tokens.
    pub context: Option<usize>,
    /// How many seconds one request may take.
    pub model_timeout: Option<NonZeroU64>,
    /// How many requests each server gets at once.
    pub model_jobs: Option<NonZeroUsize>,
    /// The folder that the model's answers are kept in.
    pub cache_dir: Option<PathBuf>,
    /// Whether answers are neither read from disk nor kept there.
    pub no_cache: bool,
}

/// The daily limits on evolving a profile. Each key is the default for the flag of the same name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Evolve {
    /// How many facets are stored for a user in 24 hours.
    pub facets_per_day: Option<usize>,
    /// How many evolutions are applied for a user in 24 hours.
    pub evolutions_per_day: Option<usize>,
}

/// Why a configuration cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ConfigError {
    /// The file at this path has no `format` key.
    #[error("cannot use {}: it must begin with `format: {FORMAT}`", .0.display())]
    NoFormat(PathBuf),
    /// The file is in a format that this release does not know.
    #[error("cannot use {}: it is {unknown}", path.display())]
    Format {
        /// The configuration file.
        path: PathBuf,
        /// The format that the file gives.
        unknown: UnknownFormat,
    },
    /// The file is not valid YAML, or has an unknown key or a wrong value.
    #[error("cannot use {}: {cause}", path.display())]
    Malformed {
        /// The configuration file.
        path: PathBuf,
        /// What is wrong, with the line at fault if that is known.
        cause: String,
    },
    /// A waiver is not valid, for this reason.
    #[error("in the configuration, {0}")]
    Waiver(String),
    /// The waivers in the file at this path are laid out in a way that [`with_waivers`] cannot
    /// edit.
    #[error("cannot add to {}: write its `waivers` as a list with one `- ` for each", .0.display())]
    NotEditable(PathBuf),
}

impl Config {
    /// Parses a configuration. `path` is the file that the text came from: errors name it, and
    /// relative paths start from its folder.
    pub fn parse(text: &str, path: &Path) -> Result<Self, ConfigError> {
        let header: Option<FormatHeader> = from_yaml(text, path)?;
        let format = header.and_then(|header| header.format);
        let format = format.ok_or_else(|| ConfigError::NoFormat(path.to_owned()))?;
        check_format(format, FORMAT)
            .map_err(|unknown| ConfigError::Format { path: path.to_owned(), unknown })?;
        Ok(Self { folder: path.parent().unwrap_or(path).to_owned(), ..from_yaml(text, path)? })
    }

    /// The configured patterns to exclude and the accepted files. `more` are further patterns.
    pub fn exclusions(&self, more: &[String]) -> Result<Exclusions, ExclusionError> {
        self.exclusions_with([&self.exclude, more].concat())
    }

    /// Like [`Self::exclusions`], but without any pattern, so that every file is still read.
    pub fn accepted_files(&self) -> Result<Exclusions, ExclusionError> {
        self.exclusions_with(Vec::new())
    }

    fn exclusions_with(&self, patterns: Vec<String>) -> Result<Exclusions, ExclusionError> {
        Exclusions::new(patterns, self.accept.iter().map(|file| (&*file.sha256, &*file.reason)))
    }

    /// The configured waivers, or an error if one of them is not valid.
    pub fn waivers(&self) -> Result<Waivers, ConfigError> {
        Waivers::new(self.waivers.iter().cloned()).map_err(ConfigError::Waiver)
    }
}

/// Reads a missing value as an empty list, since deleting the last waiver leaves the key without a
/// value.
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
