//! What soulsieve-engine 0.3.0 adds for a program that scans, with its types. Never change this
//! file: a later release adds one.

use std::error::Error;
use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use soulsieve_engine::advisories::{Advisories, AdvisoryError, Index};
use soulsieve_engine::bulk::{BulkError, BulkScan, Finished, Input, Sink, Totals};
use soulsieve_engine::config::{Config, ConfigError};
use soulsieve_engine::hosts::{Home, Machine, Survey};
use soulsieve_engine::lock::{Capability, Comparison, Lock, Record};
use soulsieve_engine::semantic::Auditor;
use soulsieve_engine::server::{Options, Server};
use soulsieve_engine::store::{Recorder, Run};
use soulsieve_engine::trace::{Trace, TracedHit};
use soulsieve_engine::{
    Advisory, AdvisoryCollection, Base, Baseline, BaselineError, Behaviour, Deed, Dependency,
    ExclusionError, Exclusions, LoadError, McpServer, Origin, PackError, Package, Pipeline, Policy,
    Provenance, Report, Scanner, Waivers, mcp, workers,
};

pub fn reports(report: Report, behaviour: Behaviour) {
    let _: serde_json::Result<Report> = Report::from_json(&report.to_json());
    let _: (Option<String>, Vec<AdvisoryCollection>, Option<Box<Provenance>>) =
        (report.base, report.advisories, report.provenance);
    let Behaviour { deletes, grants, unknown, flows, clues, dependencies, servers, .. } = behaviour;
    let _: ([Vec<Deed>; 5], Vec<Dependency>, Vec<McpServer>) =
        ([deletes, grants, unknown, flows, clues], dependencies, servers);
}

pub fn dependencies(dependency: Dependency, server: McpServer, advisory: Advisory) {
    let Dependency { ecosystem, name, source, purl, version, range, url, advisories, .. } =
        dependency;
    let _: ([String; 3], [Option<String>; 4], Vec<Advisory>) =
        ([ecosystem, name, source], [purl, version, range, url], advisories);
    let _: [bool; 3] = [dependency.pinned, dependency.indirect, dependency.dev];
    let _: (String, [Option<String>; 3]) =
        (server.value, [server.command, server.url, server.purl]);
    let _: (String, Vec<String>, Option<String>, bool) =
        (advisory.id, advisory.aliases, advisory.fixed, advisory.malware);
}

pub fn pipeline(path: &Path, base: Base) -> Result<Pipeline, Box<dyn Error>> {
    let _: Option<ExitCode> = workers::enlist();
    let policy: Result<Policy, PackError> = Policy::load(path);
    let lock: Result<Lock, PackError> = Lock::load(path);
    let index: Result<Index, AdvisoryError> = Index::build(path, None);
    let builder = Scanner::builder().policy(policy?).lock(lock?).caching_in(Some(path.into()));
    let mut pipeline = Pipeline::from(builder.advisories(Advisories(vec![index?])).build()?);

    let config: Result<Config, ConfigError> = Config::parse("", path);
    let config = config?;
    let exclusions: Result<Exclusions, ExclusionError> = config.exclusions(&[String::new()]);
    let waivers: Result<Waivers, ConfigError> = config.waivers();
    let baseline: Result<Baseline, BaselineError> = Baseline::read(io::empty(), None);
    pipeline.exclusions = exclusions?;
    pipeline.waivers = waivers?;
    pipeline.baseline = baseline?;
    pipeline.base = Some(base);

    let package: Result<Package, LoadError> = pipeline.load(path, None);
    let report: Report = pipeline.scan(&mut package?, &Origin::of_package(path));
    pipeline.baseline = Baseline::from_iter([report]);
    Ok(pipeline)
}

pub fn locking(scanner: &Scanner, package: &Package, path: &Path) -> io::Result<()> {
    let report = scanner.scan(package);
    let record: Record = scanner.record_of(package, &report, &Origin::default());
    let comparison: Comparison = record.compare(&record, &report.behaviour);
    let _: (bool, Behaviour, Vec<Capability>) =
        (comparison.may_do_more(), comparison.more, comparison.less);
    let mut lock = Lock::default();
    lock.is_strict = true;
    lock.replace(None, [(String::new(), record)]);
    lock.save(path)
}

pub fn tracing(scanner: &Scanner, package: &Package) -> Option<Vec<TracedHit>> {
    scanner.trace("SEC001", package).map(|trace: Trace| trace.hits)
}

struct Scores(Vec<u8>);

impl Sink for Scores {
    type Item = u8;

    fn size_of(_: &u8) -> usize {
        1
    }

    fn add(&mut self, score: u8) -> ControlFlow<()> {
        self.0.push(score);
        ControlFlow::Continue(())
    }
}

pub fn bulk<'a>(
    pipeline: &'a Pipeline,
    origin: &'a Origin,
    recorder: Recorder<'a>,
    auditor: &'a Auditor<'a>,
    machine: &Machine,
) -> Result<Finished, BulkError> {
    let (input, survey): (Input, Survey) = Input::installed(machine);
    let _: Vec<Home> = survey.found;
    let mut scan = BulkScan::new(pipeline, origin);
    scan.jobs = NonZeroUsize::new(1);
    scan.recorder = Some(recorder);
    scan.auditor = Some(auditor);
    scan.max_audits = Some(1);
    let input = input.without(Arc::new(Exclusions::default()));
    let finished = scan.run(input, |_, report| report.score, &mut Scores(Vec::new()))?;
    let _: (Totals, Option<Run>) = (finished.totals, finished.run);
    BulkScan::new(pipeline, origin)
        .for_each(Input::packages(Vec::new()), |_: Report| ControlFlow::Continue(()))
}

pub fn serving(pipelines: [Pipeline; 2], server: Server, folders: &[PathBuf]) -> io::Result<()> {
    let _: bool = Options::default().trust_ids;
    let [for_http, for_mcp] = pipelines;
    server.run(for_http)?;
    mcp::serve(for_mcp, folders)
}
