//! Matches the `fact` and `flow` rule kinds against the analysis of a package's code.

use std::sync::Arc;

use index_vec::IndexVec;
use soulsieve_behaviour::{Analysis, Fact, FactId, Flow};
use soulsieve_matcher::{GaveUp, Pattern, PatternError};

use crate::definition::{FactDefinition, FlowDefinition, Kinds, Matches};
use crate::hit::Evidence;
use crate::knowledge::Knowledge;
use crate::regex_parser::RegexParser;

/// Why a `fact`, `flow`, `dependency` or `registry` cannot be compiled.
#[derive(Debug, thiserror::Error)]
pub(super) enum BehaviourFault {
    #[error("there is no list of values `{0}`")]
    UnknownValues(String),
    #[error("there is no list of hosts `{0}`")]
    UnknownHosts(String),
    #[error("{error}")]
    Regex { source_text: String, error: PatternError },
}

impl BehaviourFault {
    /// The text in the rule to point at.
    pub(super) fn offending_text(&self) -> &str {
        let (Self::UnknownValues(text)
        | Self::UnknownHosts(text)
        | Self::Regex { source_text: text, .. }) = self;
        text
    }
}

/// One rule's `fact` and `flow`, ready to run.
#[derive(Debug)]
pub struct BehaviourCheck {
    facts: Vec<FactCheck>,
    flows: Vec<FlowCheck>,
    knowledge: Arc<Knowledge>,
}

#[derive(Debug)]
struct FactCheck {
    wanted: FactDefinition,
    pattern: Option<Pattern>,
}

#[derive(Debug)]
struct FlowCheck {
    from: FactCheck,
    to: FactCheck,
    whole: bool,
    foreign: bool,
}

impl BehaviourCheck {
    /// Compiles a rule's `fact` and `flow`. `None` if the rule has neither.
    pub(super) fn new(
        matches: &Matches,
        knowledge: &Arc<Knowledge>,
        parse: RegexParser,
    ) -> Result<Option<Self>, BehaviourFault> {
        if matches.fact.is_empty() && matches.flow.is_empty() {
            return Ok(None);
        }
        let facts = matches.fact.iter().map(|fact| FactCheck::new(fact, knowledge, parse));
        let flows = matches.flow.iter().map(|flow| FlowCheck::new(flow, knowledge, parse));
        Ok(Some(Self {
            facts: facts.collect::<Result<_, _>>()?,
            flows: flows.collect::<Result<_, _>>()?,
            knowledge: knowledge.clone(),
        }))
    }

    /// The flows and facts that match. Flows come first, since they have more to show.
    pub fn find(&self, analysis: &Analysis) -> Result<Vec<Evidence>, GaveUp> {
        let knowledge = &*self.knowledge;
        let mut found = Vec::new();
        // Thousands of flows may share a few facts, so each check tests each fact only once.
        let mut caches: Vec<_> = self.flows.iter().map(|_| FlowCache::default()).collect();
        for (id, flow) in analysis.flows.iter_enumerated() {
            for (check, cache) in self.flows.iter().zip(&mut caches) {
                if check.unmet(flow, analysis, knowledge, cache)?.is_none() {
                    found.push(Evidence { fact: flow.to, flow: Some(id) });
                    break;
                }
            }
        }
        for check in &self.facts {
            for (id, fact) in analysis.facts.iter_enumerated() {
                if check.unmet(fact, knowledge)?.is_none() {
                    found.push(Evidence { fact: id, flow: None });
                }
            }
        }
        Ok(found)
    }

    /// For each `fact` of the rule, the first key that the given fact does not meet.
    pub fn unmet_fact_keys(&self, fact: &Fact) -> Result<Vec<Option<&'static str>>, GaveUp> {
        self.facts.iter().map(|check| check.unmet(fact, &self.knowledge)).collect()
    }

    /// Whether the fact meets the `from` of some `flow`.
    pub fn may_begin_with(&self, fact: &Fact) -> bool {
        self.flows.iter().any(|check| matches!(check.from.unmet(fact, &self.knowledge), Ok(None)))
    }

    /// For each `flow` of the rule, the first key that the given flow does not meet.
    pub fn unmet_flow_keys(
        &self,
        flow: &Flow,
        analysis: &Analysis,
    ) -> Result<Vec<Option<Unmet>>, GaveUp> {
        let unmet = |check: &FlowCheck| {
            check.unmet(flow, analysis, &self.knowledge, &mut FlowCache::default())
        };
        self.flows.iter().map(unmet).collect()
    }
}

