//! Decides from a sentence's words alone which queries are worth running on it.
//!
//! Each query has up to four *requirements*. A requirement is a set of words, and every match has a
//! word of that set. A word's *mask* has a bit for every requirement that the word meets. For the
//! query `(send|post) ~3 (keys|tokens)`:
//!
//! | Requirement | 0: `keys`, `tokens` | 1: `send`, `post` | 2 and 3: unused |
//! |---|---|---|---|
//! | Before any word | 0 | 0 | 1 |
//! | `post the letter` | 0 | 1 | 1 |
//! | `tokens come by post` | 1 | 1 | 1 |
//!
//! A query is a *candidate* when all four bits are set, so this query is run on the second sentence
//! only, and fails there. For 384 queries, a sentence costs one OR for each word and one AND at its
//! end.
//!
//! No match is lost, because requirements come only from elements that a phrase must match, and the
//! prefilter ignores order and distance. So it passes every sentence that matches, and some that do
//! not.

use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::vocabulary::{AtomId, REGEX_ATOM, Vocabulary};
use super::{Element, ElementKind, ListId, Lists};
use crate::set_bits;

const REQUIREMENTS: usize = 4;
const LANES: usize = 6;
const QUERIES: usize = 64 * LANES;

/// For each requirement, a bit for each of [`QUERIES`] queries.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(align(64))]
struct Block([[u64; LANES]; REQUIREMENTS]);

impl Block {
    #[inline(always)]
    fn with(mut self, other: &Self) -> Self {
        for (mine, theirs) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *mine |= theirs;
        }
        self
    }
}

/// The requirements that are met, for all queries.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Mask {
    first: Block,
    /// The blocks after the first. Few rule sets have enough queries to need any.
    more: Box<[Block]>,
}

impl Mask {
    fn empty(queries: usize) -> Self {
        let more = vec![Block::default(); queries.saturating_sub(1) / QUERIES];
        Self { first: Block::default(), more: more.into() }
    }

    /// This mask, plus the requirements that any of `others` meets.
    #[inline(always)]
    pub(super) fn with<'a>(&self, others: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let first = others.clone().fold(self.first, |merged, other| merged.with(&other.first));
        let more = self.more.iter().enumerate().map(|(index, &block)| {
            others.clone().fold(block, |merged, other| merged.with(&other.more[index]))
        });
        Self { first, more: more.collect() }
    }

    /// Calls `visit` with each query whose requirements are all met, in order.
    #[inline(always)]
    pub(super) fn for_each_candidate(&self, mut visit: impl FnMut(usize)) {
        for (number, block) in [&self.first].into_iter().chain(&self.more).enumerate() {
            let candidates: [u64; LANES] = std::array::from_fn(|lane| {
                block.0.iter().fold(u64::MAX, |merged, requirement| merged & requirement[lane])
            });
            if candidates != [0; LANES] {
                for (lane, &bits) in candidates.iter().enumerate() {
                    for bit in set_bits(bits) {
                        visit(number * QUERIES + lane * 64 + bit);
                    }
                }
            }
        }
    }

    fn set(&mut self, query: usize, requirement: usize) {
        let block = match query / QUERIES {
            0 => &mut self.first,
            number => &mut self.more[number - 1],
        };
        block.0[requirement][query % QUERIES / 64] |= 1 << (query % 64);
    }
}

/// A graph that leads from atoms to the requirements that they meet.
///
/// Sets of words are never written out, since most contain other large sets. Instead a set is a
/// node: an atom, or the union of the nodes that lead to it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct QueryPrefilter {
    /// For each node, where its chain of `edges` begins.
    first_edge: IndexVec<NodeId, u32>,
    /// Each edge's target, and the index of the same node's next edge. Index 0 ends a chain.
    edges: Vec<(Target, u32)>,
    /// The masks before any word is read. They have the bits of the requirements that a query does
    /// not use.
    pub(super) start: Masks,
}

index_vec::define_index_type! {
    /// A set of words. The first nodes are the atoms, in their order.
    struct NodeId = u32;
}

impl From<AtomId> for NodeId {
    fn from(atom: AtomId) -> Self {
        Self::from_raw(atom.raw())
    }
}

/// One mask for the rules' queries, and one for the lists that a classifier watches.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Masks {
    pub(super) for_queries: Mask,
    pub(super) for_watched: Mask,
}

/// Which of the two [`Masks`] a requirement belongs to.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
enum MaskKind {
    Query,
    Watched,
}

impl Masks {
    fn get_mut(&mut self, mask_kind: MaskKind) -> &mut Mask {
        match mask_kind {
            MaskKind::Query => &mut self.for_queries,
            MaskKind::Watched => &mut self.for_watched,
        }
    }
}

/// Where an edge leads: to a larger set, or to a requirement that the set meets.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
enum Target {
    Union(NodeId),
    Requirement { mask_kind: MaskKind, query: u32, requirement: u8 },
}

/// A node, with a guess at how common its words are together.
#[derive(Clone, Copy, PartialEq)]
struct WordSet {
    node: NodeId,
    frequency: f32,
}

impl WordSet {
    fn of(atom: AtomId, vocabulary: &Vocabulary) -> Self {
        Self { node: atom.into(), frequency: vocabulary.frequency(atom) }
    }
}

type Requirements = SmallVec<[WordSet; 8]>;

