//! `evolve-proposals`, and the profile that `synthesize-profile` writes.

use serde::Serialize;
use soulsieve_persona::profile::{Profile, Section};

use crate::facet::{Decisions, Style};
use crate::proposal::{Proposal, proposals};
use crate::store::{MOST_KEPT, State};
use crate::{Evolution, Facet, Result, Status, User};

const DEFAULT_BASE: &str = "balanced";

/// A habit of the user's goes into the profile once this many facets show it, and they are at least
/// two thirds of the latest facets.
const FEWEST_FOR_A_HABIT: usize = 5;

/// The result of `evolve-proposals`.
#[derive(Debug, Serialize)]
pub struct Proposals {
    pub status: Status,
    pub proposals: Vec<Proposal>,
    pub reason: &'static str,
}

impl Evolution<'_> {
    /// Lists the changes that would bring the user's profile in line with the matrices.
    pub fn evolve_proposals(&self, user: &User) -> Result<Proposals> {
        let state = State::read(&self.state_dir, user)?;
        let current = self.current_profile(user, &state)?;
        let proposals = proposals(&state.matrices, &Profile::parse(&current));
        let (status, reason) = if !proposals.is_empty() {
            (Status::Ok, "the matrices have moved since the profile was written")
        } else if state.facets.is_empty() {
            (Status::Skipped, "this user has no facets yet")
        } else if state.facets.iter().any(|stored| !stored.is_counted) {
            (Status::Skipped, "some facets have not been counted; run update-matrix")
        } else {
            (Status::Skipped, "the profile says all that has been learned")
        };
        Ok(Proposals { status, proposals, reason })
    }

    /// The user's own profile, or its base profile until the user has one.
    pub(crate) fn current_profile(&self, user: &User, state: &State) -> Result<String> {
        match self.own_profile(user.name())? {
            Some(profile) => Ok(profile),
            None => self.base_profile(state),
        }
    }

    pub(crate) fn base_profile(&self, state: &State) -> Result<String> {
        Ok(self.load_profile(state.base_profile.as_deref().unwrap_or(DEFAULT_BASE))?.content)
    }
}

/// The base profile with all that has been learned. The same state gives the same bytes.
pub(crate) fn synthesized(state: &State, base: &str, user: &User) -> Profile {
    let mut profile = Profile::parse(base).named(user.name());
    for proposal in proposals(&state.matrices, &profile) {
        proposal.apply_to(&mut profile);
    }
    let counted =
        state.facets.iter().filter(|stored| stored.is_counted).map(|stored| &stored.facet);
    let latest: Vec<&Facet> = counted.rev().take(MOST_KEPT).collect();
    for (section, sentence, shows) in HABITS {
        let times = latest.iter().filter(|facet| shows(facet)).count();
        if times >= FEWEST_FOR_A_HABIT
            && 3 * times >= 2 * latest.len()
            && !profile.has_item(sentence)
        {
            profile.add_item(section, sentence);
        }
    }
    profile
}

type FacetTest = fn(&Facet) -> bool;

/// The habits that a user may have: the section and the sentence for each, and whether a facet
/// shows it.
const HABITS: [(Section, &str, FacetTest); 5] = [
    (Section::Communication, "The user writes briefly, and means no slight by it.", |facet| {
        facet.user_signals.communication_style == Style::Terse
    }),
    (Section::Communication, "The user writes at length, and the details matter.", |facet| {
        facet.user_signals.communication_style == Style::Verbose
    }),
    (Section::Heuristics, "The user decides quickly, so bring one recommendation.", |facet| {
        facet.user_signals.decision_pattern == Decisions::Quick
    }),
    (Section::Heuristics, "The user weighs things up, so bring the reasons.", |facet| {
        facet.user_signals.decision_pattern == Decisions::Deliberate
    }),
    (Section::Heuristics, "The user likes a choice, so bring a few options.", |facet| {
        facet.user_signals.decision_pattern == Decisions::NeedsOptions
    }),
];
