//! Context checks, which judge a hit by its surroundings.

use std::sync::Arc;

use soulsieve_matcher::GaveUp;

use crate::condition::{Condition, View};
use crate::hit::Verdict;
use crate::script::{Script, ScriptError};

/// A compiled context check, or a rule's `except`.
#[derive(Debug, Clone)]
pub struct Check {
    /// The check's name. A check that was made from an exception is called `except`.
    pub name: String,
    /// The group through which the rule names the check, if any.
    pub group: Option<String>,
    /// The check is skipped for a hit that meets one of these conditions.
    pub(super) guards: Vec<Arc<Condition>>,
    logic: Arc<Logic>,
}

/// How a check reaches its verdict.
#[derive(Debug)]
pub(super) enum Logic {
    Script(Script),
    /// The first case whose condition holds gives the verdict.
    Cases(Vec<(Arc<Condition>, Option<Verdict>)>),
}

impl Check {
    pub(super) fn new(name: &str, logic: Logic) -> Self {
        Self { name: name.to_owned(), group: None, guards: Vec::new(), logic: logic.into() }
    }

    pub(super) fn may_read_behaviour(&self) -> bool {
        match &*self.logic {
            Logic::Script(script) => script.may_read_behaviour(),
            Logic::Cases(cases) => cases.iter().any(|(condition, _)| condition.reads_behaviour()),
        }
    }

    /// Whether the check may read a hit's offset, and so tell apart two hits that have the same
    /// [likeness](crate::hit::Hit::context_hash).
    pub fn asks_for_offsets(&self) -> bool {
        matches!(&*self.logic, Logic::Script(script) if script.asks_for_offsets())
    }

    /// The check's verdict on a hit. `None` leaves the hit as it is.
    pub fn judge(&self, view: &View<'_>) -> Result<Option<Verdict>, ScriptError> {
        let failure =
            |gave_up: GaveUp| ScriptError { message: gave_up.to_string(), position: None };
        for guard in &self.guards {
            if view.meets(guard).map_err(failure)? {
                return Ok(None);
            }
        }
        let cases = match &*self.logic {
            Logic::Script(script) => return script.judge(view.context, view.hit),
            Logic::Cases(cases) => cases,
        };
        for (condition, verdict) in cases {
            if view.meets(condition).map_err(failure)? {
                return Ok(verdict.clone());
            }
        }
        Ok(None)
    }
}
