//! Scans in worker processes, so that a hang, a crash or a lack of memory costs one package a part
//! of its report, and nothing else.
//!
//! A first attempt is quick, and says little about where it fails. If it does, the package is scanned
//! again in a new worker that announces each file. Whatever that one dies of is left out of the next
//! attempt, and named in the report.

use std::borrow::Cow;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use soulsieve_base::Incomplete;
use soulsieve_base::progress::{Progress, Task};
use soulsieve_matcher::RuleId;
use soulsieve_package::{FileId, Package, Subject};
use soulsieve_text::escape;
use soulsieve_worker::{Cause, Failure, Limits, TimeLimit, Worker};

use super::Scanner;
use super::builder::Recipe;
use crate::report::{Private, Report};

pub const SCAN_ROLE: &str = "scan";
/// So many single parts are left out of a package. After that, all but its small files are.
const MOST_OMISSIONS: usize = 2;
const SMALL_FILE_BYTES: usize = 64 << 10;
const SMALL_FILES_BYTES: usize = 1 << 20;
/// A file gets this share of its time in a first attempt, since a hang has to be met twice.
const FIRST_SHARE: u32 = 4;

/// The workers of one scanner. There are as many as threads have asked at once.
#[derive(Debug)]
pub(super) struct Workers {
    recipe: Recipe,
    /// What a new worker is told of earlier runs.
    quiet_files: Vec<u8>,
    idle: Mutex<Vec<Worker>>,
}

/// A package, and what of it is not to be checked.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Trimmed<'a> {
    pub(super) package: Cow<'a, Package>,
    /// The files whose code is not followed.
    pub(super) code: Vec<FileId>,
    pub(super) rules: Vec<RuleId>,
}

#[derive(Serialize, Deserialize)]
enum Request<'a> {
    Scan { batch: Cow<'a, [Trimmed<'a>]>, mode: Mode },
    RecallQuietFiles(ByteBuf),
    GiveQuietFiles,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
enum Mode {
    Quick {
        uses_every_core_from: Option<usize>,
        remembers_files: bool,
    },
    /// On one thread, and announcing each file.
    Careful,
}

/// The parent knows which to expect.
#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    /// Each report as JSON, since it leaves out fields that are empty.
    Scanned(Vec<(String, Private)>),
    QuietFiles(ByteBuf),
}

impl<'a> From<&'a Package> for Trimmed<'a> {
    fn from(package: &'a Package) -> Self {
        Self { package: Cow::Borrowed(package), code: Vec::new(), rules: Vec::new() }
    }
}

impl Workers {
    /// `None` if this program cannot be started as a worker.
    pub(super) fn new(recipe: impl FnOnce() -> Recipe) -> Option<Self> {
        soulsieve_worker::is_enabled().then(|| Self {
            recipe: recipe(),
            quiet_files: Vec::new(),
            idle: Mutex::default(),
        })
    }

    /// Lets a worker compile its rules while this process compiles its own.
    pub(super) fn start_one(&self) {
        // A failure is met again, and reported, when there is something to scan.
        self.idle().extend(self.start().ok());
    }

    pub(super) fn stop(&self) {
        self.idle().clear();
    }

    pub(super) fn recall_quiet_files(&mut self, records: Vec<u8>) {
        self.quiet_files = records;
        let request = Request::RecallQuietFiles(self.quiet_files.clone().into());
        self.idle().retain_mut(|worker| worker.ask::<ByteBuf>(&request).is_ok());
    }

    /// What each worker has learned. One that fails only costs the next run a search.
    pub(super) fn quiet_files(&self) -> Vec<Vec<u8>> {
        let mut workers = self.idle();
        let answers = workers.iter_mut().map(|worker| worker.ask(&Request::GiveQuietFiles));
        answers.flatten().map(ByteBuf::into_vec).collect()
    }

    fn start(&self) -> Result<Worker, Failure> {
        let mut worker = Worker::start(SCAN_ROLE, &self.recipe)?;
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
        trimmed: &Trimmed<'_>,
        mode: Mode,
        time: TimeLimit,
    ) -> Result<Report, Failure> {
        Ok(self.attempt_all(std::slice::from_ref(trimmed), mode, time)?.remove(0))
    }

