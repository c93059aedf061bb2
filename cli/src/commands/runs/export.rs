//! `soulsieve runs export`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde_json::json;
use soulsieve_engine::{Pack, escape};
use soulsieve_moderation::{Decision, Evidence, IndicatorPack};

use super::moderation;
use crate::export::csv;
use crate::outcome::Outcome;
use crate::terminal::count;
use crate::terminal::style::DIM;
use crate::{disk, output, terminal};

pub const PACK_NAME: &str = "moderation";
const INDICATORS_SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    moderation: moderation::ModerationOptions,
    /// What to write
    #[arg(long, value_enum, value_name = "FORMAT", default_value = "json")]
    format: ExportFormat,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The file to write, or the pack's folder
    #[arg(short, long, value_name = "PATH", required_if_eq("format", "pack"))]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ExportFormat {
    /// Each malicious package with its verdict, findings, behaviour and indicators
    Json,
    /// A row for each
    Csv,
    /// A rule pack of their indicators, for --rules
    Pack,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (store, moderation) = args.moderation.open()?;
    let mut malicious = Decision::malicious(&store)?;
    let pack = IndicatorPack::new(&moderation, &malicious);
    if let (ExportFormat::Pack, Some(folder)) = (args.format, &args.output) {
        ensure!(
            !malicious.is_empty(),
            "no package is marked as malicious; `soulsieve runs mark` does that"
        );
        // The version grows with every verdict, so that a pin can ask for a recent pack.
        let version = format!("1.{}.0", Decision::all(&store)?.len());
        return write_pack(folder, &pack, &version);
    }
    for (_, evidence) in &mut malicious {
        evidence.indicators.retain(|indicator| pack.indicators.contains(indicator));
    }
    for (indicator, holder) in pack.left_out.iter().take(INDICATORS_SHOWN) {
        terminal::print_note(&format!("left out, since {holder} has it too: {indicator}"));
    }
    output::redirected(args.output.as_deref(), || {
        terminal::print(|out| {
            if args.format == ExportFormat::Csv {
                write_csv(out, &malicious)
            } else {
                write_json(out, &malicious)
            }
        })
    })?;
    Ok(Outcome::Passed)
}

fn write_json(out: &mut dyn Write, malicious: &[(Decision, Evidence)]) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct Record<'a> {
        #[serde(flatten)]
        decision: &'a Decision,
        #[serde(flatten)]
        evidence: &'a Evidence,
    }
    let records: Vec<_> =
        malicious.iter().map(|(decision, evidence)| Record { decision, evidence }).collect();
    terminal::json(out, &json!({ "schemaVersion": 1, "packages": records }), true)
}

fn write_csv(out: &mut dyn Write, malicious: &[(Decision, Evidence)]) -> io::Result<()> {
    csv::row(
        out,
        ["package", "publisher", "original", "campaign", "who", "at", "why", "codes", "indicators"],
    )?;
    for (Decision { package, who, at, why, campaign, .. }, evidence) in malicious {
        let codes: Vec<&str> =
            evidence.findings.iter().map(|finding| finding.code.as_str()).collect();
        let indicators: Vec<String> = evidence.indicators.iter().map(ToString::to_string).collect();
        let row = json!([
            package,
            evidence.publisher,
            evidence.original,
            campaign,
            who,
            at,
            why,
            codes,
            indicators
        ]);
        csv::row(out, row.as_array().into_iter().flatten().map(csv::cell))?;
    }
    Ok(())
}

fn write_pack(folder: &Path, pack: &IndicatorPack, version: &str) -> anyhow::Result<Outcome> {
    ensure!(
        !pack.indicators.is_empty(),
        "the malicious packages have no host or file that harmless ones lack"
    );
    let is_ours = |pack: Pack| pack.info().name == PACK_NAME;
    ensure!(
        !folder.join("pack.yaml").exists() || Pack::load(folder).is_ok_and(is_ours),
        "{} holds another pack, which would be overwritten",
        folder.display()
    );
    disk::write_all(folder, &pack.files(PACK_NAME, version))?;
    terminal::print(|out| {
        for indicator in pack.indicators.iter().take(INDICATORS_SHOWN) {
            writeln!(out, "  {}", escape(&indicator.to_string()))?;
        }
        for (indicator, holder) in pack.left_out.iter().take(INDICATORS_SHOWN) {
            writeln!(
                out,
                "  {DIM}left out, since {} has it too: {}{DIM:#}",
                escape(holder),
                escape(&indicator.to_string())
            )?;
        }
        let written = count(pack.indicators.len(), "indicator");
        writeln!(
            out,
            "Wrote {written}, and left out {}. Scan with --rules {}",
            pack.left_out.len(),
            terminal::argument(folder)
        )
    })?;
    Ok(Outcome::Passed)
}
