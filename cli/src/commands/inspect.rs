//! `soulsieve inspect`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use soulsieve_engine::lock::Record;
use soulsieve_engine::{Exclusions, Pipeline, Report, escape};
use soulsieve_similarity::hosts_linked_by;

use crate::approval::{Approvals, PolicyOption};
use crate::options::{Format, FormatOptions, KindOption, RuleOptions};
use crate::outcome::Outcome;
use crate::resolved::ResolvedInput;
use crate::terminal;
use crate::terminal::style::BOLD;

#[derive(clap::Args)]
#[command(
    after_help = "Nothing is run. The verdict and the exit status are those of `soulsieve scan`, without waivers."
)]
pub struct Args {
    /// A package's folder, its archive, one file, or a Git URL#REVISION:FOLDER
    #[arg(default_value = ".")]
    path: PathBuf,
    /// A later version of it: show only what that does and PATH did not
    new: Option<PathBuf>,
    /// Exit with 1 if NEW does more, as a lock would
    #[arg(long, requires = "new")]
    fail_on_new: bool,
    /// List every entry, each with its file and line
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: FormatOptions,
    #[command(flatten)]
    kind: KindOption,
    #[command(flatten)]
    policy: PolicyOption,
    #[command(flatten)]
    rules: RuleOptions,
}

/// One version of a package, scanned.
struct ScannedVersion {
    report: Report,
    record: Record,
    linked_hosts: BTreeSet<String>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let config = args.rules.config.load()?;
    let approvals = Approvals { compares: args.new.is_some(), ..args.policy.load(&config)? };
    let pipeline = Pipeline::from(args.rules.builder(&config, approvals)?.build()?);
    anyhow::ensure!(
        pipeline.scanner.follows_code(),
        "these rules follow no code, so there is nothing to show; leave out --no-default-rules"
    );
    let first = args.scan(&pipeline, &args.path)?;
    let (report, does_more) = match &args.new {
        Some(new) => {
            let later = args.scan(&pipeline, new)?;
            let does_more = args.compare(&first, &later)?;
            (later.report, does_more)
        }
        None => {
            terminal::print(|out| match args.output.format() {
                Format::Json => terminal::json(out, &first.report.behaviour, true),
                Format::Text => terminal::behaviour::write(out, &first.report, args.all),
            })?;
            (first.report, false)
        }
    };
    // What was not checked in the old version can only make more seem new.
    for part in &report.incomplete {
        terminal::print_note(&format!(
            "not checked: {}",
            terminal::labels::describe_unchecked(part)
        ));
    }
    if does_more && args.fail_on_new {
        terminal::print_note("failing, since the new version does more");
    }
    Ok(Outcome::from(report.status).max(Outcome::failed_if(does_more && args.fail_on_new)))
}

impl Args {
    fn scan(&self, pipeline: &Pipeline, argument: &Path) -> anyhow::Result<ScannedVersion> {
        let resolved = ResolvedInput::new(argument)?;
        let origin = resolved.origin_of_package();
        let mut package = resolved
            .load_package(self.kind.kind, &resolved.add_stand_ins(Exclusions::default()))?;
        let report = pipeline.scan(&mut package, &origin);
        let scanner = &pipeline.scanner;
        Ok(ScannedVersion {
            record: scanner.record_of(&package, &report, &origin),
            linked_hosts: hosts_linked_by(&package, &report, scanner),
            report,
        })
    }

    /// Prints what is new, and returns whether the new version may do more than the old.
    fn compare(&self, old: &ScannedVersion, new: &ScannedVersion) -> anyhow::Result<bool> {
        let compared = old.record.compare(&new.record, &new.report.behaviour);
        let links: Vec<_> = new.linked_hosts.difference(&old.linked_hosts).cloned().collect();
        terminal::print(|out| match self.output.format() {
            Format::Json => terminal::json(out, &compared.more, true),
            Format::Text => {
                writeln!(
                    out,
                    "{BOLD}{} → {}{BOLD:#}",
                    escape(&old.report.package),
                    escape(&new.report.package)
                )?;
                terminal::behaviour::update(
                    out,
                    [&old.report, &new.report],
                    &compared,
                    &links,
                    self.all,
                )
            }
        })?;
        Ok(compared.may_do_more())
    }
}
