//! The parent's side: starts a worker, waits for its answers, and finds out why one died.

use std::io::{BufReader, BufWriter, Read};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cancel::is_cancelled;
use crate::watchdog::Watchdog;
use crate::{Cause, Failure, Limits, Message, TimeLimit, WORKER_FLAG, wire};

const PIPE_BYTES: usize = 64 << 10;
/// A worker's threads share its limits, and more than these gain little on one package.
const MAX_THREADS: usize = 4;

/// A handle to a worker process. Dropping the handle ends the process.
#[derive(Debug)]
pub struct Worker {
    process: Child,
    requests: BufWriter<ChildStdin>,
    answers: BufReader<ChildStdout>,
    watchdog: Watchdog,
    /// Whether the worker has answered its last request, and waits for another.
    is_idle: bool,
}

impl Worker {
    /// Starts a worker for `role`, without waiting for it to be ready.
    pub fn start(role: &str, setup: &impl Serialize) -> Result<Self, Failure> {
        let limits = Limits::current();
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let mut process = Command::new(this_program())
            .args([WORKER_FLAG, role])
            .env("RAYON_NUM_THREADS", threads.min(MAX_THREADS).to_string())
            // By default the allocator reserves a GiB at once, which counts toward the limit.
            .env("MIMALLOC_ARENA_RESERVE", "64MiB")
            .env_remove("RUST_BACKTRACE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (requests, answers) = process.stdin.take().zip(process.stdout.take()).expect("piped");
        let mut worker = Self {
            process,
            requests: BufWriter::with_capacity(PIPE_BYTES, requests),
            answers: BufReader::with_capacity(PIPE_BYTES, answers),
            watchdog: Watchdog::new(limits.into()),
            is_idle: false,
        };
        wire::send(&mut worker.requests, &(limits.bytes(), setup))?;
        Ok(worker)
    }

    /// Starts the clock for another package. The requests that follow share `limit`.
    pub fn begin_package(&mut self, limit: TimeLimit) {
        self.watchdog = Watchdog::new(limit);
    }

    /// Sends a request and waits for the answer. After a failure the worker is dead.
    pub fn ask<A: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<A, Failure> {
        self.watchdog.end_task();
        let answer = self.exchange(request);
        self.is_idle = answer.is_ok();
        answer.map_err(|cause| {
            self.kill();
            Failure {
                cause: cause.unwrap_or_else(|| self.cause_of_death()),
                progress: self.watchdog.progress,
                time_used: self.watchdog.time_used(),
            }
        })
    }

    /// Sends a request and reads messages up to the answer. The error says why the worker must be
    /// killed, or is `None` if the worker has died by itself.
    fn exchange<A: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
    ) -> Result<A, Option<Cause>> {
        wire::send(&mut self.requests, &Some(request)).map_err(|_| None)?;
        loop {
            match wire::receive(&mut self.answers).map_err(|_| None)? {
                Message::Answer(answer) => return Ok(answer),
                Message::Heartbeat(beat) => self.watchdog.on_heartbeat(beat, true)?,
                Message::TaskBegan(beat) => self.watchdog.on_heartbeat(beat, false)?,
            }
            if is_cancelled() {
                return Err(Some(Cause::Cancelled));
            }
        }
    }

    fn kill(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }

    /// Guesses from the worker's standard error why it died. That output is never shown, since a
    /// panic may quote a secret.
    fn cause_of_death(&mut self) -> Cause {
        let mut error_output = Vec::new();
        if let Some(mut stderr) = self.process.stderr.take() {
            let _ = stderr.read_to_end(&mut error_output);
        }
        // Rust and tree-sitter both say that they cannot allocate. The system kills a process
        // silently.
        if error_output.is_empty() || String::from_utf8_lossy(&error_output).contains("alloc") {
            Cause::Memory
        } else {
            Cause::Crash
        }
    }
}

impl Drop for Worker {
    /// A worker that ends by itself lets a profiler, or a profile-guided build, save its counts.
    fn drop(&mut self) {
        if self.is_idle && wire::send(&mut self.requests, &None::<()>).is_ok() {
            let _ = self.process.wait();
        } else {
            self.kill();
        }
    }
}

/// The path to start a worker from. After an upgrade the file is gone, but Linux still has the
/// program that is running.
fn this_program() -> PathBuf {
    let file = std::env::current_exe().ok().filter(|file| file.exists());
    file.unwrap_or_else(|| "/proc/self/exe".into())
}
