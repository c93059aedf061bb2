//! The facts and flows of a package, each with the key of the rule that it does not meet.

use soulsieve_behaviour::{Fact, Flow, Stop, StopKind, Trait};
use soulsieve_matcher::RuleId;
use soulsieve_rules::hit::file_of;
use soulsieve_rules::pack::Unmet;

use super::TraceNode;
use crate::scan::Scan;

const SHOWN: usize = 30;

impl Scan<'_> {
    pub(super) fn trace_actions(&self, rule: RuleId) -> (Vec<TraceNode>, Vec<TraceNode>) {
        let analysis = &self.context.analysis;
        let checks = &self.rules[rule].behaviour;
        let facts = analysis.facts.iter().map(|fact| {
            let tried = checks.iter().flat_map(|check| check.try_fact(fact).unwrap_or_default());
            let keys = tried.map(|unmet| unmet.map(|key| (key == "kind", key.to_owned())));
            (fact, Attempts(keys.collect()))
        });
        let flows = analysis.flows.iter().map(|flow| {
            let tried =
                checks.iter().flat_map(|check| check.try_flow(flow, analysis).unwrap_or_default());
            (flow, Attempts(tried.map(|unmet| unmet.map(key_of_flow)).collect()))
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
        let mut steps = Vec::new();
        for (id, fact) in
            analysis.facts.iter_enumerated().filter(|(_, fact)| is_a_source(fact)).take(SHOWN)
        {
            let mut notes = Vec::new();
            for Stop { kind, name, site, .. } in
                analysis.stops.iter().filter(|stop| stop.from == id).take(SHOWN)
            {
                let why = match kind {
                    StopKind::Ends => {
                        "its model says that its result holds nothing of what it is given"
                    }
                    StopKind::Used => {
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
            steps.extend(
                notes.into_iter().map(|note| TraceNode::new(self.fact_in_words(fact), None, note)),
            );
        }
        steps
    }

    fn fact_in_words(&self, fact: &Fact) -> String {
        let traits = Trait::ALL.into_iter().filter(|&one| fact.traits.has(one)).map(Trait::name);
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

/// For each of a rule's entries: whether it is about another kind of fact, and the key that fails.
struct Attempts(Vec<Option<(bool, String)>>);

impl Attempts {
    /// 0 for a match, 1 for a near miss, and 2 for what the rule is not about.
    fn distance(&self) -> u8 {
        let each = self
            .0
            .iter()
            .map(|unmet| unmet.as_ref().map_or(0, |(is_far, _)| 1 + u8::from(*is_far)));
        each.min().unwrap_or(2)
    }

    fn in_words(&self, key: &str) -> String {
        let numbered =
            (1..).zip(&self.0).filter(|(_, unmet)| unmet.is_none() || self.distance() > 0);
        let each = numbered.map(|(number, unmet)| match unmet {
            None => format!("meets {key} {number}"),
            Some((_, unmet)) => format!("{key} {number} fails at `{unmet}`"),
        });
        each.collect::<Vec<_>>().join("; ")
    }
}

fn key_of_flow(unmet: Unmet) -> (bool, String) {
    match unmet {
        Unmet::From(key) => (key == "kind", format!("from.{key}")),
        Unmet::To(key) => (key == "kind", format!("to.{key}")),
        Unmet::Own(key) => (false, key.to_owned()),
    }
}

fn closest_first<T>(
    key: &str,
    mut tried: Vec<(T, Attempts)>,
    describe: impl Fn(T) -> String,
) -> Vec<TraceNode> {
    tried.sort_by_key(|(_, attempts)| attempts.distance());
    let more = tried.len().checked_sub(SHOWN).filter(|&more| more > 0);
    let steps = tried.into_iter().take(SHOWN).map(|(one, attempts)| {
        let met = (!attempts.0.is_empty()).then(|| attempts.distance() == 0);
        TraceNode::new(describe(one), met, attempts.in_words(key))
    });
    steps.chain(more.map(|more| TraceNode::new(format!("and {more} more"), None, ""))).collect()
}
