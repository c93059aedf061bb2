//! Bounds the time and memory of one piece of work, however deep in it they are used.
//!
//! Work that can grow calls [`take`] for what it keeps, and stops early once [`is_spent`]. It need not
//! say that it stopped: whoever granted the [`Allowance`] hears of it, and calls the result incomplete.
//! The account is the thread's, so that parsers and matchers need not hand it on.

use std::cell::Cell;
use std::time::{Duration, Instant};

#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub time: Duration,
    pub bytes: usize,
}

/// What ran out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Shortage {
    #[error("memory")]
    Memory,
    #[error("time")]
    Time,
}

#[derive(Debug, Clone, Copy)]
struct Account {
    deadline: Option<Instant>,
    bytes_left: usize,
    shortage: Option<Shortage>,
    /// Of the allowances that were granted inside this one.
    inner_shortage: Option<Shortage>,
}

thread_local! {
    static ACCOUNT: Cell<Option<Account>> = const { Cell::new(None) };
}

impl Allowance {
    pub const fn new(seconds: u64, mebibytes: usize) -> Self {
        Self { time: Duration::from_secs(seconds), bytes: mebibytes << 20 }
    }

    /// For work whose parts have allowances of memory of their own.
    pub const fn of_time(time: Duration) -> Self {
        Self { time, bytes: usize::MAX }
    }

    /// Does `work`, and says if it or any part of it ran short. Inside another allowance it gets at
    /// most two thirds of the time that is left there, so that what follows gets some too.
    pub fn grant<T>(self, work: impl FnOnce() -> T) -> (T, Option<Shortage>) {
        let now = Instant::now();
        let mut outer = Restore(ACCOUNT.get());
        let time = match outer.0.and_then(|outer| outer.deadline) {
            Some(deadline) => self.time.min(deadline.saturating_duration_since(now) / 3 * 2),
            None => self.time,
        };
        ACCOUNT.set(Some(Account {
            deadline: now.checked_add(time),
            bytes_left: self.bytes,
            shortage: None,
            inner_shortage: None,
        }));
        let result = work();
        let shortage = ACCOUNT.get().and_then(|own| own.shortage.max(own.inner_shortage));
        if let Some(outer) = &mut outer.0 {
            outer.inner_shortage = outer.inner_shortage.max(shortage);
        }
        (result, shortage)
    }

    /// As [`Self::grant`], for work that is no part of what this thread was doing.
    pub fn grant_apart<T>(self, work: impl FnOnce() -> T) -> (T, Option<Shortage>) {
        let _outer = Restore(ACCOUNT.take());
        self.grant(work)
    }
}

/// Brings the outer account back, also after a panic.
struct Restore(Option<Account>);

impl Drop for Restore {
    fn drop(&mut self) {
        ACCOUNT.set(self.0);
    }
}

/// Counts memory that is kept until the work ends.
#[inline]
pub fn take(bytes: usize) {
    let Some(mut account) = ACCOUNT.get() else { return };
    match account.bytes_left.checked_sub(bytes) {
        Some(left) => account.bytes_left = left,
        None => account.shortage = account.shortage.or(Some(Shortage::Memory)),
    }
    ACCOUNT.set(Some(account));
}

/// Of the innermost allowance.
pub fn bytes_left() -> usize {
    ACCOUNT.get().map_or(usize::MAX, |account| account.bytes_left)
}

/// For one thing that is too large by itself, and was cut short.
pub fn exhaust() {
    run_out_of(Shortage::Memory);
}

/// Whether the work must stop. This reads the clock.
pub fn is_spent() -> bool {
    let deadline = ACCOUNT.get().and_then(|account| account.deadline);
    if deadline.is_some_and(|deadline| Instant::now() > deadline) {
        run_out_of(Shortage::Time);
    }
    has_run_out()
}

/// Whether the work has been found to be short. This is for tight loops, and does not read the clock.
#[inline]
pub fn has_run_out() -> bool {
    ACCOUNT.get().is_some_and(|account| account.shortage.is_some())
}

fn run_out_of(what: Shortage) {
    let short = |account: Account| Account { shortage: account.shortage.or(Some(what)), ..account };
    ACCOUNT.set(ACCOUNT.get().map(short));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_that_runs_short_is_heard_of_but_stops_no_other() {
        let whole = Allowance::of_time(Duration::MAX).grant(|| {
            let greedy = Allowance::new(3_600, 1).grant(|| (take(2 << 20), is_spent()).1);
            let modest = Allowance::new(3_600, 1).grant(|| (take(1 << 20), is_spent()).1);
            assert_eq!([greedy, modest], [(true, Some(Shortage::Memory)), (false, None)]);
            is_spent()
        });
        assert_eq!(whole, (false, Some(Shortage::Memory)));
        exhaust();
        assert!(!is_spent());
    }

    #[test]
    fn a_part_has_no_more_time_than_the_whole() {
        let wait = || while !is_spent() {};
        let (_, shortage) =
            Allowance::of_time(Duration::ZERO).grant(|| Allowance::new(3_600, 1).grant(wait));
        assert_eq!(shortage, Some(Shortage::Time));
    }
}
