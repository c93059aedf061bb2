//! Lets only as many packages be audited at once as the servers take requests. A server remembers its
//! last prompt, so packages that took turns would have each passage read anew for every question.

use std::sync::{Condvar, Mutex, PoisonError};

pub(crate) struct Seats {
    free: Mutex<usize>,
    freed: Condvar,
}

/// It is given back when dropped.
pub(crate) struct Seat<'a>(&'a Seats);

impl Seats {
    pub(crate) fn new(count: usize) -> Self {
        Self { free: Mutex::new(count), freed: Condvar::new() }
    }

    pub(crate) fn wait_for_one(&self) -> Seat<'_> {
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        let free = self.freed.wait_while(free, |free| *free == 0);
        *free.unwrap_or_else(PoisonError::into_inner) -= 1;
        Seat(self)
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        *self.0.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        self.0.freed.notify_one();
    }
}
