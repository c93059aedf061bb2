//! Judges a repeated sentence only once. A file that repeats one instruction ten thousand times
//! then costs little more than a file that has it once.

use std::collections::HashMap;

use soulsieve_matcher::{Prefilter, RuleId};
use soulsieve_rules::hit::Hit;
use soulsieve_rules::pack::Check;

use super::JudgeLog;
use crate::scan::Scan;

/// The cache is used only after a rule has had this many hits in a package, because making a hit's
/// key costs a tenth of judging it.
const FEW_HITS: usize = 32;

/// The logs of a package's earlier hits.
#[derive(Default)]
pub(in crate::scan) struct LogCache {
    hit_counts: HashMap<RuleId, usize>,
    /// The key is the rule, whether its checks were still being run, and the hit's likeness.
    logs: HashMap<(RuleId, bool, blake3::Hash), JudgeLog>,
}

impl Scan<'_> {
    /// Returns the log of an earlier hit of the rule that looks the same to every check. If there
    /// is none, calls `make_log`.
    pub(super) fn cached_log_or(
        &mut self,
        rule: RuleId,
        hit: &Hit,
        make_log: impl FnOnce(&mut Self) -> JudgeLog,
    ) -> JudgeLog {
        let count = self.log_cache.hit_counts.entry(rule).or_default();
        *count += 1;
        let is_cacheable = *count > FEW_HITS
            && self.scanner.prefilter == Prefilter::On
            && !self.rules[rule].checks.iter().any(Check::asks_for_offsets);
        if !is_cacheable {
            return make_log(self);
        }
        let Some(likeness) = hit.context_hash(&self.context) else { return make_log(self) };
        if let Some(cached) =
            self.log_cache.logs.get(&(rule, self.applies[rule], likeness)).cloned()
        {
            // A cached hit still counts towards the limit on judged hits, so that the cache changes
            // no report.
            let ran_checks = self.applies[rule]
                && !cached.yields_to_code()
                && !self.rules[rule].checks.is_empty();
            if !ran_checks || self.reserve_checks(rule) {
                return cached;
            }
        }
        let log = make_log(self);
        self.log_cache.logs.insert((rule, self.applies[rule], likeness), log.clone());
        log
    }
}
