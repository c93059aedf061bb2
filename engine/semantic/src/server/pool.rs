//! Shares requests among servers, retries within bounds, and gives a failing server's work to
//! others.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::client::Client;
use crate::Options;
use crate::error::{RequestError, ServerError, ServerFault, Unaudited};

/// How often one request is tried after bad answers, and after how many failures in a row a server
/// cools down.
const TRIES: u32 = 3;
/// A server that keeps failing is left alone for this long, so that a dead server costs a large run
/// little and a restarted server is found again.
const COOLDOWN: Duration = Duration::from_secs(30);
const RETRY_DELAY: Duration = Duration::from_millis(250);

/// The servers that have the model, with the load and the recent failures of each.
pub(crate) struct ServerPool {
    clients: Vec<Client>,
    states: Mutex<Vec<ServerState>>,
    freed: Condvar,
    /// How many requests each server gets at once.
    slots_per_server: usize,
    /// How long one request may wait for busy servers.
    longest_wait: Duration,
}

#[derive(Default)]
struct ServerState {
    running: usize,
    failures_in_a_row: u32,
    last_failure: Option<(Instant, ServerError)>,
}

impl ServerState {
    fn is_cooling_down(&self) -> bool {
        self.failures_in_a_row >= TRIES
            && self.last_failure.as_ref().is_some_and(|(at, _)| at.elapsed() < COOLDOWN)
    }
}

impl ServerPool {
    pub(crate) fn new(clients: Vec<Client>, options: &Options) -> Self {
        let states = Mutex::new(clients.iter().map(|_| ServerState::default()).collect());
        Self {
            clients,
            states,
            freed: Condvar::new(),
            slots_per_server: options.requests_per_server.get(),
            longest_wait: options.timeout,
        }
    }

    /// Calls `request` until it succeeds or the bounds are reached, telling it how many answers
    /// were of no use so far.
    pub(crate) fn ask<T>(
        &self,
        mut request: impl FnMut(&Client, u32) -> Result<T, RequestError>,
    ) -> Result<T, Unaudited> {
        let mut bad_answers = 0;
        let mut failures = 0;
        let mut waited = Duration::ZERO;
        loop {
            let slot = self.take_slot()?;
            let fault = match request(&self.clients[slot.server], bad_answers) {
                Ok(answer) => {
                    self.lock()[slot.server].failures_in_a_row = 0;
                    return Ok(answer);
                }
                Err(fault) => fault,
            };
            match &fault {
                RequestError::Answer(_) => bad_answers += 1,
                RequestError::Server(ServerError { fault: ServerFault::Busy, .. })
                    if waited < self.longest_wait =>
                {
                    waited += RETRY_DELAY
                }
                RequestError::Server(why) => {
                    failures += 1;
                    let state = &mut self.lock()[slot.server];
                    state.failures_in_a_row += 1;
                    state.last_failure = Some((Instant::now(), why.clone()));
                }
            }
            drop(slot);
            if bad_answers >= TRIES || failures >= TRIES * self.clients.len() as u32 {
                return Err(fault.into());
            }
            thread::sleep(RETRY_DELAY);
        }
    }

    /// Waits for room on a server, preferring one that has not been failing.
    fn take_slot(&self) -> Result<Slot<'_>, Unaudited> {
        let mut states = self.lock();
        loop {
            if states.iter().all(ServerState::is_cooling_down) {
                let causes =
                    states.iter().filter_map(|state| Some(state.last_failure.as_ref()?.1.clone()));
                return Err(Unaudited::EveryServerFailed(causes.collect()));
            }
            let free = states.iter_mut().enumerate().filter(|(_, state)| {
                !state.is_cooling_down() && state.running < self.slots_per_server
            });
            if let Some((server, state)) =
                free.min_by_key(|(_, state)| (state.failures_in_a_row, state.running))
            {
                state.running += 1;
                return Ok(Slot { servers: self, server });
            }
            states = self.freed.wait(states).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<ServerState>> {
        self.states.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The right to run one request on a server, which ends when this is dropped.
struct Slot<'a> {
    servers: &'a ServerPool,
    server: usize,
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.servers.lock()[self.server].running -= 1;
        self.servers.freed.notify_all();
    }
}
