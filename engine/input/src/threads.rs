//! Runs jobs on every thread, and puts their results back in order.
//!
//! A thread takes its next jobs only when it is free, so nothing is read ahead, and a slow job
//! holds one thread and the few jobs that were taken with it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// How many results may wait for one that is still to come, and how much they may weigh together.
pub const MOST_AHEAD: usize = 4_096;
const MOST_BYTES_AHEAD: usize = 64 << 20;
const IDLE_AFTER: Duration = Duration::from_millis(200);
/// How long the receiver sleeps when no result is waiting.
const GATHER_DELAY: Duration = Duration::from_millis(1);

/// What happens in a run.
pub enum Event<'a, T> {
    /// The result for this index in the input has been made. It may have to wait its turn.
    Finished(usize, &'a mut T),
    /// The next result in the input's order.
    Next(T),
    /// Nothing has finished for a moment, so it is time to save the results so far.
    Idle,
}

/// A job's result, or its panic, on its way from a thread to the receiver.
struct Finished<T> {
    index: usize,
    bytes: usize,
    result: thread::Result<T>,
}

struct Queue<I> {
    jobs: I,
    /// Whether the next job can be had without waiting for whoever sends the jobs.
    is_ready: bool,
}

/// Runs all jobs on the pool, and calls `on_event` on this thread.
///
/// `work` takes at least one job, if there is one, and gives a result for each job that it takes.
/// `is_next_ready` says of a job that the next job is at hand, and `weigh` gives a result's size in
/// bytes.
pub(crate) fn run<J, T: Send>(
    pool: &rayon::ThreadPool,
    jobs: impl Iterator<Item = J> + Send,
    is_next_ready: fn(&J) -> bool,
    work: impl Fn(&mut dyn Iterator<Item = J>) -> Vec<T> + Sync,
    weigh: fn(&T) -> usize,
    on_event: impl FnMut(Event<'_, T>) -> ControlFlow<()>,
) {
    let backlog = Backlog { bytes: Mutex::new(Some(0)), shrunk: Condvar::new() };
    let queue = Mutex::new(Queue { jobs: jobs.fuse().enumerate(), is_ready: false });
    let (done, results) = channel();
    // This returns `None` once there are no more jobs, or nobody takes the results.
    let do_next_jobs = |done: &Sender<_>| {
        backlog.wait_for_room()?;
        let mut indices = Vec::new();
        let mut jobs = std::iter::from_fn(|| {
            // A thread that holds a job waits neither for another job, nor for a thread that is
            // waiting for one.
            let mut queue = if indices.is_empty() {
                queue.lock().ok()?
            } else {
                queue.try_lock().ok().filter(|queue| queue.is_ready)?
            };
            let (index, job) = queue.jobs.next()?;
            queue.is_ready = is_next_ready(&job);
            indices.push(index);
            Some(job)
        });
        let results: Vec<_> = match catch_unwind(AssertUnwindSafe(|| work(&mut jobs))) {
            Ok(results) => results.into_iter().map(Ok).collect(),
            Err(panic) => vec![Err(panic)],
        };
        if indices.is_empty() {
            return None;
        }
        for (index, result) in indices.into_iter().zip(results) {
            let bytes = result.as_ref().map_or(0, weigh).max(MOST_BYTES_AHEAD / MOST_AHEAD);
            backlog.change(|waiting| Some(waiting + bytes));
            done.send(Finished { index, bytes, result }).ok()?;
        }
        Some(())
    };
    pool.in_place_scope(|scope| {
        // A broadcast gives each thread one loop. With ordinary tasks, a thread that waits for part
        // of its package could steal another thread's whole loop.
        let do_next_jobs = &do_next_jobs;
        scope.spawn_broadcast(move |_, _| while do_next_jobs(&done).is_some() {});
        let ended = catch_unwind(AssertUnwindSafe(|| put_in_order(results, &backlog, on_event)));
        backlog.change(|_| None);
        let _ = ended.unwrap_or_else(|panic| resume_unwind(panic));
    });
}

fn put_in_order<T>(
    results: Receiver<Finished<T>>,
    backlog: &Backlog,
    mut on_event: impl FnMut(Event<'_, T>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut waiting = BTreeMap::new();
    let mut next = 0;
    loop {
        match receive(&results) {
            Ok(Finished { index, bytes, result }) => {
                let mut result = result.unwrap_or_else(|panic| resume_unwind(panic));
                on_event(Event::Finished(index, &mut result))?;
                waiting.insert(index, (bytes, result));
            }
            Err(RecvTimeoutError::Timeout) => on_event(Event::Idle)?,
            Err(RecvTimeoutError::Disconnected) => return ControlFlow::Continue(()),
        }
        while let Some((bytes, result)) = waiting.remove(&next) {
            on_event(Event::Next(result))?;
            backlog.change(|waiting| Some(waiting - bytes));
            next += 1;
        }
    }
}

/// Waits for a result. Being woken for each result costs about as much as reading a small package,
/// so this first sleeps to let results gather.
fn receive<T>(results: &Receiver<T>) -> Result<T, RecvTimeoutError> {
    results.try_recv().or_else(|_| {
        thread::sleep(GATHER_DELAY);
        results.recv_timeout(IDLE_AFTER)
    })
}

/// The results that have been made, and not yet passed on.
struct Backlog {
    /// The weight of the results, or `None` once nobody takes them.
    bytes: Mutex<Option<usize>>,
    shrunk: Condvar,
}

impl Backlog {
    /// Blocks while the backlog is full. Returns `None` if the run has ended.
    fn wait_for_room(&self) -> Option<()> {
        let is_full = |bytes: &mut Option<usize>| *bytes >= Some(MOST_BYTES_AHEAD);
        self.shrunk.wait_while(self.bytes.lock().ok()?, is_full).ok()?.map(drop)
    }

    fn change(&self, change: impl FnOnce(usize) -> Option<usize>) {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let was_full = *bytes >= Some(MOST_BYTES_AHEAD);
        *bytes = bytes.and_then(change);
        if was_full {
            self.shrunk.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn a_job_is_not_held_back_while_another_thread_waits_for_input() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let (sender, input) = channel();
        (0..2).for_each(|job| sender.send(job).unwrap());
        // Each thread has one job, and the first was followed when it was taken.
        let both_have_one = Barrier::new(2);
        let work = |jobs: &mut dyn Iterator<Item = u8>| {
            let Some(first) = jobs.next() else { return Vec::new() };
            both_have_one.wait();
            [first].into_iter().chain(jobs).collect()
        };
        let mut sender = Some(sender);
        let mut results = Vec::new();
        let mut lulls_left = 150;
        let on_event = |event: Event<'_, u8>| {
            match event {
                Event::Next(result) => results.push(result),
                Event::Idle => lulls_left -= 1,
                Event::Finished(..) => {}
            }
            sender.take_if(|_| results.len() == 2 || lulls_left == 0);
            ControlFlow::Continue(())
        };
        run(&pool, input.into_iter(), |&job| job == 0, work, size_of_val, on_event);
        assert_eq!(results, [0, 1]);
        assert!(lulls_left > 0, "a result came only when the input ended");
    }
}
