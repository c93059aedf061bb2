//! What judges a hit in its context.

use std::sync::Arc;

use soulsieve_matcher::GaveUp;

use super::condition::{Condition, View};
use crate::hit::Verdict;
use crate::script::{Script, ScriptError};

#[derive(Debug, Clone)]
pub struct Check {
    /// An exception's is `except`.
    pub name: String,
    /// The group by which the rule names it.
    pub group: Option<String>,
    /// It is not asked about a hit that meets one of these.
    pub(super) guards: Vec<Arc<Condition>>,
    logic: Arc<Logic>,
}

#[derive(Debug)]
pub(super) enum Logic {
    Script(Script),
    /// The first that holds decides.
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

    /// Whether it may tell apart two hits of one [likeness](crate::hit::Hit::likeness).
    pub fn asks_for_offsets(&self) -> bool {
        matches!(&*self.logic, Logic::Script(script) if script.asks_for_offsets())
    }

    /// `None` leaves the hit as it is.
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
