//! The values that scripts are given. Each holds its [`Run`], through which it reports hits and
//! reads the package.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rhai::Dynamic;
use soulsieve_base::limits;
use soulsieve_package::FileId;
use soulsieve_text::format::Field;

use crate::hit::{Hit, ScanContext};

/// A message is shown clipped, and a script must not fill memory with copies of a file.
const MAX_DETAIL_BYTES: usize = 4_000;

/// What the handles of one run of a script share.
#[derive(Debug)]
pub(super) struct Run {
    pub(super) context: Arc<ScanContext>,
    reported: Mutex<Vec<Hit>>,
}

impl Run {
    pub(super) fn new(context: &Arc<ScanContext>) -> Arc<Self> {
        Arc::new(Self { context: context.clone(), reported: Mutex::default() })
    }

    pub(super) fn reported(&self) -> MutexGuard<'_, Vec<Hit>> {
        self.reported.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn report(&self, hit: Hit, detail: &str) {
        let detail = &detail[..detail.floor_char_boundary(MAX_DETAIL_BYTES)];
        let mut reported = self.reported();
        // One hit over the package's limit is enough for the scan to report the excess.
        if reported.len() <= limits::ALL_HITS {
            reported.push(Hit { detail: Some(detail.to_owned()), ..hit });
        }
    }
}

#[derive(Clone)]
pub(super) struct PackageHandle(pub(super) Arc<Run>);

#[derive(Clone)]
pub(super) struct FileHandle {
    pub(super) run: Arc<Run>,
    pub(super) index: FileId,
}

#[derive(Clone)]
pub(super) struct FieldHandle {
    pub(super) run: Arc<Run>,
    pub(super) file: Option<FileId>,
    pub(super) field: Field,
}

#[derive(Clone)]
pub(super) struct HitHandle {
    pub(super) run: Arc<Run>,
    pub(super) hit: Arc<Hit>,
}

/// A handle of the file, or `()` if there is none.
pub(super) fn file_handle(run: &Arc<Run>, index: Option<FileId>) -> Dynamic {
    index.map_or(Dynamic::UNIT, |index| Dynamic::from(FileHandle { run: run.clone(), index }))
}
