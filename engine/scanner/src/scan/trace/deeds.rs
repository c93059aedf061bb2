//! The facts and flows of a package, each with the key of the rule that it does not meet.

use soulsieve_behaviour::{Fact, Flow, Trait};
use soulsieve_matcher::RuleId;
use soulsieve_rules::hit::file_of;
use soulsieve_rules::pack::Unmet;

use super::Step;
use crate::scan::Scan;

const SHOWN: usize = 30;

impl Scan<'_> {
    pub(super) fn trace_deeds(&self, rule: RuleId) -> (Vec<Step>, Vec<Step>) {
        let analysis = &self.scene.analysis;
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
            [flow.from, flow.to].map(|id| self.fact_in_words(&self.scene.analysis.facts[id]));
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
) -> Vec<Step> {
    tried.sort_by_key(|(_, attempts)| attempts.distance());
    let more = tried.len().checked_sub(SHOWN).filter(|&more| more > 0);
    let steps = tried.into_iter().take(SHOWN).map(|(one, attempts)| {
        let met = (!attempts.0.is_empty()).then(|| attempts.distance() == 0);
        Step::new(describe(one), met, attempts.in_words(key))
    });
    steps.chain(more.map(|more| Step::new(format!("and {more} more"), None, ""))).collect()
}
