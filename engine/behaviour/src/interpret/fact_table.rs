//! The table of the facts that were found so far, and the search for the flows between them.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, StrExt};

use super::Interpreter;
use super::graph::{EdgeTarget, Reached, TracePath};
use super::ids::NodeId;
use super::returns::TEMPORARY;
use super::taint::{Features, Taint, TaintLabel};
use crate::syntax::HOLE_TEXT;
use crate::{
    Address, Analysis, Barrier, BarrierKind, Fact, FactId, FactKind, Flow, Gap, Limit, Site, Trait,
    Traits,
};

/// The value of the fact that code takes the whole environment.
pub(super) const WHOLE_ENVIRONMENT: &str = "*";
/// A fact's value is truncated to this length. The analysis still uses the whole text.
pub(super) const LONGEST_VALUE: usize = 1_000;
/// Keeping a fact or a flow counts as this many steps, which bounds their number.
const STEPS_PER_ENTRY: usize = 64;

/// The candidate facts, each recorded once for its kind, site and value.
#[derive(Debug, Default)]
pub(super) struct FactTable {
    candidates: IndexVec<FactId, Candidate>,
    known: FxHashMap<(FactKind, Site, SmolStr), FactId>,
    /// The calls that may stop taint, or `None` if stops were not asked for.
    pub(super) stops: Option<Vec<(BarrierKind, SmolStr, Site)>>,
}

/// A fact that is reported if a live summary has recorded it and its precondition holds.
#[derive(Debug)]
struct Candidate {
    kind: FactKind,
    value: SmolStr,
    address: Option<Box<Address>>,
    site: Site,
    traits: Traits,
    parts: Vec<String>,
    node: NodeId,
    precondition: Precondition,
}

/// What a candidate needs in order to be reported as a fact. The weakest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precondition {
    Always,
    /// Taint must reach the candidate.
    IsReached,
    /// The candidate's taint must reach a sink. Code also names the environment just to take one
    /// variable.
    ReachesSink,
    /// The whole environment must reach the candidate, which is then one of its variables.
    IsReachedByEnvironment,
}

/// The flows and stops that the search has found, by the ids of the candidates.
#[derive(Default)]
struct SearchResults {
    /// Which candidates are reported as facts.
    is_kept: IndexVec<FactId, bool>,
    flows: Vec<CandidateFlow>,
    stops: Vec<Barrier>,
}

/// A flow between two candidates.
struct CandidateFlow {
    from: FactId,
    to: FactId,
    is_whole: bool,
    path: TracePath,
}

impl Candidate {
    fn is_whole_environment(&self) -> bool {
        self.kind == FactKind::Environment && self.value == WHOLE_ENVIRONMENT
    }

    /// Whether this source's taint is left in data that has these features.
    fn survives(&self, features: Features) -> bool {
        let sanitisers = match self.kind {
            _ if self.is_whole_environment() => Features::NAMED | Features::USED_AS_PART,
            FactKind::Environment => Features::USED,
            FactKind::Reads => Features::USED_AS_PART,
            _ => Features::empty(),
        };
        !features.intersects(sanitisers)
            && (self.kind == FactKind::Decodes || !features.contains(Features::CONSTANT))
    }

    fn into_fact(self) -> Fact {
        let Self { kind, value, address, site, traits, parts, .. } = self;
        let value = with_placeholders(&value);
        Fact { kind, value, address: address.map(|address| *address), site, traits, parts }
    }
}

/// Writes `{}` for each hole, and for the random name of each temporary file.
fn with_placeholders(value: &str) -> String {
    let value = value.replace(HOLE_TEXT, "{}");
    let mut parts = value.split(TEMPORARY);
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        text.push_str("/tmp/{}");
        text.push_str(part.trim_start_matches(|c: char| c.is_ascii_digit()));
    }
    text
}

