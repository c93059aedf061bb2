//! Why files could not be compared, saved or restored.

use std::io;
use std::path::{Path, PathBuf};

use soulsieve_base::disk::ReadError;
use soulsieve_base::limits;
use soulsieve_base::version::UnknownFormat;
use soulsieve_package::too_deep;

/// Why files could not be compared, saved or restored.
#[derive(Debug, thiserror::Error)]
pub enum IntegrityError {
    #[error("cannot {verb} {}: {cause}", path.display())]
    Io { verb: &'static str, path: PathBuf, cause: io::Error },
    #[error("{}restored all that could be, and left the rest as it is: {}", saved.as_ref().map(|tag| format!("saved the present files as snapshot {tag}, ")).unwrap_or_default(), joined(faults))]
    PartlyRestored { saved: Option<String>, faults: Vec<IntegrityError> },
    #[error("cannot check {}: the package has more than {} files", .0.display(), limits::PACKAGE_FILES)]
    TooManyFiles(PathBuf),
    #[error("cannot check {}: {}", .0.display(), too_deep())]
    TooDeep(PathBuf),
    #[error("{} is a file; snapshots are of folders", .0.display())]
    NotAFolder(PathBuf),
    #[error("snapshots would be kept inside the package, in {}; give --state-dir", .0.display())]
    StateInsidePackage(PathBuf),
    #[error("the files changed while they were scanned, so nothing was approved; try again")]
    ChangedSinceScan,
    #[error("there is no snapshot {0}; `soulsieve versions` lists them")]
    NoSuchSnapshot(String),
    #[error("cannot read {}: it is {unknown}", path.display())]
    Format { path: PathBuf, unknown: UnknownFormat },
    #[error("the snapshot is damaged: {} does not match its sum", .0.display())]
    Damaged(PathBuf),
    #[error("snapshot {0} is approved already; --approve accepts the present files")]
    ApprovedAlready(String),
    #[error("there is no approved snapshot to restore; take one with --init")]
    NothingToRestore,
    #[error(transparent)]
    UnreadableChecksums(#[from] ReadError),
    #[error("the list of checksums is empty")]
    NoChecksums,
    #[error("line {0} of the checksums is not a SHA-256 sum and a path")]
    NotAChecksum(usize),
    #[error("line {0} of the checksums names a path outside the package")]
    ChecksumOutside(usize),
    #[error("line {0} of the checksums gives a file a second sum")]
    SecondChecksum(usize),
}

fn joined(faults: &[IntegrityError]) -> String {
    const NAMED: usize = 10;
    let named = faults.iter().take(NAMED).map(ToString::to_string);
    let more = (faults.len() > NAMED).then(|| format!("and {} more", faults.len() - NAMED));
    named.chain(more).collect::<Vec<_>>().join("; ")
}

pub(crate) type Result<T, E = IntegrityError> = std::result::Result<T, E>;

pub(crate) fn cannot(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> IntegrityError {
    move |cause| IntegrityError::Io { verb, path: path.to_owned(), cause }
}
