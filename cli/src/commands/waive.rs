//! `soulsieve waive`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use soulsieve_engine::{Finding, LoadError, Package, Waiver, Waivers};

use crate::audit::AuditOptions;
use crate::config::{Config, FORMAT};
use crate::options::{KindOption, RuleOptions, Setup};
use crate::origin::Origin;
use crate::outcome::Outcome;
use crate::terminal::{self, count};
use crate::{disk, input};

#[derive(clap::Args)]
#[command(
    after_help = "The waivers are added to the configuration file, which is made if it is missing."
)]
pub struct Args {
    /// One package as for `scan`, or many as for `bulk`
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Why the findings are accepted
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The last day on which the waivers hold, such as 2030-01-31
    #[arg(long, value_name = "DAY")]
    expires: Option<String>,
    /// Waive only this rule's findings
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    audit: AuditOptions,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    ensure!(!args.reason.trim().is_empty(), "--reason is empty");
    let file =
        args.rules.config.path().context("give --config, for the file to write the waivers to")?;
    let text = if file.exists() { disk::read_text(&file)? } else { format!("format: {FORMAT}\n") };
    let config = Config::parse(&text, &file)?;
    let waivers = Waivers::new(config.waivers.clone())
        .map_err(|why| anyhow!("in the configuration, {why}"))?;
    let setup = Setup { scanner: args.rules.builder(&config)?.build()?, waivers, config };

    let rules = setup.scanner.rules();
    for id in &args.only {
        ensure!(
            rules.iter().any(|rule| rule.id.eq_ignore_ascii_case(id)),
            "there is no rule {id} to waive"
        );
    }

    let (new, unchecked) = args.new_waivers(&setup)?;
    ensure!(!new.iter().any(Waiver::has_expired), "--expires names a day that has passed");
    if !new.is_empty() {
        let text = with_waivers(&text, &new);
        let holds_all = Config::parse(&text, &file)
            .is_ok_and(|edited| edited.waivers == [&new[..], &setup.config.waivers].concat());
        ensure!(
            holds_all,
            "cannot add to {}: write its `waivers` as a list with one `- ` for each",
            file.display()
        );
        // Writing through a link keeps a file that is managed elsewhere in its place.
        disk::write(&file.canonicalize().unwrap_or(file.clone()), text.as_bytes())?;
    }
    terminal::done(&format!("Added {} to {}", count(new.len(), "waiver"), terminal::path(&file)))?;
    if unchecked > 0 {
        terminal::print_note(&format!(
            "{} could not be checked in full, which no waiver changes",
            count(unchecked, "package")
        ));
        return Ok(Outcome::Unchecked);
    }
    Ok(Outcome::Passed)
}

impl Args {
    /// Also counts the packages that are incomplete.
    fn new_waivers(&self, setup: &Setup) -> anyhow::Result<(Vec<Waiver>, usize)> {
        let (examiner, (packages, origin)) =
            (self.audit.examiner(setup)?, open(&self.path, &self.kind)?);
        let (mut new, mut unchecked) = (Vec::new(), 0);
        let waive = |package: Package| {
            let mut report = examiner.scan(&package);
            for findings in [&mut report.errors, &mut report.warnings] {
                for flood in findings.extract_if(.., |finding| is_partly_listed(finding)) {
                    terminal::print_note(&format!(
                        "{} in {} has too many occurrences to be waived",
                        flood.code, report.package
                    ));
                }
            }
            let (aliases, name) = (origin.aliases(&report), origin.lasting_name(&report));
            setup.waivers.apply(&mut report, &aliases);
            (
                Waiver::for_report(&report, &name, self.reason.trim(), self.expires.as_deref()),
                !report.incomplete.is_empty(),
            )
        };
        let totals = packages.for_each(None, waive, |(waivers, is_incomplete)| {
            unchecked += usize::from(is_incomplete);
            new.push(waivers);
            ControlFlow::Continue(())
        })?;
        input::ensure_packages(&self.path, totals.packages)?;
        let mut new = new
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map_err(|why| anyhow!("--expires: {why}"))?
            .concat();
        new.retain(|waiver| {
            self.only.is_empty() || self.only.iter().any(|id| id.eq_ignore_ascii_case(&waiver.rule))
        });
        Ok((new, unchecked))
    }
}

/// What is only counted has no fingerprint.
fn is_partly_listed(finding: &Finding) -> bool {
    (1..finding.occurrences).contains(&finding.locations.len())
}

fn open(path: &Path, kind: &KindOption) -> anyhow::Result<(soulsieve_engine::bulk::Input, Origin)> {
    use soulsieve_engine::bulk::Input;
    let (input, origin) = match (!input::is_jsonl(path)).then(|| Package::load(path, None)) {
        None | Some(Err(LoadError::NoPackage(_))) => (input::open(path)?, Origin::of_input(path)),
        Some(package) => (Input::packages([package?]), Origin::of_package(path)),
    };
    Ok((kind.kind.into_iter().fold(input, Input::with_kind), origin))
}

/// Puts the new waivers first in the list, and leaves every other line as it is.
fn with_waivers(text: &str, new: &[Waiver]) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let at = lines.iter().position(|line| line.starts_with("waivers:")).unwrap_or_else(|| {
        lines.push("waivers:".into());
        lines.len() - 1
    });
    lines[at] = lines[at].replacen(" []", "", 1);
    let first_item = lines[at + 1..]
        .iter()
        .find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let indent = first_item.and_then(|line| line.split_once('-')).map(|(indent, _)| indent);
    let indent = indent.filter(|indent| indent.trim().is_empty()).unwrap_or("  ").to_owned();
    let items = new.iter().flat_map(|waiver| {
        let fields = serde_json::json!(waiver);
        let keys = ["rule", "package", "path", "fingerprint", "reason", "expires"].into_iter();
        // A string of JSON is one of YAML too.
        let fields = keys.filter_map(move |key| {
            let mut line =
                format!("{} {key}: ", if key == "rule" { '-' } else { ' ' }).into_bytes();
            terminal::json(&mut line, fields.get(key)?, false).ok()?;
            String::from_utf8(line).ok()
        });
        fields.map(|line| format!("{indent}{}", line.trim_end()))
    });
    lines.splice(at + 1..at + 1, items);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    lines.join(line_end) + line_end
}