/// The key of a `flow` that a flow does not meet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unmet {
    /// A key under `from`.
    From(&'static str),
    /// A key under `to`.
    To(&'static str),
    /// A key of the `flow` itself.
    Own(&'static str),
}

/// The results so far of testing facts against the `from` and the `to` of one `flow`.
#[derive(Default)]
struct FlowCache {
    sources: FactCache,
    sinks: FactCache,
}

/// For each fact, `None` until it is tested, and then the first key that it does not meet, if any.
#[derive(Default)]
struct FactCache(IndexVec<FactId, Option<Option<&'static str>>>);

impl FactCache {
    fn get_or_test(
        &mut self,
        fact: FactId,
        test: impl FnOnce() -> Result<Option<&'static str>, GaveUp>,
    ) -> Result<Option<&'static str>, GaveUp> {
        if self.0.len() <= fact.index() {
            self.0.resize(fact.index() + 1, None);
        }
        if let Some(cached) = self.0[fact] {
            return Ok(cached);
        }
        let unmet = test()?;
        self.0[fact] = Some(unmet);
        Ok(unmet)
    }
}

impl FlowCheck {
    fn new(
        wanted: &FlowDefinition,
        knowledge: &Knowledge,
        parse: RegexParser,
    ) -> Result<Self, BehaviourFault> {
        let from = FactCheck::new(&wanted.from, knowledge, parse)?;
        let to = FactCheck::new(&wanted.to, knowledge, parse)?;
        Ok(Self { from, to, whole: wanted.whole, foreign: wanted.foreign })
    }

    /// The first key that the flow does not meet.
    fn unmet(
        &self,
        flow: &Flow,
        analysis: &Analysis,
        knowledge: &Knowledge,
        cache: &mut FlowCache,
    ) -> Result<Option<Unmet>, GaveUp> {
        let source = &analysis.facts[flow.from];
        let sink = &analysis.facts[flow.to];
        if let Some(key) = cache.sinks.get_or_test(flow.to, || self.to.unmet(sink, knowledge))? {
            return Ok(Some(Unmet::To(key)));
        }
        if let Some(key) =
            cache.sources.get_or_test(flow.from, || self.from.unmet(source, knowledge))?
        {
            return Ok(Some(Unmet::From(key)));
        }
        if self.whole && !flow.is_whole {
            return Ok(Some(Unmet::Own("whole")));
        }
        if self.foreign && !knowledge.is_foreign(source, sink) {
            return Ok(Some(Unmet::Own("foreign")));
        }
        Ok(None)
    }
}

impl FactCheck {
    fn new(
        wanted: &FactDefinition,
        knowledge: &Knowledge,
        parse: RegexParser,
    ) -> Result<Self, BehaviourFault> {
        let mut value_lists = wanted.lists.iter().chain(&wanted.not_in);
        if let Some(unknown) = value_lists.find(|list| knowledge.value_is_in(list, "").is_none()) {
            return Err(BehaviourFault::UnknownValues(unknown.clone()));
        }
        if let Some(unknown) =
            wanted.host_in.iter().find(|list| knowledge.host_is_in(list, None).is_none())
        {
            return Err(BehaviourFault::UnknownHosts(unknown.clone()));
        }
        let pattern = parse_optional_regex(wanted.regex.as_deref(), parse)?;
        Ok(Self { wanted: wanted.clone(), pattern })
    }

    /// The first key that the fact does not meet.
    fn unmet(&self, fact: &Fact, knowledge: &Knowledge) -> Result<Option<&'static str>, GaveUp> {
        let wanted = &self.wanted;
        let address = fact.address.as_ref();
        let is_in = |list: &String| knowledge.value_is_in(list, &fact.value) == Some(true);
        let is_of_kind = match &wanted.kind {
            Kinds::One(kind) => *kind == fact.kind,
            Kinds::Any(kinds) => kinds.contains(&fact.kind),
        };
        let has_scheme = |scheme: &String| address.is_some_and(|address| address.scheme == *scheme);
        let has_host_in = |list: &String| knowledge.host_is_in(list, address) == Some(true);
        let key = if !is_of_kind {
            "kind"
        } else if !wanted.with.iter().all(|&required| fact.traits.has(required)) {
            "with"
        } else if wanted.without.iter().any(|&excluded| fact.traits.has(excluded)) {
            "without"
        } else if !is_empty_or_any(&wanted.host, |kind| *kind == fact.host_kind()) {
            "host"
        } else if !is_empty_or_any(&wanted.scheme, has_scheme) {
            "scheme"
        } else if !is_empty_or_any(&wanted.host_in, has_host_in) {
            "host-in"
        } else if !is_empty_or_any(&wanted.lists, is_in) {
            "in"
        } else if wanted.not_in.iter().any(is_in) {
            "not-in"
        } else if wanted.owned && !knowledge.has_owner(&fact.value) {
            "owned"
        } else if !self.value_matches(fact)? {
            "regex"
        } else {
            return Ok(None);
        };
        Ok(Some(key))
    }

    fn value_matches(&self, fact: &Fact) -> Result<bool, GaveUp> {
        self.pattern.as_ref().map_or(Ok(true), |pattern| pattern.is_found_in(&fact.value))
    }
}

/// Whether a key with a list of values is met: either it is not given, or one of its values holds.
pub(super) fn is_empty_or_any<T>(wanted: &[T], holds: impl Fn(&T) -> bool) -> bool {
    wanted.is_empty() || wanted.iter().any(holds)
}

pub(super) fn parse_optional_regex(
    source: Option<&str>,
    parse: RegexParser,
) -> Result<Option<Pattern>, BehaviourFault> {
    let Some(source) = source else { return Ok(None) };
    match parse(source) {
        Ok(pattern) => Ok(Some(pattern)),
        Err(error) => Err(BehaviourFault::Regex { source_text: source.to_owned(), error }),
    }
}
