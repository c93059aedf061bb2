//! `soulsieve gate`: answers a host that asks whether to install a package. Whatever keeps a package
//! from being checked in full blocks it.

mod answer;
mod openclaw;

use std::path::{Path, PathBuf};

use answer::{Answer, Decision, calls_for_asking};
use openclaw::{PROTOCOL_VERSION, Request};
use serde_json::json;
use soulsieve_engine::Origin;
use soulsieve_engine::{Kind, LoadError, Report};

use super::scan::LARGE_PACKAGE;
use crate::approval::ApprovalOptions;
use crate::options::{RuleOptions, Setup};
use crate::outcome::{Gate, Outcome};
use crate::terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Answer a request of OpenClaw's security.installPolicy.exec, on standard input
    Openclaw(Options),
    /// Act as a command scanner of ClawScan
    Clawscan {
        /// ClawScan's {{target}}
        target: PathBuf,
        #[command(flatten)]
        options: Options,
    },
}

#[derive(clap::Args)]
pub struct Options {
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
            let scanned = request.and_then(|it| options.scan(&it.source_path, &it.origin(), true));
            let mut answer = json!(options.decide(&scanned, can_ask).0);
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

impl Options {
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
        // Hosts stage a package in a folder of their own naming.
        Ok(pipeline.scan(&mut package.without_folder_name(), origin))
    }

    fn decide(&self, scanned: &anyhow::Result<Report>, can_ask: bool) -> (Answer, Outcome) {
        let report = match scanned {
            Ok(report) => report,
            Err(error) => return (Answer::unchecked(error), Outcome::Unchecked),
        };
        let outcome = self.gate.judge(report);
        let decision = match outcome {
            Outcome::Passed if can_ask && report.warnings.iter().any(calls_for_asking) => {
                Decision::Warn
            }
            Outcome::Passed => Decision::Allow,
            _ => Decision::Block,
        };
        (Answer::new(decision, report, self.gate.objection(report)), outcome)
    }
}
