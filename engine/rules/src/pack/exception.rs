//! Hits that a rule sets aside without a script. The comments here become the JSON Schema's
//! descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_matcher::{GaveUp, Pattern, PatternError};

use super::When;
use crate::hit::{Hit, Scene, Verdict};

/// A hit is set aside if every condition that is given holds.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Exception")]
pub struct ExceptionDefinition {
    /// What the report says of the hit.
    reason: String,
    /// The package and the file.
    #[serde(default)]
    pub when: When,
    /// A regex that the hit's line matches, as it was saved.
    pub line: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ExceptionFault {
    #[error("an exception needs `when` or `line`; to turn the rule off, use --disable")]
    Unconditional,
    #[error(transparent)]
    Line(#[from] PatternError),
}

#[derive(Debug)]
pub(super) struct Exception {
    definition: ExceptionDefinition,
    line: Option<Pattern>,
}

impl Exception {
    pub(super) fn new(definition: &ExceptionDefinition) -> Result<Self, ExceptionFault> {
        if definition.when.is_everywhere() && definition.line.is_none() {
            return Err(ExceptionFault::Unconditional);
        }
        let line = definition.line.as_deref().map(Pattern::parse).transpose()?;
        Ok(Self { definition: definition.clone(), line })
    }

    pub(super) fn judge(&self, scene: &Scene, hit: &Hit) -> Result<Option<Verdict>, GaveUp> {
        let ExceptionDefinition { when, reason, .. } = &self.definition;
        let passage = hit.passage.as_ref();
        let is_there = when.admits_package(&scene.subject)
            && when.admits_payload(passage.and_then(|passage| passage.encoding))
            && hit.file.map_or(!when.names_files(), |file| when.admits(scene.subject.file(file)));
        let mut holds = Ok(is_there && self.line.is_none());
        if let Some((pattern, passage)) = self.line.as_ref().zip(passage).filter(|_| is_there) {
            pattern.search(passage.raw(&passage.line()), |found| holds = found.map(|_| true));
        }
        Ok(holds?.then(|| Verdict { is_exception: true, ..Verdict::new(None, reason) }))
    }
}
