//! Scans in worker processes, so that a hang, a crash or a lack of memory costs one package a part
//! of its report, and nothing else.
//!
//! The first attempt is quick, and says little about where it fails. After a failure, the package
//! is scanned again in a new worker that announces each file. The file or rule that kills that
//! worker is left out of the next attempt, and named in the report.

use std::borrow::Cow;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_bytes::ByteBuf;
use soulsieve_base::Incomplete;
use soulsieve_base::progress::{Progress, Task};
use soulsieve_matcher::RuleId;
use soulsieve_package::{FileId, Package, Subject};
use soulsieve_text::escape;
use soulsieve_worker::{Cause, Failure, Limits, TimeLimit, Worker};

use super::Scanner;
use super::input::ScanInput;
use super::protocol::{Mode, Request, SCAN_ROLE, WorkerConfig};
use crate::report::{Private, Report};

/// At most this many files or rules are left out of a package one by one. After that, only its
/// small files are scanned.
const MOST_OMISSIONS: usize = 2;
const SMALL_FILE_BYTES: usize = 64 << 10;
const SMALL_FILES_BYTES: usize = 1 << 20;
/// In a first attempt, a file's time limit is divided by this, because a file that hangs is scanned
/// twice.
const FIRST_ATTEMPT_DIVISOR: u32 = 4;

/// The worker processes of one scanner. The pool grows to the number of threads that scan at once.
#[derive(Debug)]
pub(super) struct WorkerPool {
    config: WorkerConfig,
    /// The quiet files of earlier runs, which every new worker is told of.
    quiet_files: Vec<u8>,
    idle: Mutex<Vec<Worker>>,
}

impl WorkerPool {
    /// `None` if this program cannot be started as a worker.
    pub(super) fn new(config: impl FnOnce() -> WorkerConfig) -> Option<Self> {
        soulsieve_worker::is_enabled().then(|| Self {
            config: config(),
            quiet_files: Vec::new(),
            idle: Mutex::default(),
        })
    }

    /// Lets a worker compile its rules while this process compiles its own.
    pub(super) fn start_one(&self) {
        // A failure is met again, and reported, when there is something to scan.
        if let Ok(worker) = self.start() {
            self.idle().push(worker);
        }
    }

    pub(super) fn stop(&self) {
        self.idle().clear();
    }

    pub(super) fn recall_quiet_files(&mut self, records: Vec<u8>) {
        self.quiet_files = records;
        let request = Request::RecallQuietFiles(self.quiet_files.clone().into());
        self.idle().retain_mut(|worker| worker.ask::<ByteBuf>(&request).is_ok());
    }

    /// The quiet files that each worker has found. A worker that fails to answer only costs the
    /// next run a search.
    pub(super) fn quiet_files(&self) -> Vec<Vec<u8>> {
        let mut workers = self.idle();
        let answers = workers.iter_mut().map(|worker| worker.ask(&Request::GiveQuietFiles));
        answers.flatten().map(ByteBuf::into_vec).collect()
    }

