//! From which score on an answer makes a finding. Small models rank well and are badly calibrated, so
//! each model needs thresholds of its own: saved by the user, shipped, or failing those from a self-check.

mod saved;
mod score_log;
mod self_check;
mod trade_off;

use std::collections::BTreeMap;

pub(crate) use saved::Saved;
pub use score_log::ScoreLog;
pub(crate) use self_check::SelfCheck;
use serde::{Deserialize, Serialize};
pub use trade_off::{Scored, Setting, trade_off};

/// By the check's id, as log odds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Thresholds(pub BTreeMap<String, f32>);

/// Each check's [fingerprint](crate::check::Check::fingerprint), by its id.
pub(crate) type Fingerprints = BTreeMap<String, String>;

impl Thresholds {
    /// Where nothing is known, the likelier word decides.
    pub(crate) fn of(&self, check: &str) -> f32 {
        self.0.get(check).copied().unwrap_or(0.0)
    }
}
