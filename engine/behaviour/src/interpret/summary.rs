//! The summaries of what each function and file does, and the worklist of those that are stale.
//!
//! A summary stands for every call of a function with the same constants and objects, whatever
//! their taint. `post(url, body)` has one summary for each address, and each caller's taint is
//! substituted afterwards. Recursive calls, and calls after the function has used up its budget,
//! are joined in a *merged* summary, which only grows.

use std::collections::BinaryHeap;
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::SnippetId;
use super::frame::{Origin, Outcome};
use super::heap::ProgramPoint;
use super::ids::{ClosureId, NodeId, ObjectId, SummaryId};
use super::set::Set;
use super::value::Value;
use crate::FactId;
use crate::syntax::Function;

/// A function, with the scope in which it was defined.
#[derive(Debug)]
pub(super) struct Closure {
    pub(super) code: Rc<Function>,
    pub(super) origin: Rc<Origin>,
    pub(super) scope: ObjectId,
    /// How many of the closure's summaries are being analysed.
    pub(super) running: usize,
    pub(super) was_called: bool,
    definer: SummaryId,
    /// The entry point that calls the closure, if the package itself does not.
    entry_point: Option<SummaryId>,
}

/// The code that a summary describes.
#[derive(Debug, Clone, Copy)]
pub(super) enum SummaryKind {
    Snippet(SnippetId),
    Function(ClosureId),
    /// An assumed call from outside the package, with any arguments.
    EntryPoint(ClosureId),
}

/// What some code does when it runs with certain inputs.
#[derive(Debug)]
pub(super) struct Summary {
    pub(super) kind: SummaryKind,
    pub(super) point: ProgramPoint,
    /// The receiver, the standard input and the parameters, without their taint.
    pub(super) inputs: Rc<[Value]>,
    /// For each input, the node that stands for its taint.
    pub(super) nodes: Vec<Option<NodeId>>,
    pub(super) is_detached: bool,
    /// Whether the summary joins calls from several points.
    pub(super) is_merged: bool,
    /// This is false as long as only examples in documents make the call.
    pub(super) counts_as_a_call: bool,
    pub(super) outcome: Outcome,
    pub(super) callers: Set<SummaryId>,
    pub(super) is_running: bool,
    /// Whether the summary has not been analysed, or not since something that it read has grown.
    pub(super) is_stale: bool,
    pub(super) last_run: RunRecord,
}

/// What the latest run of a summary did. Only that run counts: an earlier run knew less, and so may
/// have seen a request to an unknown host where there is none.
#[derive(Debug, Default)]
pub(super) struct RunRecord {
    facts: Vec<FactId>,
    callees: Vec<SummaryId>,
    defined: Vec<ClosureId>,
}

impl RunRecord {
    pub(super) fn append(&mut self, mut other: Self) {
        self.facts.append(&mut other.facts);
        self.callees.append(&mut other.callees);
        self.defined.append(&mut other.defined);
    }
}

/// All summaries and closures, with the worklist.
#[derive(Debug, Default)]
pub(super) struct Summaries {
    pub(super) by_id: IndexVec<SummaryId, Summary>,
    pub(super) closures: IndexVec<ClosureId, Closure>,
    /// The exact summaries, by their closure, whether the call is detached, and their inputs.
    pub(super) by_inputs: FxHashMap<(ClosureId, bool, Rc<[Value]>), SummaryId>,
    /// The merged summaries, by the inputs that their calls have in common.
    pub(super) merged: FxHashMap<(ClosureId, Vec<(usize, Value)>), SummaryId>,
    /// How many steps each function's summaries have taken, without those of their callees.
    pub(super) steps: FxHashMap<*const Function, u64>,
    /// The objects of which callers have their own copies.
    pub(super) copied: FxHashSet<ObjectId>,
    by_code: FxHashMap<(*const Function, ObjectId), ClosureId>,
    /// For a point that calls a function with other inputs than at first, the summary that joins
    /// those inputs.
    pub(super) by_point: FxHashMap<(ClosureId, ProgramPoint), Option<SummaryId>>,
    /// The worklist. Stale summaries are analysed in rounds, and in each round the latest first, as
    /// those tend to be callees.
    this_round: BinaryHeap<SummaryId>,
    next_round: BinaryHeap<SummaryId>,
    /// The functions that may not have been called.
    defined: Vec<ClosureId>,
}

impl Summaries {
    pub(super) fn add(
        &mut self,
        kind: SummaryKind,
        point: ProgramPoint,
        inputs: Rc<[Value]>,
    ) -> SummaryId {
        self.by_id.push(Summary {
            kind,
            point,
            nodes: vec![None; inputs.len()],
            inputs,
            is_detached: false,
            is_merged: false,
            counts_as_a_call: false,
            outcome: Outcome::default(),
            callers: Set::Empty,
            is_running: false,
            is_stale: true,
            last_run: RunRecord::default(),
        })
    }

    pub(super) fn define(
        &mut self,
        code: &Rc<Function>,
        origin: &Rc<Origin>,
        scope: ObjectId,
        definer: SummaryId,
    ) -> ClosureId {
        let closure = *self.by_code.entry((Rc::as_ptr(code), scope)).or_insert_with(|| {
            self.defined.push(self.closures.next_idx());
            self.closures.push(Closure {
                code: code.clone(),
                origin: origin.clone(),
                scope,
                running: 0,
                was_called: false,
                definer,
                entry_point: None,
            })
        });
        self.by_id[definer].last_run.defined.push(closure);
        closure
    }

    pub(super) fn code_of(&self, closure: ClosureId) -> &Rc<Function> {
        &self.closures[closure].code
    }

