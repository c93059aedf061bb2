//! A running count on standard error.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use soulsieve_engine::Status;
use soulsieve_engine::bulk::Summary;

/// Shows nothing unless standard error is a terminal, and clears itself when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// Reports that stream to the same terminal are progress enough, and would tear the bar.
    pub fn new(streams_reports: bool) -> Self {
        if !io::stderr().is_terminal() || streams_reports && io::stdout().is_terminal() {
            return Self(ProgressBar::hidden());
        }
        let style = ProgressStyle::with_template(
            "{spinner} {human_pos} packages, {per_sec:0}, {elapsed}  {msg}",
        );
        let bar = ProgressBar::no_length()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        bar.enable_steady_tick(Duration::from_millis(120));
        Self(bar)
    }

    pub fn advance(&self, so_far: &Summary) {
        if !self.0.is_hidden() {
            self.0.inc(1);
            self.0.set_message(format!("{} failed", so_far.with_status(Status::Fail)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
