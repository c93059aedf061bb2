//! What each function and file does, and the list of those that must be worked out again.
//!
//! A summary stands for every call of a function with the same constants and objects, whatever data they
//! hold. `post(url, body)` has one for each address, and each caller's secret is put in afterwards.
//! Calls that recur, or that come after the function has had its share of work, are joined in a
//! *general* summary, which only grows.

use std::collections::BinaryHeap;
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::SnippetId;
use super::frame::Origin;
use super::graph::NodeId;
use super::heap::{ObjectId, Place};
use super::set::Set;
use super::value::Value;
use crate::FactId;
use crate::syntax::Function;

index_vec::define_index_type! {
    pub(super) struct SummaryId = u32;
}

index_vec::define_index_type! {
    pub(super) struct ClosureId = u32;
}

/// A function, with the scope in which it was defined.
#[derive(Debug)]
pub(super) struct Closure {
    pub(super) code: Rc<Function>,
    pub(super) origin: Rc<Origin>,
    pub(super) scope: ObjectId,
    /// How many of its summaries are being worked out.
    pub(super) running: usize,
    pub(super) was_called: bool,
    definer: SummaryId,
    /// The call that is assumed, if the package has none.
    assumed: Option<SummaryId>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Subject {
    Snippet(SnippetId),
    Function(ClosureId),
    /// A call from outside the package, with any arguments.
    AssumedCall(ClosureId),
}

#[derive(Debug)]
pub(super) struct Summary {
    pub(super) subject: Subject,
    pub(super) place: Place,
    /// The receiver, the standard input and the parameters, without their labels.
    pub(super) inputs: Rc<[Value]>,
    /// For each input, what stands for its data.
    pub(super) nodes: Vec<Option<NodeId>>,
    pub(super) is_detached: bool,
    /// It joins calls from several places.
    pub(super) is_general: bool,
    pub(super) outcome: Outcome,
    pub(super) callers: Set<SummaryId>,
    pub(super) is_running: bool,
    /// It has not been worked out, or not since something that it read has grown.
    pub(super) is_stale: bool,
    pub(super) actions: RunRecord,
}

/// What a call hands back.
#[derive(Debug, Clone, Default)]
pub(super) struct Outcome {
    pub(super) returned: Value,
    pub(super) thrown: Value,
    /// What it has put into its arguments, by their parameters' positions.
    pub(super) filled: Vec<(usize, Value)>,
}

impl Outcome {
    pub(super) fn fill(&mut self, parameter: usize, value: &Value) -> bool {
        match self.filled.iter_mut().find(|(known, _)| *known == parameter) {
            Some((_, known)) => known.add(value),
            None => {
                self.filled.push((parameter, value.clone()));
                true
            }
        }
    }
}

/// What the latest run of a summary did. An earlier run knew less, and so may have seen a request
/// to an unknown host where there is none.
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

#[derive(Debug, Default)]
pub(super) struct Summaries {
    pub(super) all: IndexVec<SummaryId, Summary>,
    pub(super) closures: IndexVec<ClosureId, Closure>,
    pub(super) by_inputs: FxHashMap<(ClosureId, bool, Rc<[Value]>), SummaryId>,
    /// By the inputs that its calls have in common.
    pub(super) general: FxHashMap<(ClosureId, Vec<(usize, Value)>), SummaryId>,
    /// How many steps each function's summaries have taken, without those of their callees.
    pub(super) steps: FxHashMap<*const Function, u64>,
    /// The objects of which callers have their own copies.
    pub(super) copied: FxHashSet<ObjectId>,
    by_code: FxHashMap<(*const Function, ObjectId), ClosureId>,
    /// For a place that calls a function with other inputs than at first: the summary that joins those.
    pub(super) by_place: FxHashMap<(ClosureId, Place), Option<SummaryId>>,
    /// The stale ones are worked out in rounds, and in each the latest first, as those tend to be callees.
    this_round: BinaryHeap<SummaryId>,
    next_round: BinaryHeap<SummaryId>,
    /// The functions that may not have been called.
    defined: Vec<ClosureId>,
}

impl Summaries {
    pub(super) fn add(&mut self, subject: Subject, place: Place, inputs: Rc<[Value]>) -> SummaryId {
        self.all.push(Summary {
            subject,
            place,
            nodes: vec![None; inputs.len()],
            inputs,
            is_detached: false,
            is_general: false,
            outcome: Outcome::default(),
            callers: Set::Empty,
            is_running: false,
            is_stale: true,
            actions: RunRecord::default(),
        })
    }

    pub(super) fn define(
        &mut self,
        code: &Rc<Function>,
        origin: &Rc<Origin>,
        scope: ObjectId,
        by: SummaryId,
    ) -> ClosureId {
        let closure = *self.by_code.entry((Rc::as_ptr(code), scope)).or_insert_with(|| {
            self.defined.push(self.closures.next_idx());
            self.closures.push(Closure {
                code: code.clone(),
                origin: origin.clone(),
                scope,
                running: 0,
                was_called: false,
                definer: by,
                assumed: None,
            })
        });
        self.all[by].actions.defined.push(closure);
        closure
    }

    pub(super) fn code_of(&self, closure: ClosureId) -> &Rc<Function> {
        &self.closures[closure].code
    }