impl FactTable {
    /// Notes that the taint of the source `from` reaches the sink `to`.
    fn reach_sink(
        &self,
        from: FactId,
        to: FactId,
        features: Features,
        path: TracePath,
        results: &mut SearchResults,
    ) {
        let sink = &self.candidates[to];
        if sink.precondition == Precondition::IsReachedByEnvironment {
            results.is_kept[to] |= self.candidates[from].is_whole_environment();
            return;
        }
        let is_sanitised = sink.kind == FactKind::Splices && features.contains(Features::QUOTED);
        if !is_sanitised {
            results.is_kept[from] = true;
            results.is_kept[to] = true;
            let is_whole = !features.contains(Features::PART);
            results.flows.push(CandidateFlow { from, to, is_whole, path });
        }
    }

    /// Notes that the taint of the source `from` reaches a stop, unless the taint survives that
    /// call.
    fn reach_stop(&self, from: FactId, stop: u32, features: Features, results: &mut SearchResults) {
        let (kind, name, site) = self.stops.as_ref().expect("noted")[stop as usize].clone();
        if kind != BarrierKind::Used
            || !self.candidates[from].survives(features.then(Features::USED))
        {
            results.is_kept[from] = true;
            results.stops.push(Barrier { from, kind, name, site });
        }
    }
}

