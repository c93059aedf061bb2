//! What a worker may use, and how many workers fit in memory.

use std::num::NonZeroU32;
use std::sync::{PoisonError, RwLock};

use serde::{Deserialize, Serialize};

/// Where memory is short, each worker and its share of the parent get this much.
const BYTES_PER_WORKER: u64 = 1_000_000_000;

const DEFAULT: Limits = Limits {
    mebibytes: NonZeroU32::new(2_048).unwrap(),
    file_seconds: NonZeroU32::new(40).unwrap(),
    package_seconds: NonZeroU32::new(300).unwrap(),
};

static CURRENT: RwLock<Limits> = RwLock::new(DEFAULT);

/// The memory and time that the scan of one package may use. Seconds are of processor time.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Limits {
    pub mebibytes: NonZeroU32,
    pub file_seconds: NonZeroU32,
    pub package_seconds: NonZeroU32,
}

impl Default for Limits {
    fn default() -> Self {
        DEFAULT
    }
}

impl Limits {
    pub fn current() -> Self {
        *CURRENT.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies these limits to every worker that this process starts afterwards.
    pub fn make_current(self) {
        *CURRENT.write().unwrap_or_else(PoisonError::into_inner) = self;
    }

    /// The memory that a worker may use. A container's limit covers all its processes, so a worker
    /// must stay within its share.
    pub(crate) fn bytes(self) -> u64 {
        let share = container_limit().map(|total| total / 4 * 3 / workers_that_fit() as u64);
        (u64::from(self.mebibytes.get()) << 20).min(share.unwrap_or(u64::MAX))
    }
}

/// How many workers to run: one for each core, or fewer under `ulimit -v` or a container's limit.
pub fn workers_that_fit() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let limit = address_space_limit().into_iter().chain(container_limit()).min();
    limit.map_or(cores, |bytes| (bytes / BYTES_PER_WORKER).clamp(1, cores as u64) as usize)
}

fn container_limit() -> Option<u64> {
    let files = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    files.into_iter().find_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok())
}

#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok()
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}

/// Has the system limit this process's data to `bytes`. A lower limit that is already set stays.
#[cfg(unix)]
pub(crate) fn limit_memory(bytes: u64) {
    use rlimit::Resource;
    // A core file would hold the package's secrets.
    for (resource, wanted) in [(Resource::DATA, bytes), (Resource::CORE, 0)] {
        let limit = resource.get_soft().map_or(wanted, |present| present.min(wanted));
        let _ = resource.set(limit, limit);
    }
    // When the whole machine runs short, Linux then ends a worker and not its parent.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
}

#[cfg(not(unix))]
pub(crate) fn limit_memory(_bytes: u64) {}

/// Huge pages take a third off a worker's start-up time. In a worker that serves further requests,
/// they hold a fifth more memory and save no time.
pub(crate) fn disable_huge_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
