//! Finds the packages of a folder tree, an archive or a stream, and hands them to threads, in
//! bounded memory. It knows nothing of what is done with them.

#![warn(unreachable_pub)]

mod installed;
mod open_package;
mod references;
mod settings;
mod shard;
mod shared_files;
mod threads;
mod tree;

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use installed::Survey;
pub use shard::Shard;
use shared_files::SharedFiles;
use soulsieve_package::{
    Archive, Entry, EntryType, Exclusions, JsonlLine, Kind, LoadError, OnDisk, Package, Scope,
    jsonl_lines,
};
pub use threads::{Event, MOST_AHEAD};
use tree::Tree;

/// Small packages are taken in batches of up to this many, until a batch has `BATCH_BYTES`.
const MOST_IN_BATCH: usize = 32;
const BATCH_BYTES: u64 = 256 << 10;

/// Where the packages of a bulk scan come from.
pub struct Input {
    source: JobSource,
    kind: Option<Kind>,
    shard: Option<Shard>,
    /// The names of the only packages to read, if the input is restricted.
    only: Option<HashSet<String>>,
    exclusions: Arc<Exclusions>,
    most_in_batch: usize,
}

/// Where an input's jobs come from.
enum JobSource {
    Tree(Box<Tree>),
    Stream(Box<dyn Iterator<Item = Job> + Send>),
}

/// A package that has been found but not yet read.
enum Job {
    Folder { name: String, folder: PathBuf, entries: Vec<Entry>, kind: Option<Kind> },
    Soul { name: String, soul: Entry, shared_files: Arc<SharedFiles> },
    Archive { name: String, path: PathBuf, format: Archive },
    Line(JsonlLine),
    Loaded(Package),
    Unreadable { name: String, why: String },
}

/// What an [`Input`] held.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// How many packages were handed over.
    pub packages: usize,
    /// How many files of a folder tree belong to no package, and so were not scanned.
    pub unclaimed_files: usize,
    /// How many packages were left to other shards.
    pub in_other_shards: usize,
}

