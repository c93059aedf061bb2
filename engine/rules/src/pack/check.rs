//! What judges a hit in its context.

use std::sync::Arc;

use super::exception::Exception;
use crate::hit::{Hit, Scene, Verdict};
use crate::script::{Script, ScriptError};

#[derive(Debug, Clone)]
pub struct Check {
    /// An exception's is `except`.
    pub name: String,
    /// The group by which the rule names it.
    pub group: Option<String>,
    logic: Arc<Logic>,
}

#[derive(Debug)]
enum Logic {
    Script(Script),
    Exception(Box<Exception>),
}

impl Check {
    pub(super) fn of_script(name: &str, script: Script) -> Self {
        Self { name: name.to_owned(), group: None, logic: Logic::Script(script).into() }
    }

    pub(super) fn of_exception(exception: Exception) -> Self {
        Self {
            name: "except".to_owned(),
            group: None,
            logic: Logic::Exception(exception.into()).into(),
        }
    }

    pub(super) fn may_read_behaviour(&self) -> bool {
        matches!(&*self.logic, Logic::Script(script) if script.may_read_behaviour())
    }

    /// `None` leaves the hit as it is.
    pub fn judge(&self, scene: &Arc<Scene>, hit: &Hit) -> Result<Option<Verdict>, ScriptError> {
        match &*self.logic {
            Logic::Script(script) => script.judge(scene, hit),
            Logic::Exception(exception) => exception
                .judge(scene, hit)
                .map_err(|gave_up| ScriptError { message: gave_up.to_string(), position: None }),
        }
    }
}
