//! Flags that several commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use soulsieve_engine::{Kind, Pack, Scanner};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// Add a rule pack, a folder or a file; its rules replace built-in ones of the same id
    #[arg(long = "rules", value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// Do not run the built-in rules
    #[arg(long, requires = "packs")]
    no_default_rules: bool,
}

impl RuleOptions {
    pub fn scanner(&self) -> anyhow::Result<Scanner> {
        let mut builder = Scanner::builder().default_rules(!self.no_default_rules);
        for path in &self.packs {
            builder = builder.pack(Pack::load(path)?);
        }
        Ok(builder.build()?)
    }
}

#[derive(clap::Args)]
pub struct FormatOptions {
    /// Print JSON; the same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text, value_name = "F")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

impl FormatOptions {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

pub fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.iter().map(|kind| kind.as_str())).try_map(|name| {
        Kind::ALL.iter().copied().find(|kind| kind.as_str() == name).ok_or("unknown kind")
    })
}
