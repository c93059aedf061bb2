//! How far an auditor is with its work, for another thread to show.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Counts the inputs that the model is asked about: passages, pairs, actions, examples and files to
/// triage.
#[derive(Default)]
pub struct Progress {
    planned: AtomicUsize,
    done: AtomicUsize,
}

impl Progress {
    /// How many inputs are known of so far.
    pub fn planned(&self) -> usize {
        self.planned.load(Ordering::Relaxed)
    }

    /// How many of the planned inputs have been dealt with.
    pub fn done(&self) -> usize {
        self.done.load(Ordering::Relaxed)
    }

    pub(crate) fn plan(&self, inputs: usize) {
        self.planned.fetch_add(inputs, Ordering::Relaxed);
    }

    pub(crate) fn advance(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }
}
