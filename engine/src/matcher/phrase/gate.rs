//! Decides from a sentence's words alone which queries are worth running on it.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::vocabulary::{AtomId, Vocabulary};
use super::{List, ListId, Query, Scope, Step, Takes};

const BITS: usize = 1024;

/// A bit for each set of key words. Sets beyond the last bit share one, which only opens gates
/// more often.
#[derive(Debug, Clone)]
pub(super) struct Mask([u64; BITS / 64]);

impl Mask {
    pub(super) const EMPTY: Self = Self([0; BITS / 64]);

    pub(super) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(mine, theirs)| *mine |= theirs);
    }

    fn has(&self, bit: u16) -> bool {
        self.0[usize::from(bit) / 64] >> (bit % 64) & 1 == 1
    }

    fn bits(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let remaining =
                std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            remaining
                .take_while(|&word| word != 0)
                .map(move |word| index * 64 + word.trailing_zeros() as usize)
        })
    }
}

#[derive(Debug)]
pub(super) struct Gates {
    /// For each atom, the key sets that hold it.
    bits_of: Vec<SmallVec<[u16; 8]>>,
    sentence: Index,
    paragraph: Index,
}

#[derive(Debug)]
struct Index {
    /// Each query under its rarest bit, with the other bits that it needs.
    by_bit: Vec<Vec<(usize, Box<[u16]>)>>,
    /// The bits that have a query under them.
    leading: Mask,
    ungated: Vec<usize>,
}

impl Gates {
    pub(super) fn new(vocabulary: &Vocabulary, lists: &[List], queries: &[Query]) -> Self {
        let index =
            || Index { by_bit: vec![Vec::new(); BITS], leading: Mask::EMPTY, ungated: Vec::new() };
        let bits_of = vec![SmallVec::new(); vocabulary.len()];
        let mut gates = Self { bits_of, sentence: index(), paragraph: index() };
        let mut finder = KeyFinder { vocabulary, lists, known: FxHashMap::default() };
        let mut bits: FxHashMap<Rc<[AtomId]>, u16> = FxHashMap::default();
        for (number, query) in queries.iter().enumerate() {
            let mut needs: Vec<Keys> =
                query.all.iter().flat_map(|&list| finder.all_needed_by(list)).collect();
            needs.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
            let needs = needs.into_iter().map(|keys| {
                let next = (bits.len() % BITS) as u16;
                *bits.entry(keys.atoms).or_insert_with_key(|atoms| {
                    atoms.iter().for_each(|&atom| gates.bits_of[atom as usize].push(next));
                    next
                })
            });
            let needs: Vec<u16> = needs.collect();
            match query.scope {
                Scope::Sentence => gates.sentence.add(number, &needs),
                Scope::Paragraph => gates.paragraph.add(number, &needs),
            }
        }
        gates
    }

    pub(super) fn mark(&self, atom: AtomId, present: &mut Mask) {
        for &bit in &self.bits_of[atom as usize] {
            present.0[usize::from(bit) / 64] |= 1 << (bit % 64);
        }
    }

    pub(super) fn opened_by(&self, scope: Scope, present: &Mask) -> SmallVec<[usize; 8]> {
        let index = if scope == Scope::Sentence { &self.sentence } else { &self.paragraph };
        let leading = Mask(std::array::from_fn(|word| present.0[word] & index.leading.0[word]));
        let mut open = SmallVec::from_slice(&index.ungated);
        for (query, others) in leading.bits().flat_map(|bit| &index.by_bit[bit]) {
            if others.iter().all(|&bit| present.has(bit)) {
                open.push(*query);
            }
        }
        open
    }
}

impl Index {
    fn add(&mut self, query: usize, needs: &[u16]) {
        let Some((&rarest, others)) = needs.split_first() else { return self.ungated.push(query) };
        self.by_bit[usize::from(rarest)].push((query, others.into()));
        self.leading.0[usize::from(rarest) / 64] |= 1 << (rarest % 64);
    }
}

/// Words of which every match holds at least one.
#[derive(Clone)]
struct Keys {
    atoms: Rc<[AtomId]>,
    /// A guess at how common they are together: short words are common.
    frequency: f32,
}

struct KeyFinder<'a> {
    vocabulary: &'a Vocabulary,
    lists: &'a [List],
    known: FxHashMap<ListId, Option<Keys>>,
}

impl KeyFinder<'_> {
    /// A list of one phrase needs every step of it. Any other list needs one of its keys.
    fn all_needed_by(&mut self, list: ListId) -> Vec<Keys> {
        match &self.lists[list].phrases[..] {
            [only] => only.iter().filter_map(|step| self.of_step(step)).collect(),
            _ => Vec::from_iter(self.of_list(list)),
        }
    }

    fn of_step(&mut self, step: &Step) -> Option<Keys> {
        match step.takes {
            _ if step.up_to.is_some() => None,
            Takes::Atom(atom) => Some(self.keys(vec![atom])),
            Takes::List(list) => self.of_list(list),
            _ => None,
        }
    }

    fn of_list(&mut self, list: ListId) -> Option<Keys> {
        if let Some(known) = self.known.get(&list) {
            return known.clone();
        }
        let mut atoms = Vec::new();
        let every_phrase_has_keys = self.lists[list].phrases.iter().all(|phrase| {
            let options = phrase.iter().filter_map(|step| self.of_step(step));
            let rarest = options.min_by(|a, b| a.frequency.total_cmp(&b.frequency));
            rarest.map(|keys| atoms.extend_from_slice(&keys.atoms)).is_some()
        });
        let keys = every_phrase_has_keys.then(|| self.keys(atoms));
        self.known.insert(list, keys.clone());
        keys
    }

    fn keys(&self, mut atoms: Vec<AtomId>) -> Keys {
        atoms.sort_unstable();
        atoms.dedup();
        let frequency =
            atoms.iter().map(|&atom| (self.vocabulary.bytes_in(atom) as f32).powi(-4)).sum();
        Keys { atoms: atoms.into(), frequency }
    }
}
