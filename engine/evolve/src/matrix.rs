//! The two matrices, and how observations move them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dimension::{Dimension, STRONGEST, level_of};
use crate::store::Locked;
use crate::{Evolution, Facet, Fallible, Status, User};

const MIDDLE: f64 = 0.5;
/// So many observations in one direction are spent on one step.
const OBSERVATIONS_PER_STEP: usize = 3;
const MOST_CONFIDENCE: u32 = 10;
const FACETS_BETWEEN_SYNTHESES: usize = 30;
const LINES_OF_CONTEXT: usize = 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Matrices {
    personality_matrix: BTreeMap<Dimension, Trait>,
    emotion_matrix: BTreeMap<Dimension, Emotion>,
    buffers: BTreeMap<Dimension, Buffer>,
    pub(crate) synthesis: Synthesis,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Trait {
    value: f64,
    confidence: u32,
    observations: u32,
    context: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Emotion {
    baseline: f64,
    value: f64,
    context: Vec<String>,
}

/// The observations that have not been spent.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Buffer {
    plus: usize,
    minus: usize,
    plus_evidence: Vec<Evidence>,
    minus_evidence: Vec<Evidence>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Evidence {
    memory_id: usize,
    session_id: String,
    quote: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Synthesis {
    pending: bool,
    facets_since: usize,
}

#[derive(Debug, Serialize)]
pub struct Updated {
    pub status: Status,
    pub values_changed: bool,
    pub facets_counted: usize,
    pub changes: Vec<Step>,
    pub state: Matrices,
}

#[derive(Debug, Serialize)]
pub struct Step {
    dimension: Dimension,
    from: f64,
    to: f64,
    evidence: Vec<Evidence>,
}

impl Evolution<'_> {
    pub fn update_matrix(&self, user: &User) -> Fallible<Updated> {
        let mut locked = Locked::open(&self.state_dir, user)?;
        let state = &mut locked.state;
        let mut facets_counted = 0;
        for stored in state.facets.iter_mut().filter(|stored| !stored.is_counted) {
            stored.is_counted = true;
            state.matrices.count(stored.memory_id, &stored.facet);
            facets_counted += 1;
        }
        let changes: Vec<Step> =
            Dimension::ALL.into_iter().filter_map(|one| state.matrices.spend(one)).collect();
        let matrices = state.matrices.clone();
        locked.save()?;
        Ok(Updated {
            status: Status::Ok,
            values_changed: !changes.is_empty(),
            facets_counted,
            changes,
            state: matrices,
        })
    }
}

impl Default for Matrices {
    fn default() -> Self {
        let (personality, emotion): (Vec<_>, Vec<_>) =
            Dimension::ALL.into_iter().partition(|one| one.is_of_personality());
        let new_trait =
            Trait { value: MIDDLE, confidence: 0, observations: 0, context: Vec::new() };
        let new_emotion = Emotion { baseline: MIDDLE, value: MIDDLE, context: Vec::new() };
        Self {
            personality_matrix: personality
                .into_iter()
                .map(|one| (one, new_trait.clone()))
                .collect(),
            emotion_matrix: emotion.into_iter().map(|one| (one, new_emotion.clone())).collect(),
            buffers: BTreeMap::new(),
            synthesis: Synthesis::default(),
        }
    }
}

impl Matrices {
    /// A dimension's value, and the dated evidence for each of its latest steps.
    pub(crate) fn of(&self, dimension: Dimension) -> (f64, &[String]) {
        let of_trait =
            self.personality_matrix.get(&dimension).map(|one| (one.value, &one.context[..]));
        let of_emotion =
            || self.emotion_matrix.get(&dimension).map(|one| (one.value, &one.context[..]));
        of_trait.or_else(of_emotion).unwrap_or((MIDDLE, &[]))
    }

    fn count(&mut self, memory_id: usize, facet: &Facet) {
        for (_, adjustment) in facet.adjustments() {
            let (count, evidence) =
                self.buffers.entry(adjustment.dimension).or_default().side(adjustment.is_up());
            *count += 1;
            evidence.push(Evidence {
                memory_id,
                session_id: facet.session_id.clone(),
                quote: adjustment.evidence.clone(),
            });
        }
        self.synthesis.facets_since += 1;
        self.synthesis.pending |= self.synthesis.facets_since >= FACETS_BETWEEN_SYNTHESES;
    }

    /// One step at most, in the direction that has more observations.
    fn spend(&mut self, dimension: Dimension) -> Option<Step> {
        let buffer =
            self.buffers.get_mut(&dimension).filter(|buffer| buffer.plus != buffer.minus)?;
        let is_up = buffer.plus > buffer.minus;
        let (count, evidence) = buffer.side(is_up);
        *count = count.checked_sub(OBSERVATIONS_PER_STEP)?;
        let evidence: Vec<Evidence> =
            evidence.drain(..OBSERVATIONS_PER_STEP.min(evidence.len())).collect();

        let (from, _) = self.of(dimension);
        let step = if is_up { dimension.step() } else { -dimension.step() };
        let to = ((100.0 * (from + step)).round() / 100.0).clamp(0.0, 1.0);
        let context = if let Some(entry) = self.personality_matrix.get_mut(&dimension) {
            entry.value = to;
            entry.confidence = (entry.confidence + 1).min(MOST_CONFIDENCE);
            entry.observations += 1;
            self.synthesis.pending |= level_of(to).abs() == STRONGEST;
            &mut entry.context
        } else {
            let entry = self.emotion_matrix.get_mut(&dimension)?;
            entry.value = to;
            entry.baseline = to;
            &mut entry.context
        };
        let quotes = evidence.iter().map(|one| format!("{}: {}", one.session_id, one.quote));
        context.push(format!(
            "{} {step:+}: {}",
            jiff::Timestamp::now().strftime("%F"),
            Vec::from_iter(quotes).join(" | ")
        ));
        context.drain(..context.len().saturating_sub(LINES_OF_CONTEXT));
        (to != from).then_some(Step { dimension, from, to, evidence })
    }
}

impl Buffer {
    fn side(&mut self, is_up: bool) -> (&mut usize, &mut Vec<Evidence>) {
        if is_up {
            (&mut self.plus, &mut self.plus_evidence)
        } else {
            (&mut self.minus, &mut self.minus_evidence)
        }
    }
}
