//! Runs jobs on every thread, and puts their results back in order.
//!
//! A thread takes its next jobs only when it is free, so nothing is read ahead, and a slow job holds
//! one thread and the few jobs that were taken with it.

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
const NAP: Duration = Duration::from_millis(1);

/// What happens in a run.
pub enum Event<'a, T> {
    /// The result for this place in the input has been made. It may have to wait its turn.
    Finished(usize, &'a mut T),
    /// The next result in the input's order.
    Next(T),
    /// Nothing has finished for a moment, so it is time to save what has.
    Idle,
}

struct Finished<T> {
    place: usize,
    bytes: usize,
    result: thread::Result<T>,
}

struct Queue<I> {
    jobs: I,
    /// Whether the next job can be had without waiting for whoever sends them.
    is_ready: bool,
}

/// `work` takes at least one job, if there is one, and gives a result for each that it takes.
/// `is_followed` says of a job that the next is at hand, and `weigh` gives a result's size in bytes.
pub(crate) fn run<J, T: Send>(
    pool: &rayon::ThreadPool,
    jobs: impl Iterator<Item = J> + Send,
    is_followed: fn(&J) -> bool,
    work: impl Fn(&mut dyn Iterator<Item = J>) -> Vec<T> + Sync,
    weigh: fn(&T) -> usize,
    tell: impl FnMut(Event<'_, T>) -> ControlFlow<()>,
) {
    let backlog = Backlog { bytes: Mutex::new(Some(0)), shrunk: Condvar::new() };
    let queue = Mutex::new(Queue { jobs: jobs.fuse().enumerate(), is_ready: false });
    let (done, results) = channel();
    let do_next_jobs = |done: &Sender<_>| {
        backlog.wait_for_room()?;
        let mut places = Vec::new();
        let mut jobs = std::iter::from_fn(|| {
            // A thread that holds a job waits for no other, nor for a thread that does.
            let mut queue = if places.is_empty() {
                queue.lock().ok()?
            } else {
                queue.try_lock().ok().filter(|queue| queue.is_ready)?
            };
            let (place, job) = queue.jobs.next()?;
            queue.is_ready = is_followed(&job);
            places.push(place);
            Some(job)
        });
        let results: Vec<_> = match catch_unwind(AssertUnwindSafe(|| work(&mut jobs))) {
            Ok(results) => results.into_iter().map(Ok).collect(),
            Err(panic) => vec![Err(panic)],
        };
        places.first()?;
        places.into_iter().zip(results).try_for_each(|(place, result)| {
            let bytes = result.as_ref().map_or(0, weigh).max(MOST_BYTES_AHEAD / MOST_AHEAD);
            backlog.change(|waiting| Some(waiting + bytes));
            done.send(Finished { place, bytes, result }).ok()
        })
    };
    pool.in_place_scope(|scope| {
        // One for each thread: a thread that waits for part of its package must not pick up another's whole loop.
        let do_next_jobs = &do_next_jobs;
        scope.spawn_broadcast(move |_, _| while do_next_jobs(&done).is_some() {});
        let ended = catch_unwind(AssertUnwindSafe(|| put_in_order(results, &backlog, tell)));
        backlog.change(|_| None);
        let _ = ended.unwrap_or_else(|panic| resume_unwind(panic));
    });
}

fn put_in_order<T>(
    results: Receiver<Finished<T>>,
    backlog: &Backlog,
    mut tell: impl FnMut(Event<'_, T>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut waiting = BTreeMap::new();
    let mut next = 0;
    loop {
        match receive(&results) {
            Ok(Finished { place, bytes, result }) => {
                let mut result = result.unwrap_or_else(|panic| resume_unwind(panic));
                tell(Event::Finished(place, &mut result))?;
                waiting.insert(place, (bytes, result));
            }
            Err(RecvTimeoutError::Timeout) => tell(Event::Idle)?,
            Err(RecvTimeoutError::Disconnected) => return ControlFlow::Continue(()),
        }
        while let Some((bytes, result)) = waiting.remove(&next) {
            tell(Event::Next(result))?;
            backlog.change(|waiting| Some(waiting - bytes));
            next += 1;
        }
    }
}

/// Being woken for each result costs about as much as reading a small package. During a nap they gather.
fn receive<T>(results: &Receiver<T>) -> Result<T, RecvTimeoutError> {
    results.try_recv().or_else(|_| {
        thread::sleep(NAP);
        results.recv_timeout(IDLE_AFTER)
    })
}

/// The results that have been made, and not yet passed on.
struct Backlog {
    /// `None` once nobody takes them.
    bytes: Mutex<Option<usize>>,
    shrunk: Condvar,
}

impl Backlog {
    /// `None` if the run has ended.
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
        let tell = |event: Event<'_, u8>| {
            match event {
                Event::Next(result) => results.push(result),
                Event::Idle => lulls_left -= 1,
                Event::Finished(..) => {}
            }
            sender.take_if(|_| results.len() == 2 || lulls_left == 0);
            ControlFlow::Continue(())
        };
        run(&pool, input.into_iter(), |&job| job == 0, work, size_of_val, tell);
        assert_eq!(results, [0, 1]);
        assert!(lulls_left > 0, "a result came only when the input ended");
    }
}
