//! What this process is working on, so that a hang or a crash can be blamed on a file.
//!
//! Recording a task is one store to a global, which is cheap enough for the hot path. A worker
//! process reads the value back and tells its parent. No other process reads it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};

const NONE: u32 = u32::MAX;

/// A file's index, shifted left, with 1 in the lowest bit if it is being followed as code.
static TASK: AtomicU32 = AtomicU32::new(NONE);
static RULE: AtomicU32 = AtomicU32::new(NONE);
static OBSERVER: OnceLock<fn()> = OnceLock::new();

/// A piece of work on a package. A file is given by its index in the package.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// Work that concerns no single file.
    #[default]
    Package,
    /// Parsing and following the file's code.
    Code(u32),
    /// Searching the file, or judging and quoting its hits.
    Text(u32),
}

/// The task and the rule that a process is working on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub task: Task,
    /// The index of the rule that is running, if one is.
    pub rule: Option<u32>,
}

/// Records the task that begins.
#[inline]
pub fn begin(task: Task) {
    let packed = match task {
        Task::Package => NONE,
        Task::Code(file) => file << 1 | 1,
        Task::Text(file) => file << 1,
    };
    store_and_notify(&TASK, packed);
}

/// Records the rule that begins. `None` records that the rule has ended.
#[inline]
pub fn begin_rule(rule: Option<u32>) {
    store_and_notify(&RULE, rule.unwrap_or(NONE));
}

pub fn current() -> Progress {
    let task = match TASK.load(Ordering::Relaxed) {
        NONE => Task::Package,
        packed if packed & 1 == 1 => Task::Code(packed >> 1),
        packed => Task::Text(packed >> 1),
    };
    let rule = RULE.load(Ordering::Relaxed);
    Progress { task, rule: (rule != NONE).then_some(rule) }
}

/// Registers `observer`, which is called after each later change. Only the first call has an
/// effect.
pub fn observe(observer: fn()) {
    OBSERVER.get_or_init(|| observer);
}

#[inline]
fn store_and_notify(slot: &AtomicU32, value: u32) {
    if slot.load(Ordering::Relaxed) != value {
        slot.store(value, Ordering::Relaxed);
        if let Some(observer) = OBSERVER.get() {
            observer();
        }
    }
}
