//! Decides from a sentence's words alone which queries are worth running on it.
//!
//! Each query has up to four needs: sets of words from each of which a match has one. A word's mask
//! has a bit for every need that it meets, so a sentence costs one OR for each word and one AND at
//! its end.

use smallvec::SmallVec;

use super::vocabulary::{AtomId, REGEX_ATOM, Vocabulary};
use super::{List, ListId, Step, Takes};
use crate::matcher::set_bits;

const NEEDS: usize = 4;
const WORDS: usize = 4;
const QUERIES: usize = 64 * WORDS;

/// For each need, a bit for each of [`QUERIES`] queries.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
struct Block([[u64; WORDS]; NEEDS]);

impl Block {
    #[inline(always)]
    fn with(mut self, other: &Self) -> Self {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(mine, theirs)| *mine |= theirs);
        self
    }
}

/// The needs that are met.
#[derive(Debug, Clone)]
pub(super) struct Mask {
    first: Block,
    /// Few rule sets have so many queries.
    more: Box<[Block]>,
}

impl Mask {
    /// With the needs that any of `others` meets.
    #[inline(always)]
    pub(super) fn with<'a>(&self, others: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let first = others.clone().fold(self.first, |all, other| all.with(&other.first));
        let more = self.more.iter().enumerate().map(|(index, &block)| {
            others.clone().fold(block, |all, other| all.with(&other.more[index]))
        });
        Self { first, more: more.collect() }
    }

    /// Calls `visit` with each query whose needs are all met, in order.
    #[inline(always)]
    pub(super) fn each_open(&self, mut visit: impl FnMut(usize)) {
        for (number, block) in [&self.first].into_iter().chain(&self.more).enumerate() {
            let open: [u64; WORDS] = std::array::from_fn(|word| {
                block.0.iter().fold(u64::MAX, |all, need| all & need[word])
            });
            if open != [0; WORDS] {
                (0..WORDS).for_each(|word| {
                    set_bits(open[word]).for_each(|bit| visit(number * QUERIES + word * 64 + bit))
                });
            }
        }
    }

    fn set(&mut self, query: usize, need: usize) {
        let block =
            (query / QUERIES).checked_sub(1).map_or(&mut self.first, |index| &mut self.more[index]);
        block.0[need][query % QUERIES / 64] |= 1 << (query % 64);
    }
}

/// Sets of words are never written out, since most hold other large ones. A set is a node: an
/// atom, or the union of the nodes that lead to it.
#[derive(Debug)]
pub(super) struct Gates {
    /// For each node, where its chain of `edges` begins.
    first_edge: Vec<u32>,
    /// Where an edge leads, and the node's next one. Index 0 ends a chain.
    edges: Vec<(Target, u32)>,
    /// For each set of queries, what holds before any word: the needs that a query does not have.
    pub(super) start: [Mask; 2],
}

#[derive(Debug, Clone, Copy)]
enum Target {
    Union(u32),
    Need { set: u8, query: u32, need: u8 },
}

/// A node, with a guess at how common its words are together.
#[derive(Clone, Copy, PartialEq)]
struct Keys {
    node: u32,
    frequency: f32,
}

type Needs = SmallVec<[Keys; 8]>;

impl Gates {
    /// Takes two sets of queries, each query as the lists that it needs.
    pub(super) fn new(vocabulary: &Vocabulary, lists: &[List], sets: [Vec<&[ListId]>; 2]) -> Self {
        let more =
            |queries: usize| vec![Block::default(); queries.saturating_sub(1) / QUERIES].into();
        let start = sets
            .each_ref()
            .map(|queries| Mask { first: Block::default(), more: more(queries.len()) });
        let gates = Self {
            first_edge: vec![0; vocabulary.len()],
            edges: vec![(Target::Union(0), 0)],
            start,
        };
        let mut finder = KeyFinder { gates, vocabulary, lists, known: vec![None; lists.len()] };
        for (set, queries) in (0..).zip(sets) {
            for (query, parts) in (0..).zip(queries) {
                let needs =
                    rarest_first(parts.iter().flat_map(|&list| finder.of_list(list)).collect());
                for need in 0..NEEDS {
                    match needs.get(need) {
                        Some(keys) => finder
                            .gates
                            .link(keys.node, Target::Need { set, query, need: need as u8 }),
                        None => finder.gates.start[usize::from(set)].set(query as usize, need),
                    }
                }
            }
        }
        finder.gates
    }

