//! Ranks rules by what they cost on real packages.

use std::cmp::Reverse;
use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use serde::Serialize;
use soulsieve_input::Input;
use soulsieve_scanner::{Cost, Scanner};

/// What one rule cost over all packages.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct RuleCost {
    /// The rule's id.
    pub rule: String,
    /// The time of the rule's patterns, script and context checks together.
    pub microseconds: u64,
    /// How often the rule was tried: at a literal, on a sentence, on a file or on a package.
    pub candidates: u64,
    /// How often the rule matched, before context checks.
    pub hits: u64,
}

/// Returns each rule's cost, the costliest first, and the number of packages. The scans run on one
/// thread, for steady times.
pub fn profile(scanner: &Scanner, input: Input) -> io::Result<(Vec<RuleCost>, usize)> {
    let mut totals = vec![Cost::default(); scanner.rules.rules.len()];
    let measure = |package| {
        // The first scan is a warm-up. Patterns and scripts compile on first use, which a large run
        // pays for only once.
        scanner.costs(&package);
        scanner.costs(&package)
    };
    let read = input.for_each(Some(NonZeroUsize::MIN), measure, |costs| {
        for (total, cost) in totals.iter_mut().zip(costs) {
            total.time += cost.time;
            total.candidates += cost.candidates;
            total.hits += cost.hits;
        }
        ControlFlow::Continue(())
    })?;
    let rules = scanner
        .rules
        .rules
        .iter()
        .zip(totals)
        .filter(|(rule, _)| rule.definition.matches.semantic.is_none());
    let costs = rules.map(|(rule, Cost { time, candidates, hits })| RuleCost {
        rule: rule.definition.id.clone(),
        microseconds: time.as_micros() as u64,
        candidates,
        hits,
    });
    let mut costs: Vec<_> = costs.collect();
    costs.sort_by_key(|cost| Reverse(cost.microseconds));
    Ok((costs, read.packages))
}
