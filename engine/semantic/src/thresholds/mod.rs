//! The scores above which an answer makes a finding. Small models rank well and are badly
//! calibrated, so each model needs thresholds of its own. These are saved by the user, or shipped,
//! or failing both come from a self-check.

mod saved;
mod self_check;
mod trade_off;

use std::collections::BTreeMap;

pub(crate) use saved::Saved;
pub(crate) use self_check::SelfCheck;
use serde::{Deserialize, Serialize};
pub use trade_off::{Scored, Setting, trade_off};

/// The threshold of each check, as log odds, by the check's id.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Thresholds(pub BTreeMap<String, f32>);

/// Each check's [fingerprint](crate::check::Check::fingerprint), by its id.
pub(crate) type Fingerprints = BTreeMap<String, String>;

impl Thresholds {
    /// A check's threshold. The default is 0, at which the likelier word decides.
    pub(crate) fn of(&self, check: &str) -> f32 {
        self.0.get(check).copied().unwrap_or(0.0)
    }
}
