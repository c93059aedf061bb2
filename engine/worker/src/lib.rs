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
//! The system ends a worker that takes too much memory, and the parent one that takes too much
//! time. Time is the processor's and not the clock's, so a pause or a busy machine changes nothing.

#![warn(unreachable_pub)]

mod cancel;
mod child;
mod limits;
mod parent;
mod watchdog;
mod wire;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use cancel::Cancel;
pub use child::{report_each_task, serve};
pub use limits::{Limits, workers_that_fit};
pub use parent::{Cause, Failure, Worker};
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
    /// The same at once, when a task begins and the parent wants to know of each.
    Began(Heartbeat),
    Answer(A),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Heartbeat {
    /// Since the process began.
    processor_time: Duration,
    progress: Progress,
}

/// The role that this process was started for, if it is a worker.
pub fn role() -> Option<String> {
    let mut arguments = std::env::args_os().skip(1);
    (arguments.next()? == WORKER_FLAG).then(|| arguments.next()?.into_string().ok())?
}

/// Declares that this program's `main` serves every [`role`], so that it can be started as a worker.
pub fn enable() {
    IS_ENABLED.store(true, Ordering::Relaxed);
}

pub fn is_enabled() -> bool {
    IS_ENABLED.load(Ordering::Relaxed)
}
