//! Keeps an index for each folder or zip, and notices when that has changed.
//!
//! Looking at every file of a large folder would take longer than a scan. So only its first files
//! are checked each time, and all of its files once an hour.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use soulsieve_base::disk::{self, Access};

use crate::index::{self, Stamps};
use crate::{AdvisoryError, Index, source};

const FIRST_FILES: usize = 500;
const FULL_CHECK_INTERVAL: Duration = Duration::from_secs(3_600);

impl Index {
    /// The index of these records in `cache`, if it is up to date.
    pub fn cached(records: &Path, cache: &Path) -> Option<Self> {
        let records = records.canonicalize().ok()?;
        let index = Self::open(&cache.join(file_name(&records))).ok()?;
        // The index file's time of modification says when all files were last checked.
        let last_full_check = fs::metadata(&index.path).ok()?.modified().ok()?;
        if stamp(&records, FIRST_FILES) != index.stamps().of_first {
            return None;
        }
        let is_recent = last_full_check.elapsed().is_ok_and(|since| since < FULL_CHECK_INTERVAL);
        if !is_recent {
            if stamp(&records, usize::MAX) != index.stamps().of_all {
                return None;
            }
            // If the cache cannot be written, the next scan only checks all files again.
            let _ = touch(&index.path);
        }
        Some(index)
    }

    /// Reads the records, and keeps their index in `cache` if that can be written.
    pub fn build(records: &Path, cache: Option<&Path>) -> Result<Self, AdvisoryError> {
        let canonical = records
            .canonicalize()
            .map_err(|source| AdvisoryError::Unreadable { path: records.to_owned(), source })?;
        // The stamps are taken first, so that a file that changes while it is read shows as
        // changed.
        let stamps = Stamps {
            of_first: stamp(&canonical, FIRST_FILES),
            of_all: stamp(&canonical, usize::MAX),
        };
        let name = canonical.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = index::encode(name, source::load(records)?, stamps)
            .map_err(AdvisoryError::Unwritable)?;
        let keep_in = |folder: &Path| {
            let path = folder.join(file_name(&canonical));
            disk::create_private_folder(folder)?;
            disk::write_atomically(&path, &bytes, Access::Usual)?;
            Self::open(&path)
        };
        let keep_temporarily = || -> io::Result<Self> {
            let folder = tempfile::tempdir()?;
            let mut index = keep_in(folder.path())?;
            index.temporary = Some(folder);
            Ok(index)
        };
        if let Some(folder) = cache
            && let Ok(index) = keep_in(folder)
        {
            return Ok(index);
        }
        keep_temporarily().map_err(AdvisoryError::Unwritable)
    }
}

fn touch(path: &Path) -> io::Result<()> {
    File::options().append(true).open(path)?.set_modified(SystemTime::now())
}

fn file_name(records: &Path) -> String {
    blake3::hash(records.as_os_str().as_encoded_bytes()).to_hex()[..32].to_owned()
}

/// A hash of the names, sizes and times of the first `most` files and folders.
fn stamp(records: &Path, most: usize) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    // A pull changes Git's index file, even if the records that it changes are not among the first.
    let checkout =
        records.ancestors().find_map(|folder| fs::metadata(folder.join(".git/index")).ok());
    let files = source::walk(records)
        .take(most)
        .flatten()
        .map(|entry| (entry.metadata().ok(), entry.into_path()));
    for (metadata, path) in files.chain([(checkout, records.to_owned())]) {
        let about = metadata.map(|metadata| (metadata.len(), metadata.modified().ok()));
        hasher.update(path.as_os_str().as_encoded_bytes()).update(format!("{about:?}").as_bytes());
    }
    hasher.finalize().into()
}
