//! The facts that were found so far, and the data that reaches each.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::Interpreter;
use super::value::Taints;
use crate::syntax::HOLE;
use crate::{Address, Fact, FactId, FactKind, Flow, Site, Trait, Traits};

/// The value of the fact that code takes the whole environment.
pub(super) const WHOLE_ENVIRONMENT: &str = "*";
/// A fact's value is cut off here.
const LONGEST_VALUE: usize = 1_000;
/// Keeping a fact or a flow counts as this many steps, which bounds their number.
const STEPS_PER_ENTRY: u64 = 64;

#[derive(Debug, Default)]
pub(super) struct Ledger {
    entries: IndexVec<FactId, (Fact, Taints)>,
    known: FxHashMap<(FactKind, Site, String), FactId>,
    flows: usize,
}

impl Ledger {
    pub(super) fn fact(&self, id: FactId) -> &Fact {
        &self.entries[id].0
    }

    pub(super) fn fact_mut(&mut self, id: FactId) -> &mut Fact {
        &mut self.entries[id].0
    }

    /// Lets data flow to a fact.
    pub(super) fn feed(&mut self, id: FactId, data: &Taints) {
        let inputs = &mut self.entries[id].1;
        let known = inputs.len();
        inputs.add(data);
        self.flows += inputs.len().saturating_sub(known);
    }

    /// What all that it holds counts as.
    pub(super) fn steps(&self) -> u64 {
        (self.entries.len() + self.flows) as u64 * STEPS_PER_ENTRY
    }

    pub(super) fn finish(self) -> (IndexVec<FactId, Fact>, Vec<Flow>) {
        // Code names the environment to take one variable from it, so naming it is no fact by itself.
        let is_environment =
            |fact: &Fact| fact.kind == FactKind::Environment && fact.value == WHOLE_ENVIRONMENT;
        let mut is_kept: IndexVec<FactId, bool> =
            self.entries.iter().map(|(fact, _)| !is_environment(fact)).collect();
        for taint in self.entries.iter().flat_map(|(_, inputs)| inputs.iter()) {
            is_kept[taint.source] = true;
        }
        let mut facts = IndexVec::new();
        let mut inputs = Vec::new();
        let mut new_ids: IndexVec<FactId, FactId> = IndexVec::new();
        for ((fact, taints), is_kept) in self.entries.into_iter().zip(is_kept) {
            new_ids.push(facts.next_idx());
            if is_kept {
                inputs.push((facts.push(fact), taints));
            }
        }
        let flows = inputs.iter().flat_map(|(to, taints)| {
            taints.iter().map(|taint| Flow {
                from: new_ids[taint.source],
                to: *to,
                is_whole: !taint.is_part,
                hops: taint.hops(),
            })
        });
        let mut flows: Vec<Flow> = flows.filter(|flow| flow.from != flow.to).collect();
        // The whole sorts first, and says more.
        flows.dedup_by_key(|flow| (flow.from, flow.to));
        (facts, flows)
    }
}

impl Interpreter<'_> {
    /// Notes a fact. One that is met again, in another call or pass, stays one.
    pub(super) fn record(
        &mut self,
        kind: FactKind,
        value: &str,
        site: &Site,
        inputs: &Taints,
    ) -> FactId {
        self.spend(8 + inputs.len());
        let value = value[..value.floor_char_boundary(LONGEST_VALUE)].trim().replace(HOLE, "{}");
        let traits = self.present_traits();
        let Ledger { entries, known, .. } = &mut self.ledger;
        let id =
            *known.entry((kind, site.clone(), value)).or_insert_with_key(|(kind, site, value)| {
                let fact = Fact {
                    kind: *kind,
                    value: value.clone(),
                    address: None,
                    site: site.clone(),
                    traits,
                };
                entries.push((fact, Taints::default()))
            });
        entries[id].0.traits = entries[id].0.traits.union(traits);
        self.ledger.feed(id, inputs);
        id
    }

    pub(super) fn record_contact(
        &mut self,
        target: &str,
        address: Option<Address>,
        site: &Site,
        sent: &Taints,
    ) -> FactId {
        let id = self.record(FactKind::Contacts, target, site, sent);
        self.ledger.fact_mut(id).address = address;
        id
    }

    pub(super) fn mark(&mut self, id: FactId, one: Trait) {
        let fact = self.ledger.fact_mut(id);
        fact.traits = fact.traits.with(one);
    }

    /// Whether some of this data was decoded from a constant.
    pub(super) fn was_encoded(&self, data: &Taints) -> bool {
        let mut sources = data.iter().map(|taint| self.ledger.fact(taint.source));
        sources.any(|fact| fact.kind == FactKind::Decodes && fact.traits.has(Trait::Encoded))
    }

    fn present_traits(&self) -> Traits {
        let mut traits = self.frame.origin.traits;
        if self.frame.is_detached {
            traits = traits.with(Trait::Detached);
        }
        if self.language().is_a_shell() { traits.with(Trait::Shell) } else { traits }
    }
}
