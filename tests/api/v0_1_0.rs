//! Every public item of soulsieve-engine 0.1.0, with its type. This compiles against that release,
//! and must compile against every later one. Never edit it: a later release gets a file of its own.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::net::SocketAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use soulsieve_engine::bulk::{Input, Shard, Standing, Summary, Totals};
use soulsieve_engine::semantic::{self, Auditor, Budget, SetupError, Suspect};
use soulsieve_engine::server::{self, Server};
use soulsieve_engine::store::{
    Cause, Change, ChangeKind, Changes, Entry, Examined, Plan, Recorder, Results, Run, Store,
    StoreError,
};
use soulsieve_engine::{
    Audit, Excerpt, Finding, Grade, Incomplete, Kind, LoadError, Location, Occurrence, Pack,
    PackError, PackInfo, Package, Pin, Problem, Related, Report, RuleInfo, Scanner, ScannerBuilder,
    Severity, Status, TrustedKey, Waiver, Waivers, escape, mcp,
};

/// Each type has these traits.
macro_rules! implements {
    ($($type:ty),+ => $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$type>();)+
    }};
}

/// The type has these fields.
macro_rules! fields {
    ($type:ty { $($field:ident: $field_type:ty),+ $(,)? }) => {
        let _ = |value: &mut $type| {
            $(let _: &mut $field_type = &mut value.$field;)+
        };
    };
}

