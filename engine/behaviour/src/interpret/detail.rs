//! How much is kept apart.
//!
//! A generic copy of a configuration, or a bundled parser, lets nearly every value reach nearly every place.
//! Following that in detail takes far more steps than the code has expressions. Such a package is followed
//! again, coarsely: all data is still followed, but where values crowd, most are taken to be unknown. The
//! analysis says so.

use soulsieve_base::limits;

#[derive(Debug, Clone, Copy)]
pub(super) struct Detail {
    /// The most steps in all.
    pub(super) steps: u64,
    /// Once a function has taken this many steps, its calls are kept apart only if they differ in an
    /// address, a path or a command.
    pub(super) steps_for_any_call: u64,
    /// After this many, all further calls share one summary.
    pub(super) steps_per_function: u64,
    /// A loop's items are followed one by one for this many steps, and the others all at once.
    pub(super) steps_per_loop: u64,
    /// The most texts that one place keeps apart.
    pub(super) texts_apart: usize,
    /// In a coarse analysis, only the outline is kept of a value that may be more things than this.
    pub(super) most_shapes: Option<usize>,
}

impl Detail {
    pub(super) const COARSE: Self = Self {
        steps: limits::ANALYSIS_STEPS,
        steps_for_any_call: 1,
        steps_per_function: 1,
        steps_per_loop: 2_000,
        texts_apart: 4,
        most_shapes: Some(3),
    };

    /// For code of so many expressions. Nearly all takes a few steps for each.
    pub(super) fn fine(nodes: usize) -> Self {
        Self {
            steps: (1_000_000 + 50 * nodes as u64).min(limits::ANALYSIS_STEPS),
            steps_for_any_call: 3_000,
            steps_per_function: 60_000,
            steps_per_loop: 20_000,
            texts_apart: 16,
            most_shapes: None,
        }
    }

    pub(super) fn is_coarse(self) -> bool {
        self.most_shapes.is_some()
    }

    /// Whether only the outline is kept of a value with so many shapes.
    pub(super) fn outlines(self, shapes: usize) -> bool {
        self.most_shapes.is_some_and(|most| shapes > most)
    }
}
