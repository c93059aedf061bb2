//! From which score on an answer counts as yes. Small models rank well and are badly calibrated, so
//! each model needs its own threshold for each check.

mod saved;
mod self_check;
mod trade_off;

use std::collections::BTreeMap;

pub(crate) use saved::Saved;
pub(crate) use self_check::SelfCheck;
use serde::{Deserialize, Serialize};
pub use trade_off::{Scored, Setting, trade_off};

/// By the check's id, as the logarithm of the odds of yes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Thresholds(pub BTreeMap<String, f32>);

impl Thresholds {
    /// Where nothing is known, the likelier word decides.
    pub(crate) fn of(&self, check: &str) -> f32 {
        self.0.get(check).copied().unwrap_or(0.0)
    }
}
