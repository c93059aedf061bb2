//! `update-matrix`: counts the new facets, and moves the values that have enough observations.

use serde::Serialize;

use crate::dimension::Dimension;
use crate::matrix::{Matrices, ValueChange};
use crate::store::LockedState;
use crate::{Evolution, Result, Status, User};

/// The result of `update-matrix`.
#[derive(Debug, Serialize)]
pub struct Updated {
    pub status: Status,
    pub values_changed: bool,
    pub facets_counted: usize,
    pub changes: Vec<ValueChange>,
    pub state: Matrices,
}

impl Evolution<'_> {
    /// Counts each stored facet that is new, and moves each value by one step at most.
    pub fn update_matrix(&self, user: &User) -> Result<Updated> {
        let mut locked = LockedState::open(&self.state_dir, user)?;
        let state = &mut locked.state;
        let mut facets_counted = 0;
        for stored in state.facets.iter_mut().filter(|stored| !stored.is_counted) {
            stored.is_counted = true;
            state.matrices.count(stored.memory_id, &stored.facet);
            facets_counted += 1;
        }
        let mut changes = Vec::new();
        for dimension in Dimension::ALL {
            changes.extend(state.matrices.advance(dimension));
        }
        let matrices = state.matrices.clone();
        locked.save()?;
        Ok(Updated {
            status: Status::Ok,
            values_changed: !changes.is_empty(),
            facets_counted,
            changes,
            state: matrices,
        })
    }
}
