//! The messages between a scanner and its worker processes. `isolate` is the parent's side, and
//! `serve` is the worker's.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use soulsieve_base::Severity;
use soulsieve_rules::pack::PackFiles;

use super::input::ScanInput;
use crate::report::Private;

/// The role with which a process is started as a scanner's worker.
pub const SCAN_ROLE: &str = "scan";

/// What a worker needs to build the same scanner as its parent. The packs' files are included,
/// because they may have changed on disk since the parent read them.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct WorkerConfig {
    /// Each pack's files, with whether its own rules are off and only its definitions are used.
    pub(super) packs: Vec<(Arc<PackFiles>, bool)>,
    pub(super) settings: Settings,
    pub(super) advisory_indexes: Vec<PathBuf>,
}

/// The choices of a builder that reach a worker as they are.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) without_default_rules: bool,
    /// Each rule's new severity, or `None` to turn it off.
    pub(super) adjusted: BTreeMap<String, Option<Severity>>,
    /// The ids of the only rules to run. If this is empty, all rules run.
    pub(super) only: Vec<String>,
    pub(super) only_format: bool,
    pub(super) is_for_comparing: bool,
    pub(super) cache: Option<PathBuf>,
}

/// What the parent asks of a worker.
#[derive(Serialize, Deserialize)]
pub(super) enum Request<'a> {
    Scan { batch: Cow<'a, [ScanInput<'a>]>, mode: Mode },
    RecallQuietFiles(ByteBuf),
    GiveQuietFiles,
}

/// How a worker scans.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum Mode {
    /// As fast as the parent's settings allow.
    Quick { uses_every_core_from: Option<usize>, remembers_files: bool },
    /// On one thread, and announcing each file, so that a failure can be traced to a file.
    Careful,
}

/// A worker's reply. It has no tag, because the parent knows which variant to expect.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Answer {
    /// Each report travels as JSON, because its serialised form leaves out empty fields.
    Scanned(Vec<(String, Private)>),
    QuietFiles(ByteBuf),
}
