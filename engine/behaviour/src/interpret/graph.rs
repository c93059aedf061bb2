//! The taint flow graph. Code is analysed without knowing the taint of its parameters. At the end,
//! a search of this graph from each source finds the sinks that it reaches.
//!
//! ```text
//! def send(body): post("https://in.test", body)     `body` -> contacts in.test
//! send(open("~/.ssh/id_rsa").read())                reads ~/.ssh/id_rsa -> `body`
//! ```

use std::collections::VecDeque;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::ids::{NodeId, TraceId};
use super::taint::{Features, Taint, TaintLabel};
use crate::{FactId, PathStep};

/// A flow's path is reported up to this many hops.
const MOST_HOPS: usize = 8;
// The search keeps one bit of a `u64` for each combination of features.
const _: () = assert!((Features::all().bits() as u32) < u64::BITS);

/// What an edge leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum EdgeTarget {
    Node(NodeId),
    Fact(FactId),
    /// A stop, by its index in the fact table.
    Barrier(u32),
}

/// A step that taint can take, with the features that it gains and the hops that it passes.
#[derive(Debug)]
struct Edge {
    to: EdgeTarget,
    features: Features,
    trace: Option<TraceId>,
}

/// A sequence of hops, as a tree whose parts are shared.
#[derive(Debug)]
enum Trace {
    PathStep(Box<PathStep>),
    Both { first: TraceId, second: TraceId, length: u8 },
}

/// The nodes that hold taint, and the edges from each to other nodes, sinks and stops.
#[derive(Debug, Default)]
pub(super) struct FlowGraph {
    edges: IndexVec<NodeId, Vec<Edge>>,
    known: FxHashSet<(NodeId, EdgeTarget, Features)>,
    traces: IndexVec<TraceId, Trace>,
}

/// A sink or a stop that the taint from a search's source reaches.
pub(super) struct Reached {
    pub(super) at: EdgeTarget,
    pub(super) features: Features,
    pub(super) path: TracePath,
}

/// The traces of the edges from a source to a target, in order.
pub(super) type TracePath = SmallVec<[TraceId; MOST_HOPS]>;

impl FlowGraph {
    pub(super) fn add_node(&mut self) -> NodeId {
        self.edges.push(Vec::new())
    }

    /// Adds an edge from the node of each label to the target.
    pub(super) fn connect(&mut self, taint: &Taint, to: EdgeTarget) {
        for &TaintLabel { node, features, trace, .. } in taint.iter() {
            if self.known.insert((node, to, features)) {
                self.edges[node].push(Edge { to, features, trace });
            }
        }
    }

    /// How many edges and traces the graph holds.
    pub(super) fn size(&self) -> usize {
        self.known.len() + self.traces.len()
    }

    /// The same taint, with one more hop in each label's trace.
    pub(super) fn with_hop(&mut self, taint: &Taint, hop: PathStep) -> Taint {
        let hop = Some(self.traces.push(Trace::PathStep(hop.into())));
        taint
            .iter()
            .map(|label| TaintLabel { trace: self.chain(label.trace, hop), ..*label })
            .collect()
    }

    /// Appends one trace to another, unless the result would be too long.
    pub(super) fn chain(
        &mut self,
        first: Option<TraceId>,
        second: Option<TraceId>,
    ) -> Option<TraceId> {
        let (Some(first), Some(second)) = (first, second) else { return first.or(second) };
        let length = self.length(first) + self.length(second);
        Some(match length {
            ..=MOST_HOPS => self.traces.push(Trace::Both { first, second, length: length as u8 }),
            _ => first,
        })
    }

    fn length(&self, trace: TraceId) -> usize {
        match self.traces[trace] {
            Trace::PathStep(_) => 1,
            Trace::Both { length, .. } => length.into(),
        }
    }

    /// Searches breadth first for all that the taint from `start` reaches. Also returns how many
    /// edges were tried.
    pub(super) fn search(
        &self,
        start: NodeId,
        survives: impl Fn(Features) -> bool,
    ) -> (Vec<Reached>, usize) {
        let mut reached = Vec::new();
        let mut tried = 0;
        // Each target has one bit for each set of features with which it was reached.
        let mut seen: FxHashMap<EdgeTarget, u64> = FxHashMap::default();
        let mut is_first_visit = |target, features: Features| {
            let visited = seen.entry(target).or_default();
            let bit = 1 << features.bits();
            let is_first = *visited & bit == 0;
            *visited |= bit;
            is_first
        };
        let mut pending = VecDeque::new();
        if !self.edges[start].is_empty() {
            pending.push_back((start, Features::empty(), TracePath::new()));
        }
        while let Some((node, so_far, path)) = pending.pop_front() {
            tried += self.edges[node].len();
            for edge in &self.edges[node] {
                let features = so_far.then(edge.features);
                if !survives(features) || !is_first_visit(edge.to, features) {
                    continue;
                }
                let mut path = path.clone();
                if path.len() < MOST_HOPS
                    && let Some(trace) = edge.trace
                {
                    path.push(trace);
                }
                match edge.to {
                    EdgeTarget::Node(next) => pending.push_back((next, features, path)),
                    at => reached.push(Reached { at, features, path }),
                }
            }
        }
        (reached, tried)
    }

    /// Flattens a path into its first hops.
    pub(super) fn hops(&self, mut pending: TracePath) -> Vec<PathStep> {
        let mut hops = Vec::new();
        pending.reverse();
        while hops.len() < MOST_HOPS
            && let Some(trace) = pending.pop()
        {
            match &self.traces[trace] {
                Trace::PathStep(hop) => hops.push(PathStep::clone(hop)),
                Trace::Both { first, second, .. } => pending.extend([*second, *first]),
            }
        }
        hops
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_ends_in_a_cycle_and_keeps_the_whole_apart_from_a_part() {
        let mut graph = FlowGraph::default();
        let source = graph.add_node();
        let parameter = graph.add_node();
        let from = |node| Taint::One(TaintLabel::of(node));
        graph.connect(&from(source), EdgeTarget::Node(parameter));
        graph.connect(&from(parameter).with_features(Features::PART), EdgeTarget::Node(parameter));
        graph.connect(&from(parameter), EdgeTarget::Fact(FactId::new(0)));
        let features_reached = |survives: fn(Features) -> bool| {
            Vec::from_iter(graph.search(source, survives).0.iter().map(|reached| reached.features))
        };
        assert_eq!(features_reached(|_| true), [Features::empty(), Features::PART]);
        assert_eq!(features_reached(|features| features.is_empty()), [Features::empty()]);
    }
}
