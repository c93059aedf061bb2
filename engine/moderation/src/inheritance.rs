//! What each copy has from its original, and what it adds.

use std::collections::HashMap;

use crate::{CaseId, Cases, Mark, Usage};

/// Caches the marks of every original, so that they are worked out once however many copies it has.
pub(crate) struct Inheritance<'a> {
    cases: &'a Cases,
    of_originals: HashMap<CaseId, Vec<(Mark<'a>, Usage)>>,
}

impl<'a> Inheritance<'a> {
    pub(crate) fn new(cases: &'a Cases) -> Self {
        let mut of_originals = HashMap::new();
        for original in cases.iter().filter_map(|case| case.original) {
            of_originals.entry(original).or_insert_with(|| cases[original].marks());
        }
        Self { cases, of_originals }
    }

    /// What a copy has and its original lacks, in order. Anyone may add a licence or a lock file,
    /// so those are left out.
    pub(crate) fn added(&self, id: CaseId) -> Vec<(Mark<'a>, Usage)> {
        let case = &self.cases[id];
        let Some(original) = case.original else { return Vec::new() };
        let inherited = &self.of_originals[&original];
        let mut marks = case.marks();
        marks.retain(|(mark, usage)| {
            *usage > Usage::Incidental
                && inherited.binary_search_by_key(mark, |&(mark, _)| mark).is_err()
        });
        marks
    }
}
