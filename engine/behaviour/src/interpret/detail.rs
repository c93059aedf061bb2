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
    /// Once a function has taken this many steps, further calls go to its general summary.
    pub(super) steps_per_function: u64,
    /// A loop's items are followed one by one for this many steps, and the others all at once.
    pub(super) steps_per_loop: u64,
    /// The most texts, and the most labels, that one place keeps apart.
    pub(super) values_apart: usize,
    /// The most objects of one kind.
    pub(super) objects_apart: usize,
    pub(super) is_coarse: bool,
}

impl Detail {
    pub(super) const COARSE: Self = Self {
        steps: limits::ANALYSIS_STEPS,
        steps_per_function: 1,
        steps_per_loop: 2_000,
        values_apart: 4,
        objects_apart: 3,
        is_coarse: true,
    };

    /// For code of so many expressions. Nearly all takes a few steps for each.
    pub(super) fn fine(nodes: usize) -> Self {
        Self {
            steps: (1_500_000 + 80 * nodes as u64).min(limits::ANALYSIS_STEPS),
            steps_per_function: 100_000,
            steps_per_loop: 20_000,
            values_apart: 16,
            objects_apart: 6,
            is_coarse: false,
        }
    }
}