    fn start(&self) -> Result<Worker, Failure> {
        let mut worker = Worker::start(SCAN_ROLE, &self.config)?;
        if !self.quiet_files.is_empty() {
            worker.ask::<ByteBuf>(&Request::RecallQuietFiles(self.quiet_files.clone().into()))?;
        }
        Ok(worker)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn attempt(
        &self,
        input: &ScanInput<'_>,
        mode: Mode,
        time: TimeLimit,
    ) -> Result<Report, Failure> {
        Ok(self.attempt_all(std::slice::from_ref(input), mode, time)?.remove(0))
    }

    fn attempt_all(
        &self,
        batch: &[ScanInput<'_>],
        mode: Mode,
        time: TimeLimit,
    ) -> Result<Vec<Report>, Failure> {
        // What a worker has scanned before may be why it failed, so a careful attempt gets a new
        // one.
        let idle_worker = if let Mode::Quick { .. } = mode { self.idle().pop() } else { None };
        let mut worker = match idle_worker {
            Some(worker) => worker,
            None => self.start()?,
        };
        worker.begin_package(time);
        let answers: Vec<(String, Private)> =
            worker.ask(&Request::Scan { batch: batch.into(), mode })?;
        self.idle().push(worker);
        let report = |(json, private): (String, _)| {
            Ok(Report { private, ..Report::from_json(&json).map_err(io::Error::from)? })
        };
        answers.into_iter().map(report).collect()
    }
}

impl Scanner {
    /// Scans each package as [`Self::scan`] does. The packages go to a worker together, because
    /// waking a worker costs a tenth of a small scan.
    pub fn scan_all(&self, packages: &[&Package]) -> Vec<Report> {
        if let Some(workers) = &self.workers
            && packages.len() > 1
        {
            let batch: Vec<_> = packages.iter().map(|&package| ScanInput::from(package)).collect();
            if let Ok(reports) =
                workers.attempt_all(&batch, self.quick_mode(), first_attempt_limit())
            {
                return reports;
            }
        }
        packages.iter().map(|package| self.scan(package)).collect()
    }

    fn quick_mode(&self) -> Mode {
        Mode::Quick {
            uses_every_core_from: self.uses_every_core_from,
            remembers_files: self.file_cache.is_some(),
        }
    }

    /// Returns the report, and the input with which the last attempt was made.
    pub(super) fn scan_in_worker<'a>(
        &self,
        workers: &WorkerPool,
        package: &'a Package,
    ) -> (Report, ScanInput<'a>) {
        let mut input = ScanInput::from(package);
        let mut time = TimeLimit::from(Limits::current());
        let mut result = workers.attempt(&input, self.quick_mode(), first_attempt_limit());
        if result.as_ref().is_err_and(may_be_due_to_one_part) {
            result = workers.attempt(&input, Mode::Careful, time);
        }
        for _ in 0..MOST_OMISSIONS {
            let Err(failure) = &result else { break };
            if !may_be_due_to_one_part(failure) || !self.leave_out_cause(&mut input, failure) {
                break;
            }
            time.package =
                time.package.saturating_sub(failure.time_used).max(Duration::from_secs(1));
            result = workers.attempt(&input, Mode::Careful, time);
        }
        if let Err(failure) = &result
            && !matches!(failure.cause, Cause::Cancelled | Cause::NotStarted(_))
        {
            self.record_failure(
                &mut input,
                failure,
                "so no code was followed, and only small files were scanned",
            );
            keep_small_files(&mut input);
            result =
                workers.attempt(&input, Mode::Careful, TimeLimit { package: time.file, ..time });
        }
        match result {
            Ok(report) => (report, input),
            Err(failure) => (self.give_up_on(&mut input, &failure), input),
        }
    }

    /// Scans the package in a worker first, to learn which parts of it this process can work on
    /// without risk.
    pub(super) fn dry_run<'a>(&self, package: &'a Package) -> ScanInput<'a> {
        match &self.workers {
            Some(workers) => self.scan_in_worker(workers, package).1,
            None => package.into(),
        }
    }

    /// Takes the file or rule that caused a failure out of the input. Returns false if the failure
    /// points at neither.
    fn leave_out_cause(&self, input: &mut ScanInput<'_>, failure: &Failure) -> bool {
        let Progress { task, rule } = failure.progress;
        // A lack of memory is not blamed on a rule, since it strikes whichever rule happens to run.
        let rule = rule.filter(|_| failure.cause != Cause::Memory || task == Task::Package);
        let outcome = match (task, rule) {
            (Task::Code(file), _) => {
                input.skipped_code.push(FileId::from_raw(file));
                "so it was scanned only as text"
            }
            // A second rule that fails is a sign that the file is to blame.
            (_, Some(rule)) if input.skipped_rules.is_empty() || task == Task::Package => {
                input.skipped_rules.push(RuleId::from_raw(rule));
                "so the rule was not run on this package"
            }
            (Task::Text(file), _) => {
                let rest = input.package.without_text_of(|id, _| id.raw() == file);
                input.package = Cow::Owned(rest);
                "so it was not scanned"
            }
            (Task::Package, _) => return false,
        };
        self.record_failure(input, failure, outcome);
        true
    }

    /// Notes in the package what failed and with what `outcome`, for the report's `incomplete`.
    fn record_failure(&self, input: &mut ScanInput<'_>, failure: &Failure, outcome: &str) {
        let Progress { task, rule } = failure.progress;
        let rule =
            rule.map(RuleId::from_raw).filter(|rule| input.skipped_rules.last() == Some(rule));
        let rule = rule.map(|rule| self.rules.rules[rule].definition.id.clone());
        let (file, subject) = match task {
            Task::Code(file) => (Some(file), "its code"),
            Task::Text(file) => (Some(file), "it"),
            Task::Package => (None, "the package"),
        };
        let file = file.and_then(|file| input.package.files.get(FileId::from_raw(file)));
        let file = file.map(|file| escape(&file.path).into_owned());
        let cause = &failure.cause;
        let mut part = match &rule {
            Some(id) => {
                Incomplete::new(file, format!("rule {id} could not finish: it {cause}, {outcome}"))
            }
            None => Incomplete::new(file, format!("{subject} {cause}, {outcome}")),
        };
        part.rule = rule;
        input.package.to_mut().unread.push(part);
    }

    /// A report that says only why the package could not be scanned.
    fn give_up_on(&self, input: &mut ScanInput<'_>, failure: &Failure) -> Report {
        self.record_failure(input, failure, "so nothing was checked");
        input.package = Cow::Owned(input.package.without_text_of(|_, _| true));
        input.skipped_rules = self.rules.rules.indices().collect();
        let mut report = Report::new(&Subject::new(&input.package), self.packs());
        let masks = self.masks_of([]);
        let unread = input.package.unread.iter().map(|part| masks.incomplete(part));
        report.extend(Vec::new(), unread.collect());
        report
    }
}

fn first_attempt_limit() -> TimeLimit {
    let whole = TimeLimit::from(Limits::current());
    TimeLimit { file: whole.file / FIRST_ATTEMPT_DIVISOR, ..whole }
}

/// Whether leaving one file or rule out may help.
fn may_be_due_to_one_part(failure: &Failure) -> bool {
    matches!(failure.cause, Cause::FileTime | Cause::Memory | Cause::Crash)
}

/// Skips all code, and drops the text of all but the smallest files. Those are kept because an
/// instruction to the agent needs little room.
fn keep_small_files(input: &mut ScanInput<'_>) {
    let files = &input.package.files;
    let mut by_size: Vec<_> =
        files.iter_enumerated().map(|(id, file)| (file.raw().len(), id)).collect();
    by_size.sort_unstable();
    let mut total = 0;
    let first_left_out = by_size.into_iter().find(|(size, _)| {
        total += size;
        *size > SMALL_FILE_BYTES || total > SMALL_FILES_BYTES
    });
    input.skipped_code = files.indices().collect();
    if let Some(first) = first_left_out {
        let rest = input.package.without_text_of(|id, file| (file.raw().len(), id) >= first);
        input.package = Cow::Owned(rest);
    }
}
