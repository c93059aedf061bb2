//! How often a rule was right on real packages.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_base::Confidence;

/// Fewer packages than this say too little to grade a rule.
const MIN_PACKAGES: usize = 5;

/// As `soulsieve rules eval --package-labels FILE --save-measured FILE` writes it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Measured {
    /// How many of them are malicious or risky.
    pub right: usize,
    /// In how many packages the rule found what it calls an attack.
    pub of: usize,
}

impl Measured {
    /// The start of a finding's reason, where the finding says `suspicious` only because its rule
    /// is weak.
    pub const DOUBT: &str = "no other rule agrees";

    /// Whether the rule was right less than half the time.
    pub fn is_weak(self) -> bool {
        self.right.saturating_mul(2) < self.of
    }

    /// High if the rule was right at least four times in five, and low if it was right less than
    /// half the time. `None` if too few packages were measured.
    pub fn confidence(self) -> Option<Confidence> {
        if self.of < MIN_PACKAGES {
            return None;
        }
        let tenths_right = self.right.saturating_mul(10) / self.of;
        Some(match tenths_right {
            0..5 => Confidence::Low,
            5..8 => Confidence::Medium,
            _ => Confidence::High,
        })
    }
}
