//! The findings of earlier reports, set aside so that only new ones fail.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::Deserializer;
use soulsieve_base::Step;

use super::{Waiver, Waivers};
use crate::scan::MASK;
use crate::{Occurrence, Report};

const REASON: &str = "it is in the baseline";

/// The findings of earlier reports. Read one with [`Baseline::read`], or collect it from reports.
#[derive(Debug, Default)]
pub struct Baseline {
    waivers: Waivers,
    /// The name of every package that the baseline has a report on.
    names: HashSet<String>,
    /// The packages that had each fingerprint.
    holders: HashMap<String, Vec<String>>,
}

/// Why a file is no baseline.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BaselineError {
    /// The file is empty.
    #[error("it holds no report")]
    Empty,
    /// The file holds something other than reports, or could not be read.
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
}

impl FromIterator<Report> for Baseline {
    fn from_iter<I: IntoIterator<Item = Report>>(reports: I) -> Self {
        let mut baseline = Self::default();
        let mut waivers = Vec::new();
        for report in reports {
            for waiver in waivers_for(&report) {
                let holders = baseline.holders.entry(waiver.fingerprint.clone()).or_default();
                holders.push(report.package.clone());
                waivers.push(waiver);
            }
            baseline.names.insert(report.package);
        }
        baseline.waivers = Waivers::new(waivers).expect("each has a reason and a package");
        baseline
    }
}

impl Baseline {
    /// Reads what `--json` wrote: one report, or one on each line.
    ///
    /// If there is only one report, it is taken to be about `only_package`, whatever name it gives.
    pub fn read(json: impl Read, mut only_package: Option<&str>) -> Result<Self, BaselineError> {
        let text = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(json));
        let mut reports = Deserializer::from_reader(text).into_iter::<Report>().peekable();
        reports.peek().ok_or(BaselineError::Empty)?;
        let next_report = || {
            let mut report = reports.next()?;
            let is_last = reports.peek().is_none();
            if let Some(name) = only_package.take()
                && is_last
                && let Ok(report) = &mut report
            {
                report.package = name.to_owned();
            }
            Some(report)
        };
        Ok(std::iter::from_fn(next_report).collect::<Result<_, _>>()?)
    }

    /// Sets aside the report's findings that are in the baseline.
    ///
    /// A package with a new name is taken to be a renamed package if it shares findings with a
    /// package that `is_gone`. A copy of a package that is still there gets nothing.
    pub(crate) fn apply(&self, report: &mut Report, is_gone: impl Fn(&str) -> bool) {
        let is_new = !self.names.contains(&report.package);
        let former_name = if is_new { self.former_name(report, is_gone) } else { None };
        self.waivers.apply(report, former_name.as_slice());
    }

    fn former_name(&self, report: &Report, is_gone: impl Fn(&str) -> bool) -> Option<String> {
        let mut shared: BTreeMap<&String, usize> = BTreeMap::new();
        let findings = report.errors.iter().chain(&report.warnings);
        for occurrence in findings.flat_map(|finding| finding.each_occurrence()) {
            for name in self.holders.get(&occurrence.fingerprint).into_iter().flatten() {
                *shared.entry(name).or_default() += 1;
            }
        }
        let gone = shared.into_iter().filter(|(name, _)| is_gone(name));
        gone.max_by_key(|&(_, count)| count).map(|(name, _)| name.clone())
    }

    /// How many of the baseline's occurrences have been met, and how many it has.
    pub fn use_so_far(&self) -> (usize, usize) {
        let total = self.waivers.entries.len();
        (total - self.waivers.unused().count(), total)
    }
}

/// One waiver for each occurrence. A report of an earlier release has no basis, so the first and
/// last steps of each flow are used instead.
fn waivers_for(report: &Report) -> Vec<Waiver> {
    let mut waivers = Waiver::for_report(report, &report.package, REASON, None).unwrap_or_default();
    for (waiver, (_, occurrence)) in waivers.iter_mut().zip(super::costly_occurrences(report)) {
        if occurrence.location.is_some_and(|location| location.basis.is_none()) {
            waiver.basis = None;
            waiver.ends = ends_of(&occurrence).map(|ends| ends.map(|step| step.message.clone()));
        }
    }
    waivers
}

fn ends_of<'a>(occurrence: &Occurrence<'a>) -> Option<[&'a Step; 2]> {
    let steps = &occurrence.location?.steps;
    Some([steps.first()?, steps.last()?])
}

/// Whether the occurrence's flow has the `stored` first and last steps.
pub(super) fn has_ends(occurrence: &Occurrence<'_>, stored: &[String; 2]) -> bool {
    ends_of(occurrence).is_some_and(|ends| {
        ends.iter().zip(stored).all(|(step, stored)| is_same_but_for_masks(&step.message, stored))
    })
}

/// The `current` message may have more masks than the `stored` message had.
fn is_same_but_for_masks(current: &str, stored: &str) -> bool {
    let Some((start, rest)) = current.split_once(MASK) else { return current == stored };
    let (middle, end) = rest.rsplit_once(MASK).unwrap_or(("", rest));
    let between = stored.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    between.is_some_and(|between| middle.split(MASK).all(|part| between.contains(part)))
}
