//! Traces the facts and flows of a package, each with the key of the rule that it does not meet.

use soulsieve_behaviour::{Barrier, BarrierKind, Fact, Flow, Trait};
use soulsieve_matcher::RuleId;
use soulsieve_rules::hit::file_of;
use soulsieve_rules::pack::Unmet;

use super::TraceNode;
use crate::scan::Scan;

const SHOWN: usize = 30;

impl Scan<'_> {
    /// Returns the nodes for the facts, and the nodes for the flows.
    pub(super) fn trace_actions(&self, rule: RuleId) -> (Vec<TraceNode>, Vec<TraceNode>) {
        let analysis = &self.context.analysis;
        let checks = &self.rules[rule].behaviour;
        let facts = analysis.facts.iter().map(|fact| {
            let tried =
                checks.iter().flat_map(|check| check.unmet_fact_keys(fact).unwrap_or_default());
            let keys = tried.map(|unmet| unmet.map(Mismatch::of_fact));
            (fact, Attempts(keys.collect()))
        });
        let flows = analysis.flows.iter().map(|flow| {
            let tried = checks
                .iter()
                .flat_map(|check| check.unmet_flow_keys(flow, analysis).unwrap_or_default());
            (flow, Attempts(tried.map(|unmet| unmet.map(Mismatch::of_flow)).collect()))
        });
        (
            closest_first("fact", facts.collect(), |fact| self.fact_in_words(fact)),
            closest_first("flow", flows.collect(), |flow| self.flow_in_words(flow)),
        )
    }

    /// For each fact that a `flow` could begin with, the calls that its data does not come out of.
    pub(super) fn trace_stops(&self, rule: RuleId) -> Vec<TraceNode> {
        let analysis = &self.context.analysis;
        let is_a_source =
            |fact: &Fact| self.rules[rule].behaviour.iter().any(|check| check.may_begin_with(fact));
        let mut nodes = Vec::new();
        for (id, fact) in
            analysis.facts.iter_enumerated().filter(|(_, fact)| is_a_source(fact)).take(SHOWN)
        {
            let mut notes = Vec::new();
            for Barrier { kind, name, site, .. } in
                analysis.stops.iter().filter(|stop| stop.from == id).take(SHOWN)
            {
                let why = match kind {
                    BarrierKind::Ends => {
                        "its model says that its result holds nothing of what it is given"
                    }
                    BarrierKind::Used => {
                        "it has no model, and is taken to use a single key and not to hand it back"
                    }
                };
                let place = self.place(file_of(site.file), Some(site.span.start));
                notes.push(format!("stops at `{}` ({place}): {why}", self.safe_message(name)));
            }
            notes.dedup();
            if notes.is_empty() && analysis.flows.iter().all(|flow| flow.from != id) {
                notes.push("is handed to nothing that sends, writes or runs it".to_owned());
            }
            nodes.extend(
                notes.into_iter().map(|note| TraceNode::new(self.fact_in_words(fact), None, note)),
            );
        }
        nodes
    }

    fn fact_in_words(&self, fact: &Fact) -> String {
        let traits =
            Trait::ALL.into_iter().filter(|&candidate| fact.traits.has(candidate)).map(Trait::name);
        let host = fact.address.as_ref().map(|address| format!("{} host", address.kind.name()));
        let place = self.place(file_of(fact.site.file), Some(fact.site.span.start));
        let about: Vec<String> =
            [place].into_iter().chain(host).chain(traits.map(String::from)).collect();
        format!("{} {} ({})", fact.kind.name(), self.safe_message(&fact.value), about.join(", "))
    }

    fn flow_in_words(&self, flow: &Flow) -> String {
        let [from, to] =
            [flow.from, flow.to].map(|id| self.fact_in_words(&self.context.analysis.facts[id]));
        format!("{from} → {to}{}", if flow.is_whole { "" } else { ", in part" })
    }
}

/// Why a fact or a flow does not meet one of a rule's entries.
struct Mismatch {
    /// Whether the entry is about another kind of fact.
    is_other_kind: bool,
    /// The entry's key that fails.
    key: String,
}

impl Mismatch {
    fn of_fact(key: &str) -> Self {
        Self { is_other_kind: key == "kind", key: key.to_owned() }
    }

    fn of_flow(unmet: Unmet) -> Self {
        match unmet {
            Unmet::From(key) => Self { is_other_kind: key == "kind", key: format!("from.{key}") },
            Unmet::To(key) => Self { is_other_kind: key == "kind", key: format!("to.{key}") },
            Unmet::Own(key) => Self { is_other_kind: false, key: key.to_owned() },
        }
    }
}

/// How a fact or a flow fares with each of a rule's entries. `None` is a match.
struct Attempts(Vec<Option<Mismatch>>);

impl Attempts {
    /// 0 for a match, 1 for a near miss, and 2 for what the rule is not about.
    fn distance(&self) -> u8 {
        let distances = self.0.iter().map(|attempt| match attempt {
            None => 0,
            Some(Mismatch { is_other_kind: false, .. }) => 1,
            Some(Mismatch { is_other_kind: true, .. }) => 2,
        });
        distances.min().unwrap_or(2)
    }

    /// Names the entries that match. If none does, says where each entry fails.
    fn in_words(&self, key: &str) -> String {
        let numbered =
            (1..).zip(&self.0).filter(|(_, attempt)| attempt.is_none() || self.distance() > 0);
        let parts = numbered.map(|(number, attempt)| match attempt {
            None => format!("meets {key} {number}"),
            Some(Mismatch { key: unmet, .. }) => format!("{key} {number} fails at `{unmet}`"),
        });
        parts.collect::<Vec<_>>().join("; ")
    }
}

fn closest_first<T>(
    key: &str,
    mut tried: Vec<(T, Attempts)>,
    describe: impl Fn(T) -> String,
) -> Vec<TraceNode> {
    tried.sort_by_key(|(_, attempts)| attempts.distance());
    let more = tried.len().saturating_sub(SHOWN);
    let mut nodes = Vec::new();
    for (item, attempts) in tried.into_iter().take(SHOWN) {
        let met = (!attempts.0.is_empty()).then(|| attempts.distance() == 0);
        nodes.push(TraceNode::new(describe(item), met, attempts.in_words(key)));
    }
    if more > 0 {
        nodes.push(TraceNode::new(format!("and {more} more"), None, ""));
    }
    nodes
}
