//! Labels say where a value's data comes from, and what has happened to it on the way.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::graph::{NodeId, TrailId};
use super::set::Set;

bitflags::bitflags! {
    /// What has happened to data. What that means depends on its source, which a summary does not know.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub(super) struct Passage: u8 {
        /// Only a field, a line or a match was taken.
        const PART = 1;
        /// It went through a library, which uses a single key or setting and does not hand it back.
        const USED = 1 << 1;
        /// The same, when it was a part already.
        const USED_AS_PART = 1 << 2;
        /// One variable was taken from it by name.
        const NAMED = 1 << 3;
        /// It was quoted for a shell.
        const QUOTED = 1 << 4;
        /// It turned out to be a constant, which holds only what was decoded.
        const CONSTANT = 1 << 5;
    }
}

impl Passage {
    /// This, and after it `later`.
    pub(super) fn then(self, later: Self) -> Self {
        let is_used_as_part = self.contains(Self::PART) && later.contains(Self::USED);
        self | later | if is_used_as_part { Self::USED_AS_PART } else { Self::empty() }
    }
}

/// A value holds data from a fact, or from a parameter.
#[derive(Debug, Clone, Copy)]
pub(super) struct Label {
    pub(super) node: NodeId,
    pub(super) passage: Passage,
    /// It means the argument of the present call alone, and so each caller can put in its own. Once it
    /// has been where other calls can reach it, it means the arguments of all.
    pub(super) is_open: bool,
    /// One way that it came. Labels that differ only in this are equal.
    pub(super) trail: Option<TrailId>,
}

pub(super) type Labels = Set<Label>;

impl Label {
    pub(super) fn of(node: NodeId) -> Self {
        Self { node, passage: Passage::empty(), is_open: false, trail: None }
    }

    fn key(&self) -> (NodeId, Passage, bool) {
        (self.node, self.passage, self.is_open)
    }
}

impl Labels {
    #[must_use]
    pub(super) fn after(&self, later: Passage) -> Self {
        self.iter().map(|label| Label { passage: label.passage.then(later), ..*label }).collect()
    }

    pub(super) fn close(&mut self) {
        if self.iter().any(|label| label.is_open) {
            *self = self.iter().map(|label| Label { is_open: false, ..*label }).collect();
        }
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Label {}

impl PartialOrd for Label {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Label {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Label {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_what_a_library_gives_is_not_a_part_that_it_was_given() {
        assert!(Passage::PART.then(Passage::USED).contains(Passage::USED_AS_PART));
        assert!(!Passage::USED.then(Passage::PART).contains(Passage::USED_AS_PART));
    }
}