impl Interpreter<'_> {
    /// Records a fact, and the taint that reaches it. Recording the same fact again adds no second
    /// one.
    pub(super) fn record_fact(
        &mut self,
        kind: FactKind,
        value: &str,
        site: &Site,
        inputs: &Taint,
    ) -> FactId {
        self.record_fact_if(Precondition::Always, kind, value, site, inputs)
    }

    /// Records a fact that is reported only if the precondition holds.
    pub(super) fn record_fact_if(
        &mut self,
        precondition: Precondition,
        kind: FactKind,
        value: &str,
        site: &Site,
        inputs: &Taint,
    ) -> FactId {
        let value = SmolStr::new(value[..value.floor_char_boundary(LONGEST_VALUE)].trim());
        let traits = self.current_traits();
        let FactTable { candidates, known, .. } = &mut self.facts;
        let count = candidates.len();
        let id = *known.entry((kind, site.clone(), value.clone())).or_insert_with(|| {
            let node = self.graph.add_node();
            candidates.push(Candidate {
                kind,
                value,
                address: None,
                site: site.clone(),
                traits,
                parts: Vec::new(),
                node,
                precondition,
            })
        });
        candidates[id].traits = candidates[id].traits.union(traits);
        candidates[id].precondition = candidates[id].precondition.min(precondition);
        self.spend(if id == count { STEPS_PER_ENTRY } else { 8 });
        self.summaries.note_fact(self.frame.summary, id);
        self.flow_to_sink(id, inputs);
        id
    }

    /// Records a fact that is a source, and returns its taint.
    pub(super) fn record_source(&mut self, kind: FactKind, value: &str, site: &Site) -> Taint {
        let fact = self.record_fact(kind, value, site, &Taint::Empty);
        self.source_taint(fact)
    }

    pub(super) fn record_contact(
        &mut self,
        target: &str,
        address: Option<Address>,
        site: &Site,
        sent: &Taint,
    ) -> FactId {
        let id = self.record_fact(FactKind::Contacts, target, site, sent);
        self.facts.candidates[id].address = address.map(Box::new);
        id
    }

    pub(super) fn note_parts<'t>(&mut self, fact: FactId, parts: impl Iterator<Item = &'t str>) {
        let parts: Vec<_> = parts.map(with_placeholders).collect();
        self.spend(parts.iter().map(|part| 1 + part.len() / 16).sum());
        self.facts.candidates[fact].parts = parts;
    }

    /// The taint that has this fact as its source.
    pub(super) fn source_taint(&self, fact: FactId) -> Taint {
        Taint::One(TaintLabel::of(self.facts.candidates[fact].node))
    }

    /// Lets the taint reach this fact as a sink.
    pub(super) fn flow_to_sink(&mut self, fact: FactId, taint: &Taint) {
        self.spend(taint.len());
        self.graph.connect(taint, EdgeTarget::Fact(fact));
    }

    pub(super) fn add_trait(&mut self, fact: FactId, added: Trait) {
        let candidate = &mut self.facts.candidates[fact];
        candidate.traits = candidate.traits.with(added);
    }

    pub(super) fn notes_stops(&self) -> bool {
        self.facts.stops.is_some()
    }

    pub(super) fn note_stop(&mut self, kind: BarrierKind, name: &str, site: &Site, taint: &Taint) {
        if let Some(stops) = &mut self.facts.stops
            && !taint.is_empty()
        {
            self.graph.connect(taint, EdgeTarget::Barrier(stops.len() as u32));
            stops.push((kind, name.replace_smolstr(HOLE_TEXT, "{}"), site.clone()));
        }
    }

    fn current_traits(&self) -> Traits {
        let mut traits = self.frame.origin.traits;
        if self.frame.is_detached {
            traits = traits.with(Trait::Detached);
        }
        if self.language().is_a_shell() { traits.with(Trait::Shell) } else { traits }
    }

    /// The facts of the live summaries, with the flows between them.
    pub(super) fn into_analysis(mut self) -> Analysis {
        let SearchResults { is_kept, mut flows, mut stops } = self.search_flows();
        // Of several flows between two facts, one that carries the whole data is kept.
        flows.sort_by_key(|flow| (flow.to, flow.from, !flow.is_whole));
        flows.dedup_by_key(|flow| (flow.to, flow.from));

        let mut facts = IndexVec::new();
        let mut new_ids: IndexVec<FactId, FactId> = IndexVec::new();
        for (candidate, is_kept) in self.facts.candidates.into_iter().zip(is_kept) {
            new_ids.push(facts.next_idx());
            if is_kept {
                facts.push(candidate.into_fact());
            }
        }
        let flows = flows.into_iter().map(|CandidateFlow { from, to, is_whole, path }| Flow {
            from: new_ids[from],
            to: new_ids[to],
            is_whole,
            hops: self.graph.hops(path),
        });
        for stop in &mut stops {
            stop.from = new_ids[stop.from];
        }
        self.gaps.dedup();
        Analysis { facts, flows: flows.collect(), stops, gaps: self.gaps, ..Analysis::default() }
    }

    /// Searches the flow graph from each live candidate.
    fn search_flows(&mut self) -> SearchResults {
        let mut is_live = index_vec::index_vec![false; self.facts.candidates.len()];
        for fact in self.summaries.live_facts() {
            is_live[fact] = true;
        }
        let is_kept = self
            .facts
            .candidates
            .iter_enumerated()
            .map(|(id, candidate)| is_live[id] && candidate.precondition == Precondition::Always)
            .collect();
        let mut results = SearchResults { is_kept, ..SearchResults::default() };
        // The whole environment goes first, since it decides which single variables are facts.
        let mut sources: Vec<_> = is_live.indices().filter(|&id| is_live[id]).collect();
        sources.sort_by_key(|&id| !self.facts.candidates[id].is_whole_environment());
        let mut steps = 0;
        for from in sources {
            let source = &self.facts.candidates[from];
            if source.precondition == Precondition::IsReachedByEnvironment && !results.is_kept[from]
            {
                continue;
            }
            if steps > self.precision.steps as usize {
                self.gaps.push(Gap { file: source.site.file, limit: Limit::Steps });
                continue;
            }
            let (reached, tried) =
                self.graph.search(source.node, |features| source.survives(features));
            steps += tried + STEPS_PER_ENTRY * reached.len();
            for Reached { at, features, path } in reached {
                match at {
                    EdgeTarget::Fact(to) if to != from && is_live[to] => {
                        self.facts.reach_sink(from, to, features, path, &mut results);
                    }
                    EdgeTarget::Barrier(stop) => {
                        self.facts.reach_stop(from, stop, features, &mut results)
                    }
                    _ => {}
                }
            }
        }
        results
    }
}
