//! Why a database cannot be used as asked.

use std::path::{Path, PathBuf};

use soulsieve_base::version::UnknownFormat;
use soulsieve_package::LineError;

use soulsieve_input::Shard;

/// Why a database cannot be used as asked.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct StoreError {
    path: PathBuf,
    cause: Box<Fault>,
}

/// The cause of a [`StoreError`], without the path of the database.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is not a soulsieve database, and was left as it is")]
    Foreign,
    #[error("it is {0}; it was left as it is")]
    Format(#[from] UnknownFormat),
    #[error("another soulsieve is writing to it; try again when that has ended")]
    Locked,
    #[error("it holds no runs")]
    Empty,
    #[error("it holds no finished run")]
    NoFinishedRun,
    #[error("it holds no finished run before run {0}")]
    NoRunBefore(i64),
    #[error("there is no run {0}; `soulsieve runs list` names them")]
    NoSuchRun(i64),
    #[error("run {0} is unfinished; repeat its command to finish it")]
    Unfinished(i64),
    #[error("its latest run is unfinished; repeat its command to finish it")]
    LatestUnfinished,
    #[error("run {0} names a shard that is not K/N")]
    DamagedShard(i64),
    #[error("line {line} is not a report: {cause}")]
    NotAReport { line: usize, cause: LineError },
    #[error("it was scanned with other rules, options or model than the first file")]
    OtherSetup,
    #[error("the files hold no reports")]
    NoReports,
    #[error("nothing was imported: {0}")]
    Shards(#[from] ShardFault),
}

/// Why some files are not the shards of one run.
#[derive(Debug, thiserror::Error)]
pub enum ShardFault {
    #[error("the files are not shards of one split")]
    Unrelated,
    #[error("{} and {} both hold shard {shard}", first.display(), second.display())]
    Repeated { first: PathBuf, second: PathBuf, shard: Shard },
    #[error("{} holds no reports", .0.display())]
    Blank(PathBuf),
    #[error("{missing} of {count} shards missing: {named}{}", hint(*count_is_doubtful))]
    Missing { missing: usize, count: u32, named: String, count_is_doubtful: bool },
}

fn hint(count_is_doubtful: bool) -> &'static str {
    if count_is_doubtful { "; if that is not their number, give --shards" } else { "" }
}

pub type Fallible<T> = Result<T, Fault>;

impl Fault {
    pub(crate) fn at(self, path: &Path) -> StoreError {
        StoreError { path: path.to_owned(), cause: Box::new(self) }
    }
}
