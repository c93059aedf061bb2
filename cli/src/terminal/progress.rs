//! A running count on standard error.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use soulsieve_engine::semantic::Auditor;

use super::print_note;

const TICK: Duration = Duration::from_millis(120);
/// Without a terminal, progress is first reported after this time, and then at the interval below.
const FIRST_LINE: Duration = Duration::from_secs(20);
const BETWEEN_LINES: Duration = Duration::from_secs(60);

/// A progress bar. It shows nothing unless standard error is a terminal, and clears itself when
/// dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// A bar that counts packages. It is hidden if reports stream to the same terminal, since they
    /// show the progress and would tear the bar.
    pub fn new(streams_reports: bool, total: Option<usize>) -> Self {
        if !io::stderr().is_terminal() || (streams_reports && io::stdout().is_terminal()) {
            return Self(ProgressBar::hidden());
        }
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total as u64), "{bar:30} {pos}/{len} packages, {eta} left  {msg}")
            }
            None => (ProgressBar::no_length(), "{spinner} {human_pos} packages, {elapsed}  {msg}"),
        };
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        bar.enable_steady_tick(TICK);
        Self(bar)
    }

    pub fn of_bytes(name: &str) -> Self {
        let style =
            ProgressStyle::with_template("{msg} {bar:30} {bytes}/{total_bytes}, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(ProgressBar::no_length().with_style(style).with_message(name.to_owned()))
    }

    pub fn set_position(&self, done: u64, total: Option<u64>) {
        self.0.set_length(total.unwrap_or(done));
        self.0.set_position(done);
    }

    pub fn increment(&self) {
        self.0.inc(1);
    }

    pub fn advance(&self, failed_so_far: usize) {
        if !self.0.is_hidden() {
            self.0.inc(1);
            self.0.set_message(format!("{failed_so_far} failed"));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Runs `work`, and shows how far the auditor has come. A terminal gets a bar, and any other output
/// gets a line now and then, since a model can take many minutes.
pub fn with_model_progress<T>(
    activity: &'static str,
    auditor: &Auditor<'_>,
    work: impl FnOnce() -> T,
) -> T {
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    let progress_bar = Progress(ProgressBar::new(0).with_style(style).with_message(activity));
    let progress = auditor.progress();
    let (done_before, planned_before) = (progress.done(), progress.planned());
    let (working, ended) = channel::<()>();
    std::thread::scope(|threads| {
        threads.spawn(move || {
            let bar = &progress_bar.0;
            let mut next_line = FIRST_LINE;
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let done = progress.done() - done_before;
                let total = progress.planned() - planned_before;
                progress_bar.set_position(done as u64, Some(total as u64));
                if bar.is_hidden() && done > 0 && bar.elapsed() >= next_line {
                    let left =
                        bar.elapsed().mul_f32(total.saturating_sub(done) as f32 / done as f32);
                    let activity = activity.to_lowercase();
                    print_note(&format!(
                        "{activity}: {done} of {total}, about {} left",
                        HumanDuration(left)
                    ));
                    next_line = bar.elapsed() + BETWEEN_LINES;
                }
            }
        });
        let result = work();
        drop(working);
        result
    })
}
