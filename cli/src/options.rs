//! Flags that several commands share.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use soulsieve_engine::{Kind, Pack, Pin, Scanner, ScannerBuilder, TrustedKey};

use crate::disk;

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// Add a rule pack, a folder or a file; its rules replace built-in ones of the same id
    #[arg(long = "rules", value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// Do not run the built-in rules
    #[arg(long, requires = "packs")]
    no_default_rules: bool,
    /// Turn a rule off
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    disable: Vec<String>,
    /// Refuse any added pack that is not signed with one of these minisign public keys, or key files
    #[arg(long = "trusted-key", value_name = "KEY", value_parser = trusted_key)]
    trusted_keys: Vec<TrustedKey>,
    /// Refuse to run unless a pack is NAME@VERSION, NAME@RANGE or NAME@blake3:DIGEST
    #[arg(long = "pin", value_name = "PIN")]
    pins: Vec<Pin>,
}

impl RuleOptions {
    pub fn scanner(&self) -> anyhow::Result<Scanner> {
        let mut builder = Scanner::builder().default_rules(!self.no_default_rules);
        for path in &self.packs {
            builder = builder.pack(match &self.trusted_keys[..] {
                [] => Pack::load(path)?,
                keys => Pack::load_signed(path, keys)?,
            });
        }
        builder = self.disable.iter().fold(builder, ScannerBuilder::disable);
        builder = self.pins.iter().cloned().fold(builder, ScannerBuilder::pin);
        Ok(builder.build()?)
    }
}

/// `--format` with a command's choices, and `--json`.
#[derive(clap::Args)]
pub struct OutputOptions<F: ValueEnum + Send + Sync + 'static> {
    /// Print JSON; the same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// What to print
    #[arg(
        long,
        value_enum,
        value_name = "F",
        default_value = "text",
        default_value_if("json", "true", "json")
    )]
    format: F,
}

pub type FormatOptions = OutputOptions<Format>;
pub type DocumentOptions = OutputOptions<Document>;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Document {
    Text,
    Json,
    Markdown,
}

impl<F: ValueEnum + Copy + Send + Sync> OutputOptions<F> {
    pub fn format(&self) -> F {
        self.format
    }
}

/// The key itself, or else the name of its file.
pub fn trusted_key(given: &str) -> Result<TrustedKey, String> {
    given.parse().or_else(|_| {
        disk::read_small(given.as_ref()).map_err(|error| format!("{error:#}"))?.parse()
    })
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
