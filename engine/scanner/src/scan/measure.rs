//! Scans that give a number in place of a report: what each rule costs, and how suspicious a
//! package is.

use std::time::{Duration, Instant};

use index_vec::{IndexVec, index_vec};
use soulsieve_base::Severity;
use soulsieve_base::progress;
use soulsieve_matcher::RuleId;
use soulsieve_package::Package;

use super::{RuleHit, Scan, Scanner};

/// What one rule cost.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    /// How long the rule ran.
    pub time: Duration,
    /// How often the rule was tried: at a literal, on a sentence, on a file or on a package.
    pub candidates: u64,
    /// How many hits the rule had before context checks.
    pub hits: u64,
}

impl Scanner {
    /// The cost of each rule. The passes that all rules share are charged to none.
    #[doc(hidden)]
    pub fn costs(&self, package: &Package) -> IndexVec<RuleId, Cost> {
        let mut scan = Scan::new(self, &self.dry_run(package));
        scan.costs = index_vec![Cost::default(); scan.rules.len()];
        let mut hits = scan.find_hits();
        scan.run_package_rules(&mut hits);
        for (rule, _) in &hits {
            scan.costs[*rule].hits += 1;
        }
        scan.judge(hits);
        scan.costs
    }

    /// How far the classifiers' worst sentence lies above their threshold, or below it. Sentences
    /// that context checks lower do not count.
    #[doc(hidden)]
    pub fn suspicion(&self, package: &Package) -> f32 {
        let mut scan =
            Scan { least_margin: f32::NEG_INFINITY, ..Scan::new(self, &self.dry_run(package)) };
        let hits = scan.search_texts().into_iter();
        let mut scored: Vec<_> =
            hits.filter_map(|(rule, hit)| Some((hit.margin?, rule, hit))).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let worst = scored.iter().find(|(_, rule, hit)| {
            scan.check_context(*rule, hit).at_most() >= Some(Severity::Warning)
        });
        worst.map_or(f32::NEG_INFINITY, |(margin, ..)| *margin)
    }
}

impl Scan<'_> {
    /// Searches the texts again, and returns a hit for every sentence that a classifier scores.
    pub(super) fn scored_sentences(&self) -> Vec<RuleHit> {
        let mut scan =
            Self::within_context(self.scanner, self.context.clone(), self.applies.clone());
        scan.least_margin = f32::NEG_INFINITY;
        let mut hits = scan.search_texts();
        hits.retain(|(_, hit)| hit.margin.is_some());
        hits
    }

    /// Whether this scan has the usual threshold and measures no costs, so that it can share hits
    /// with other scans.
    pub(super) fn is_ordinary(&self) -> bool {
        self.least_margin == 0.0 && self.costs.is_empty()
    }

    /// Notes which rule is running. The clock is read only if the scan is being profiled.
    pub(super) fn begin_rule(&self, rule: RuleId) -> Option<Instant> {
        progress::begin_rule(Some(rule.raw()));
        (!self.costs.is_empty()).then(Instant::now)
    }

    pub(super) fn end_rule(&mut self, rule: RuleId, started: Option<Instant>, candidates: u64) {
        progress::begin_rule(None);
        if let Some(started) = started {
            self.costs[rule].time += started.elapsed();
            self.costs[rule].candidates += candidates;
        }
    }
}
