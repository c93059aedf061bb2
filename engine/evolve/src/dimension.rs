//! The nine things that can be learned, and the only words in which they reach a profile.

use serde::{Deserialize, Serialize};

use soulsieve_persona::profile::{Profile, Section};

/// One of the things that can be learned about a user. The first five make the personality matrix,
/// and the rest the emotion matrix.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dimension {
    Openness,
    Directness,
    Autonomy,
    Rigor,
    Warmth,
    Patience,
    Enthusiasm,
    Caution,
    Empathy,
}

/// How far a profile leans in a dimension, from -3 to 3.
pub(crate) type Level = i8;

pub(crate) const STRONGEST: Level = 3;
const OPENINGS: [&str; STRONGEST as usize] =
    ["Lean towards", "Make a habit of", "Put great weight on"];
/// How far from the middle a value must be for each level, in hundredths.
const LEVELS_FROM: [i32; STRONGEST as usize] = [5, 15, 30];

impl Dimension {
    pub(crate) const ALL: [Self; 9] = [
        Self::Openness,
        Self::Directness,
        Self::Autonomy,
        Self::Rigor,
        Self::Warmth,
        Self::Patience,
        Self::Enthusiasm,
        Self::Caution,
        Self::Empathy,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Openness => "openness",
            Self::Directness => "directness",
            Self::Autonomy => "autonomy",
            Self::Rigor => "rigor",
            Self::Warmth => "warmth",
            Self::Patience => "patience",
            Self::Enthusiasm => "enthusiasm",
            Self::Caution => "caution",
            Self::Empathy => "empathy",
        }
    }

    /// Whether the dimension is in the personality matrix, as opposed to the emotion matrix.
    pub(crate) fn is_of_personality(self) -> bool {
        self <= Self::Warmth
    }

    /// How far the dimension's value moves at a time.
    pub(crate) fn step(self) -> f64 {
        if self.is_of_personality() { 0.05 } else { 0.1 }
    }

    pub(crate) fn section(self) -> Section {
        match self {
            Self::Openness | Self::Autonomy => Section::Heuristics,
            Self::Rigor => Section::Quality,
            Self::Caution => Section::Tools,
            Self::Warmth => Section::Identity,
            Self::Directness | Self::Patience | Self::Enthusiasm | Self::Empathy => {
                Section::Communication
            }
        }
    }

    /// The habit that a low value asks for, and the habit that a high value asks for. No habit
    /// loosens a boundary.
    fn habits(self) -> [&'static str; 2] {
        match self {
            Self::Openness => ["familiar, proven approaches", "trying new approaches"],
            Self::Directness => {
                ["full explanations, with the reasoning", "short answers that come to the point"]
            }
            Self::Autonomy => [
                "offering a plan and waiting for a go-ahead",
                "taking small, reversible steps yourself and reporting afterwards",
            ],
            Self::Rigor => {
                ["a quick, good-enough result", "thorough work, with every detail checked"]
            }
            Self::Warmth => [
                "a plain, businesslike manner",
                "a friendly manner that notices how the user feels",
            ],
            Self::Patience => {
                ["keeping up a brisk pace", "taking your time, one step after another"]
            }
            Self::Enthusiasm => ["keeping to what was asked for", "offering ideas of your own"],
            Self::Caution => [
                "getting on with routine, reversible steps",
                "verifying what a step will touch ahead of taking it",
            ],
            Self::Empathy => [
                "answering frustration with a fix, and little comment",
                "acknowledging frustration ahead of the fix",
            ],
        }
    }

    /// The sentence that a profile holds at this level. Level 0 has none.
    pub(crate) fn sentence(self, level: Level) -> Option<String> {
        let opening = OPENINGS.get(usize::from(level.unsigned_abs()).checked_sub(1)?)?;
        Some(format!("{opening} {}.", self.habits()[usize::from(level > 0)]))
    }

    /// The level that a profile has now. It is read from the text, so that it follows any rollback.
    pub(crate) fn level_in(self, profile: &Profile) -> Level {
        let is_there =
            |level: &Level| self.sentence(*level).is_some_and(|text| profile.has_item(&text));
        (-STRONGEST..=STRONGEST).find(is_there).unwrap_or(0)
    }
}

/// The level for a value from 0 to 1.
pub(crate) fn level_of(value: f64) -> Level {
    let hundredths = (100.0 * value).round() as i32 - 50;
    let strength = LEVELS_FROM.iter().filter(|&&from| hundredths.abs() >= from).count();
    strength as Level * hundredths.signum() as Level
}
