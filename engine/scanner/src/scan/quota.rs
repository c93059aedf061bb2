//! Limits how many hits a scan keeps, so that a flood from one rule or file leaves room for others.

use std::collections::{BTreeMap, HashMap};

use soulsieve_base::limits;
use soulsieve_matcher::RuleId;
use soulsieve_package::FileId;

/// The numbers of hits that a scan has kept so far.
#[derive(Default)]
pub(super) struct Quota {
    counts: HashMap<(RuleId, Option<FileId>), usize>,
    total: usize,
    /// The rules that have lost a hit, each with the file of the first that it lost.
    pub(super) exceeded: BTreeMap<RuleId, Option<FileId>>,
}

impl Quota {
    /// Counts a hit, if there is room for it.
    pub(super) fn admits(&mut self, rule: RuleId, file: Option<FileId>) -> bool {
        if !self.has_room(rule, file) {
            self.exceeded.entry(rule).or_insert(file);
            return false;
        }
        *self.counts.entry((rule, file)).or_default() += 1;
        self.total += 1;
        true
    }

    /// Gives back the room of the hits in a file that a script takes over.
    pub(super) fn release(&mut self, rule: RuleId, file: Option<FileId>) {
        self.total -= self.counts.remove(&(rule, file)).unwrap_or(0);
    }

    /// Whether searching a file for more of a rule's hits can change nothing.
    pub(super) fn is_closed(&self, rule: RuleId, file: FileId) -> bool {
        self.exceeded.contains_key(&rule) && !self.has_room(rule, Some(file))
    }

    fn has_room(&self, rule: RuleId, file: Option<FileId>) -> bool {
        match self.counts.get(&(rule, file)) {
            None => self.total < limits::ALL_HITS,
            Some(&count) => count < limits::HITS_IN_FILE && self.total < limits::PACKAGE_HITS,
        }
    }
}
