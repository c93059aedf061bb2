//! `soulsieve rules trace`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use soulsieve_engine::{Kind, LoadError, Package};

use crate::options::{Format, FormatOptions, KindOption, RuleOptions};
use crate::outcome::Outcome;
use crate::terminal;
use crate::terminal::style::BOLD;

/// This is one byte more than a file may have, so that a text that is too long is refused as a file
/// would be.
const MAX_INPUT_BYTES: u64 = (16 << 20) + 1;

#[derive(clap::Args)]
pub struct Args {
    /// A rule's id
    id: String,
    /// A file, a package's folder or archive, or - for standard input
    #[arg(required_unless_present = "text")]
    path: Option<PathBuf>,
    /// Try the rule on this text
    #[arg(long, conflicts_with = "path")]
    text: Option<String>,
    /// The file that the text, or standard input, stands for
    #[arg(long = "as", value_name = "NAME", default_value = "SOUL.md")]
    name: String,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let trace = args.rules.scanner()?.trace(&args.id, &args.package()?);
    let trace = trace.with_context(|| {
        format!("there is no rule {}; for one of your own give --rules PACK", args.id)
    })?;
    terminal::print(|out| match args.output.format() {
        Format::Json => terminal::json(out, &trace, true),
        Format::Text => {
            writeln!(out, "{BOLD}{}: {}{BOLD:#}\n", trace.rule, trace.title)?;
            terminal::trace::write(out, &trace, 0)
        }
    })?;
    Ok(Outcome::Passed)
}

impl Args {
    fn package(&self) -> anyhow::Result<Package> {
        let is_a_sentence = |path: &Path| !path.exists() && path.to_string_lossy().contains(' ');
        let mut text = self.text.clone().unwrap_or_default().into_bytes();
        match self.path.as_deref() {
            None => {}
            Some(path) if path == Path::new("-") => {
                let read = std::io::stdin().take(MAX_INPUT_BYTES).read_to_end(&mut text);
                read.context("cannot read standard input")?;
            }
            Some(path) if is_a_sentence(path) => {
                terminal::print_note("there is no such file, so this is taken as text");
                text = path.as_os_str().as_encoded_bytes().into();
            }
            Some(path) => {
                return Ok(match Package::load(path, self.kind.kind) {
                    Err(LoadError::NoPackage(_)) => Package::load(path, Some(Kind::Workspace)),
                    other => other,
                }?);
            }
        }
        let mut package = Package::from_files("text", [(&self.name, text)]);
        if let Some(kind) = self.kind.kind {
            package = package.with_kind(kind);
        }
        Ok(package)
    }
}
