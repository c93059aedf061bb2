//! Flags that several commands share.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use soulsieve_engine::config::{RuleChoice, RuleChoiceError};
use soulsieve_engine::{Kind, Pin, Pipeline, Scanner, ScannerBuilder, TrustedKey};

use crate::advisories;
use crate::approval::Approvals;
use crate::config::{Config, ConfigOptions};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// Add a rule pack, a folder or a file; its rules replace built-in ones of the same id
    #[arg(long = "rules", value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// Do not run the built-in rules
    #[arg(long)]
    no_default_rules: bool,
    /// Turn a rule off
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    disable: Vec<String>,
    /// Run only these rules
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Refuse any added pack that is not signed with one of these minisign public keys, or key files
    #[arg(long = "trusted-key", value_name = "KEY", value_parser = trusted_key)]
    trusted_keys: Vec<TrustedKey>,
    /// Refuse to run unless a pack is NAME@VERSION, NAME@RANGE or NAME@blake3:DIGEST
    #[arg(long = "pin", value_name = "PIN")]
    pins: Vec<Pin>,
    /// Look dependencies up in these OSV records, a folder or a zip [default: those of `soulsieve advisories update`]
    #[arg(long, value_name = "PATH")]
    advisories: Vec<PathBuf>,
    #[command(flatten)]
    pub config: ConfigOptions,
}

impl RuleOptions {
    pub fn scanner(&self) -> anyhow::Result<Scanner> {
        Ok(self.builder(&self.config.load()?, Approvals::default())?.build()?)
    }

    /// Prepares a scanner with the configuration's rules and those that the flags add.
    pub fn builder(&self, config: &Config, approvals: Approvals) -> anyhow::Result<ScannerBuilder> {
        let choice = RuleChoice {
            packs: &self.packs,
            without_default_rules: self.no_default_rules,
            disabled: &self.disable,
            only: &self.only,
            trusted_keys: &self.trusted_keys,
            pins: &self.pins,
            policy: approvals.policy,
        };
        if !self.only.is_empty() {
            crate::terminal::print_note(&format!("no rule runs but {}", self.only.join(", ")));
        }
        let mut builder = choice.builder(config).map_err(|error| match error {
            // A broken pack is printed with its source.
            RuleChoiceError::Pack(broken) => anyhow::Error::from(broken),
            other => other.into(),
        })?;
        if let Some(lock) = approvals.lock {
            builder = builder.lock(lock);
        }
        if approvals.compares {
            builder = builder.for_comparing();
        }
        let paths =
            advisories::paths_to_use(config, &self.advisories, self.config.path().is_some());
        Ok(builder.advisories(advisories::open(&paths)?))
    }

    /// Builds a whole pipeline, for commands that also need the model's settings or the waivers.
    pub fn setup(&self) -> anyhow::Result<Setup> {
        self.setup_with(self.config.load()?, Approvals::default())
    }

    pub fn setup_with(&self, config: Config, approvals: Approvals) -> anyhow::Result<Setup> {
        let waivers = config.waivers()?;
        config.limits.make_current();
        let cache = dirs::cache_dir().map(|folder| folder.join("soulsieve/rules"));
        let scanner =
            self.builder(&config, approvals)?.caching_in(cache).starting_a_worker().build()?;
        let mut pipeline = Pipeline::from(scanner);
        pipeline.waivers = waivers;
        Ok(Setup { pipeline, config })
    }
}

/// A pipeline, with the configuration that it was built from.
pub struct Setup {
    /// The pipeline has its waivers already. Each command sets its own exclusions.
    pub pipeline: Pipeline,
    pub config: Config,
}

// What a scan leaves out, what it sets aside, and where its report goes.
#[derive(clap::Args)]
pub struct ScopeOptions {
    /// Leave out the files and folders that match; reports name them
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Set aside the findings that this earlier JSON report has too, so that only new ones fail
    #[arg(long, value_name = "REPORT")]
    pub baseline: Option<PathBuf>,
    /// Write the report to this file
    #[arg(short, long = "output", value_name = "FILE")]
    pub output_file: Option<PathBuf>,
    /// Also write it in another format, as in sarif=soulsieve.sarif
    #[arg(long, value_name = "FORMAT=FILE", value_parser = parse_extra_output)]
    pub also: Vec<(ReportFormat, PathBuf)>,
}

#[derive(clap::Args)]
pub struct KindOption {
    /// Treat a package as this kind, whatever its marker files say
    #[arg(long, value_name = "KIND", value_parser = kind_parser())]
    pub kind: Option<Kind>,
}

// `--format` with a command's choices, and `--json`.
#[derive(clap::Args)]
pub struct OutputOptions<F: ValueEnum + Send + Sync + 'static> {
    /// Print JSON; the same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// What to print
    #[arg(
        long,
        value_enum,
        value_name = "FORMAT",
        default_value = "text",
        default_value_if("json", "true", "json")
    )]
    format: F,
}

pub type FormatOptions = OutputOptions<Format>;
pub type DocumentOptions = OutputOptions<DocumentFormat>;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum DocumentFormat {
    Text,
    Json,
    Markdown,
}

/// The formats of reports that have just been made.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Csv,
    Html,
    Sarif,
    Github,
    Markdown,
    Cyclonedx,
    Junit,
    Gitlab,
}

/// The formats of stored runs.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum RunFormat {
    Text,
    Json,
    Csv,
    Html,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    Text,
    Json,
    Csv,
}

impl<F: ValueEnum + Copy + Send + Sync> OutputOptions<F> {
    pub fn format(&self) -> F {
        self.format
    }
}

/// Parses an argument that is a public key, or else the name of a key's file.
pub fn trusted_key(given: &str) -> Result<TrustedKey, String> {
    let key = TrustedKey::given_or_named(given, Path::new(""));
    key.map_err(|error| format!("{:#}", anyhow::Error::from(error)))
}

fn parse_extra_output(given: &str) -> Result<(ReportFormat, PathBuf), String> {
    let (name, file) =
        given.split_once('=').filter(|(_, file)| !file.is_empty()).ok_or("expected FORMAT=FILE")?;
    match ReportFormat::from_str(name, true) {
        Ok(ReportFormat::Text) => Err("text goes to standard output, or to the file of -o".into()),
        Ok(format) => Ok((format, file.into())),
        Err(_) => Err(format!("`{name}` is none of the formats of --format")),
    }
}

pub fn percentage(given: &str) -> Result<f64, &'static str> {
    let number = given.trim().trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}

pub fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.iter().map(|kind| kind.as_str())).try_map(|name| {
        Kind::ALL.iter().copied().find(|kind| kind.as_str() == name).ok_or("unknown kind")
    })
}
