//! The worker's side: answers requests on one thread, and sends heartbeats from another.

use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use cpu_time::ProcessTime;
use serde::Serialize;
use serde::de::DeserializeOwned;
use soulsieve_base::progress::{self, Task};

use crate::{HEARTBEAT, Heartbeat, Message, limits, wire};

/// The handler's thread gets as much stack as the main thread of a program has.
const STACK_BYTES: usize = 8 << 20;
const PIPE_BYTES: usize = 64 << 10;

static OUTPUT: OnceLock<Mutex<Output>> = OnceLock::new();
static REPORTS_EACH_TASK: AtomicBool = AtomicBool::new(false);

/// The pipe to the parent, which answers and heartbeats share.
struct Output {
    pipe: BufWriter<File>,
    /// Whether a request is being handled. Between requests the parent does not listen.
    is_busy: bool,
}

/// Answers requests until the parent asks the worker to stop, or goes away. `start` makes the
/// handler of requests from the setup.
///
/// The program must end when this returns, since the handler may still be running.
pub fn serve<Setup, Request, Answer, Handler>(
    start: fn(Setup) -> io::Result<Handler>,
) -> io::Result<()>
where
    Setup: DeserializeOwned + 'static,
    Request: DeserializeOwned,
    Answer: Serialize,
    Handler: FnMut(Request) -> Answer + 'static,
{
    let pipe = BufWriter::with_capacity(PIPE_BYTES, unbuffered_stdout()?);
    OUTPUT.get_or_init(|| Mutex::new(Output { pipe, is_busy: false }));
    let (done, ended) = channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || done.send(answer_all(start)))?;
    loop {
        match ended.recv_timeout(HEARTBEAT) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => send_progress(Message::Heartbeat)?,
            Err(RecvTimeoutError::Disconnected) => return Err(io::Error::other("it panicked")),
        }
    }
}

/// Sets whether the parent is told of each task as it begins. That is slow, but a crash leaves no
/// time to say where it happened.
pub fn report_each_task(is_enabled: bool) {
    REPORTS_EACH_TASK.store(is_enabled, Ordering::Relaxed);
    if is_enabled {
        progress::observe(|| {
            if REPORTS_EACH_TASK.load(Ordering::Relaxed) {
                // If the parent has gone, the next heartbeat finds that out.
                let _ = send_progress(Message::TaskBegan);
            }
        });
    }
}

fn answer_all<Setup, Request, Answer, Handler>(
    start: fn(Setup) -> io::Result<Handler>,
) -> io::Result<()>
where
    Setup: DeserializeOwned,
    Request: DeserializeOwned,
    Answer: Serialize,
    Handler: FnMut(Request) -> Answer,
{
    let mut input = BufReader::with_capacity(PIPE_BYTES, io::stdin().lock());
    let (max_bytes, setup): (u64, Setup) = wire::receive(&mut input)?;
    limits::limit_memory(max_bytes);
    // Dropping the handler would only keep the parent waiting.
    let mut handler = ManuallyDrop::new(start(setup)?);
    for number in 0_u64.. {
        let Some(request) = wire::receive(&mut input)? else { break };
        if number == 1 {
            limits::disable_huge_pages();
        }
        progress::begin(Task::Package);
        progress::begin_rule(None);
        output().is_busy = true;
        let answer = Message::Answer((*handler)(request));
        let mut output = output();
        output.is_busy = false;
        wire::send(&mut output.pipe, &answer)?;
    }
    Ok(())
}

fn send_progress(message: fn(Heartbeat) -> Message<()>) -> io::Result<()> {
    let mut output = output();
    if !output.is_busy {
        return Ok(());
    }
    let processor_time = ProcessTime::try_now()?.as_duration();
    let beat = Heartbeat { processor_time, progress: progress::current() };
    wire::send(&mut output.pipe, &message(beat))
}

fn output() -> MutexGuard<'static, Output> {
    OUTPUT.wait().lock().unwrap_or_else(PoisonError::into_inner)
}

/// `Stdout` would split a message wherever one of its bytes is a line feed.
fn unbuffered_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    owned.map(File::from)
}
