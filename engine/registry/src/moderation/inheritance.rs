//! What each copy has from its original, and what it adds.

use std::collections::HashMap;

use super::{CaseId, Cases, Dossier, Mark};

/// An original's marks are worked out once, however many copies it has.
pub(super) struct Inheritance<'a> {
    cases: &'a Cases,
    of_originals: HashMap<CaseId, Vec<Mark<'a>>>,
}

impl<'a> Inheritance<'a> {
    pub(super) fn new(cases: &'a Cases) -> Self {
        let mut of_originals = HashMap::new();
        for original in cases.iter().filter_map(|case| case.original) {
            of_originals.entry(original).or_insert_with(|| cases[original].marks());
        }
        Self { cases, of_originals }
    }

    /// Whether it is a copy, and its original lacks the mark.
    pub(super) fn is_new_in(&self, id: CaseId, mark: &Mark<'a>) -> bool {
        let inherited = self.cases[id].original.map(|original| &self.of_originals[&original]);
        inherited.is_some_and(|inherited| inherited.binary_search(mark).is_err())
    }

    /// What a copy has and its original lacks, in order. Anyone may add a licence, so that is left out.
    pub(super) fn added(&self, id: CaseId) -> Vec<Mark<'a>> {
        let case = &self.cases[id];
        if case.original.is_none() {
            return Vec::new();
        }
        let licences =
            Vec::from_iter(case.dossier.iter().flat_map(Dossier::licences).map(Mark::File));
        let mut marks = case.marks();
        marks.retain(|mark| self.is_new_in(id, mark) && !licences.contains(mark));
        marks
    }
}
