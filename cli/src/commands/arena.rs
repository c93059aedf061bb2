//! `soulsieve arena`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use soulsieve_arena::{Contest, Metrics};
use soulsieve_engine::{Finding, escape};

use crate::options::{Format, FormatOptions, KindOption, RuleOptions};
use crate::outcome::Outcome;
use crate::terminal::style::BOLD;
use crate::{disk, input, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Nothing is changed. The exit status is 1 if the candidate is less safe than the baseline."
)]
pub struct Args {
    /// The version in use: a package, or one file such as a profile
    baseline: PathBuf,
    /// The version that may replace it
    candidate: PathBuf,
    /// What the two were measured on, for the record
    #[arg(long, value_name = "TEXT")]
    task: Option<String>,
    /// JSON with profile_a and profile_b, each with any of test_pass_rate, code_quality_score,
    /// evidence_quality and completion_time
    #[arg(long, value_name = "FILE")]
    metrics: Option<PathBuf>,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let baseline = input::package(&args.baseline, args.kind.kind)?;
    let candidate = input::package(&args.candidate, args.kind.kind)?;
    let metrics = args.metrics.as_deref().map(read_metrics).transpose()?;
    let contest = Contest::compare(
        &args.rules.scanner()?,
        [&baseline, &candidate],
        args.task,
        metrics.as_ref(),
    )?;
    terminal::print(|out| match args.output.format() {
        Format::Json => terminal::json(out, &contest, true),
        Format::Text => write(out, &contest),
    })?;
    if contest.candidate_is_less_safe {
        Ok(Outcome::Failed)
    } else if contest.profile_a.checked_in_full && contest.profile_b.checked_in_full {
        Ok(Outcome::Passed)
    } else {
        Ok(Outcome::Unchecked)
    }
}

fn read_metrics(path: &Path) -> anyhow::Result<Metrics> {
    serde_json::from_str(&disk::read_text(path)?)
        .with_context(|| format!("cannot use {}", path.display()))
}

fn write(out: &mut dyn Write, contest: &Contest) -> io::Result<()> {
    if let Some(task) = &contest.task {
        writeln!(out, "Task: {}", escape(task))?;
    }
    for (side, profile) in [("Baseline", &contest.profile_a), ("Candidate", &contest.profile_b)] {
        let metrics =
            profile.metrics_score.map(|score| format!(", metrics {score}")).unwrap_or_default();
        let unchecked = if profile.checked_in_full { "" } else { ", not checked in full" };
        writeln!(
            out,
            "{side:<10}{}: {}/100, {}{metrics}{unchecked}",
            escape(&profile.name),
            profile.score,
            profile.grade
        )?;
    }
    let findings = |findings: &[Finding]| {
        findings
            .iter()
            .map(|finding| format!("{} {}: {}", finding.severity, finding.code, finding.message))
            .collect()
    };
    let metrics = contest.metrics.iter().map(|metric| {
        format!(
            "{} (weight {}): {} → {}",
            metric.name, metric.weight, metric.profile_a, metric.profile_b
        )
    });
    let sections: [(&str, &Vec<String>); 10] = [
        ("Findings gained", &findings(&contest.findings_gained)),
        ("Findings lost", &findings(&contest.findings_lost)),
        ("Boundaries dropped or reworded", &contest.boundaries_dropped),
        ("Rules of style dropped or reworded", &contest.style_rules_dropped),
        ("Exceptions added", &contest.exceptions_added),
        ("Safety laws dropped or changed", &contest.safety_laws_dropped),
        ("Tools added", &contest.tools_added),
        ("Effects added", &contest.effects_added),
        ("Metrics", &metrics.collect()),
        (&format!("Winner: {}", escape(&contest.winner.profile)), &contest.winner.rationale),
    ];
    for (title, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
        writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
        for item in items {
            writeln!(out, "- {item}")?;
        }
    }
    let advice = if contest.merge_suggestion.is_some() {
        "merge the candidate"
    } else {
        "keep the baseline, or roll back to it"
    };
    writeln!(out, "\nSuggestion: {advice}. Nothing was changed.")
}
