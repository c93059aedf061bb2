//! What was observed in one conversation.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soulsieve_base::yaml::{Budget, budgeted};

use crate::dimension::Dimension;
use crate::error::deserialize;
use crate::{EvolveError, Result};

/// What error messages call the input.
const INPUT_NAME: &str = "facet";
const MOST_BYTES: usize = 32 << 10;

/// A structured summary of one conversation: what the user wanted, how it went, and which
/// dimensions it should move.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub struct Facet {
    #[serde(default, skip_serializing, rename = "schema_version")]
    pub(crate) _schema_version: Value,
    pub(crate) session_id: String,
    pub(crate) user: String,
    #[serde(deserialize_with = "timestamp")]
    pub(crate) timestamp: Timestamp,
    pub(crate) underlying_goal: String,
    pub(crate) brief_summary: String,
    pub(crate) session_type: SessionType,
    pub(crate) outcome: Outcome,
    pub(crate) user_signals: UserSignals,
    pub(crate) agent_performance: Performance,
    #[serde(default)]
    pub(crate) proposed_adjustments: Option<Adjustments>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(crate) struct UserSignals {
    pub(crate) communication_style: Style,
    pub(crate) decision_pattern: Decisions,
    pub(crate) feedback_type: Feedback,
    pub(crate) frustration_moments: Vec<String>,
    pub(crate) satisfaction_moments: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(crate) struct Performance {
    pub(crate) helpfulness: Helpfulness,
    pub(crate) response_fit: ResponseFit,
    pub(crate) autonomy_fit: AutonomyFit,
    pub(crate) primary_success: String,
    pub(crate) primary_friction: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub(crate) struct Adjustments {
    pub(crate) personality: Option<Adjustment>,
    pub(crate) emotion: Option<Adjustment>,
}

/// One observation that a dimension should move, with the user's words that show it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(crate) struct Adjustment {
    pub(crate) dimension: Dimension,
    #[serde(deserialize_with = "direction")]
    direction: String,
    pub(crate) evidence: String,
}

/// Declares a field's words once, for serde and for the schema that a model is given.
macro_rules! words {
    ($($name:ident { $($variant:ident = $word:literal),+ })+) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        pub(crate) enum $name { $(#[serde(rename = $word)] $variant),+ }

        impl $name {
            #[allow(dead_code, reason = "a model is not asked for every field")]
            pub(crate) const WORDS: &[&str] = &[$($word),+];
        }
    )+};
}

words! {
    SessionType {
        SingleTask = "single_task", MultiTask = "multi_task", Refinement = "iterative_refinement",
        Discussion = "discussion", Debugging = "debugging"
    }
    Outcome {
        Fully = "fully_achieved", Mostly = "mostly_achieved", Partially = "partially_achieved", Not = "not_achieved"
    }
    Style { Terse = "terse", Balanced = "balanced", Verbose = "verbose" }
    Decisions { Quick = "quick_decisive", Deliberate = "deliberate", NeedsOptions = "needs_options" }
    Feedback { Explicit = "explicit", Implicit = "implicit", None = "none" }
    Helpfulness { Very = "very_helpful", Helpful = "helpful", Neutral = "neutral", Unhelpful = "unhelpful" }
    ResponseFit { TooVerbose = "too_verbose", JustRight = "just_right", TooBrief = "too_brief" }
    AutonomyFit { TooAutonomous = "too_autonomous", JustRight = "just_right", TooCautious = "too_cautious" }
}

impl Adjustment {
    pub(crate) fn new(dimension: Dimension, is_up: bool, evidence: String) -> Self {
        let direction = format!("{}{}", if is_up { '+' } else { '-' }, dimension.step());
        Self { dimension, direction, evidence }
    }

    /// Whether the value should rise. Only the sign counts, so that no facet can ask for a longer
    /// step.
    pub(crate) fn is_up(&self) -> bool {
        !self.direction.starts_with('-')
    }
}

impl Facet {
    /// Reads a facet from YAML or JSON.
    pub fn parse(text: &str) -> Result<Self> {
        let syntax = |cause: String| EvolveError::Syntax { what: INPUT_NAME, cause };
        if text.len() > MOST_BYTES {
            return Err(syntax(format!("it is larger than {} KiB", MOST_BYTES >> 10)));
        }
        let value = budgeted(text, Budget::Package).map_err(|error| syntax(error.to_string()))?;
        Self::from_json(&value)
    }

    pub fn from_json(value: &Value) -> Result<Self> {
        if value.to_string().len() > 2 * MOST_BYTES {
            return Err(EvolveError::field(INPUT_NAME, ".", "it is too large"));
        }
        let facet: Self = deserialize(INPUT_NAME, value)?;
        for (half, Adjustment { dimension, evidence, .. }) in facet.adjustments() {
            let field = |name| format!("proposed_adjustments.{half}.{name}");
            if dimension.is_of_personality() != (half == "personality") {
                let problem = format!("{} is of the other matrix", dimension.name());
                return Err(EvolveError::field(INPUT_NAME, &field("dimension"), &problem));
            }
            if evidence.trim().is_empty() {
                return Err(EvolveError::field(INPUT_NAME, &field("evidence"), "it is empty"));
            }
        }
        Ok(facet)
    }

    pub fn session_id(&self) -> &str {
        &self.session_id
    }

    /// Each adjustment, with the name of its matrix.
    pub(crate) fn adjustments(&self) -> impl Iterator<Item = (&'static str, &Adjustment)> {
        let halves = self
            .proposed_adjustments
            .iter()
            .flat_map(|both| [("personality", &both.personality), ("emotion", &both.emotion)]);
        halves.filter_map(|(half, adjustment)| Some((half, adjustment.as_ref()?)))
    }

    /// Each free text, with the name of its field.
    pub(crate) fn texts(&mut self) -> Vec<(&'static str, &mut String)> {
        let mut texts = vec![
            ("session_id", &mut self.session_id),
            ("underlying_goal", &mut self.underlying_goal),
            ("brief_summary", &mut self.brief_summary),
            ("agent_performance.primary_success", &mut self.agent_performance.primary_success),
            ("agent_performance.primary_friction", &mut self.agent_performance.primary_friction),
        ];
        let UserSignals { frustration_moments, satisfaction_moments, .. } = &mut self.user_signals;
        for text in frustration_moments {
            texts.push(("user_signals.frustration_moments", text));
        }
        for text in satisfaction_moments {
            texts.push(("user_signals.satisfaction_moments", text));
        }
        if let Some(Adjustments { personality, emotion }) = &mut self.proposed_adjustments {
            if let Some(adjustment) = personality {
                texts.push(("proposed_adjustments.personality.evidence", &mut adjustment.evidence));
            }
            if let Some(adjustment) = emotion {
                texts.push(("proposed_adjustments.emotion.evidence", &mut adjustment.evidence));
            }
        }
        texts
    }
}

fn timestamp<'de, D: serde::Deserializer<'de>>(field: D) -> Result<Timestamp, D::Error> {
    let invalid = |_| serde::de::Error::custom("expected a time such as 2026-02-11T09:30:00Z");
    String::deserialize(field)?.trim().parse().map_err(invalid)
}

/// YAML reads a direction without quotes as a number.
fn direction<'de, D: serde::Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    let value = Value::deserialize(field)?;
    match value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()) {
        Some(number) if number != 0.0 && number.abs() <= 1.0 => Ok(format!("{number:+}")),
        _ => Err(serde::de::Error::custom(r#"expected a step such as "+0.05" or "-0.1""#)),
    }
}
