//! Keeps slow packages from holding up the others.
//!
//! Every scan begins in the quick pool. A scan that is still running after a moment moves to the
//! slow pool. If the slow pool is full, the scan's worker is killed and the request is refused.

use std::num::NonZeroUsize;
use std::pin::pin;
use std::time::Duration;

use soulsieve_worker::Cancel;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout, timeout_at};

pub(super) const POOLS: usize = 2;
/// How long a scan may stay in the quick pool.
const QUICK_POOL_TIME: Duration = Duration::from_millis(400);
const WAIT_FOR_SLOW_POOL: Duration = Duration::from_millis(400);
/// The share of the time limit that work may take. The rest is left for stopping and answering.
const WORK_TIME_SHARE: f32 = 0.8;

/// Why work gave no result.
pub(super) enum ScheduleError {
    SlowPoolIsFull,
    Panicked,
}

/// The quick pool and the slow pool, each with a permit for every scan that it may run at once.
pub(super) struct Scheduler {
    quick: Semaphore,
    slow: Semaphore,
}

/// Cancels the work when dropped, since nobody waits for it once its request is answered or
/// dropped.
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

    /// Runs `work` on a blocking thread. Its workers are killed before `time_limit` runs out, so
    /// that it still has time to report where they were.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        time_limit: Duration,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ScheduleError> {
        let deadline = Instant::now() + time_limit.mul_f32(WORK_TIME_SHARE);
        // A request waits here, and not in the thread pool's queue, so that it can leave when it
        // times out.
        let quick_permit = self.quick.acquire().await;
        let cancel = CancelOnDrop(Cancel::default());
        let cancel_in_task = cancel.0.clone();
        let task = tokio::task::spawn_blocking(move || cancel_in_task.watching(work));
        let mut task = pin!(async { task.await.map_err(|_| ScheduleError::Panicked) });
        if let Ok(result) = timeout(QUICK_POOL_TIME, &mut task).await {
            return result;
        }
        let _slow_permit = tokio::select! {
            result = &mut task => return result,
            permit = timeout(WAIT_FOR_SLOW_POOL, self.slow.acquire()) => {
                permit.map_err(|_| ScheduleError::SlowPoolIsFull)?
            }
        };
        drop(quick_permit);
        if let Ok(result) = timeout_at(deadline, &mut task).await {
            return result;
        }
        drop(cancel);
        task.await
    }
}
