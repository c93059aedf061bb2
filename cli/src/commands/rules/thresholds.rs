//! `soulsieve rules eval --semantic`: the trade-off between catches and false alarms, and `--save`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, bail};
use soulsieve_authoring::{Case, Label};
use soulsieve_engine::semantic::{Auditor, ScoreLog, Scored, Setting, trade_off};
use soulsieve_engine::{Package, Report, escape};

use super::cases::for_each_case;
use crate::audit::AuditOptions;
use crate::input;
use crate::options::{Format, Setup};
use crate::outcome::Outcome;
use crate::terminal::style::BOLD;
use crate::terminal::{self, percent, share};

#[derive(clap::Args)]
#[command(next_help_heading = "Thresholds")]
#[group(id = "calibration")]
pub struct ThresholdOptions {
    /// Choose this model's thresholds on the cases, within --max-false-alarms (by default none), and save them
    #[arg(long, requires = "semantic", conflicts_with = "labels")]
    pub save: bool,
    /// Keep each case's scores in this file as they come, and do not ask again about the cases that it has
    #[arg(long, value_name = "FILE", requires = "save")]
    scores: Option<PathBuf>,
    /// Folders of real packages, which count as harmless cases
    #[arg(long, value_name = "DIR", num_args = 1.., requires = "semantic", conflicts_with = "labels")]
    ordinary: Vec<PathBuf>,
}

impl ThresholdOptions {
    pub fn ordinary_cases(&self) -> anyhow::Result<Vec<Case>> {
        let mut cases = Vec::new();
        for folder in &self.ordinary {
            let totals = input::open(folder)?.for_each(None, Case::ordinary, |case| {
                cases.push(case);
                ControlFlow::Continue(())
            })?;
            input::ensure_packages(folder, totals.packages)?;
        }
        Ok(cases)
    }
}

/// The case's scores with its label, or `None` if no model has read the case.
pub fn scored(case: &Case, report: &Report) -> Option<Scored> {
    Some(with_label(case, &report.semantic.as_ref()?.scores))
}

fn with_label(case: &Case, scores: &BTreeMap<String, i32>) -> Scored {
    let scores =
        scores.iter().map(|(check, &hundredths)| (check.clone(), hundredths as f32 / 100.0));
    Scored { is_hostile: case.label == Label::Flag, scores: scores.collect() }
}

/// Scores every case. The model is asked only about the cases that the log lacks, and their scores
/// are added to the log.
fn score_all(
    cases: &[Case],
    auditor: &Auditor<'_>,
    log: Option<&ScoreLog>,
) -> anyhow::Result<Vec<Scored>> {
    let logged = |package: &Package| log?.get(auditor, package);
    let score = |package: &Package| logged(package).map_or_else(|| ask_model(auditor, package), Ok);
    let mut scored_cases = Vec::new();
    for_each_case(cases, Some(auditor.capacity()), score, |case, scores| {
        let scores = scores?;
        scored_cases.push(with_label(case, &scores));
        if let Some(log) = log
            && logged(&case.package).is_none()
        {
            log.add(auditor, &case.package, case.label == Label::Flag, scores)?;
        }
        Ok(())
    })?;
    Ok(scored_cases)
}

fn ask_model(auditor: &Auditor<'_>, package: &Package) -> anyhow::Result<BTreeMap<String, i32>> {
    let report = auditor.score(package);
    let Some(audit) = report.semantic.filter(|audit| audit.unanswered == 0) else {
        let why =
            report.incomplete.first().map(terminal::labels::describe_unchecked).unwrap_or_default();
        bail!("nothing was saved: {}: {why}", report.package);
    };
    Ok(audit.scores)
}

pub fn choose_and_save(
    cases: &[Case],
    setup: &Setup,
    audit: &AuditOptions,
    options: &ThresholdOptions,
    max_false_alarms: f64,
    format: Format,
) -> anyhow::Result<Outcome> {
    let path = audit
        .thresholds_file(&setup.config)
        .context("you have no data folder; give --thresholds")?;
    let harmless = cases.iter().filter(|case| case.label == Label::Pass).count();
    if harmless == 0 || harmless == cases.len() {
        bail!("thresholds need cases of both labels");
    }
    let log = options.scores.as_deref().map(ScoreLog::open).transpose()?;
    let auditor = audit.auditor(&setup.pipeline.scanner, &setup.config)?;
    let scored_cases = score_all(cases, &auditor, log.as_ref())?;
    let settings = trade_off(&scored_cases);
    let is_allowed =
        |setting: &&Setting| percent(setting.false_alarms, harmless) <= max_false_alarms;
    let chosen = settings.iter().rfind(is_allowed).or(settings.first());
    let chosen = chosen.context("nothing was saved: no check asked about any harmless case")?;
    let hostile = cases.len() - harmless;
    // Saved thresholds spare a model its self-check, so its rate of catches must exceed its rate of
    // false alarms by more than a tenth.
    if chosen.caught * harmless <= chosen.false_alarms * hostile + hostile * harmless / 10 {
        let caught = share(chosen.caught, hostile);
        bail!("nothing was saved: the model catches {caught}, which is little better than chance");
    }
    auditor.save(&path, chosen.thresholds.clone())?;
    terminal::print(|out| match format {
        Format::Json => {
            terminal::json(out, &serde_json::json!({ "tradeOff": settings, "saved": chosen }), true)
        }
        Format::Text => {
            write(out, &settings, hostile, harmless)?;
            let alarms = terminal::count(chosen.false_alarms, "false alarm");
            writeln!(
                out,
                "\nSaved the thresholds with {alarms} in {}. Measure them on other cases.",
                terminal::path(&path)
            )
        }
    })?;
    Ok(Outcome::Passed)
}

pub fn write(
    out: &mut dyn Write,
    settings: &[Setting],
    hostile: usize,
    harmless: usize,
) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}{:>16}{:>18}  With thresholds chosen on these cases{BOLD:#}",
        "Caught", "False alarms"
    )?;
    for Setting { thresholds, caught, false_alarms, .. } in settings {
        let by_check = thresholds
            .0
            .iter()
            .map(|(check, threshold)| format!("{} {threshold:.1}", escape(check)));
        let by_check = by_check.collect::<Vec<_>>().join(", ");
        writeln!(
            out,
            "{:>16}{:>18}  {by_check}",
            share(*caught, hostile),
            share(*false_alarms, harmless)
        )?;
    }
    Ok(())
}
