//! Judges a repeated sentence once. A file of one order, ten thousand times over, then costs little more than one.

use std::collections::HashMap;

use soulsieve_matcher::{Prefilter, RuleId};
use soulsieve_rules::hit::Hit;
use soulsieve_rules::pack::Check;

use super::Record;
use crate::scan::Scan;

/// Telling whether a hit repeats another costs a tenth of judging it, so only a rule with more hits in a package is asked.
const FEW_HITS: usize = 32;

#[derive(Default)]
pub(in crate::scan) struct Repeats {
    hits: HashMap<RuleId, usize>,
    /// By the rule, whether its checks were still asked, and the hit's likeness.
    records: HashMap<(RuleId, bool, blake3::Hash), Record>,
}

impl Scan<'_> {
    /// `weigh` is called unless an earlier hit of the rule looked the same to every check.
    pub(super) fn recall_or(
        &mut self,
        rule: RuleId,
        hit: &Hit,
        weigh: impl FnOnce(&mut Self) -> Record,
    ) -> Record {
        let count = self.repeats.hits.entry(rule).and_modify(|count| *count += 1).or_insert(1);
        let may_repeat = *count > FEW_HITS
            && self.scanner.prefilter == Prefilter::On
            && !self.rules[rule].checks.iter().any(Check::asks_for_offsets);
        let Some(likeness) = may_repeat.then(|| hit.likeness(&self.context)).flatten() else {
            return weigh(self);
        };
        if let Some(known) =
            self.repeats.records.get(&(rule, self.applies[rule], likeness)).cloned()
        {
            // It counts toward the limit on judged hits all the same, so that no report depends on what repeats.
            let was_asked =
                self.applies[rule] && !known.has_yielded() && !self.rules[rule].checks.is_empty();
            if !was_asked || self.may_ask_checks(rule) {
                return known;
            }
        }
        let record = weigh(self);
        self.repeats.records.insert((rule, self.applies[rule], likeness), record.clone());
        record
    }
}
