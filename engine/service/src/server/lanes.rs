//! Keeps slow packages from holding up the others.
//!
//! Every request is first tried in the quick lane, with a time that is ample for an ordinary package.
//! One that needs more is stopped there, and waits for the slow lane.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use soulsieve_base::allowance::{Allowance, Shortage};
use tokio::sync::Semaphore;
use tokio::task::JoinError;

pub(super) const COUNT: usize = 2;
const QUICK: Duration = Duration::from_millis(300);
/// The share of the time left that work may take. The rest is for it to stop and answer in.
const SHARE: f32 = 0.8;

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
    ) -> Result<T, JoinError> {
        let started = Instant::now();
        match attempt(&self.quick, || QUICK, work.clone()).await? {
            (_, Some(Shortage::Time)) => {}
            (result, _) => return Ok(result),
        }
        let time_left = || patience.saturating_sub(started.elapsed()).mul_f32(SHARE);
        Ok(attempt(&self.slow, time_left, work).await?.0)
    }
}

async fn attempt<T: Send + 'static>(
    lane: &Arc<Semaphore>,
    time: impl FnOnce() -> Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<(T, Option<Shortage>), JoinError> {
    // Waiting here, and not in the thread pool's queue, lets a request that times out leave it.
    let place = lane.clone().acquire_owned().await;
    let allowance = Allowance::of_time(time());
    tokio::task::spawn_blocking(move || (allowance.grant(work), place).0).await
}
