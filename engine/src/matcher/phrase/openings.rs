//! The phrases of a list, by the word that they can open with.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::vocabulary::{AtomId, REGEX_ATOM};
use super::{Lexicon, ListId, Step, Takes};

/// With this many bits for each atom, the filter lets few others through.
const BITS_PER_ATOM: usize = 32;

#[derive(Debug)]
pub(super) struct Openings {
    /// A bit for each key of `by_atom`, perhaps shared. It turns most words away more cheaply.
    filter: Box<[u64]>,
    by_atom: FxHashMap<AtomId, SmallVec<[u32; 2]>>,
    pub(super) anywhere: Vec<u32>,
}

impl Openings {
    fn new(by_atom: FxHashMap<AtomId, SmallVec<[u32; 2]>>, anywhere: Vec<u32>) -> Self {
        let mut filter = vec![0; (by_atom.len() * BITS_PER_ATOM / 64).next_power_of_two()];
        let last = filter.len() - 1;
        by_atom.keys().for_each(|&atom| filter[(atom as usize / 64) & last] |= 1 << (atom % 64));
        Self { filter: filter.into(), by_atom, anywhere }
    }

    #[inline(always)]
    pub(super) fn may_be_opened_by(&self, atom: AtomId) -> bool {
        self.filter[(atom as usize / 64) & (self.filter.len() - 1)] >> (atom % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn by(&self, atom: AtomId) -> &[u32] {
        if self.may_be_opened_by(atom) {
            self.by_atom.get(&atom).map_or(&[], |phrases| phrases)
        } else {
            &[]
        }
    }
}

impl Lexicon {
    #[inline]
    pub(super) fn openings(&self, list: ListId) -> &Openings {
        self.lists[list].openings.get_or_init(|| {
            let (mut by_atom, mut anywhere, mut atoms) =
                (FxHashMap::default(), Vec::new(), Vec::new());
            for (number, phrase) in (0..).zip(&self.lists[list].phrases) {
                if self.first_atoms(phrase, &mut atoms).is_none() {
                    anywhere.push(number);
                    atoms.clear();
                }
                by_atom.reserve(atoms.len());
                for atom in atoms.drain(..) {
                    let phrases: &mut SmallVec<_> = by_atom.entry(atom).or_default();
                    phrases.extend(
                        phrases.last().is_none_or(|&last| last != number).then_some(number),
                    );
                }
            }
            Box::new(Openings::new(by_atom, anywhere))
        })
    }

    /// Collects the atoms that a phrase can open with. `None` if it can open with anything.
    fn first_atoms(&self, phrase: &[Step], atoms: &mut Vec<AtomId>) -> Option<()> {
        for step in phrase {
            match &step.takes {
                Takes::ClauseEdge => continue,
                Takes::Atom(atom) => atoms.push(*atom),
                Takes::Regex(_) => atoms.push(REGEX_ATOM),
                Takes::List(list) => {
                    let inner = self.openings(*list);
                    atoms.extend(inner.by_atom.keys());
                    // As in `(^|then)`: a list that may take no word leaves the opening to the next step.
                    let takes_nothing = |&phrase: &u32| {
                        self.lists[*list].phrases[phrase as usize]
                            .iter()
                            .all(|step| matches!(step.takes, Takes::ClauseEdge))
                    };
                    if !inner.anywhere.is_empty() {
                        inner.anywhere.iter().all(takes_nothing).then_some(())?;
                        continue;
                    }
                }
                Takes::Gap { .. } => return None,
            }
            if step.up_to.is_none() {
                return Some(());
            }
        }
        None
    }
}
