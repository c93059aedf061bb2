//! The two matrices, and how observations move them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Facet;
use crate::dimension::{Dimension, STRONGEST, level_of};

const MIDDLE: f64 = 0.5;
/// One step uses up this many observations in its direction.
const OBSERVATIONS_PER_STEP: usize = 3;
const MOST_CONFIDENCE: u32 = 10;
const FACETS_BETWEEN_SYNTHESES: usize = 30;
const LINES_OF_CONTEXT: usize = 20;

/// What has been learned about a user: a value from 0 to 1 for each dimension, and the observations
/// that have not moved a value yet.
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

/// The observations of one dimension that no step has used yet.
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

/// Whether it is time to write the profile anew.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Synthesis {
    pending: bool,
    facets_since: usize,
}

/// One move of a dimension's value, with the observations that caused it.
#[derive(Debug, Serialize)]
pub struct ValueChange {
    dimension: Dimension,
    from: f64,
    to: f64,
    evidence: Vec<Evidence>,
}

impl Default for Matrices {
    fn default() -> Self {
        let mut personality_matrix = BTreeMap::new();
        let mut emotion_matrix = BTreeMap::new();
        for dimension in Dimension::ALL {
            if dimension.is_of_personality() {
                let initial =
                    Trait { value: MIDDLE, confidence: 0, observations: 0, context: Vec::new() };
                personality_matrix.insert(dimension, initial);
            } else {
                let initial = Emotion { baseline: MIDDLE, value: MIDDLE, context: Vec::new() };
                emotion_matrix.insert(dimension, initial);
            }
        }
        Self {
            personality_matrix,
            emotion_matrix,
            buffers: BTreeMap::new(),
            synthesis: Synthesis::default(),
        }
    }
}

impl Matrices {
    /// A dimension's value, and the dated evidence for each of its latest steps.
    pub(crate) fn of(&self, dimension: Dimension) -> (f64, &[String]) {
        if let Some(entry) = self.personality_matrix.get(&dimension) {
            (entry.value, &entry.context)
        } else if let Some(entry) = self.emotion_matrix.get(&dimension) {
            (entry.value, &entry.context)
        } else {
            (MIDDLE, &[])
        }
    }

    /// Adds a facet's observations to the buffers.
    pub(crate) fn count(&mut self, memory_id: usize, facet: &Facet) {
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

    /// Moves a value by one step at most, in the direction that has more observations.
    pub(crate) fn advance(&mut self, dimension: Dimension) -> Option<ValueChange> {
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
        let quotes: Vec<String> =
            evidence.iter().map(|item| format!("{}: {}", item.session_id, item.quote)).collect();
        let now = jiff::Timestamp::now();
        context.push(format!("{} {step:+}: {}", now.strftime("%F"), quotes.join(" | ")));
        context.drain(..context.len().saturating_sub(LINES_OF_CONTEXT));
        (to != from).then_some(ValueChange { dimension, from, to, evidence })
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
