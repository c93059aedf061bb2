//! The configuration file. It is never looked for in what is scanned, which must switch nothing off.

use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use soulsieve_engine::{Severity, Waiver};

use crate::disk;

pub const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct ConfigOptions {
    /// The configuration file [default: soulsieve/config.yaml in your configuration folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no configuration file
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    #[allow(dead_code, reason = "it is checked before the rest is read")]
    format: Option<u32>,
    pub rules: Vec<PathBuf>,
    pub default_rules: Option<bool>,
    pub trusted_keys: Vec<String>,
    pub pins: Vec<String>,
    pub disable: Vec<String>,
    pub severity: BTreeMap<String, Severity>,
    pub semantic: Semantic,
    #[serde(deserialize_with = "list_or_nothing")]
    pub waivers: Vec<Waiver>,
    /// Where the file's relative paths start.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// Each key is the default for the flag of its name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Semantic {
    pub model: Option<String>,
    pub ollama_url: Vec<String>,
    pub semantic_errors: bool,
    pub context: Option<usize>,
    pub model_timeout: Option<NonZeroU64>,
    pub model_jobs: Option<NonZeroUsize>,
    pub cache_dir: Option<PathBuf>,
    pub no_cache: bool,
}

impl ConfigOptions {
    pub fn path(&self) -> Option<PathBuf> {
        let usual = || Some(dirs::config_dir()?.join("soulsieve/config.yaml"));
        self.config.clone().or_else(usual).filter(|_| !self.no_config)
    }

    /// A file that was named must exist.
    pub fn load(&self) -> anyhow::Result<Config> {
        match self.path().filter(|path| self.config.is_some() || path.exists()) {
            Some(path) => Config::parse(&disk::read_text(&path)?, &path),
            None => Ok(Config::default()),
        }
    }
}

impl Config {
    pub fn parse(text: &str, path: &Path) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<u32>,
        }
        let parse = || {
            // A newer format explains its unknown keys, so it is looked for before they are blamed.
            let format = from_yaml::<Option<Header>>(text)?.and_then(|header| header.format);
            let format =
                format.with_context(|| format!("it must begin with `format: {FORMAT}`"))?;
            ensure!(
                format == FORMAT,
                "it is in format {format}, and this version of soulsieve reads format {FORMAT}"
            );
            from_yaml::<Self>(text)
        };
        let config = parse().with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Self { folder: path.parent().unwrap_or(path).to_owned(), ..config })
    }
}

/// Deleting the last waiver leaves its key without a value.
fn list_or_nothing<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Vec<Waiver>, D::Error> {
    Option::deserialize(value).map(Option::unwrap_or_default)
}

fn from_yaml<T: serde::de::DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    // The file's size is limited, and a registry may have many waivers.
    let options = serde_saphyr::options! {
        with_snippet: false,
        budget: serde_saphyr::budget! { max_nodes: 4_000_000, max_events: 8_000_000 },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let line =
            error.location().and_then(|at| text.lines().nth((at.line() as usize).checked_sub(1)?));
        let quoted = line.map(|line| format!(", in `{:.80}`", line.trim())).unwrap_or_default();
        anyhow!("{}{quoted}", error.to_string().replace("sequence start", "a list such as [a, b]"))
    })
}
