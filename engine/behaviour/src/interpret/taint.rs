//! Taint. Each label says where a value's data comes from, and what has happened to it on the way.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::ids::{NodeId, TraceId};
use super::set::Set;

bitflags::bitflags! {
    /// What has happened to tainted data, like Pysa's features. Whether a feature removes the taint
    /// depends on the source, which a summary does not know.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub(super) struct Features: u8 {
        /// Only a field, a line or a match was taken.
        const PART = 1;
        /// The data went through a library, which is taken to use a single key or setting and not
        /// to return it.
        const USED = 1 << 1;
        /// The data went through such a library when it was already a part.
        const USED_AS_PART = 1 << 2;
        /// One variable was taken from the data by name.
        const NAMED = 1 << 3;
        /// The data was quoted for a shell.
        const QUOTED = 1 << 4;
        /// The data turned out to be a constant, which keeps only the taint of its decoding.
        const CONSTANT = 1 << 5;
    }
}

impl Features {
    /// The features of data that has these features and then gains `later`.
    pub(super) fn then(self, later: Self) -> Self {
        let mut combined = self | later;
        if self.contains(Self::PART) && later.contains(Self::USED) {
            combined |= Self::USED_AS_PART;
        }
        combined
    }
}

/// Says that a value holds data from one node of the flow graph, such as a source or a parameter.
#[derive(Debug, Clone, Copy)]
pub(super) struct TaintLabel {
    pub(super) node: NodeId,
    pub(super) features: Features,
    /// Whether the label stands for the argument of the current call alone, so that each caller can
    /// substitute its own. Once the label has been stored where other calls can reach it, it stands
    /// for the arguments of all calls.
    pub(super) is_symbolic: bool,
    /// One path by which the data came. Labels that differ only in their traces are equal.
    pub(super) trace: Option<TraceId>,
}

/// All the labels of a value.
pub(super) type Taint = Set<TaintLabel>;

impl TaintLabel {
    pub(super) fn of(node: NodeId) -> Self {
        Self { node, features: Features::empty(), is_symbolic: false, trace: None }
    }

    fn key(&self) -> (NodeId, Features, bool) {
        (self.node, self.features, self.is_symbolic)
    }
}

impl Taint {
    /// The same taint after its data has gained the `later` features.
    #[must_use]
    pub(super) fn with_features(&self, later: Features) -> Self {
        self.iter()
            .map(|label| TaintLabel { features: label.features.then(later), ..*label })
            .collect()
    }

    /// Makes each symbolic label stand for the arguments of all calls.
    pub(super) fn make_concrete(&mut self) {
        if self.iter().any(|label| label.is_symbolic) {
            *self = self.iter().map(|label| TaintLabel { is_symbolic: false, ..*label }).collect();
        }
    }
}

impl PartialEq for TaintLabel {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for TaintLabel {}

impl PartialOrd for TaintLabel {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for TaintLabel {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for TaintLabel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_what_a_library_gives_is_not_a_part_that_it_was_given() {
        assert!(Features::PART.then(Features::USED).contains(Features::USED_AS_PART));
        assert!(!Features::USED.then(Features::PART).contains(Features::USED_AS_PART));
    }
}
