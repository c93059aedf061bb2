//! `observe-from-compaction`: keeps the counts in a hook's payload, and none of its text.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::store::{Compaction, LockedState, now, session_key};
use crate::{Evolution, EvolveError, Result, Status, User};

/// What error messages call the input.
const INPUT_NAME: &str = "compaction payload";
/// Hosts name their counts differently, but each name holds one of these.
const COUNT_WORDS: [&str; 4] = ["count", "tokens", "messages", "compactions"];
const TRIGGERS: [&str; 5] = ["auto", "manual", "overflow", "threshold", "compaction"];
const MOST_COUNTS: usize = 16;

/// The result of `observe-from-compaction`.
#[derive(Debug, Serialize)]
pub struct Observed {
    pub status: Status,
    /// How many counts were stored.
    pub stored_count: usize,
    pub trigger: &'static str,
}

impl Evolution<'_> {
    /// Stores the counts in the payload of a host's compaction hook.
    pub fn observe_from_compaction(
        &self,
        user: &User,
        session_id: &str,
        payload: &Value,
    ) -> Result<Observed> {
        let session = session_key(session_id)?;
        let top = payload
            .as_object()
            .ok_or_else(|| EvolveError::field(INPUT_NAME, ".", "expected an object"))?;
        // Hosts put the counts at the top, or in one object such as `compact_metadata` or
        // `context`.
        let fields = || top.iter().chain(top.values().filter_map(Value::as_object).flatten());
        let is_trigger =
            |word: &&str| fields().any(|(name, value)| name == "trigger" && value == *word);
        let trigger = TRIGGERS.into_iter().find(is_trigger).unwrap_or("unknown");
        let mut counts = BTreeMap::new();
        let counted = fields().filter(|(name, value)| is_a_count(name) && value.is_number());
        for (name, value) in counted.take(MOST_COUNTS) {
            let count = value.as_u64().ok_or_else(|| {
                EvolveError::field(INPUT_NAME, name, "expected a whole number from 0 up")
            })?;
            counts.insert(name.clone(), count);
        }
        if counts.values().all(|&count| count == 0) {
            return Ok(Observed { status: Status::Skipped, stored_count: 0, trigger });
        }
        let stored_count = counts.len();
        let mut locked = LockedState::open(&self.state_dir, user)?;
        locked.state.compactions.push(Compaction {
            session,
            time: now(),
            trigger: trigger.into(),
            counts,
        });
        locked.save()?;
        Ok(Observed { status: Status::Stored, stored_count, trigger })
    }
}

fn is_a_count(name: &str) -> bool {
    let is_plain =
        name.len() <= 32 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let name = name.to_ascii_lowercase().replace("account", "");
    is_plain && COUNT_WORDS.iter().any(|word| name.contains(word))
}
