//! Keeps slow packages from holding up the others.
//!
//! Every scan begins in the quick pool. One that is still running after a moment moves to the slow
//! pool, and if that is full, its worker is killed and the request refused.

use std::num::NonZeroUsize;
use std::pin::pin;
use std::time::Duration;

use soulsieve_worker::Cancel;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout, timeout_at};

pub(super) const POOLS: usize = 2;
const QUICK: Duration = Duration::from_millis(400);
const WAIT_FOR_SLOW_POOL: Duration = Duration::from_millis(400);
/// The share of the time that work may take. The rest is for it to stop and answer in.
const SHARE: f32 = 0.8;

/// Why work gave no result.
pub(super) enum Unserved {
    SlowPoolIsFull,
    Panicked,
}

pub(super) struct Scheduler {
    quick: Semaphore,
    slow: Semaphore,
}

/// Nobody waits for work whose request has been answered or dropped.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Scheduler {
    pub(super) fn new(jobs: NonZeroUsize) -> Self {
        let pool = || Semaphore::new(jobs.get());
        Self { quick: pool(), slow: pool() }
    }

    /// What `work` gives. Before `patience` runs out its workers are killed, so that it can say where they were.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Unserved> {
        let deadline = Instant::now() + patience.mul_f32(SHARE);
        // Waiting here, and not in the thread pool's queue, lets a request that times out leave it.
        let quick_place = self.quick.acquire().await;
        let cancel = CancelOnDrop(Cancel::default());
        let switch = cancel.0.clone();
        let done = tokio::task::spawn_blocking(move || switch.watching(work));
        let mut done = pin!(async { done.await.map_err(|_| Unserved::Panicked) });
        if let Ok(result) = timeout(QUICK, &mut done).await {
            return result;
        }
        let _slow_place = tokio::select! {
            result = &mut done => return result,
            place = timeout(WAIT_FOR_SLOW_POOL, self.slow.acquire()) => {
                place.map_err(|_| Unserved::SlowPoolIsFull)?
            }
        };
        drop(quick_place);
        if let Ok(result) = timeout_at(deadline, &mut done).await {
            return result;
        }
        drop(cancel);
        done.await
    }
}
