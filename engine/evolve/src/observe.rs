//! `extract-facets`: stores one facet for a conversation.

use serde::Serialize;

use crate::guard::{Masked, admit_facet};
use crate::store::{Locked, State, StoredFacet, is_within_a_day, key_of, now};
use crate::{Evolution, EvolveError, Facet, Fallible, Reader, Status, Transcript, User, reader};

const LONGEST_SESSION_ID: usize = 200;

/// Where a facet comes from.
pub enum Source<'a> {
    Model(&'a dyn Reader, &'a Transcript),
    /// With a transcript, its evidence must be the user's words there.
    Given(Box<Facet>, Option<&'a Transcript>),
}

#[derive(Debug, Serialize)]
pub struct Extracted {
    pub status: Status,
    pub memory_id: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub masked: Vec<Masked>,
    /// As it was stored.
    pub facet: Option<Facet>,
}

impl Extracted {
    fn not_stored(status: Status, reason: String) -> Self {
        Self { status, memory_id: None, reason: Some(reason), masked: Vec::new(), facet: None }
    }
}

impl Evolution<'_> {
    pub fn extract_facets(
        &self,
        user: &User,
        session_id: &str,
        source: Source<'_>,
    ) -> Fallible<Extracted> {
        let session = session_key(session_id)?;
        let (mut facet, transcript) = match source {
            Source::Given(facet, transcript) => {
                (checked(*facet, user, session_id, transcript)?, transcript)
            }
            Source::Model(model, transcript) => {
                // The model may take a minute, for which nobody should wait at the lock.
                if let Some(refusal) = self.no_room(&State::read(&self.state_dir, user)?, &session)
                {
                    return Ok(refusal);
                }
                (reader::facet_of(model, transcript, user, session_id)?, Some(transcript))
            }
        };
        let masked = match admit_facet(self.scanner, &mut facet) {
            Ok(masked) => masked,
            Err(why) => return Ok(Extracted::not_stored(Status::Refused, why)),
        };
        let mut locked = Locked::open(&self.state_dir, user)?;
        let state = &mut locked.state;
        if let Some(refusal) = self.no_room(state, &session) {
            return Ok(refusal);
        }
        state
            .steps
            .extend(transcript.map(|transcript| (session.clone(), transcript.steps.clone())));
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

    fn no_room(&self, state: &State, session: &str) -> Option<Extracted> {
        let most = self.limits.facets_per_day;
        if state.sessions.contains(session) {
            Some(Extracted::not_stored(
                Status::Duplicate,
                "this session has a facet already".into(),
            ))
        } else if state.stored_lately.iter().filter(|&&time| is_within_a_day(time)).count() >= most
        {
            let why = format!("this user has had {most} facets in 24 hours, which is the limit");
            Some(Extracted::not_stored(Status::RateLimited, why))
        } else {
            None
        }
    }
}

pub(crate) fn session_key(session_id: &str) -> Fallible<String> {
    let length = session_id.trim().chars().count();
    (1..=LONGEST_SESSION_ID)
        .contains(&length)
        .then(|| key_of(session_id.trim()))
        .ok_or(EvolveError::OddSession)
}

fn checked(
    facet: Facet,
    user: &User,
    session_id: &str,
    transcript: Option<&Transcript>,
) -> Fallible<Facet> {
    let fault = |field: &str, problem| Err(EvolveError::field("facet", field, problem));
    if facet.user.trim().to_lowercase() != user.name().to_lowercase() {
        return fault("user", "it differs from the one that was given");
    } else if facet.session_id.trim() != session_id.trim() {
        return fault("session_id", "it differs from the one that was given");
    }
    let Some(transcript) = transcript else { return Ok(facet) };
    transcript.check_has_user_turn()?;
    for (half, adjustment) in facet.adjustments() {
        if !transcript.has_from_the_user(&adjustment.evidence) {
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

impl Facet {
    pub fn session_id(&self) -> &str {
        &self.session_id
    }
}