    fn attempt_all(
        &self,
        batch: &[Trimmed<'_>],
        mode: Mode,
        time: TimeLimit,
    ) -> Result<Vec<Report>, Failure> {
        // What a worker has scanned before may be why it failed, so a careful attempt gets a new one.
        let used = if let Mode::Quick { .. } = mode { self.idle().pop() } else { None };
        let mut worker = used.map_or_else(|| self.start(), Ok)?;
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
    /// As [`Self::scan`] for each. Waking a worker costs a tenth of a small scan, so they go to it together.
    pub fn scan_all(&self, packages: &[&Package]) -> Vec<Report> {
        let together = self.workers.as_ref().filter(|_| packages.len() > 1).and_then(|workers| {
            let batch = Vec::from_iter(packages.iter().map(|&package| Trimmed::from(package)));
            workers.attempt_all(&batch, self.quick_mode(), first_time()).ok()
        });
        together.unwrap_or_else(|| packages.iter().map(|package| self.scan(package)).collect())
    }

    fn quick_mode(&self) -> Mode {
        Mode::Quick {
            uses_every_core_from: self.uses_every_core_from,
            remembers_files: self.memo.is_some(),
        }
    }

    /// The report, and what was left of the package when it could be made.
    pub(super) fn scan_in_worker<'a>(
        &self,
        workers: &Workers,
        package: &'a Package,
    ) -> (Report, Trimmed<'a>) {
        let mut trimmed = Trimmed::from(package);
        let mut time = TimeLimit::from(Limits::current());
        let mut result = workers.attempt(&trimmed, self.quick_mode(), first_time());
        if result.as_ref().is_err_and(is_of_one_part) {
            result = workers.attempt(&trimmed, Mode::Careful, time);
        }
        for _ in 0..MOST_OMISSIONS {
            let Some(failure) = result.as_ref().err().filter(|failure| is_of_one_part(failure))
            else {
                break;
            };
            if !self.leave_out_cause(&mut trimmed, failure) {
                break;
            }
            time.package =
                time.package.saturating_sub(failure.time_used).max(Duration::from_secs(1));
            result = workers.attempt(&trimmed, Mode::Careful, time);
        }
        if let Err(failure) = &result
            && !matches!(failure.cause, Cause::Cancelled | Cause::NotStarted(_))
        {
            self.name_cause(
                &mut trimmed,
                failure,
                "so no code was followed, and only small files were scanned",
            );
            keep_small_files(&mut trimmed);
            result =
                workers.attempt(&trimmed, Mode::Careful, TimeLimit { package: time.file, ..time });
        }
        match result {
            Ok(report) => (report, trimmed),
            Err(failure) => (self.give_up_on(&mut trimmed, &failure), trimmed),
        }
    }

    /// What of a package can be worked on in this process without risk.
    pub(super) fn rehearse<'a>(&self, package: &'a Package) -> Trimmed<'a> {
        match &self.workers {
            Some(workers) => self.scan_in_worker(workers, package).1,
            None => package.into(),
        }
    }

    /// False if the failure points at nothing.
    fn leave_out_cause(&self, trimmed: &mut Trimmed<'_>, failure: &Failure) -> bool {
        let Progress { task, rule } = failure.progress;
        // Memory runs out in whichever rule happens to be running.
        let rule = rule.filter(|_| failure.cause != Cause::Memory || task == Task::Package);
        let outcome = match (task, rule) {
            (Task::Code(file), _) => {
                trimmed.code.push(FileId::from_raw(file));
                "so it was scanned only as text"
            }
            // A second rule that fails is a sign that the file is to blame.
            (_, Some(rule)) if trimmed.rules.is_empty() || task == Task::Package => {
                trimmed.rules.push(RuleId::from_raw(rule));
                "so the rule was not run on this package"
            }
            (Task::Text(file), _) => {
                let rest = trimmed.package.without_text_of(|id, _| id.raw() == file);
                trimmed.package = Cow::Owned(rest);
                "so it was not scanned"
            }
            (Task::Package, _) => return false,
        };
        self.name_cause(trimmed, failure, outcome);
        true
    }

    fn name_cause(&self, trimmed: &mut Trimmed<'_>, failure: &Failure, outcome: &str) {
        let Progress { task, rule } = failure.progress;
        let rule = rule.map(RuleId::from_raw).filter(|rule| trimmed.rules.last() == Some(rule));
        let rule = rule.map(|rule| self.rules.rules[rule].definition.id.clone());
        let (file, subject) = match task {
            Task::Code(file) => (Some(file), "its code"),
            Task::Text(file) => (Some(file), "it"),
            Task::Package => (None, "the package"),
        };
        let file = file.and_then(|file| trimmed.package.files.get(FileId::from_raw(file)));
        let file = file.map(|file| escape(&file.path).into_owned());
        let cause = &failure.cause;
        let mut part = match &rule {
            Some(id) => {
                Incomplete::new(file, format!("rule {id} could not finish: it {cause}, {outcome}"))
            }
            None => Incomplete::new(file, format!("{subject} {cause}, {outcome}")),
        };
        part.rule = rule;
        trimmed.package.to_mut().unread.push(part);
    }

    /// A report that says only why there is no other.
    fn give_up_on(&self, trimmed: &mut Trimmed<'_>, failure: &Failure) -> Report {
        self.name_cause(trimmed, failure, "so nothing was checked");
        trimmed.package = Cow::Owned(trimmed.package.without_text_of(|_, _| true));
        trimmed.rules = self.rules.rules.indices().collect();
        let mut report = Report::new(&Subject::new(&trimmed.package), self.packs());
        let masks = self.masks_of([]);
        let unread = trimmed.package.unread.iter().map(|part| masks.incomplete(part));
        report.extend(Vec::new(), unread.collect());
        report
    }
}