    pub(super) fn place_of(&self, summary: SummaryId) -> Place {
        self.all[summary].place
    }

    pub(super) fn was_copied(&self, object: ObjectId) -> bool {
        self.copied.contains(&object)
    }

    pub(super) fn note_fact(&mut self, summary: SummaryId, fact: FactId) {
        self.all[summary].actions.facts.push(fact);
    }

    pub(super) fn note_call(&mut self, caller: SummaryId, callee: SummaryId) {
        self.all[caller].actions.callees.push(callee);
        self.all[callee].callers.insert(caller);
    }

    pub(super) fn queue(&mut self, summary: SummaryId) {
        if !std::mem::replace(&mut self.all[summary].is_stale, true) {
            self.next_round.push(summary);
        }
    }

    /// For one that is stale, and is not worked out now.
    pub(super) fn put_off(&mut self, summary: SummaryId) {
        self.next_round.push(summary);
    }

    pub(super) fn next_stale(&mut self) -> Option<SummaryId> {
        loop {
            if self.this_round.is_empty() {
                std::mem::swap(&mut self.this_round, &mut self.next_round);
            }
            let summary = self.this_round.pop()?;
            if self.all[summary].is_stale && !self.is_abandoned(summary) {
                return Some(summary);
            }
        }
    }

    /// Whether nothing calls it any more. It is worked out again only if something does.
    fn is_abandoned(&self, summary: SummaryId) -> bool {
        matches!(self.all[summary].subject, Subject::Function(_))
            && self.all[summary].callers.is_empty()
    }

    /// Takes a summary off the callers of those that only its `earlier` run has called.
    pub(super) fn forget(&mut self, caller: SummaryId, earlier: RunRecord) {
        if earlier.callees.is_empty() {
            return;
        }
        let still_called: Set<SummaryId> =
            self.all[caller].actions.callees.iter().copied().collect();
        let dropped = earlier
            .callees
            .into_iter()
            .filter(|callee| still_called.binary_search(callee).is_err());
        let mut pending = Vec::from_iter(dropped.map(|callee| (caller, callee)));
        while let Some((caller, callee)) = pending.pop() {
            let it = &mut self.all[callee];
            if it.callers.remove(&caller) && it.callers.is_empty() && !it.is_running {
                it.is_stale = true;
                pending.extend(
                    std::mem::take(&mut it.actions)
                        .callees
                        .into_iter()
                        .map(|inner| (callee, inner)),
                );
            }
        }
    }

    /// Anything may call what the package itself does not. Callers tend to stand below.
    pub(super) fn assume_a_call(
        &mut self,
        place: impl FnOnce(SummaryId) -> Place,
    ) -> Option<SummaryId> {
        let closure = loop {
            let closure = self.defined.pop()?;
            let Closure { was_called, definer, .. } = self.closures[closure];
            if !was_called && !self.is_abandoned(definer) {
                break closure;
            }
        };
        let call = self.add(Subject::AssumedCall(closure), place(self.all.next_idx()), Rc::new([]));
        self.closures[closure].assumed = Some(call);
        Some(call)
    }

    /// The summaries that the snippets' latest runs lead to, and the functions there that none of them calls.
    /// A call was assumed too early if one that was assumed later leads to the function.
    fn live(&self) -> (Vec<SummaryId>, Vec<ClosureId>) {
        let mut is_live = index_vec::index_vec![false; self.all.len()];
        let mut is_called = index_vec::index_vec![false; self.closures.len()];
        let (mut live, mut forgotten) = (Vec::new(), Vec::new());
        let mut assumed = BinaryHeap::new();
        let is_a_snippet = |id: &SummaryId| matches!(self.all[*id].subject, Subject::Snippet(_));
        let mut pending = Vec::from_iter(self.all.indices().filter(is_a_snippet));
        loop {
            while let Some(id) = pending.pop() {
                if std::mem::replace::<bool>(&mut is_live[id], true) {
                    continue;
                }
                let Summary { subject, actions, .. } = &self.all[id];
                if let Subject::Function(closure) = subject {
                    is_called[*closure] = true;
                }
                live.push(id);
                pending.extend(&actions.callees);
                assumed.extend(actions.defined.iter().map(|&it| (self.closures[it].assumed, it)));
            }
            match assumed.pop() {
                None => return (live, forgotten),
                Some((_, closure)) if is_called[closure] => {}
                Some((Some(call), _)) => pending.push(call),
                Some((None, closure)) => forgotten.push(closure),
            }
        }
    }

    /// Takes up again the functions whose only calls were in runs that no longer count.
    pub(super) fn recall_forgotten(&mut self) -> bool {
        let (_, mut forgotten) = self.live();
        forgotten.dedup();
        forgotten.retain(|&closure| !self.is_abandoned(self.closures[closure].definer));
        forgotten.iter().for_each(|&closure| self.closures[closure].was_called = false);
        self.defined.extend(forgotten.iter().rev());
        !forgotten.is_empty()
    }

    pub(super) fn live_facts(&self) -> impl Iterator<Item = FactId> {
        self.live().0.into_iter().flat_map(|id| self.all[id].actions.facts.iter().copied())
    }
}
