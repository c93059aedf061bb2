//! Runs jobs on every worker, and puts their results back in order.
//!
//! A worker takes its next job only when it is free, so nothing is read ahead, and a slow job holds
//! one worker and no other job.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

/// How many results may wait for one that is still to come.
pub(crate) const MOST_AHEAD: usize = 4_096;
const LULL: Duration = Duration::from_millis(200);

/// What happens in a run.
pub enum Event<'a, T> {
    /// The result for this place in the input has been made. It may have to wait its turn.
    Finished(usize, &'a mut T),
    /// The next result in the input's order.
    Next(T),
    /// Nothing has finished for a moment, so it is time to save what has.
    Lull,
}

pub(super) fn run<J, T: Send>(
    pool: &rayon::ThreadPool,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> T + Sync,
    mut tell: impl FnMut(Event<'_, T>) -> ControlFlow<()>,
) {
    // Each job takes a ticket, which comes back when its result has been passed on.
    let (issue, tickets) = channel();
    let issue_ticket = move || issue.send(()).unwrap_or_default();
    (0..MOST_AHEAD).for_each(|_| issue_ticket());
    let queue = Mutex::new((tickets, jobs.fuse().enumerate()));
    let next_job = || {
        let (tickets, jobs) = &mut *queue.lock().ok()?;
        tickets.recv().ok().and_then(|()| jobs.next())
    };
    let (done, results) = channel();
    pool.in_place_scope(|scope| {
        for done in vec![done; pool.current_num_threads()] {
            let next_job = &next_job;
            let work = &work;
            scope.spawn(move |_| {
                while let Some((place, job)) = next_job()
                    && done.send((place, catch_unwind(AssertUnwindSafe(|| work(job))))).is_ok()
                {
                }
            });
        }
        // This drops both channels, and hanging up is what stops the workers after a break.
        let _ = put_in_order(results, issue_ticket, &mut tell);
    });
}

fn put_in_order<T>(
    results: Receiver<(usize, thread::Result<T>)>,
    issue_ticket: impl Fn(),
    mut tell: impl FnMut(Event<'_, T>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut waiting = BTreeMap::new();
    let mut next = 0;
    loop {
        match results.recv_timeout(LULL) {
            Ok((place, Ok(mut result))) => {
                tell(Event::Finished(place, &mut result))?;
                waiting.insert(place, result);
            }
            Ok((_, Err(panic))) => resume_unwind(panic),
            Err(RecvTimeoutError::Timeout) => tell(Event::Lull)?,
            Err(RecvTimeoutError::Disconnected) => return ControlFlow::Continue(()),
        }
        while let Some(result) = waiting.remove(&next) {
            tell(Event::Next(result))?;
            issue_ticket();
            next += 1;
        }
    }
}