fn first_time() -> TimeLimit {
    let whole = TimeLimit::from(Limits::current());
    TimeLimit { file: whole.file / FIRST_SHARE, ..whole }
}

/// Whether leaving one file or rule out may help.
fn is_of_one_part(failure: &Failure) -> bool {
    matches!(failure.cause, Cause::FileTime | Cause::Memory | Cause::Crash)
}

/// The smallest files go first, since an order to the agent needs little room.
fn keep_small_files(trimmed: &mut Trimmed<'_>) {
    let files = &trimmed.package.files;
    let mut by_size =
        Vec::from_iter(files.iter_enumerated().map(|(id, file)| (file.raw().len(), id)));
    by_size.sort_unstable();
    let mut total = 0;
    let first_left_out = by_size.into_iter().find(|(size, _)| {
        total += size;
        *size > SMALL_FILE_BYTES || total > SMALL_FILES_BYTES
    });
    trimmed.code = files.indices().collect();
    if let Some(first) = first_left_out {
        let rest = trimmed.package.without_text_of(|id, file| (file.raw().len(), id) >= first);
        trimmed.package = Cow::Owned(rest);
    }
}

/// The worker's side.
pub fn serve_scans() -> io::Result<()> {
    // A thread that cannot be started leaves this to the first script.
    let _ = std::thread::Builder::new().spawn(soulsieve_rules::script::prepare);
    soulsieve_worker::serve(|recipe: Recipe| {
        let mut scanner = recipe.build().map_err(io::Error::other)?;
        Ok(move |request: Request<'static>| scanner.answer(request))
    })
}

impl Scanner {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        match request {
            Request::Scan { batch, mode } => {
                soulsieve_worker::report_each_task(matches!(mode, Mode::Careful));
                self.uses_every_core_from = match mode {
                    Mode::Quick { uses_every_core_from, .. } => uses_every_core_from,
                    Mode::Careful => None,
                };
                if matches!(mode, Mode::Quick { remembers_files: true, .. }) {
                    self.remember_files();
                }
                let write = |judged| {
                    let report = self.report(judged, |_| None);
                    (report.to_json(), report.private)
                };
                Answer::Scanned(self.judge_all(&batch).into_iter().map(write).collect())
            }
            Request::RecallQuietFiles(records) => {
                self.remember_files();
                self.recall_quiet_files(records.into_vec());
                Answer::QuietFiles(ByteBuf::new())
            }
            Request::GiveQuietFiles => Answer::QuietFiles(self.quiet_files().into()),
        }
    }
}
