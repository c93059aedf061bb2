//! The findings of earlier reports, set aside so that only new ones fail.

use std::collections::{BTreeMap, HashMap, HashSet};

use soulsieve_base::Step;

use super::{Waiver, Waivers};
use crate::scan::MASK;
use crate::{Occurrence, Report};

const REASON: &str = "it is in the baseline";

#[derive(Debug, Default)]
pub struct Baseline {
    waivers: Waivers,
    /// Every package that it has a report on.
    names: HashSet<String>,
    /// The packages that had each fingerprint.
    holders: HashMap<String, Vec<String>>,
}

impl Baseline {
    /// Each report comes with its package's name.
    pub fn new<E>(reports: impl Iterator<Item = Result<(String, Report), E>>) -> Result<Self, E> {
        let mut this = Self::default();
        let mut waivers = Vec::new();
        for report in reports {
            let (name, report) = report?;
            let first = waivers.len();
            waivers.extend(waivers_for(&report, &name));
            for waiver in &waivers[first..] {
                this.holders.entry(waiver.fingerprint.clone()).or_default().push(name.clone());
            }
            this.names.insert(name);
        }
        this.waivers = Waivers::checked(waivers).expect("each has a reason and a package");
        Ok(this)
    }

    /// A package of a new name gets the findings of one that `is_gone`, if it has any of them: it is
    /// that package, renamed. A copy of a package that is still there gets nothing.
    pub fn apply(&self, report: &mut Report, is_gone: impl Fn(&str) -> bool) {
        let is_new = !self.names.contains(&report.package);
        let former_name = is_new.then(|| self.former_name(report, is_gone)).flatten();
        self.waivers.apply(report, former_name.as_slice());
    }

    fn former_name(&self, report: &Report, is_gone: impl Fn(&str) -> bool) -> Option<String> {
        let mut shared: BTreeMap<&String, usize> = BTreeMap::new();
        let findings = report.errors.iter().chain(&report.warnings);
        for one in findings.flat_map(|finding| finding.each_occurrence()) {
            for name in self.holders.get(&one.fingerprint).into_iter().flatten() {
                *shared.entry(name).or_default() += 1;
            }
        }
        let gone = shared.into_iter().filter(|(name, _)| is_gone(name));
        gone.max_by_key(|&(_, count)| count).map(|(name, _)| name.clone())
    }

    /// How many of its occurrences have been met, and how many it has.
    pub fn use_so_far(&self) -> (usize, usize) {
        let total = self.waivers.total();
        (total - self.waivers.unused().count(), total)
    }
}

/// A report of an earlier release has no basis, but its steps say where each flow began and ended.
fn waivers_for(report: &Report, name: &str) -> Vec<Waiver> {
    let mut waivers = Waiver::for_report(report, name, REASON, None).unwrap_or_default();
    for (waiver, (_, one)) in waivers.iter_mut().zip(super::costly_occurrences(report)) {
        if one.location.is_some_and(|location| location.basis.is_none()) {
            waiver.basis = None;
            waiver.ends = ends_of(&one).map(|ends| ends.map(|step| step.message.clone()));
        }
    }
    waivers
}

fn ends_of<'a>(one: &Occurrence<'a>) -> Option<[&'a Step; 2]> {
    let steps = &one.location?.steps;
    Some([steps.first()?, steps.last()?])
}

pub(super) fn has_ends(one: &Occurrence<'_>, stored: &[String; 2]) -> bool {
    ends_of(one).is_some_and(|ends| {
        ends.iter().zip(stored).all(|(step, stored)| is_same_but_for_masks(&step.message, stored))
    })
}

/// More may be masked now than was then.
fn is_same_but_for_masks(now: &str, then: &str) -> bool {
    let Some((start, rest)) = now.split_once(MASK) else { return now == then };
    let (middle, end) = rest.rsplit_once(MASK).unwrap_or(("", rest));
    let between = then.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    between.is_some_and(|between| middle.split(MASK).all(|part| between.contains(part)))
}
