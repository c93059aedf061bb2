//! `evolve-proposals`: where a profile differs from what has been learned.

use serde::{Deserialize, Serialize};

use crate::dimension::{Dimension, Level, STRONGEST, level_of};
use crate::facet::{Decisions, Style};
use crate::store::{KEPT, State};
use crate::{Evolution, Facet, Fallible, Status, User};
use soulsieve_persona::profile::{Profile, Section};

const USUAL_BASE: &str = "balanced";
/// A habit of the user's is told to the agent once so many facets show it, and two thirds of all.
const FEWEST_FOR_A_HABIT: usize = 5;

/// One sentence of a profile, to be added, replaced or removed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Proposal {
    /// Its dimension.
    pub(crate) id: Dimension,
    value: f64,
    section: String,
    removes: Option<String>,
    adds: Option<String>,
    evidence: Vec<String>,
    /// It is a large drift.
    pub(crate) needs_approval: bool,
}

#[derive(Debug, Serialize)]
pub struct Proposals {
    pub status: Status,
    pub proposals: Vec<Proposal>,
    pub reason: &'static str,
}

impl Proposal {
    pub(crate) fn apply_to(&self, profile: &mut Profile) {
        if let Some(old) = &self.removes {
            profile.remove_item(old);
        }
        if let Some(new) = &self.adds {
            profile.add_item(self.id.section(), new);
        }
    }
}

impl Evolution<'_> {
    pub fn evolve_proposals(&self, user: &User) -> Fallible<Proposals> {
        let state = State::read(&self.state_dir, user)?;
        let current = self.current_profile(user, &state)?;
        let proposals = proposals(&state, &Profile::parse(&current));
        let (status, reason) = match proposals.is_empty() {
            true if state.facets.is_empty() => (Status::Skipped, "this user has no facets yet"),
            true if state.facets.iter().any(|stored| !stored.is_counted) => {
                (Status::Skipped, "some facets have not been counted; run update-matrix")
            }
            true => (Status::Skipped, "the profile says all that has been learned"),
            false => (Status::Ok, "the matrices have moved since the profile was written"),
        };
        Ok(Proposals { status, proposals, reason })
    }

    /// The user's own, or until there is one, its base.
    pub(crate) fn current_profile(&self, user: &User, state: &State) -> Fallible<String> {
        self.own_profile(user.name())?.map_or_else(|| self.base_profile(state), Ok)
    }

    pub(crate) fn base_profile(&self, state: &State) -> Fallible<String> {
        Ok(self.load_profile(state.base_profile.as_deref().unwrap_or(USUAL_BASE))?.content)
    }
}

pub(crate) fn proposals(state: &State, profile: &Profile) -> Vec<Proposal> {
    let propose = |dimension: Dimension| {
        let (value, evidence) = state.matrices.of(dimension);
        let [has, wanted]: [Level; 2] = [dimension.level_in(profile), level_of(value)];
        (has != wanted).then(|| Proposal {
            id: dimension,
            value,
            section: dimension.section().title().to_owned(),
            removes: dimension.sentence(has),
            adds: dimension.sentence(wanted),
            evidence: evidence.to_vec(),
            needs_approval: wanted.abs() == STRONGEST || (wanted - has).abs() >= STRONGEST,
        })
    };
    Dimension::ALL.into_iter().filter_map(propose).collect()
}

/// The base with all that has been learned. The same state gives the same bytes.
pub(crate) fn synthesized(state: &State, base: &str, user: &User) -> Profile {
    let mut profile = Profile::parse(base).named(user.name());
    proposals(state, &profile).iter().for_each(|proposal| proposal.apply_to(&mut profile));
    let counted =
        state.facets.iter().filter(|stored| stored.is_counted).map(|stored| &stored.facet);
    let latest: Vec<&Facet> = counted.rev().take(KEPT).collect();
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

type Shows = fn(&Facet) -> bool;

const HABITS: [(Section, &str, Shows); 5] = [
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
