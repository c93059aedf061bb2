//! What this process is working on, so that a hang or a crash can be blamed on a file.
//!
//! Noting it is one store to a global, cheap enough for the hot path. A worker process reads it back
//! and tells its parent. In any other process nobody looks.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};

const NONE: u32 = u32::MAX;

/// A file's index, shifted left, with 1 in the lowest bit if it is being followed as code.
static TASK: AtomicU32 = AtomicU32::new(NONE);
static RULE: AtomicU32 = AtomicU32::new(NONE);
static OBSERVER: OnceLock<fn()> = OnceLock::new();

/// Files are named by their index in the package.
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub task: Task,
    /// The index of the rule that is running, if one is.
    pub rule: Option<u32>,
}

/// Notes the task that begins now.
#[inline]
pub fn begin(task: Task) {
    let packed = match task {
        Task::Package => NONE,
        Task::Code(file) => file << 1 | 1,
        Task::Text(file) => file << 1,
    };
    change(&TASK, packed);
}

/// Notes the rule that begins now, or with `None` that it has ended.
#[inline]
pub fn begin_rule(rule: Option<u32>) {
    change(&RULE, rule.unwrap_or(NONE));
}

pub fn current() -> Progress {
    let task = match TASK.load(Ordering::Relaxed) {
        NONE => Task::Package,
        packed if packed & 1 == 1 => Task::Code(packed >> 1),
        packed => Task::Text(packed >> 1),
    };
    Progress { task, rule: Some(RULE.load(Ordering::Relaxed)).filter(|&rule| rule != NONE) }
}

/// From now on `observer` is called after each change.
pub fn observe(observer: fn()) {
    OBSERVER.get_or_init(|| observer);
}

#[inline]
fn change(slot: &AtomicU32, value: u32) {
    if slot.load(Ordering::Relaxed) != value {
        slot.store(value, Ordering::Relaxed);
        if let Some(observer) = OBSERVER.get() {
            observer();
        }
    }
}