impl QueryPrefilter {
    /// Builds the graph. Each query is given as the lists that it requires.
    pub(super) fn new(
        vocabulary: &Vocabulary,
        lists: &Lists,
        queries: &[&[ListId]],
        watched: &[ListId],
    ) -> Self {
        let watched: Vec<&[ListId]> = watched.chunks(1).collect();
        let prefilter = Self {
            first_edge: index_vec![0; vocabulary.len()],
            edges: vec![(Target::Union(NodeId::new(0)), 0)],
            start: Masks {
                for_queries: Mask::empty(queries.len()),
                for_watched: Mask::empty(watched.len()),
            },
        };
        let mut finder = RequirementFinder {
            prefilter,
            vocabulary,
            lists,
            cache: index_vec![None; lists.len()],
        };
        for (mask_kind, queries) in [(MaskKind::Query, queries), (MaskKind::Watched, &watched)] {
            for (query, parts) in (0..).zip(queries) {
                finder.add_query(mask_kind, query, parts);
            }
        }
        finder.prefilter
    }

    /// The requirements that these atoms meet.
    pub(super) fn masks(&self, atoms: &[AtomId]) -> Masks {
        let mut masks = self.start.clone();
        let mut pending: Vec<NodeId> = atoms.iter().map(|&atom| atom.into()).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(node) = pending.pop() {
            let mut edge = self.first_edge[node];
            while edge != 0 {
                let (target, next) = self.edges[edge as usize];
                edge = next;
                match target {
                    Target::Union(union) => {
                        if seen.insert(union) {
                            pending.push(union);
                        }
                    }
                    Target::Requirement { mask_kind, query, requirement } => {
                        masks.get_mut(mask_kind).set(query as usize, requirement.into())
                    }
                }
            }
        }
        masks
    }

    fn link(&mut self, node: NodeId, target: Target) {
        let next = std::mem::replace(&mut self.first_edge[node], self.edges.len() as u32);
        self.edges.push((target, next));
    }
}

/// Works out the requirements of queries, and adds them to the graph.
struct RequirementFinder<'a> {
    prefilter: QueryPrefilter,
    vocabulary: &'a Vocabulary,
    lists: &'a Lists,
    cache: IndexVec<ListId, Option<Requirements>>,
}

impl RequirementFinder<'_> {
    fn add_query(&mut self, mask_kind: MaskKind, query: u32, parts: &[ListId]) {
        let requirements =
            rarest_first(parts.iter().flat_map(|&list| self.of_list(list)).collect());
        for requirement in 0..REQUIREMENTS {
            match requirements.get(requirement) {
                Some(words) => self.prefilter.link(
                    words.node,
                    Target::Requirement { mask_kind, query, requirement: requirement as u8 },
                ),
                None => self.prefilter.start.get_mut(mask_kind).set(query as usize, requirement),
            }
        }
    }

    /// The requirements of a list. Whichever phrase matches, the text has a word of that phrase's
    /// rarest requirement, and a word of its second rarest. So the list's first requirement is the
    /// union of its phrases' first requirements, and so on.
    fn of_list(&mut self, list: ListId) -> Requirements {
        if let Some(cached) = &self.cache[list] {
            return cached.clone();
        }
        let per_phrase: SmallVec<[Requirements; 8]> =
            self.lists[list].iter().map(|phrase| self.of_phrase(phrase)).collect();
        let requirements = match &per_phrase[..] {
            [only] => only.clone(),
            _ if per_phrase.iter().any(Requirements::is_empty) => Requirements::new(),
            _ => {
                let max_count = per_phrase.iter().map(Requirements::len).max().unwrap_or(0);
                let mut unions = Requirements::new();
                for rank in 0..max_count {
                    let parts = per_phrase
                        .iter()
                        .map(|requirements| *requirements.get(rank).unwrap_or(&requirements[0]));
                    unions.push(self.union(parts));
                }
                unions
            }
        };
        self.cache[list].insert(requirements).clone()
    }

    fn of_phrase(&mut self, phrase: &[Element]) -> Requirements {
        let mut requirements = Requirements::new();
        for element in phrase.iter().filter(|element| element.optional_up_to.is_none()) {
            match element.kind {
                ElementKind::Atom(atom) => requirements.push(WordSet::of(atom, self.vocabulary)),
                ElementKind::AnyOf(ref atoms) => {
                    let vocabulary = self.vocabulary;
                    requirements
                        .push(self.union(atoms.iter().map(|&atom| WordSet::of(atom, vocabulary))));
                }
                ElementKind::Regex(_) => {
                    requirements.push(WordSet { node: REGEX_ATOM.into(), frequency: 1.0 })
                }
                ElementKind::List(list) => requirements.extend(self.of_list(list)),
                ElementKind::Gap { .. } | ElementKind::ClauseEdge => {}
            }
        }
        rarest_first(requirements)
    }

    fn union(&mut self, parts: impl Iterator<Item = WordSet>) -> WordSet {
        let mut union = WordSet { node: self.prefilter.first_edge.push(0), frequency: 0.0 };
        for part in parts {
            self.prefilter.link(part.node, Target::Union(union.node));
            union.frequency += part.frequency;
        }
        union
    }
}

/// Sorts requirements, and keeps only as many as a query can use. Otherwise lists of lists would
/// double their number at every level.
fn rarest_first(mut requirements: Requirements) -> Requirements {
    requirements.sort_by(|a, b| a.frequency.total_cmp(&b.frequency).then(a.node.cmp(&b.node)));
    requirements.dedup();
    requirements.truncate(REQUIREMENTS);
    requirements
}
