//! Scans many packages in parallel, in bounded memory, and reports them in order.

mod gathering;
mod installed;
mod references;
mod shard;
mod summary;
mod tree;

use std::io::Read;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::{fs, thread};

pub use installed::Place;
pub use shard::Shard;
use soulsieve_package::{
    Archive, Entry, EntryType, Exclusions, JsonlLine, Kind, LoadError, Package, jsonl_lines,
};
pub use summary::{Standing, Summary};
use tree::Tree;

/// How many batches each worker may be ahead of the one that is reported next.
const BATCHES_AHEAD: usize = 4;
/// Handing work over costs a thread switch, which small packages share.
const BATCH: usize = 8;

/// Where the packages of a bulk scan come from.
pub struct Input {
    source: Source,
    kind: Option<Kind>,
    shard: Option<Shard>,
    exclusions: Arc<Exclusions>,
    batch: usize,
}

enum Source {
    Tree(Box<Tree>),
    Stream(Box<dyn Iterator<Item = Job> + Send>),
}

/// A package that has been found but not yet read.
enum Job {
    Folder { name: String, entries: Vec<Entry>, kind: Option<Kind> },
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
    /// A folder tree, or a JSONL file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let opened = if path.is_dir() {
            Tree::open(path).map(|tree| Self::new(Source::Tree(tree.into()), BATCH))
        } else {
            fs::File::open(path).map(Self::jsonl)
        };
        opened.map_err(|source| LoadError::unreadable(path, source))
    }

    /// Several folder trees and archives. Each package's name begins with the path that it was found by.
    #[doc(hidden)]
    pub fn open_all(paths: &[PathBuf]) -> Result<Self, LoadError> {
        let entries = paths.iter().map(|given| {
            let path =
                given.canonicalize().map_err(|source| LoadError::unreadable(given, source))?;
            let name = PathBuf::from_iter(given.components())
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/");
            Ok(Entry {
                name,
                is: if path.is_dir() { EntryType::Folder } else { EntryType::File },
                path,
            })
        });
        Ok(Self::new(
            Source::Tree(Tree::of_entries(entries.collect::<Result<_, _>>()?).into()),
            BATCH,
        ))
    }

    /// Leaves these out of every package.
    #[doc(hidden)]
    #[must_use]
    pub fn without(mut self, exclusions: Arc<Exclusions>) -> Self {
        if let Source::Tree(tree) = &mut self.source {
            tree.exclusions = exclusions.clone();
        }
        Self { exclusions, ..self }
    }

    /// JSON lines, each `{"id": "...", "files": {"SOUL.md": "text"}}`.
    pub fn jsonl(reader: impl Read + Send + 'static) -> Self {
        // Lines go one at a time: they hold their files already, and a pipe may wait for an answer.
        Self::new(Source::Stream(Box::new(jsonl_lines(reader).map(Job::Line))), 1)
    }

    /// Packages from anywhere else.
    pub fn packages(packages: impl IntoIterator<Item = Package, IntoIter: Send + 'static>) -> Self {
        Self::new(Source::Stream(Box::new(packages.into_iter().map(Job::Loaded))), 1)
    }

    fn new(source: Source, batch: usize) -> Self {
        Self { source, kind: None, shard: None, exclusions: Arc::default(), batch }
    }

    /// Leaves out the packages of other shards, without reading their files.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Treats every package as `kind`.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Hands packages to the workers singly, which suits slow work such as a semantic audit.
    #[must_use]
    pub fn unbatched(self) -> Self {
        Self { batch: 1, ..self }
    }

    /// How many packages there are, without reading or parsing them.
    pub fn count(self) -> usize {
        self.source.filter(|job| job.is_in(self.shard)).count()
    }

    /// Reads each package and calls `work` on it, on `jobs` threads (by default one a core). The
    /// results go to `deliver` in the input's order, until it breaks.
    ///
    /// A package that cannot be read is handed over too: scanning it gives an incomplete report.
    pub fn for_each<T: Send>(
        mut self,
        jobs: Option<NonZeroUsize>,
        work: impl Fn(Package) -> T + Sync,
        mut deliver: impl FnMut(T) -> ControlFlow<()>,
    ) -> std::io::Result<Totals> {
        let threads = jobs.map_or(0, NonZeroUsize::get);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(std::io::Error::other)?;
        let (pending, finished) = sync_channel(BATCHES_AHEAD * pool.current_num_threads());
        let kind = self.kind;
        let shard = self.shard;
        let batch = self.batch;
        let mut in_other_shards = 0;
        let mut source = self.source.by_ref().filter(|job| {
            let is_ours = job.is_in(shard);
            in_other_shards += usize::from(!is_ours);
            is_ours
        });
        let batches = std::iter::from_fn(|| {
            Some(source.by_ref().take(batch).collect::<Vec<Job>>()).filter(|jobs| !jobs.is_empty())
        });
        let exclusions = &*self.exclusions;
        let run = |job: Job| job.run(kind, exclusions, &work);
        let mut packages = 0;
        thread::scope(|threads| {
            threads.spawn(|| {
                pool.in_place_scope_fifo(|workers| {
                    let pending = pending;
                    for batch in batches {
                        let (done, result) = sync_channel(1);
                        if pending.send(result).is_err() {
                            break;
                        }
                        workers.spawn_fifo(move |_| {
                            drop(done.send(batch.into_iter().map(run).collect::<Vec<T>>()))
                        });
                    }
                });
            });
            let mut results = finished.into_iter().flat_map(|batch| batch.recv()).flatten();
            let _ = results.try_for_each(|result| {
                packages += 1;
                deliver(result)
            });
            // Hanging up is what stops the reader after a break.
            drop(results);
        });
        let unclaimed_files =
            if let Source::Tree(tree) = self.source { tree.unclaimed_files } else { 0 };
        Ok(Totals { packages, unclaimed_files, in_other_shards })
    }
}

impl Iterator for Source {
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
        shard.is_none_or(|shard| match self {
            Self::Line(line) => shard.holds(&line.name()),
            Self::Folder { name, .. }
            | Self::Archive { name, .. }
            | Self::Unreadable { name, .. }
            | Self::Loaded(Package { name, .. }) => shard.holds(name),
        })
    }

    fn run<T>(self, kind: Option<Kind>, exclusions: &Exclusions, work: impl Fn(Package) -> T) -> T {
        let package = match self {
            Self::Folder { name, entries, kind } => kind
                .into_iter()
                .fold(Package::from_entries(name, entries, exclusions), Package::with_kind),
            Self::Archive { name, path, format } => format.unpack(name, &path),
            Self::Line(line) => line.into_package(),
            Self::Loaded(package) => package,
            Self::Unreadable { name, why } => Package::unreadable(name, &why),
        };
        let mut package = package.without(exclusions);
        package.kind = kind.filter(|_| package.whole).unwrap_or(package.kind);
        let name = package.name.clone();
        // A bug that one package brings out must not cost a registry its other results.
        catch_unwind(AssertUnwindSafe(|| work(package))).unwrap_or_else(|_| {
            work(Package::unreadable(
                name,
                "the scanner failed on this package; please report this",
            ))
        })
    }
}

#[cfg(test)]
mod tests;