pub fn traits() {
    implements!(Severity, Grade, Kind, Shard => Copy + Ord + Debug + Display + Send + Sync);
    implements!(Severity, Grade, Status => Copy + Eq + Hash + Debug + Display);
    implements!(Severity, Grade, Status, Kind => Serialize + DeserializeOwned);
    implements!(Finding, Location, Related, Excerpt, Incomplete, Audit, PackInfo, Waiver
        => Clone + Eq + Debug + Serialize + DeserializeOwned + Send + Sync);
    implements!(Report => Clone + PartialEq + Debug + Serialize + DeserializeOwned + Send + Sync);
    implements!(Incomplete, ChangeKind => Ord);
    implements!(PackInfo, Problem => Clone + Eq + Debug + Display);
    implements!(Package, Pack, PackError, Pin, TrustedKey, RuleInfo, Occurrence<'static>, Run, Change, Plan,
        Results<'static>, semantic::Options, server::Options => Clone + Debug + Send + Sync);
    implements!(Scanner, ScannerBuilder, Waivers, Summary, Totals, Audit, semantic::Options, server::Options
        => Default + Debug + Send + Sync);
    implements!(Store, Recorder<'static>, Changes<'static>, Entry, Examined, Suspect, Budget, Server
        => Debug + Send + Sync);
    implements!(Auditor<'static> => Send + Sync);
    implements!(Input => Send);
    implements!(Standing => Clone + Eq + Debug + for<'a> From<&'a Report>);
    implements!(Totals, Cause, ChangeKind => Copy + Eq + Debug);
    implements!(RuleInfo, Run, Cause, ChangeKind => Serialize);
    implements!(LoadError, PackError, SetupError, StoreError => Error + Send + Sync + 'static);
    implements!(PackError => From<Problem>);
    implements!(Pin, TrustedKey, Shard => FromStr<Err = String>);
}

pub fn variants(error: LoadError) {
    let _ = [Severity::Info, Severity::Warning, Severity::Error];
    let _ = [Status::Pass, Status::Warn, Status::Fail, Status::Error];
    let _ = [Kind::SoulSpec, Kind::Workspace, Kind::Skill, Kind::SoulMd];
    let _ = [Grade::Verified, Grade::LowRisk, Grade::MediumRisk, Grade::HighRisk, Grade::Blocked];
    let _ = [Cause::Content, Cause::Rules, Cause::Both, Cause::Other, Cause::Unknown];
    let _ = [ChangeKind::NewlyFailing, ChangeKind::NewlyPassing, ChangeKind::GradeMoved];
    let _ = [ChangeKind::FindingsChanged, ChangeKind::Appeared, ChangeKind::Vanished];
    let _: (&[Kind], &[Grade]) = (Kind::ALL, Grade::ALL);
    let _: Option<(PathBuf, Option<io::Error>)> = match error {
        LoadError::Unreadable { path, source, .. } => Some((path, Some(source))),
        LoadError::NotAFile(path) | LoadError::NoPackage(path) => Some((path, None)),
        _ => None,
    };
}

pub fn fields() {
    fields!(Report {
        schema_version: u32, package: String, kind: Kind, ok: bool, status: Status, score: u8,
        grade: Grade, persona_score: u8, memory_score: Option<u8>, completeness: Option<u8>,
        errors: Vec<Finding>, warnings: Vec<Finding>, info: Vec<Finding>, suppressed: Vec<Finding>,
        incomplete: Vec<Incomplete>, semantic: Option<Audit>, file_count: usize,
        rule_packs: Vec<PackInfo>, scanner_version: String, scan_duration_ms: u64, embodied_bonus: u32,
    });
    fields!(Finding {
        code: String, category: Option<String>, message: String, severity: Severity,
        file: Option<String>, line: Option<usize>, column: Option<usize>, occurrences: usize,
        locations: Vec<Location>, reason: Option<String>, replaced_by: Option<String>,
        fix: Option<String>, tags: Vec<String>,
    });
    fields!(Location {
        line: usize, column: usize, end_line: usize, end_column: usize, excerpt: Excerpt,
        severity: Option<Severity>, fingerprint: Option<String>, detail: Option<String>,
        decoded: Option<String>, reason: Option<String>, related: Option<Box<Related>>,
    });
    fields!(Occurrence<'_> { location: Option<&Location>, severity: Severity, message: &str, fingerprint: String });
    fields!(Related { file: String, location: Location });
    fields!(Excerpt { before: String, text: String, after: String });
    fields!(Incomplete { file: Option<String>, rule: Option<String>, message: String });
    fields!(Audit {
        model: String,
        digest: String,
        duration_ms: u64,
        requests: usize,
        cached_answers: usize,
        prompt_tokens: u64,
        answer_tokens: u64,
        dropped_findings: usize,
    });
    fields!(PackInfo { name: String, version: String, digest: String });
    fields!(PackError { problems: Vec<Problem> });
    fields!(Problem { message: String, path: PathBuf, location: Option<Box<Location>> });
    fields!(RuleInfo {
        id: String, pack: String, severity: Severity, status: String, replaced_by: Option<String>,
        title: String, why: String, fix: String, tags: Vec<String>, logic: String,
        flags: Vec<String>, passes: Vec<String>,
    });
    fields!(Waiver { rule: String, package: Option<String>, path: Option<String>, fingerprint: String, reason: String });
    fields!(Totals { packages: usize, unclaimed_files: usize, in_other_shards: usize });
    fields!(Standing { package: String, status: Status, score: u8, codes: Vec<String>, unchecked: Option<Incomplete> });
    fields!(Examined { report: Report });
    fields!(Change { package: String, kind: ChangeKind, cause: Cause, before: Option<Report>, after: Option<Report> });
    fields!(Run {
        id: i64, input: String, shard: Option<String>, started: String, finished: Option<String>,
        rule_packs: Vec<PackInfo>, model: Option<String>, packages: usize, failed: usize,
        incomplete: usize, reused: usize, unclaimed_files: usize,
    });
    fields!(semantic::Options {
        servers: Vec<String>, model: Option<String>, context_tokens: usize, timeout: Duration,
        requests_per_server: NonZeroUsize, allow_errors: bool, cache_folder: Option<PathBuf>,
    });
    fields!(server::Options {
        api_keys: Vec<String>, rate_limit: Option<NonZeroU32>, rate_window: Duration,
        timeout: Duration, jobs: NonZeroUsize, max_connections: NonZeroU32, kind: Option<Kind>,
    });
}

pub fn scanning(path: &Path, key: TrustedKey, pin: Pin) -> Result<(), Box<dyn Error>> {
    let _: Result<Pack, PackError> = Pack::load(path);
    let _: Result<Pack, PackError> = Pack::load_signed(path, &[key]);
    let _: Vec<Pack> = Pack::built_in();
    let pack: Pack = Pack::from_yaml("")?;
    let _: &PackInfo = pack.info();
    let builder: ScannerBuilder = Scanner::builder().pack(pack).default_rules(true).pin(pin);
    let _: Result<Scanner, PackError> = builder.disable("A").regrade("B", Severity::Info).build();
    let scanner: Scanner = Scanner::new();
    let _: (Vec<PackInfo>, usize, String) =
        (scanner.packs(), scanner.rule_count(), scanner.redact(""));
    let _: (Vec<RuleInfo>, Option<RuleInfo>) = (scanner.rules(), scanner.rule(""));
    let _: Option<&str> = scanner.rule_title("");

    let _: Result<Package, LoadError> = Package::load(path, Kind::marked_by(["SOUL.md"]));
    let package: Package = Package::from_files::<&str, &str>("p", []).with_kind(Kind::Skill);
    let _: (&str, &'static str) = (package.name(), package.kind().as_str());
    let mut report: Report = scanner.scan(&package);
    for finding in report.findings() {
        let _: (&str, Vec<Occurrence<'_>>) = (finding.rule(), finding.each_occurrence().collect());
    }
    let _: std::borrow::Cow<'_, str> = escape("");

    let written: Result<Vec<Waiver>, String> =
        Waiver::for_report(&report, "p", "why", Some("2030-01-31"));
    let waivers: Result<Waivers, String> = Waivers::new(written?);
    let waivers = waivers?;
    let _: bool = waivers.apply(&mut report, &[String::new()]);
    let _: bool = waivers.unused().any(Waiver::has_expired);
    Ok(())
}

pub fn bulk(path: &Path, shard: Shard, standing: Standing) {
    let _: Result<Input, LoadError> = Input::open(path);
    let _: (usize, bool) = (Input::jsonl(io::empty()).count(), shard.holds(""));
    let input = Input::packages(Vec::new()).with_shard(shard).with_kind(Kind::Skill).unbatched();
    let _: io::Result<Totals> =
        input.for_each(NonZeroUsize::new(1), |_: Package| 1, |_: u8| ControlFlow::Continue(()));
    let mut summary = Summary::default();
    summary.add(standing);
    let _: [usize; 3] = [
        summary.with_grade(Grade::Blocked),
        summary.with_status(Status::Fail),
        summary.incomplete(),
    ];
    let _: (Vec<(&str, usize)>, &[Standing]) = (summary.commonest_rules(), summary.worst());
}

pub fn auditing(scanner: &Scanner, package: Package) -> Result<Plan, SetupError> {
    let auditor: Auditor<'_> = Auditor::new(scanner, semantic::Options::default())?;
    let _: (Option<&str>, &[String], usize) =
        (auditor.model(), auditor.notes(), auditor.capacity());
    let _: Report = auditor.scan(&package);
    let mut budget = Budget::new(1);
    let _: Option<(Package, Report)> = budget.offer(auditor.triage(package));
    let _: Vec<Package> = budget.into_packages();
    Ok(Plan::with_model("input", &auditor))
}

pub fn storing(
    path: &Path,
    scanner: &Scanner,
    package: &Package,
    shard: Shard,
) -> Result<(), StoreError> {
    let _: Store = Store::open(path)?;
    let store: Store = Store::open_to_write(path)?;
    let plan: Plan = Plan::new("input", scanner).with_shard(shard);
    let mut recorder: Recorder<'_> = store.start(&plan)?;
    let results: Results<'_> = recorder.results();
    let _: Option<Examined> = results.reuse(package);
    let entry: Entry = results.reuse_or(package, || scanner.scan(package)).into_entry();
    recorder.record(entry)?;
    let run: Run = recorder.finish(0)?;
    store.start(&plan)?.discard()?;
    let _: (Vec<Run>, Run, Run) = (store.runs()?, store.run(1)?, store.latest(Some(&run))?);
    let _: (Option<&str>, usize, Run) =
        (run.rule_title(""), store.prune(1)?, store.import(&[path], Some(1))?);
    store.for_each_report(&run, |_: Report| ControlFlow::Continue(()))?;
    let changes: Changes<'_> = store.diff(&run, &run)?;
    changes.for_each(|change: Change| {
        let _: (bool, Vec<&str>, Vec<&str>) =
            (change.is_a_new_failure(), change.gained(), change.lost());
        ControlFlow::Continue(())
    })
}

pub fn serving(address: SocketAddr, folders: &[PathBuf]) -> io::Result<()> {
    let server: Server = Server::bind(address, server::Options::default())?;
    let _: SocketAddr = server.address()?;
    server.run(Scanner::new())?;
    mcp::serve(Scanner::new(), folders)
}
