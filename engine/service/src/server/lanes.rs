//! Keeps slow packages from holding up the others.
//!
//! Every request is first tried in the quick lane, with a time that is ample for an ordinary package.
//! One that needs more is stopped there, and moves to the slow lane. If that is full, it is refused.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use soulsieve_base::allowance::{Allowance, Shortage};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

pub(super) const COUNT: usize = 2;
const QUICK: Duration = Duration::from_millis(400);
const WAIT_FOR_SLOW_LANE: Duration = Duration::from_millis(400);
/// The share of the time left that work may take. The rest is for it to stop and answer in.
const SHARE: f32 = 0.8;

/// Why work gave no result.
pub(super) enum Unserved {
    SlowLaneIsFull,
    Panicked,
}

pub(super) struct Lanes {
    quick: Arc<Semaphore>,
    slow: Arc<Semaphore>,
}

impl Lanes {
    pub(super) fn new(jobs: NonZeroUsize) -> Self {
        let lane = || Arc::new(Semaphore::new(jobs.get()));
        Self { quick: lane(), slow: lane() }
    }

    /// What `work` gives in the first lane that has time enough for it, or else in the slow one.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl Fn() -> T + Clone + Send + 'static,
    ) -> Result<T, Unserved> {
        let started = Instant::now();
        // Waiting here, and not in the thread pool's queue, lets a request that times out leave it.
        let place = self.quick.clone().acquire_owned().await.ok();
        match attempt(place, QUICK, work.clone()).await? {
            (_, Some(Shortage::Time)) => {}
            (result, _) => return Ok(result),
        }
        let place = timeout(WAIT_FOR_SLOW_LANE, self.slow.clone().acquire_owned()).await;
        let place = place.map_err(|_| Unserved::SlowLaneIsFull)?.ok();
        let time_left = patience.saturating_sub(started.elapsed()).mul_f32(SHARE);
        Ok(attempt(place, time_left, work).await?.0)
    }
}

async fn attempt<T: Send + 'static>(
    place: Option<OwnedSemaphorePermit>,
    time: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<(T, Option<Shortage>), Unserved> {
    let done = tokio::task::spawn_blocking(move || (Allowance::of_time(time).grant(work), place).0);
    done.await.map_err(|_| Unserved::Panicked)
}
