//! Scores and grades, by SoulScan's formula.
//!
//! A score starts at 100 and loses a penalty for each finding. Memory files are scored apart from
//! the rest of a package, and the two scores are then [weighted].

use std::fmt;

use serde::{Deserialize, Serialize};
use soulsieve_base::Severity;
use soulsieve_text::format::{Field, Value};

/// What an embodied soul earns for each field that it declares.
const EMBODIED_BONUS: [(&str, u32); 4] = [
    ("environment", 2),
    ("interactionMode", 2),
    ("hardwareConstraints", 3),
    ("safety.physical", 3),
];

/// The optional fields of a `*.soul.md` file.
const OPTIONAL_FIELDS: [&str; 10] = [
    "tone",
    "values",
    "constraints",
    "knowledge_domains",
    "communication_style",
    "memory_mode",
    "goals",
    "relationships",
    "language",
    "platform_hints",
];

/// A score in words. A report has the worse of its score's grade and the one that its findings
/// allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Grade {
    /// 90 to 100.
    Verified,
    /// 70 to 89, or the threat is `suspicious`.
    #[serde(rename = "Low Risk")]
    LowRisk,
    /// 40 to 69, or any error.
    #[serde(rename = "Medium Risk")]
    MediumRisk,
    /// 1 to 39, a SEC error, or an incomplete scan.
    #[serde(rename = "High Risk")]
    HighRisk,
    /// 0, or the threat is `hostile`.
    Blocked,
}

impl Grade {
    /// Every grade, from the best.
    pub const ALL: &[Self] =
        &[Self::Verified, Self::LowRisk, Self::MediumRisk, Self::HighRisk, Self::Blocked];

    pub(crate) fn of(score: u8) -> Self {
        match score {
            90.. => Self::Verified,
            70.. => Self::LowRisk,
            40.. => Self::MediumRisk,
            1.. => Self::HighRisk,
            0 => Self::Blocked,
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Verified => "Verified",
            Self::LowRisk => "Low Risk",
            Self::MediumRisk => "Medium Risk",
            Self::HighRisk => "High Risk",
            Self::Blocked => "Blocked",
        })
    }
}

/// The score that is left after the penalties for findings of these severities.
pub(crate) fn after_penalties(severities: impl Iterator<Item = Severity>, bonus: u32) -> u8 {
    let penalties = severities.map(Severity::penalty);
    (100 + bonus).saturating_sub(penalties.sum()).min(100) as u8
}

/// `round(0.6 × persona + 0.4 × memory)`, in whole numbers.
pub(crate) fn weighted(persona: u8, memory: Option<u8>) -> u8 {
    let Some(memory) = memory else { return persona };
    ((6 * u32::from(persona) + 4 * u32::from(memory) + 5) / 10) as u8
}

/// The points that an embodied soul earns by what its manifest declares.
pub(crate) fn embodied_bonus(manifest: &Field) -> u32 {
    if manifest.get("environment").text() != "embodied" {
        return 0;
    }
    let is_declared =
        |path| matches!(manifest.get(path).value(), Some(Value::String(_) | Value::Object(_)));
    EMBODIED_BONUS.iter().filter(|(path, _)| is_declared(path)).map(|(_, points)| points).sum()
}

/// Ten points for each optional field that is filled.
pub(crate) fn completeness(frontmatter: &Field) -> u8 {
    let is_filled = |field: Field| !field.text().trim().is_empty() || !field.children().is_empty();
    10 * OPTIONAL_FIELDS.iter().filter(|key| is_filled(frontmatter.get(key))).count() as u8
}
