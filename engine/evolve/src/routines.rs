//! `suggest-scriptification`: names the runs of steps that come again and again. It writes no
//! script.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;

use crate::store::{State, session_key};
use crate::{Evolution, Result, Status, Transcript, User};

const LENGTHS: std::ops::RangeInclusive<usize> = 2..=6;
const FEWEST_TIMES: usize = 3;
const MOST_SUGGESTIONS: usize = 10;

/// The result of `suggest-scriptification`.
#[derive(Debug, Serialize)]
pub struct Suggestions {
    pub status: Status,
    pub count: usize,
    pub suggestions: Vec<Routine>,
}

/// A run of steps that the agent takes repeatedly.
#[derive(Debug, Serialize)]
pub struct Routine {
    steps: Vec<String>,
    times: usize,
    /// How many of the user's latest sessions hold the run.
    sessions: usize,
}

impl Evolution<'_> {
    /// Finds the routines of one session. Without a transcript, the session's steps are those that
    /// were stored with its facet.
    pub fn suggest_scriptification(
        &self,
        user: &User,
        session_id: &str,
        transcript: Option<&Transcript>,
    ) -> Result<Suggestions> {
        let session = session_key(session_id)?;
        let state = State::read(&self.state_dir, user)?;
        let (own, others): (Vec<_>, Vec<_>) =
            state.steps.iter().partition(|(key, _)| *key == session);
        let own =
            transcript.map(|transcript| &transcript.steps).or(own.first().map(|(_, steps)| steps));
        let sessions: Vec<&[String]> = own
            .into_iter()
            .chain(others.iter().map(|(_, steps)| steps))
            .map(Vec::as_slice)
            .collect();
        let suggestions = own.map(|own| routines(own, &sessions)).unwrap_or_default();
        let status = if own.is_some() { Status::Ok } else { Status::Skipped };
        Ok(Suggestions { status, count: suggestions.len(), suggestions })
    }
}

/// The repeated runs in the steps `own`, with the runs that save the most steps first. A run is
/// left out if a better run already covers its steps.
fn routines(own: &[String], sessions: &[&[String]]) -> Vec<Routine> {
    let runs: BTreeSet<&[String]> = LENGTHS.flat_map(|length| own.windows(length)).collect();
    let repeats_itself =
        |run: &[String]| (1..run.len()).any(|period| run[period..] == run[..run.len() - period]);
    let counted = runs.into_iter().filter(|run| !repeats_itself(run)).map(|run| {
        let times: Vec<usize> =
            sessions.iter().map(|steps| times_in(steps, run)).filter(|&times| times > 0).collect();
        Routine { steps: run.to_vec(), times: times.iter().sum(), sessions: times.len() }
    });
    let mut repeated: Vec<Routine> =
        counted.filter(|routine| routine.times >= FEWEST_TIMES).collect();
    let first_seen =
        |routine: &Routine| own.windows(routine.steps.len()).position(|run| *run == routine.steps);
    repeated.sort_by_cached_key(|routine| {
        (Reverse(routine.times * routine.steps.len()), first_seen(routine))
    });
    let mut chosen: Vec<Routine> = Vec::new();
    for routine in repeated {
        let covers_routine =
            |better: &Routine| routine.steps.iter().all(|step| better.steps.contains(step));
        if chosen.len() < MOST_SUGGESTIONS && !chosen.iter().any(covers_routine) {
            chosen.push(routine);
        }
    }
    chosen
}

fn times_in(steps: &[String], run: &[String]) -> usize {
    steps.windows(run.len()).filter(|window| *window == run).count()
}
