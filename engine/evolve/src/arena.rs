//! `arena-run` and `evolve-arena-loop`. They only suggest, and their answers quote no profile.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use soulsieve_arena::{Contest, Metrics, Suggestion, Winner};
use soulsieve_persona::profile::Profile;

use crate::error::deserialize;
use crate::guard::as_package;
use crate::proposal::{Proposal, proposals};
use crate::store::{State, is_plain_name};
use crate::{Evolution, EvolveError, Result, User};

const MOST_PROPOSALS: usize = 50;

/// The result of comparing one candidate profile with a baseline.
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

/// The result of `evolve-arena-loop`.
#[derive(Debug, Serialize)]
pub struct ArenaLoop {
    pub arena_runs: Vec<ArenaRun>,
    pub merge_suggestions: Vec<Suggestion>,
    /// Always false.
    pub auto_merge: bool,
}

/// A candidate: a proposal of `evolve-proposals`, by its id, or a profile of the caller's own.
#[derive(Deserialize)]
#[serde(expecting = "an id, or an object with one")]
struct ArenaEntry {
    id: String,
    /// The whole text of a candidate.
    content: Option<String>,
    /// The name of a profile that is the candidate.
    profile: Option<String>,
}

impl From<&Proposal> for ArenaEntry {
    fn from(proposal: &Proposal) -> Self {
        Self { id: proposal.id.name().to_owned(), content: None, profile: None }
    }
}

impl Evolution<'_> {
    /// Compares two profiles. `names` are those of the baseline and the candidate.
    pub fn arena_run(&self, names: [&str; 2], task: &str, metrics: &Value) -> Result<ArenaRun> {
        let baseline = self.profile(names[0])?;
        let candidate = self.profile(names[1])?;
        let metrics = deserialize("metrics", metrics)?;
        self.compare([(names[0], &baseline), (names[1], &candidate)], task, Some(&metrics))
    }

    /// Compares each entry with the current profile. Without `entries`, every open proposal runs.
    /// `metrics` holds for all entries, or has a member for each id.
    pub fn evolve_arena_loop(
        &self,
        user: &User,
        task: &str,
        current_profile: Option<&str>,
        entries: Option<&Value>,
        metrics: &Value,
    ) -> Result<ArenaLoop> {
        let state = State::read(&self.state_dir, user)?;
        let current = match current_profile {
            Some(name) => self.profile(name)?,
            None => self.current_profile(user, &state)?,
        };
        let open = proposals(&state.matrices, &Profile::parse(&current));
        let entries = match entries {
            Some(given) => read_entries(given)?,
            None => open.iter().map(ArenaEntry::from).collect(),
        };
        if entries.is_empty() {
            return Err(EvolveError::NoSuchProposal("to run".into()));
        }
        let baseline = (current_profile.unwrap_or(user.name()), current.as_str());
        let mut arena_runs = Vec::new();
        for ArenaEntry { id, content, profile } in entries {
            let candidate = match (content, profile) {
                (Some(content), _) => content,
                (None, Some(name)) => self.profile(&name)?,
                (None, None) => with_proposal(&current, &open, &id)?,
            };
            let metrics = deserialize("metrics", metrics.get(&id).unwrap_or(metrics))?;
            arena_runs.push(self.compare([baseline, (&id, &candidate)], task, Some(&metrics))?);
        }
        let merge_suggestions =
            arena_runs.iter().filter_map(|run| run.merge_suggestion.clone()).collect();
        Ok(ArenaLoop { arena_runs, merge_suggestions, auto_merge: false })
    }

    /// Compares two profiles. `sides` are the names and texts of the baseline and the candidate.
    pub(crate) fn compare(
        &self,
        sides: [(&str, &str); 2],
        task: &str,
        metrics: Option<&Metrics>,
    ) -> Result<ArenaRun> {
        let [baseline, candidate] = sides.map(|(name, text)| as_package(name, text));
        let contest = Contest::compare(self.scanner, [&baseline, &candidate], None, metrics)?;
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

/// The text of a profile after applying the open proposal with this id.
fn with_proposal(profile: &str, open: &[Proposal], id: &str) -> Result<String> {
    let Some(proposal) = open.iter().find(|proposal| proposal.id.name() == id) else {
        return Err(EvolveError::NoSuchProposal(id.to_owned()));
    };
    let mut edited = Profile::parse(profile);
    proposal.apply_to(&mut edited);
    Ok(edited.text())
}

/// Reads the entries from a list, or from the whole answer of `evolve-proposals`.
fn read_entries(given: &Value) -> Result<Vec<ArenaEntry>> {
    let fault = |field: &str, problem: &str| EvolveError::field("proposals", field, problem);
    let list = match given.get("proposals").unwrap_or(given).as_array() {
        Some(list) if list.len() <= MOST_PROPOSALS => list,
        _ => return Err(fault(".", &format!("expected a list of at most {MOST_PROPOSALS}"))),
    };
    let spelled_out = |entry: &Value| {
        if entry.is_string() { serde_json::json!({ "id": entry }) } else { entry.clone() }
    };
    let entries: Vec<ArenaEntry> =
        deserialize("proposals", &list.iter().map(spelled_out).collect())?;
    match entries.iter().position(|entry| !is_plain_name(&entry.id)) {
        Some(index) => Err(fault(&format!("[{index}].id"), "expected a short name without spaces")),
        None => Ok(entries),
    }
}
