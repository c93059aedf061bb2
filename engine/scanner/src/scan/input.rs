//! What a scan is given.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use soulsieve_matcher::RuleId;
use soulsieve_package::{FileId, Package};

/// A package to scan, with the parts to skip because they have made a worker fail.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct ScanInput<'a> {
    pub(super) package: Cow<'a, Package>,
    /// The files whose code is not analysed.
    pub(super) skipped_code: Vec<FileId>,
    pub(super) skipped_rules: Vec<RuleId>,
}

impl<'a> From<&'a Package> for ScanInput<'a> {
    fn from(package: &'a Package) -> Self {
        Self {
            package: Cow::Borrowed(package),
            skipped_code: Vec::new(),
            skipped_rules: Vec::new(),
        }
    }
}