impl Input {
    /// Opens a folder tree, an archive, or a JSONL file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let opened = if path.is_dir() {
            Tree::open(path).map(|tree| Self::new(JobSource::Tree(tree.into())))
        } else if let Some(format) = Archive::named(&path.to_string_lossy()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let job = path.canonicalize().map(|path| Job::Archive { name, path, format });
            job.map(|job| Self::new(JobSource::Stream(Box::new(std::iter::once(job)))))
        } else {
            fs::File::open(path).map(Self::jsonl)
        };
        opened.map_err(|source| LoadError::unreadable(path, source))
    }

    /// Opens several folder trees and archives. Each package's name begins with the path that it
    /// was found by.
    pub fn open_all(paths: &[PathBuf]) -> Result<Self, LoadError> {
        let mut entries = Vec::new();
        for given in paths {
            let path =
                given.canonicalize().map_err(|source| LoadError::unreadable(given, source))?;
            let tidied: PathBuf = given.components().collect();
            let name = tidied.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let is = if path.is_dir() { EntryType::Folder } else { EntryType::File };
            entries.push(Entry { name, is, path });
        }
        Ok(Self::new(JobSource::Tree(Tree::of_entries(entries).into())))
    }

    /// Leaves the excluded files out of every package.
    #[must_use]
    pub fn without(mut self, exclusions: Arc<Exclusions>) -> Self {
        if let JobSource::Tree(tree) = &mut self.source {
            tree.exclusions = exclusions.clone();
        }
        Self { exclusions, ..self }
    }

    /// Reads JSON lines, each `{"id": "...", "files": {"SOUL.md": "text"}}`.
    pub fn jsonl(reader: impl Read + Send + 'static) -> Self {
        Self::new(JobSource::Stream(Box::new(jsonl_lines(reader).map(Job::Line))))
    }

    /// Takes packages that the caller has made.
    pub fn packages(packages: impl IntoIterator<Item = Package, IntoIter: Send + 'static>) -> Self {
        Self::new(JobSource::Stream(Box::new(packages.into_iter().map(Job::Loaded))))
    }

    fn new(source: JobSource) -> Self {
        Self {
            source,
            kind: None,
            shard: None,
            only: None,
            exclusions: Arc::default(),
            most_in_batch: MOST_IN_BATCH,
        }
    }

    /// Leaves out the packages of other shards, without reading their files.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Leaves out all packages but those of these names, without reading their files.
    #[must_use]
    pub fn only(self, names: HashSet<String>) -> Self {
        Self { only: Some(names), ..self }
    }

    /// Treats every package as `kind`.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Hands the packages to the threads one by one, for work that takes long on each.
    #[must_use]
    pub fn unbatched(self) -> Self {
        Self { most_in_batch: 1, ..self }
    }

    /// How many packages there are, without reading or parsing them.
    pub fn count(self) -> usize {
        self.source.filter(|job| job.is_in(self.shard)).count()
    }

    /// The packages' names, without reading their files.
    pub fn names(self) -> HashSet<String> {
        self.source.map(|job| job.name()).collect()
    }

    /// Reads each package and calls `work` on it, on `jobs` threads (by default one a core, if
    /// memory allows). The results go to `deliver` in the input's order, until it breaks.
    ///
    /// A package that cannot be read is handed over too: scanning it gives an incomplete report.
    pub fn for_each<T: Send>(
        self,
        jobs: Option<NonZeroUsize>,
        work: impl Fn(Package) -> T + Sync,
        mut deliver: impl FnMut(T) -> ControlFlow<()>,
    ) -> std::io::Result<Totals> {
        let work = |packages: Vec<Package>| packages.into_iter().map(&work).collect();
        self.unbatched().run(jobs, work, size_of_val, |event| match event {
            Event::Next(result) => deliver(result),
            _ => ControlFlow::Continue(()),
        })
    }

    /// Works as [`Self::for_each`] does, for a caller that also wants results as they finish, and
    /// whose `work` takes several packages at once. `weigh` gives a result's size in bytes.
    #[doc(hidden)]
    pub fn run<T: Send>(
        mut self,
        jobs: Option<NonZeroUsize>,
        work: impl Fn(Vec<Package>) -> Vec<T> + Sync,
        weigh: fn(&T) -> usize,
        mut on_event: impl FnMut(Event<'_, T>) -> ControlFlow<()>,
    ) -> std::io::Result<Totals> {
        let threads = jobs.map_or_else(soulsieve_worker::workers_that_fit, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(std::io::Error::other)?;
        let scope =
            if let JobSource::Tree(tree) = &self.source { Some(tree.scope.clone()) } else { None };
        let mut in_other_shards = 0;
        // A filtered stream is not batched, since the line after a skipped line may be long in
        // coming.
        let most_in_batch = match self.source {
            JobSource::Stream(_) if self.shard.is_some() || self.only.is_some() => 1,
            _ => self.most_in_batch,
        };
        let selected = self.source.by_ref().filter(|job| {
            let is_in_shard = job.is_in(self.shard);
            in_other_shards += usize::from(!is_in_shard);
            is_in_shard && self.only.as_ref().is_none_or(|names| names.contains(&job.name()))
        });
        let mut packages = 0;
        let load = |job: Job| job.load_safely(self.kind, &self.exclusions, scope.as_deref());
        let do_jobs = |jobs: &mut dyn Iterator<Item = Job>| {
            work_safely(next_batch(jobs, most_in_batch, load), &work)
        };
        threads::run(&pool, selected, Job::is_next_ready, do_jobs, weigh, |event| {
            packages += usize::from(matches!(event, Event::Next(_)));
            on_event(event)
        });
        let unclaimed_files =
            if let JobSource::Tree(tree) = self.source { tree.unclaimed_files() } else { 0 };
        Ok(Totals { packages, unclaimed_files, in_other_shards })
    }
}

impl Iterator for JobSource {
    type Item = Job;

    fn next(&mut self) -> Option<Job> {
        match self {
            Self::Tree(tree) => tree.next(),
            Self::Stream(jobs) => jobs.next(),
        }
    }
}

impl Job {
    fn is_in(&self, shard: Option<Shard>) -> bool {
        shard.is_none_or(|shard| shard.holds(&self.name()))
    }

    fn name(&self) -> String {
        match self {
            Self::Line(line) => line.name(),
            Self::Folder { name, .. }
            | Self::Soul { name, .. }
            | Self::Archive { name, .. }
            | Self::Unreadable { name, .. }
            | Self::Loaded(Package { name, .. }) => name.clone(),
        }
    }

    /// Whether the next job can be had without waiting for whoever sends the jobs.
    fn is_next_ready(&self) -> bool {
        match self {
            Self::Line(line) => line.is_followed,
            Self::Loaded(_) => false,
            _ => true,
        }
    }

    /// Reads the package. A panic gives an unreadable package instead.
    fn load_safely(
        self,
        kind: Option<Kind>,
        exclusions: &Exclusions,
        scope: Option<&Scope>,
    ) -> Package {
        // A line is named by its number here, since finding its real name would cost a parse.
        let name = match &self {
            Self::Line(line) => format!("line {}", line.number),
            other => other.name(),
        };
        let attempt = catch_unwind(AssertUnwindSafe(|| {
            let mut package = self.load(exclusions, scope);
            package.exclude(exclusions);
            if package.whole
                && let Some(kind) = kind
            {
                package.kind = kind;
            }
            package
        }));
        attempt.unwrap_or_else(|_| failed(name))
    }

    fn load(self, exclusions: &Exclusions, scope: Option<&Scope>) -> Package {
        match self {
            Self::Folder { name, folder, entries, kind } => {
                let on_disk = OnDisk { folder: &folder, scope, exclusions };
                let package = Package::from_entries(name, entries, &on_disk);
                match kind {
                    Some(kind) => package.with_kind(kind),
                    None => package,
                }
            }
            Self::Soul { name, soul, shared_files } => {
                let folder = soul.path.with_file_name(".");
                shared_files.package_of(name, soul, &OnDisk { folder: &folder, scope, exclusions })
            }
            Self::Archive { name, path, format } => format.unpack(name, &path),
            Self::Line(line) => line.into_package(),
            Self::Loaded(package) => package,
            Self::Unreadable { name, why } => Package::unreadable(name, &why),
        }
    }
}

fn next_batch(
    jobs: &mut dyn Iterator<Item = Job>,
    most: usize,
    load: impl Fn(Job) -> Package,
) -> Vec<Package> {
    let mut batch = Vec::new();
    let mut bytes = 0;
    for job in jobs.take(most) {
        let package = load(job);
        bytes += package.files.iter().map(|file| file.size).sum::<u64>();
        batch.push(package);
        if bytes >= BATCH_BYTES {
            break;
        }
    }
    batch
}

/// Runs `work` on a batch, and after a panic on each package by itself. A bug that one package
/// brings out must not cost a registry its other results.
fn work_safely<T>(batch: Vec<Package>, work: &impl Fn(Vec<Package>) -> Vec<T>) -> Vec<T> {
    // Copies of a package share its files, so the clone is cheap.
    catch_unwind(AssertUnwindSafe(|| work(batch.clone()))).unwrap_or_else(|_| match &batch[..] {
        [culprit] => work(vec![failed(culprit.name.clone())]),
        _ => batch.into_iter().flat_map(|package| work_safely(vec![package], work)).collect(),
    })
}

fn failed(name: String) -> Package {
    Package::unreadable(name, "the scanner failed on this package; please report this")
}

#[cfg(test)]
mod tests;