    pub(super) fn point_of(&self, summary: SummaryId) -> ProgramPoint {
        self.by_id[summary].point
    }

    pub(super) fn was_copied(&self, object: ObjectId) -> bool {
        self.copied.contains(&object)
    }

    pub(super) fn note_fact(&mut self, summary: SummaryId, fact: FactId) {
        self.by_id[summary].last_run.facts.push(fact);
    }

    pub(super) fn note_call(&mut self, caller: SummaryId, callee: SummaryId) {
        self.by_id[caller].last_run.callees.push(callee);
        self.by_id[callee].callers.insert(caller);
    }

    /// Marks a summary as stale, and puts it on the worklist unless it was stale already.
    pub(super) fn invalidate(&mut self, summary: SummaryId) {
        if !std::mem::replace(&mut self.by_id[summary].is_stale, true) {
            self.next_round.push(summary);
        }
    }

    /// Puts a summary on the worklist that is stale, but cannot be analysed now.
    pub(super) fn defer(&mut self, summary: SummaryId) {
        self.next_round.push(summary);
    }

    pub(super) fn next_stale(&mut self) -> Option<SummaryId> {
        loop {
            if self.this_round.is_empty() {
                std::mem::swap(&mut self.this_round, &mut self.next_round);
            }
            let summary = self.this_round.pop()?;
            if self.by_id[summary].is_stale && !self.is_abandoned(summary) {
                return Some(summary);
            }
        }
    }

    /// Whether nothing calls the summary any more. It is analysed again only if something does.
    fn is_abandoned(&self, summary: SummaryId) -> bool {
        matches!(self.by_id[summary].kind, SummaryKind::Function(_))
            && self.by_id[summary].callers.is_empty()
    }

    /// Removes `caller` from the callers of the summaries that only its `earlier` run has called.
    pub(super) fn drop_superseded_calls(&mut self, caller: SummaryId, earlier: RunRecord) {
        if earlier.callees.is_empty() {
            return;
        }
        let still_called: Set<SummaryId> =
            self.by_id[caller].last_run.callees.iter().copied().collect();
        let dropped = earlier
            .callees
            .into_iter()
            .filter(|callee| still_called.binary_search(callee).is_err());
        let mut pending: Vec<_> = dropped.map(|callee| (caller, callee)).collect();
        while let Some((caller, callee)) = pending.pop() {
            let summary = &mut self.by_id[callee];
            if summary.callers.remove(&caller) && summary.callers.is_empty() && !summary.is_running
            {
                summary.is_stale = true;
                let inner_callees = std::mem::take(&mut summary.last_run).callees;
                pending.extend(inner_callees.into_iter().map(|inner| (callee, inner)));
            }
        }
    }

    /// Adds an entry point for a function that the package does not call, since anything outside
    /// may. The last function goes first, as callers tend to be defined below their callees.
    pub(super) fn add_entry_point(
        &mut self,
        point: impl FnOnce(SummaryId) -> ProgramPoint,
    ) -> Option<SummaryId> {
        let closure = loop {
            let closure = self.defined.pop()?;
            let Closure { was_called, definer, .. } = self.closures[closure];
            if !was_called && !self.is_abandoned(definer) {
                break closure;
            }
        };
        let call =
            self.add(SummaryKind::EntryPoint(closure), point(self.by_id.next_idx()), Rc::new([]));
        self.closures[closure].entry_point = Some(call);
        Some(call)
    }

    /// The summaries that the snippets' latest runs lead to, and the functions defined there that
    /// none of them calls. An entry point is not live if one that was added later leads to its
    /// function.
    fn live(&self) -> (Vec<SummaryId>, Vec<ClosureId>) {
        let mut is_live = index_vec::index_vec![false; self.by_id.len()];
        let mut is_called = index_vec::index_vec![false; self.closures.len()];
        let (mut live, mut uncalled) = (Vec::new(), Vec::new());
        let mut entry_points = BinaryHeap::new();
        let is_a_snippet = |id: &SummaryId| matches!(self.by_id[*id].kind, SummaryKind::Snippet(_));
        let mut pending: Vec<_> = self.by_id.indices().filter(is_a_snippet).collect();
        loop {
            while let Some(id) = pending.pop() {
                if std::mem::replace::<bool>(&mut is_live[id], true) {
                    continue;
                }
                let Summary { kind, last_run, counts_as_a_call, .. } = &self.by_id[id];
                if let SummaryKind::Function(closure) = kind {
                    is_called[*closure] |= counts_as_a_call;
                }
                live.push(id);
                pending.extend(&last_run.callees);
                entry_points.extend(
                    last_run
                        .defined
                        .iter()
                        .map(|&closure| (self.closures[closure].entry_point, closure)),
                );
            }
            match entry_points.pop() {
                None => return (live, uncalled),
                Some((_, closure)) if is_called[closure] => {}
                Some((Some(call), _)) => pending.push(call),
                Some((None, closure)) => uncalled.push(closure),
            }
        }
    }

    /// Makes the functions whose only calls were in superseded runs candidates for an entry point
    /// again. Returns whether there are any.
    pub(super) fn requeue_uncalled(&mut self) -> bool {
        let (_, mut uncalled) = self.live();
        uncalled.dedup();
        uncalled.retain(|&closure| !self.is_abandoned(self.closures[closure].definer));
        for &closure in &uncalled {
            self.closures[closure].was_called = false;
        }
        self.defined.extend(uncalled.iter().rev());
        !uncalled.is_empty()
    }

    pub(super) fn live_facts(&self) -> impl Iterator<Item = FactId> {
        self.live().0.into_iter().flat_map(|id| self.by_id[id].last_run.facts.iter().copied())
    }
}
