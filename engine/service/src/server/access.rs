//! Who may ask, and how often.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::http::HeaderMap;

use super::Options;

/// The accounts of a server, one for each API key.
pub(super) struct Access {
    /// Accounts are found by the hash of their key, so that the time of a look-up says nothing
    /// about any key. Without keys, everyone shares the account `None`.
    accounts: HashMap<Option<blake3::Hash>, Account>,
}

/// The rate limit of one API key, and how much of it is used.
pub(super) struct Account {
    limit: Option<NonZeroU32>,
    window: Duration,
    /// When the current window began, and how many scans it has had.
    usage: Mutex<(Instant, u32)>,
}

/// An account has used up its `limit`, and must `wait` for the next window.
pub(super) struct OverLimit {
    pub(super) limit: u32,
    pub(super) wait: Duration,
}

impl Access {
    pub(super) fn new(options: &Options) -> Self {
        let new_account = || Account {
            limit: options.rate_limit,
            window: options.rate_window,
            usage: Mutex::new((Instant::now(), 0)),
        };
        let mut accounts = HashMap::new();
        for key in &options.api_keys {
            accounts.insert(Some(blake3::hash(key.trim().as_bytes())), new_account());
        }
        if options.api_keys.is_empty() {
            accounts.insert(None, new_account());
        }
        Self { accounts }
    }

    pub(super) fn account(&self, headers: &HeaderMap) -> Option<&Account> {
        let key = headers.get("x-api-key").map(|key| blake3::hash(key.as_bytes()));
        self.accounts.get(&key).or_else(|| self.accounts.get(&None))
    }
}

impl Account {
    /// Counts one scan against the rate limit.
    pub(super) fn spend(&self) -> Result<(), OverLimit> {
        let Some(limit) = self.limit.map(NonZeroU32::get) else { return Ok(()) };
        let (began, used) = &mut *self.usage.lock().unwrap_or_else(PoisonError::into_inner);
        if *used == 0 || began.elapsed() >= self.window {
            *began = Instant::now();
            *used = 0;
        }
        if *used >= limit {
            return Err(OverLimit { limit, wait: self.window.saturating_sub(began.elapsed()) });
        }
        *used += 1;
        Ok(())
    }
}
