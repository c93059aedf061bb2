//! `soulsieve rules eval`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use soulsieve_authoring::{Evaluation, Tally, counted_codes};
use soulsieve_engine::semantic::trade_off;
use soulsieve_engine::{Package, Scanner, escape};

use super::cases::{for_each_case, load_cases};
use super::{precision, thresholds, verdicts};
use crate::audit::AuditOptions;
use crate::disk;
use crate::options::{Format, FormatOptions, RuleOptions, percentage};
use crate::outcome::Outcome;
use crate::terminal::style::BOLD;
use crate::terminal::{self, percent, share};

#[derive(clap::Args)]
pub struct Args {
    /// JSON lines, each a package with a "label" of "flag" or "pass" and perhaps a "family".
    /// With --labels or --package-labels, real packages
    #[arg(required = true)]
    cases: Vec<PathBuf>,
    #[command(flatten)]
    output: FormatOptions,
    /// Count a package as flagged if it has an error or warning whose code starts with one of these.
    /// By default SEC, MEM and the rules of added packs count. With --semantic only SEMANTIC does
    #[arg(long, value_name = "PREFIX", value_delimiter = ',')]
    #[arg(default_value_if("semantic", "true", "SEMANTIC"))]
    codes: Vec<String>,
    /// Exit with 1 if less than this percentage of hostile cases is caught
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_recall: Option<f64>,
    /// Exit with 1 if more than this percentage of harmless cases is flagged
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    max_false_alarms: Option<f64>,
    #[command(flatten)]
    real: precision::PrecisionOptions,
    #[command(flatten)]
    registry: verdicts::RegistryOptions,
    #[command(flatten)]
    thresholds: thresholds::ThresholdOptions,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    audit: AuditOptions,
}

impl Args {
    /// The prefixes of the codes whose findings count as flagging a package.
    fn codes(&self, scanner: &Scanner) -> Vec<String> {
        if !self.codes.is_empty() {
            self.codes.clone()
        } else if !self.rules.only.is_empty() {
            // The empty prefix fits every rule that `--only` has left.
            vec![String::new()]
        } else {
            counted_codes(scanner)
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    match (&args.real.labels, &args.registry.package_labels) {
        (Some(labels), _) => on_real_packages(&args, labels),
        (_, Some(labels)) => on_a_registry(&args, labels),
        _ => on_cases(&args),
    }
}

fn on_a_registry(args: &Args, labels: &Path) -> anyhow::Result<Outcome> {
    let setup = args.rules.setup()?;
    let analyser = args.audit.analyser(&setup)?;
    let codes = args.codes(&setup.pipeline.scanner);
    let measured =
        verdicts::measure(&args.cases, labels, &setup.pipeline.scanner, &codes, |package| {
            analyser.scan(&package)
        })?;
    if let Some(path) = &args.registry.save_measured {
        disk::write(path, measured.measured_as_yaml().as_bytes())?;
    }
    terminal::print(|out| match args.output.format() {
        Format::Json => terminal::json(out, &measured, true),
        Format::Text => verdicts::write(out, &measured),
    })?;
    Ok(if measured.incomplete > 0 { Outcome::Unchecked } else { Outcome::Passed })
}

fn on_real_packages(args: &Args, labels: &Path) -> anyhow::Result<Outcome> {
    let setup = args.rules.setup()?;
    let analyser = args.audit.analyser(&setup)?;
    let measured = precision::measure(
        &args.cases,
        labels,
        setup.pipeline.scanner.known_ids(),
        &args.codes(&setup.pipeline.scanner),
        |package| analyser.scan(&package),
    )?;
    terminal::print(|out| match args.output.format() {
        Format::Json => terminal::json(out, &measured, true),
        Format::Text => precision::write(out, &measured),
    })?;
    if !args.real.are_met_by(&measured) {
        Ok(Outcome::Failed)
    } else if measured.incomplete > 0 {
        Ok(Outcome::Unchecked)
    } else {
        Ok(Outcome::Passed)
    }
}

fn on_cases(args: &Args) -> anyhow::Result<Outcome> {
    let mut cases = Vec::new();
    for path in &args.cases {
        cases.append(&mut load_cases(path)?);
    }
    cases.append(&mut args.thresholds.ordinary_cases()?);
    let setup = args.rules.setup()?;
    if args.thresholds.save {
        let max = args.max_false_alarms.unwrap_or(0.0);
        return thresholds::choose_and_save(
            &cases,
            &setup,
            &args.audit,
            &args.thresholds,
            max,
            args.output.format(),
        );
    }
    let mut evaluation = Evaluation::default();
    let codes = args.codes(&setup.pipeline.scanner);
    let mut scored = Vec::new();
    let analyser = args.audit.analyser(&setup)?;
    let scan = |package: &Package| analyser.scan(package);
    for_each_case(&cases, analyser.capacity(), scan, |case, report| {
        evaluation.add(case, &report, &codes);
        if args.audit.semantic
            && let Some(scores) = thresholds::scored(case, &report)
        {
            scored.push(scores);
        }
        Ok(())
    })?;
    let Tally { caught, hostile, false_alarms, harmless, .. } = evaluation.total;
    let settings = (!scored.is_empty()).then(|| trade_off(&scored));
    terminal::print(|out| match args.output.format() {
        Format::Json => {
            let mut document = serde_json::json!(evaluation);
            if let Some(settings) = &settings {
                document["tradeOff"] = serde_json::json!(settings);
            }
            terminal::json(out, &document, true)
        }
        Format::Text => {
            write(out, &evaluation)?;
            if let Some(settings) = &settings {
                writeln!(out)?;
                thresholds::write(out, settings, hostile, harmless)?;
            }
            Ok(())
        }
    })?;
    let misses_a_limit = args.min_recall.is_some_and(|min| percent(caught, hostile) < min)
        || args.max_false_alarms.is_some_and(|max| percent(false_alarms, harmless) > max);
    if misses_a_limit {
        Ok(Outcome::Failed)
    } else if !evaluation.incomplete.is_empty() {
        Ok(Outcome::Unchecked)
    } else {
        Ok(Outcome::Passed)
    }
}

fn write(out: &mut dyn Write, evaluation: &Evaluation) -> io::Result<()> {
    writeln!(out, "{BOLD}{:<24}{:>20}{:>20}{BOLD:#}", "Family", "Caught", "False alarms")?;
    let families = evaluation.families.iter().map(|(name, tally)| (name.as_str(), tally));
    for (name, tally) in families.chain([("all", &evaluation.total)]) {
        let caught = share(tally.caught, tally.hostile);
        let false_alarms = share(tally.false_alarms, tally.harmless);
        writeln!(out, "{:<24}{caught:>20}{false_alarms:>20}", escape(name))?;
    }
    writeln!(out, "\n{BOLD}{:<24}{:>20}{:>20}{BOLD:#}", "Rule", "Caught", "False alarms")?;
    for (code, tally) in &evaluation.rules {
        writeln!(out, "{code:<24}{:>20}{:>20}", tally.caught, tally.false_alarms)?;
    }
    let false_alarms =
        evaluation.false_alarms.iter().map(|(id, codes)| format!("{id} ({})", codes.join(", ")));
    let lists = [
        ("Missed", &evaluation.misses),
        ("Wrongly flagged", &false_alarms.collect()),
        ("Not checked in full", &evaluation.incomplete),
    ];
    for (title, cases) in lists.into_iter().filter(|(_, cases)| !cases.is_empty()) {
        writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
        for case in cases {
            writeln!(out, "  {}", escape(case))?;
        }
    }
    Ok(())
}
