//! `soulsieve gate`: answers a host that asks whether to install a package. A package that cannot
//! be checked in full is blocked.

mod answer;
mod openclaw;

use std::path::{Path, PathBuf};

use answer::{Answer, Decision, needs_confirmation};
use openclaw::{PROTOCOL_VERSION, Request};
use serde_json::json;
use soulsieve_engine::{Kind, LoadError, Origin, Report};

use super::scan::LARGE_PACKAGE;
use crate::approval::ApprovalOptions;
use crate::options::{RuleOptions, Setup};
use crate::outcome::{Gate, Outcome};
use crate::terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Answer a request of OpenClaw's security.installPolicy.exec, on standard input
    Openclaw(GateOptions),
    /// Act as a command scanner of ClawScan
    Clawscan {
        /// ClawScan's {{target}}
        target: PathBuf,
        #[command(flatten)]
        options: GateOptions,
    },
}

#[derive(clap::Args)]
pub struct GateOptions {
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    approval: ApprovalOptions,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(command: Command) -> anyhow::Result<Outcome> {
    let (answer, outcome) = match command {
        Command::Openclaw(options) => {
            let request = Request::read();
            let can_ask = request.as_ref().is_ok_and(Request::can_ask);
            let scanned = request
                .and_then(|request| options.scan(&request.source_path, &request.origin(), true));
            let (answer, _) = options.decide(&scanned, can_ask);
            let mut answer = json!(answer);
            answer["protocolVersion"] = PROTOCOL_VERSION.into();
            // OpenClaw takes any other status for a failure, and would not show the reason.
            (answer, Outcome::Passed)
        }
        Command::Clawscan { target, options } => {
            let scanned = options.scan(&target, &Origin::of_package(&target), false);
            let (answer, outcome) = options.decide(&scanned, false);
            // ClawScan applies no gate to a scanner that prints no JSON, so even an error is an answer.
            let mut answer = json!(answer);
            answer["report"] = json!(scanned.ok());
            (answer, outcome)
        }
    };
    terminal::print(|out| terminal::json(out, &answer, false)).map(|()| outcome)
}

impl GateOptions {
    fn scan(
        &self,
        path: &Path,
        origin: &Origin,
        is_staged_by_the_host: bool,
    ) -> anyhow::Result<Report> {
        let config = self.rules.config.load()?;
        let approvals = self.approval.load(&config)?;
        let Setup { mut pipeline, config } = self.rules.setup_with(config, approvals)?;
        pipeline.scanner.use_every_core_from(LARGE_PACKAGE);
        pipeline.exclusions = config.exclusions(&[])?;
        pipeline.exclusions.spares_hosts_links = is_staged_by_the_host;
        let package = match pipeline.load(path, None) {
            // A plugin's dependencies come without a manifest.
            Err(LoadError::NoPackage(_)) => pipeline.load(path, Some(Kind::Plugin)),
            loaded => loaded,
        }?;
        // A host stages a package in a folder whose name the host chooses.
        Ok(pipeline.scan(&mut package.without_folder_name(), origin))
    }

    fn decide(&self, scanned: &anyhow::Result<Report>, can_ask: bool) -> (Answer, Outcome) {
        let report = match scanned {
            Ok(report) => report,
            Err(error) => return (Answer::unchecked(error), Outcome::Unchecked),
        };
        let outcome = self.gate.outcome_of(report);
        let decision = match outcome {
            Outcome::Passed if can_ask && report.warnings.iter().any(needs_confirmation) => {
                Decision::Warn
            }
            Outcome::Passed => Decision::Allow,
            _ => Decision::Block,
        };
        (Answer::new(decision, report, self.gate.failure_reason(report)), outcome)
    }
}
