//! `soulsieve gate`: answers a host that asks whether to install a package. Whatever keeps a package
//! from being checked in full blocks it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use soulsieve_engine::internals::Origin;
use soulsieve_engine::{Kind, LoadError, Package, Report, Severity};

use crate::options::RuleOptions;
use crate::outcome::{Gate, Outcome};
use crate::terminal;
use crate::terminal::report::{counts, threat, unchecked};

const PROTOCOL_VERSION: u32 = 1;
/// OpenClaw's own limits on a request and on an answer.
const REQUEST_BYTES: u64 = 256 << 10;
const MOST_FINDINGS: usize = 100;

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
    rules: RuleOptions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    protocol_version: u32,
    source_path: PathBuf,
}

pub fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Openclaw(options) => {
            let scanned = requested_path().and_then(|path| options.scan(&path));
            let (mut answer, _) = options.decide(&scanned);
            answer["protocolVersion"] = PROTOCOL_VERSION.into();
            // OpenClaw takes any other status for a failure, and would not show the reason.
            terminal::print(|out| terminal::json(out, &answer, false)).map(|()| Outcome::Passed)
        }
        Command::Clawscan { target, options } => {
            let scanned = options.scan(&target);
            let (mut answer, outcome) = options.decide(&scanned);
            answer["report"] = json!(scanned.ok());
            // ClawScan applies no gate to a scanner that prints no JSON, so even an error is an answer.
            terminal::print(|out| terminal::json(out, &answer, false)).map(|()| outcome)
        }
    }
}

fn requested_path() -> anyhow::Result<PathBuf> {
    let request: Request = serde_json::from_reader(io::stdin().lock().take(REQUEST_BYTES))
        .context("the request is not understood")?;
    ensure!(
        request.protocol_version == PROTOCOL_VERSION,
        "protocol version {} is not supported",
        request.protocol_version
    );
    ensure!(request.source_path.is_absolute(), "the request's sourcePath is not absolute");
    Ok(request.source_path)
}

impl Options {
    fn scan(&self, path: &Path) -> anyhow::Result<Report> {
        let setup = self.rules.setup()?;
        let exclusions = setup.config.exclusions(&[])?;
        let package = match Package::load_without(path, None, &exclusions) {
            // A plugin's dependencies come without a manifest.
            Err(LoadError::NoPackage(_)) => {
                Package::load_without(path, Some(Kind::Plugin), &exclusions)
            }
            loaded => loaded,
        };
        let mut package = package?;
        // Hosts stage a package in a folder of their own naming.
        package.skill_folder = None;
        let mut report = setup.scanner.scan(&package);
        setup.waivers.apply_alone(&mut report, &Origin::of_package(path));
        Ok(report)
    }

    fn decide(&self, scanned: &anyhow::Result<Report>) -> (Value, Outcome) {
        let report = match scanned {
            Ok(report) => report,
            Err(error) => {
                return (
                    json!({ "decision": "block", "reason": format!("soulsieve could not check it: {error:#}") }),
                    Outcome::Unchecked,
                );
            }
        };
        let outcome = self.gate.judge(report);
        let decision = if outcome == Outcome::Passed { "allow" } else { "block" };
        let reason = format!("soulsieve: threat {}, {}", threat(report.threat).1, counts(report));
        (json!({ "decision": decision, "reason": reason, "findings": findings(report) }), outcome)
    }
}

fn findings(report: &Report) -> Vec<Value> {
    let found = report.errors.iter().chain(&report.warnings).map(|finding| {
        let severity = if finding.severity == Severity::Error { "critical" } else { "warn" };
        let mut entry =
            json!({ "ruleId": finding.rule(), "severity": severity, "message": finding.message });
        finding.file.iter().for_each(|file| entry["file"] = file.as_str().into());
        finding.line.iter().for_each(|&line| entry["line"] = line.into());
        entry
    });
    let unread = report.incomplete.iter().map(|part| json!({ "ruleId": "INCOMPLETE", "severity": "critical", "message": unchecked(part) }));
    found.chain(unread).take(MOST_FINDINGS).collect()
}
