//! Tells from a worker's heartbeats when it has run for too long.

use std::time::Duration;

use soulsieve_base::progress::{Progress, Task};

use crate::{Cause, HEARTBEAT, Heartbeat, Limits};

/// A deadlock uses no processor time, so wall time is counted too, by heartbeats. A task may take
/// this many times its limit in wall time.
const WALL_TIME_FACTOR: u32 = 30;

/// The processor time that one file and one package may take.
#[derive(Debug, Clone, Copy)]
pub struct TimeLimit {
    pub file: Duration,
    pub package: Duration,
}

impl From<Limits> for TimeLimit {
    fn from(limits: Limits) -> Self {
        Self {
            file: Duration::from_secs(limits.file_seconds.get().into()),
            package: Duration::from_secs(limits.package_seconds.get().into()),
        }
    }
}

/// Tracks the time that a worker spends on one package.
#[derive(Debug)]
pub(crate) struct Watchdog {
    limit: TimeLimit,
    /// The processor time at the package's first heartbeat.
    package_began: Option<Duration>,
    /// The processor time at the current task's first heartbeat.
    task_began: Duration,
    /// The processor time at the latest heartbeat.
    now: Duration,
    beats_in_task: u32,
    pub(crate) progress: Progress,
}

impl Watchdog {
    pub(crate) fn new(limit: TimeLimit) -> Self {
        Self {
            limit,
            package_began: None,
            task_began: Duration::ZERO,
            now: Duration::ZERO,
            beats_in_task: 0,
            progress: Progress::default(),
        }
    }

    /// Makes the next heartbeat count as the start of another task, whichever task it names.
    pub(crate) fn end_task(&mut self) {
        self.beats_in_task = 0;
        self.progress = Progress::default();
    }

    /// Records a heartbeat, and fails if a limit is exceeded. `is_periodic` is false for an extra
    /// heartbeat that the worker sends between two ticks of its timer.
    pub(crate) fn on_heartbeat(&mut self, beat: Heartbeat, is_periodic: bool) -> Result<(), Cause> {
        self.now = beat.processor_time;
        self.package_began.get_or_insert(self.now);
        if self.beats_in_task == 0 || !is_same_task(self.progress, beat.progress) {
            self.task_began = self.now;
            self.beats_in_task = 1;
        }
        self.beats_in_task += u32::from(is_periodic);
        self.progress = beat.progress;

        let waited = HEARTBEAT * self.beats_in_task / WALL_TIME_FACTOR;
        if self.time_used() > self.limit.package {
            return Err(Cause::PackageTime);
        }
        let task_time = self.now.saturating_sub(self.task_began).max(waited);
        if task_time > self.limit.file {
            return Err(Cause::FileTime);
        }
        Ok(())
    }

    pub(crate) fn time_used(&self) -> Duration {
        self.package_began.map_or(Duration::ZERO, |began| self.now.saturating_sub(began))
    }
}

/// All rules share a file's time. Outside any file, each rule has its own.
fn is_same_task(a: Progress, b: Progress) -> bool {
    a.task == b.task && (a.task != Task::Package || a.rule == b.rule)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: TimeLimit =
        TimeLimit { file: Duration::from_secs(3), package: Duration::from_secs(10) };

    /// Each beat is the seconds of processor time, and a file. Gives the first that is too late.
    fn first_overdue(beats: impl Iterator<Item = (u64, u32)>) -> Option<(usize, Cause)> {
        let mut watchdog = Watchdog::new(LIMIT);
        beats.enumerate().find_map(|(number, (seconds, file))| {
            let progress = Progress { task: Task::Text(file), rule: Some(number as u32) };
            let beat = Heartbeat { processor_time: Duration::from_secs(seconds), progress };
            Some((number, watchdog.on_heartbeat(beat, true).err()?))
        })
    }

    #[test]
    fn a_file_and_a_package_each_have_their_limit() {
        let in_one_file = (100..).map(|seconds| (seconds, 0));
        assert_eq!(first_overdue(in_one_file), Some((4, Cause::FileTime)));
        let in_many_files = (100..).map(|seconds| (seconds, seconds as u32 / 2));
        assert_eq!(first_overdue(in_many_files), Some((11, Cause::PackageTime)));
    }

    #[test]
    fn waiting_counts_only_as_a_far_backstop() {
        let (beats, cause) = first_overdue(std::iter::repeat((1, 0))).unwrap();
        assert_eq!((cause, (HEARTBEAT * (beats as u32 + 1)).as_secs()), (Cause::FileTime, 90));
    }
}