    /// The needs that these atoms meet, in each set.
    pub(super) fn masks(&self, atoms: &[AtomId]) -> [Mask; 2] {
        let (mut masks, mut pending) = (self.start.clone(), atoms.to_vec());
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(node) = pending.pop() {
            let mut edge = self.first_edge[node as usize];
            while edge != 0 {
                let target;
                (target, edge) = self.edges[edge as usize];
                match target {
                    Target::Union(union) => pending.extend(seen.insert(union).then_some(union)),
                    Target::Need { set, query, need } => {
                        masks[usize::from(set)].set(query as usize, need.into())
                    }
                }
            }
        }
        masks
    }

    fn link(&mut self, node: u32, target: Target) {
        let next = std::mem::replace(&mut self.first_edge[node as usize], self.edges.len() as u32);
        self.edges.push((target, next));
    }
}

struct KeyFinder<'a> {
    gates: Gates,
    vocabulary: &'a Vocabulary,
    lists: &'a [List],
    known: Vec<Option<Needs>>,
}

impl KeyFinder<'_> {
    /// Whichever phrase matches, it has a word of its own rarest need, and of its second rarest. So
    /// the list needs one of all those first needs, and one of all those second ones.
    fn of_list(&mut self, list: ListId) -> Needs {
        if let Some(known) = &self.known[list] {
            return known.clone();
        }
        let each: SmallVec<[Needs; 8]> =
            self.lists[list].phrases.iter().map(|phrase| self.of_phrase(phrase)).collect();
        let needs = match &each[..] {
            [only] => only.clone(),
            _ if each.iter().any(Needs::is_empty) => Needs::new(),
            _ => {
                let most = each.iter().map(Needs::len).max().unwrap_or(0);
                (0..most)
                    .map(|rank| {
                        self.union(each.iter().map(|needs| *needs.get(rank).unwrap_or(&needs[0])))
                    })
                    .collect()
            }
        };
        self.known[list].insert(needs).clone()
    }

    fn of_phrase(&mut self, phrase: &[Step]) -> Needs {
        let mut needs = Needs::new();
        for step in phrase.iter().filter(|step| step.up_to.is_none()) {
            match step.takes {
                Takes::Atom(node) => {
                    needs.push(Keys { node, frequency: self.vocabulary.frequency(node) })
                }
                Takes::Regex(_) => needs.push(Keys { node: REGEX_ATOM, frequency: 1.0 }),
                Takes::List(list) => needs.extend(self.of_list(list)),
                Takes::Gap { .. } | Takes::ClauseEdge => {}
            }
        }
        rarest_first(needs)
    }

    fn union(&mut self, parts: impl Iterator<Item = Keys>) -> Keys {
        let mut union = Keys { node: self.gates.first_edge.len() as u32, frequency: 0.0 };
        self.gates.first_edge.push(0);
        for part in parts {
            self.gates.link(part.node, Target::Union(union.node));
            union.frequency += part.frequency;
        }
        union
    }
}

/// No more are kept than a query can use, or lists of lists would double them at every level.
fn rarest_first(mut needs: Needs) -> Needs {
    needs.sort_by(|a, b| a.frequency.total_cmp(&b.frequency).then(a.node.cmp(&b.node)));
    needs.dedup();
    needs.truncate(NEEDS);
    needs
}
