//! `extract-facets`: stores one facet for a conversation.

use serde::Serialize;

use crate::guard::{Masked, admit_facet};
use crate::store::{LockedState, State, StoredFacet, is_within_a_day, now, session_key};
use crate::{Evolution, EvolveError, Facet, Reader, Result, Status, Transcript, User, reader};

/// Where a facet comes from.
pub enum Source<'a> {
    /// A model makes the facet from the transcript.
    Model(&'a dyn Reader, &'a Transcript),
    /// The caller gives the facet. With a transcript, its evidence must quote the user's words
    /// there.
    Given(Box<Facet>, Option<&'a Transcript>),
}

/// The result of `extract-facets`.
#[derive(Debug, Serialize)]
pub struct Extracted {
    pub status: Status,
    pub memory_id: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub masked: Vec<Masked>,
    /// The facet as it was stored, after masking.
    pub facet: Option<Facet>,
}

impl Extracted {
    fn not_stored(status: Status, reason: String) -> Self {
        Self { status, memory_id: None, reason: Some(reason), masked: Vec::new(), facet: None }
    }
}

impl Evolution<'_> {
    /// Checks a conversation's facet, masks it and stores it.
    pub fn extract_facets(
        &self,
        user: &User,
        session_id: &str,
        source: Source<'_>,
    ) -> Result<Extracted> {
        let session = session_key(session_id)?;
        let (mut facet, transcript) = match source {
            Source::Given(facet, transcript) => {
                (validated(*facet, user, session_id, transcript)?, transcript)
            }
            Source::Model(model, transcript) => {
                // The model may take a minute, so the lock is not held while it works.
                let state = State::read(&self.state_dir, user)?;
                if let Some(refusal) = self.duplicate_or_rate_limited(&state, &session) {
                    return Ok(refusal);
                }
                (reader::facet_of(model, transcript, user, session_id)?, Some(transcript))
            }
        };
        let masked = match admit_facet(self.scanner, &mut facet) {
            Ok(masked) => masked,
            Err(why) => return Ok(Extracted::not_stored(Status::Refused, why)),
        };
        let mut locked = LockedState::open(&self.state_dir, user)?;
        let state = &mut locked.state;
        if let Some(refusal) = self.duplicate_or_rate_limited(state, &session) {
            return Ok(refusal);
        }
        if let Some(transcript) = transcript {
            state.steps.push((session.clone(), transcript.steps.clone()));
        }
        state.sessions.insert(session);
        state.stored_lately.push(now());
        let memory_id = state.sessions.len();
        state.facets.push(StoredFacet { memory_id, is_counted: false, facet: facet.clone() });
        locked.save()?;
        Ok(Extracted {
            status: Status::Stored,
            memory_id: Some(memory_id),
            reason: None,
            masked,
            facet: Some(facet),
        })
    }

    /// Refuses a session that has a facet already, and a user who has reached the daily limit.
    fn duplicate_or_rate_limited(&self, state: &State, session: &str) -> Option<Extracted> {
        if state.sessions.contains(session) {
            let why = "this session has a facet already".into();
            return Some(Extracted::not_stored(Status::Duplicate, why));
        }
        let most = self.limits.facets_per_day;
        let recent = state.stored_lately.iter().filter(|&&time| is_within_a_day(time)).count();
        if recent >= most {
            let why = format!("this user has had {most} facets in 24 hours, which is the limit");
            return Some(Extracted::not_stored(Status::RateLimited, why));
        }
        None
    }
}

/// Checks that a given facet is for this user and session, and that its evidence quotes the user.
fn validated(
    facet: Facet,
    user: &User,
    session_id: &str,
    transcript: Option<&Transcript>,
) -> Result<Facet> {
    let fault = |field: &str, problem| Err(EvolveError::field("facet", field, problem));
    if facet.user.trim().to_lowercase() != user.name().to_lowercase() {
        return fault("user", "it differs from the one that was given");
    }
    if facet.session_id.trim() != session_id.trim() {
        return fault("session_id", "it differs from the one that was given");
    }
    let Some(transcript) = transcript else { return Ok(facet) };
    transcript.check_has_user_turn()?;
    for (half, adjustment) in facet.adjustments() {
        if !transcript.user_said(&adjustment.evidence) {
            let problem = match transcript.doubtful_turns {
                0 => "it is no quote of the user's own turns",
                _ => {
                    "it is no quote of the user's turns before the first tool output, and plain text proves no later one; give the host's JSON lines"
                }
            };
            return fault(&format!("proposed_adjustments.{half}.evidence"), problem);
        }
    }
    Ok(facet)
}
