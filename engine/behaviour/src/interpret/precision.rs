//! How precisely the analysis keeps values and calls apart.
//!
//! A generic copy of a configuration, or a bundled parser, lets nearly every value reach nearly
//! every place. Analysing that precisely takes far more steps than the code has expressions. Such a
//! package is analysed again, coarsely: all taint is still tracked, but where many values meet,
//! most are taken to be unknown. The result says that this happened.

use soulsieve_base::limits;

/// The budgets and thresholds of one run of the interpreter.
#[derive(Debug, Clone, Copy)]
pub(super) struct Precision {
    /// The most steps that the whole run may take.
    pub(super) steps: u64,
    /// Once a function has taken this many steps, its calls are kept apart only if they differ in
    /// an address, a path or a command.
    pub(super) steps_before_merging: u64,
    /// Once a function has taken this many steps, all its further calls share one summary.
    pub(super) steps_per_function: u64,
    /// A loop is unrolled for this many steps, and its remaining items are joined.
    pub(super) steps_per_loop: u64,
    /// The most texts that one slot keeps apart before it widens them.
    pub(super) most_texts: usize,
    /// A value with more shapes than this is coarsened. Only a coarse analysis sets this limit.
    pub(super) most_shapes: Option<usize>,
}

impl Precision {
    pub(super) const COARSE: Self = Self {
        steps: limits::ANALYSIS_STEPS,
        steps_before_merging: 1,
        steps_per_function: 1,
        steps_per_loop: 2_000,
        most_texts: 4,
        most_shapes: Some(3),
    };

    /// The precise settings for code with `nodes` expressions. Nearly all code takes a few steps
    /// for each.
    pub(super) fn fine(nodes: usize) -> Self {
        Self {
            steps: (1_000_000 + 50 * nodes as u64).min(limits::ANALYSIS_STEPS),
            steps_before_merging: 3_000,
            steps_per_function: 60_000,
            steps_per_loop: 20_000,
            most_texts: 16,
            most_shapes: None,
        }
    }

    pub(super) fn is_coarse(self) -> bool {
        self.most_shapes.is_some()
    }

    /// Whether a value with this many shapes is coarsened.
    pub(super) fn must_coarsen(self, shapes: usize) -> bool {
        self.most_shapes.is_some_and(|most| shapes > most)
    }
}
