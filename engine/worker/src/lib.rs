//! Runs work in a second process, which the system limits and which can be killed. It knows nothing
//! of packages or rules.
//!
//! A worker is this same program, started with `--worker ROLE`. The two speak over the
//! worker's standard input and output:
//!
//! ```text
//! parent  ->  the limits and the role's setup, once
//! parent  ->  a request
//! worker  ->  a heartbeat ten times a second: its processor time, and the file that it is at
//! worker  ->  the answer
//! ```
//!
//! The system ends a worker that takes too much memory, and the parent ends a worker that takes too
//! much time. Time means processor time, so a pause or a busy machine changes nothing.

#![warn(unreachable_pub)]

mod cancel;
mod child;
mod failure;
mod limits;
mod parent;
mod watchdog;
mod wire;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use cancel::Cancel;
pub use child::{report_each_task, serve};
pub use failure::{Cause, Failure};
pub use limits::{Limits, workers_that_fit};
pub use parent::Worker;
use serde::{Deserialize, Serialize};
use soulsieve_base::progress::Progress;
pub use watchdog::TimeLimit;

const WORKER_FLAG: &str = "--worker";
const HEARTBEAT: Duration = Duration::from_millis(100);

static IS_ENABLED: AtomicBool = AtomicBool::new(false);

/// What a worker sends.
#[derive(Serialize, Deserialize)]
enum Message<A> {
    Heartbeat(Heartbeat),
    /// An extra heartbeat at the start of a task, sent if the parent wants to know of each task.
    TaskBegan(Heartbeat),
    Answer(A),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Heartbeat {
    /// The processor time that the worker has used since it started.
    processor_time: Duration,
    progress: Progress,
}

/// The role that this process was started for, if it is a worker.
pub fn role() -> Option<String> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != WORKER_FLAG {
        return None;
    }
    arguments.next()?.into_string().ok()
}

/// Declares that this program's `main` serves every [`role`], so that it can be started as a
/// worker.
pub fn enable() {
    IS_ENABLED.store(true, Ordering::Relaxed);
}

/// Whether [`enable`] has been called, so that work may be given to workers.
pub fn is_enabled() -> bool {
    IS_ENABLED.load(Ordering::Relaxed)
}
