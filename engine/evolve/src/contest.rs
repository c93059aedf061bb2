//! `arena-run` and `evolve-arena-loop`. They only suggest, and their answers quote no profile.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::shaped;
use crate::guard::as_package;
use crate::proposal::proposals;
use crate::store::{State, is_plain_name};
use crate::{Evolution, EvolveError, Fallible, User};
use soulsieve_arena::{Contest, Metrics};
use soulsieve_arena::{Suggestion, Winner};
use soulsieve_persona::profile::Profile;

const MOST_PROPOSALS: usize = 50;

#[derive(Debug, Serialize)]
pub struct ArenaRun {
    pub task: String,
    pub candidate: String,
    pub candidate_is_less_safe: bool,
    pub winner: Winner,
    pub merge_suggestion: Option<Suggestion>,
    pub rollback_suggestion: Option<Suggestion>,
    /// Always false.
    pub auto_switch: bool,
}

#[derive(Debug, Serialize)]
pub struct ArenaLoop {
    pub arena_runs: Vec<ArenaRun>,
    pub merge_suggestions: Vec<Suggestion>,
    /// Always false.
    pub auto_merge: bool,
}

/// One of `evolve-proposals`, by its id, or a candidate of the caller's own.
#[derive(Deserialize)]
#[serde(expecting = "an id, or an object with one")]
struct Entry {
    id: String,
    /// The whole text of a candidate.
    content: Option<String>,
    /// The name of a profile that is the candidate.
    profile: Option<String>,
}

impl Evolution<'_> {
    pub fn arena_run(&self, names: [&str; 2], task: &str, metrics: &Value) -> Fallible<ArenaRun> {
        let [baseline, candidate] = [self.profile(names[0])?, self.profile(names[1])?];
        self.hold(
            [(names[0], &baseline), (names[1], &candidate)],
            task,
            Some(&shaped("metrics", metrics)?),
        )
    }

    /// Without `entries`, every open proposal runs. `metrics` holds for all of them, or has a member for each id.
    pub fn evolve_arena_loop(
        &self,
        user: &User,
        task: &str,
        current_profile: Option<&str>,
        entries: Option<&Value>,
        metrics: &Value,
    ) -> Fallible<ArenaLoop> {
        let state = State::read(&self.state_dir, user)?;
        let current = current_profile
            .map_or_else(|| self.current_profile(user, &state), |name| self.profile(name))?;
        let open = proposals(&state, &Profile::parse(&current));
        let by_id = |id: &str| Entry { id: id.to_owned(), content: None, profile: None };
        let entries = entries
            .map_or(Ok(open.iter().map(|one| by_id(one.id.name())).collect()), read_entries)?;
        if entries.is_empty() {
            return Err(EvolveError::NoSuchProposal("to run".into()));
        }
        let run = |Entry { id, content, profile }: Entry| {
            let candidate = match (content, profile) {
                (Some(content), _) => content,
                (None, Some(name)) => self.profile(&name)?,
                (None, None) => {
                    let proposal = open.iter().find(|one| one.id.name() == id);
                    let mut edited = Profile::parse(&current);
                    proposal
                        .ok_or_else(|| EvolveError::NoSuchProposal(id.clone()))?
                        .apply_to(&mut edited);
                    edited.text()
                }
            };
            let metrics = shaped("metrics", metrics.get(&id).unwrap_or(metrics))?;
            self.hold(
                [(current_profile.unwrap_or(user.name()), &current), (&id, &candidate)],
                task,
                Some(&metrics),
            )
        };
        let arena_runs = entries.into_iter().map(run).collect::<Fallible<Vec<_>>>()?;
        let merge_suggestions =
            arena_runs.iter().filter_map(|run| run.merge_suggestion.clone()).collect();
        Ok(ArenaLoop { arena_runs, merge_suggestions, auto_merge: false })
    }

    /// `sides` are the names and texts of the baseline and the candidate.
    pub(crate) fn hold(
        &self,
        sides: [(&str, &str); 2],
        task: &str,
        metrics: Option<&Metrics>,
    ) -> Fallible<ArenaRun> {
        let [baseline, candidate] = sides.map(|(name, text)| as_package(name, text));
        let contest = Contest::hold(self.scanner, [&baseline, &candidate], None, metrics)?;
        Ok(ArenaRun {
            task: task.to_owned(),
            candidate: candidate.name,
            candidate_is_less_safe: contest.candidate_is_less_safe
                || !contest.profile_b.checked_in_full,
            winner: contest.winner,
            merge_suggestion: contest.merge_suggestion,
            rollback_suggestion: contest.rollback_suggestion,
            auto_switch: false,
        })
    }
}

/// A list, or the whole answer of `evolve-proposals`.
fn read_entries(given: &Value) -> Fallible<Vec<Entry>> {
    let fault = |field: &str, problem: &str| EvolveError::field("proposals", field, problem);
    let list = given
        .get("proposals")
        .unwrap_or(given)
        .as_array()
        .filter(|list| list.len() <= MOST_PROPOSALS);
    let list =
        list.ok_or_else(|| fault(".", &format!("expected a list of at most {MOST_PROPOSALS}")))?;
    let spelled_out = |entry: &Value| {
        if entry.is_string() { serde_json::json!({ "id": entry }) } else { entry.clone() }
    };
    let entries: Vec<Entry> = shaped("proposals", &list.iter().map(spelled_out).collect())?;
    match entries.iter().position(|entry| !is_plain_name(&entry.id)) {
        Some(index) => Err(fault(&format!("[{index}].id"), "expected a short name without spaces")),
        None => Ok(entries),
    }
}
