//! Indexes the phrases of a list, and of the lists that it includes, by their possible first atoms.
//!
//! A list may have thousands of phrases, and at any one word nearly none can begin. For the list
//! `ignore`, `set aside`, `please? forget`:
//!
//! | Atom | Is a phrase by itself | Starts |
//! |---|---|---|
//! | `ignore` | yes | |
//! | `set` | no | `set aside` |
//! | `please`, `forget` | no | `please? forget` |
//!
//! At the word `table` nothing is tried. No match is lost, because a phrase is filed under every
//! atom up to and including its first required element, and a phrase whose first word is not known
//! is tried everywhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::vocabulary::{AtomId, REGEX_ATOM};
use super::{Element, ElementKind, Lexicon, ListId};

/// With this many bits for each atom, the filter lets few others through.
const BITS_PER_ATOM: usize = 32;

/// The phrases of one list, by the atoms that they can start with.
#[derive(Debug, Default)]
pub(super) struct PhraseIndex {
    /// A bit for each key of `by_atom`, which keys may share. It rejects most words more cheaply
    /// than the map does.
    filter: Box<[u64]>,
    by_atom: FxHashMap<AtomId, IndexEntry>,
    /// Each phrase of a chain, and the next link.
    links: Vec<(PhraseId, LinkIndex)>,
    /// The phrases that can start with any word.
    pub(super) anywhere: Vec<PhraseId>,
}

/// The phrases that start with one atom.
#[derive(Debug, Clone, Copy, Default)]
struct IndexEntry {
    /// Whether the atom alone is a phrase. Most phrases are one word, and so need no matching.
    is_a_phrase: bool,
    /// The head of the chain of longer phrases.
    longer: LinkIndex,
}

/// An index into `links`, counted from 1. Zero ends a chain.
type LinkIndex = u32;

/// A phrase, by its list and its index in that list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct PhraseId {
    list: ListId,
    number: u32,
}

impl PhraseIndex {
    #[inline(always)]
    pub(super) fn may_start_with(&self, atom: AtomId) -> bool {
        self.filter[(atom.index() / 64) & (self.filter.len() - 1)] >> (atom.index() % 64) & 1 == 1
    }

    /// Whether the atom alone is a phrase, and the longer phrases that start with it.
    #[inline(always)]
    pub(super) fn get(&self, atom: AtomId) -> Option<(bool, impl Iterator<Item = PhraseId>)> {
        if !self.may_start_with(atom) {
            return None;
        }
        let entry = self.by_atom.get(&atom)?;
        let follow = |link: LinkIndex| self.links.get((link as usize).wrapping_sub(1));
        let chain = std::iter::successors(follow(entry.longer), move |&&(_, next)| follow(next));
        Some((entry.is_a_phrase, chain.map(|&(phrase, _)| phrase)))
    }

    fn add(&mut self, atom: AtomId, phrase: PhraseId) {
        let first = &mut self.by_atom.entry(atom).or_default().longer;
        if *first == 0 || self.links[*first as usize - 1].0 != phrase {
            self.links.push((phrase, *first));
            *first = self.links.len() as LinkIndex;
        }
    }

    fn with_filter(self) -> Self {
        let mut filter = vec![0; (self.by_atom.len() * BITS_PER_ATOM / 64).next_power_of_two()];
        let last = filter.len() - 1;
        for &atom in self.by_atom.keys() {
            filter[(atom.index() / 64) & last] |= 1 << (atom.index() % 64);
        }
        Self { filter: filter.into(), ..self }
    }
}

impl Lexicon {
    #[inline]
    pub(super) fn phrase(&self, id: PhraseId) -> &[Element] {
        &self.lists[id.list].phrases[id.number as usize]
    }

    #[inline]
    pub(super) fn phrase_index(&self, list: ListId) -> &PhraseIndex {
        self.lists[list].index.get_or_init(|| Box::new(self.build_index(list)))
    }

    fn build_index(&self, list: ListId) -> PhraseIndex {
        let mut index = PhraseIndex::default();
        let mut atoms = Vec::new();
        let mut pending = vec![list];
        let mut included = FxHashSet::default();
        while let Some(list) = pending.pop() {
            index.by_atom.reserve(self.lists[list].phrases.len());
            for (number, phrase) in (0..).zip(&*self.lists[list].phrases) {
                let id = PhraseId { list, number };
                match **phrase {
                    [Element { kind: ElementKind::Atom(atom), optional_up_to: None }] => {
                        index.by_atom.entry(atom).or_default().is_a_phrase = true
                    }
                    [Element { kind: ElementKind::List(inner), optional_up_to: None }] => {
                        if included.insert(inner) {
                            pending.push(inner);
                        }
                    }
                    _ if self.collect_first_atoms(phrase, &mut atoms) => {
                        for &atom in &atoms {
                            index.add(atom, id);
                        }
                    }
                    _ => index.anywhere.push(id),
                }
                atoms.clear();
            }
        }
        index.with_filter()
    }

    /// Collects the atoms that a phrase can start with. Returns false if it can start with any
    /// word.
    fn collect_first_atoms(&self, phrase: &[Element], atoms: &mut Vec<AtomId>) -> bool {
        for element in phrase {
            match &element.kind {
                ElementKind::ClauseEdge => continue,
                ElementKind::Atom(atom) => atoms.push(*atom),
                ElementKind::AnyOf(alternatives) => atoms.extend(alternatives),
                ElementKind::Regex(_) => atoms.push(REGEX_ATOM),
                ElementKind::List(list) => {
                    let inner = self.phrase_index(*list);
                    atoms.extend(inner.by_atom.keys());
                    // A list such as `(^|then)` may match no word, and then the next element starts
                    // the phrase.
                    let matches_no_word = |&id: &PhraseId| {
                        self.phrase(id)
                            .iter()
                            .all(|element| matches!(element.kind, ElementKind::ClauseEdge))
                    };
                    if !inner.anywhere.is_empty() {
                        if !inner.anywhere.iter().all(matches_no_word) {
                            return false;
                        }
                        continue;
                    }
                }
                ElementKind::Gap { .. } => return false,
            }
            if element.optional_up_to.is_none() {
                return true;
            }
        }
        false
    }
}
