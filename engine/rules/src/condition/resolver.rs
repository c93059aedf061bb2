//! Compiles the conditions and parts of one pack.

use std::collections::BTreeMap;
use std::sync::Arc;

use soulsieve_matcher::{ListId, PatternError};

use super::{Anchor, Condition, Conditions, DerivedPart, PartRef};
use crate::definition::{ConditionDefinition, PartDefinition, Tests};
use crate::hit::Part;
use crate::knowledge::Knowledge;
use crate::regex_parser::RegexParser;
use crate::terms::Terms;

/// The most tests that one condition may expand to. Without a bound, a chain of conditions that
/// each name the next twice would grow exponentially.
const MAX_TESTS: usize = 2_000;
const MAX_DEPTH: usize = 32;

/// Why a condition or a part cannot be compiled.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ConditionFault {
    #[error("there is no {0} `{1}`")]
    Unknown(&'static str, String),
    #[error("`{0}` names itself, or lies too deep")]
    Circular(String),
    #[error("a condition needs a test")]
    Empty,
    #[error("the condition comes to more than {MAX_TESTS} tests")]
    TooLarge,
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

impl ConditionFault {
    /// The text to point at.
    pub(crate) fn offending_text(&self) -> &str {
        match self {
            Self::Unknown(_, name) | Self::Circular(name) => name,
            _ => "",
        }
    }
}

type Compiled<T> = Result<T, ConditionFault>;

/// Compiles conditions and parts, and resolves the names in them on demand.
pub(crate) struct Resolver<'a> {
    terms: &'a Terms,
    knowledge: &'a Arc<Knowledge>,
    /// What is compiled already: the engine's, the earlier packs' and some of this pack's.
    pub(crate) resolved: Conditions,
    /// This pack's conditions that are not compiled yet.
    pub(crate) pending: BTreeMap<&'a str, &'a ConditionDefinition>,
    pub(crate) pending_parts: BTreeMap<&'a str, &'a PartDefinition>,
    parse: RegexParser,
    /// How many names are being looked up inside each other.
    depth: usize,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        terms: &'a Terms,
        knowledge: &'a Arc<Knowledge>,
        resolved: Conditions,
        parse: RegexParser,
    ) -> Self {
        Self {
            terms,
            knowledge,
            resolved,
            pending: BTreeMap::new(),
            pending_parts: BTreeMap::new(),
            parse,
            depth: 0,
        }
    }

    pub(crate) fn condition(
        &mut self,
        definition: &ConditionDefinition,
    ) -> Compiled<Arc<Condition>> {
        match definition {
            ConditionDefinition::Tests(tests) => self.tests(tests),
            ConditionDefinition::Named(name) => self.named(name),
        }
    }

    pub(crate) fn named(&mut self, name: &str) -> Compiled<Arc<Condition>> {
        if let Some(&definition) = self.pending.get(name) {
            let compiled = self.nested(name, |resolver| resolver.condition(definition))?;
            self.pending.remove(name);
            self.resolved.named.insert(name.to_owned(), Condition::Shared(compiled).into());
        }
        self.resolved
            .named
            .get(name)
            .cloned()
            .ok_or_else(|| ConditionFault::Unknown("condition", name.to_owned()))
    }

    pub(crate) fn part(&mut self, name: &str) -> Compiled<PartRef> {
        if let Some(&definition) = self.pending_parts.get(name) {
            let compiled = self.nested(name, |resolver| resolver.derived(definition))?;
            self.pending_parts.remove(name);
            self.resolved.parts.insert(name.to_owned(), compiled.into());
        }
        if let Some(derived) = self.resolved.parts.get(name) {
            return Ok(PartRef::Derived(derived.clone()));
        }
        if name == "it" {
            return Ok(PartRef::CurrentLine);
        }
        let built_in = Part::named(name).map(PartRef::BuiltIn);
        built_in.ok_or_else(|| ConditionFault::Unknown("part", name.to_owned()))
    }

    /// Runs `compile` one level deeper. The bound on the depth also catches a name that refers to
    /// itself.
    fn nested<T>(
        &mut self,
        name: &str,
        compile: impl FnOnce(&mut Self) -> Compiled<T>,
    ) -> Compiled<T> {
        if self.depth > MAX_DEPTH {
            return Err(ConditionFault::Circular(name.to_owned()));
        }
        self.depth += 1;
        let compiled = compile(self);
        self.depth -= 1;
        compiled
    }

    fn derived(&mut self, definition: &PartDefinition) -> Compiled<DerivedPart> {
        let of = self.parts(&definition.of)?;
        let otherwise = self.parts(&definition.otherwise)?;
        let condition =
            definition.condition.as_ref().map(|condition| self.condition(condition)).transpose()?;
        Ok(DerivedPart {
            of,
            unless: condition.map(|condition| (condition, otherwise)),
            after_last: definition.after_last.as_deref().map(|name| self.list(name)).transpose()?,
            before_first: definition
                .before_first
                .as_deref()
                .map(|name| self.list(name))
                .transpose()?,
            take: definition.take,
            extract: definition.extract.as_deref().map(self.parse).transpose()?,
        })
    }

    fn parts(&mut self, names: &[String]) -> Compiled<Vec<PartRef>> {
        names.iter().map(|name| self.part(name)).collect()
    }

    /// Compiles a map of tests that must all hold. The cheap tests, which need no search, come
    /// first.
    fn tests(&mut self, definition: &Tests) -> Compiled<Arc<Condition>> {
        let mut tests = Vec::new();
        if !definition.when.is_everywhere() {
            tests.push(Arc::new(Condition::When(definition.when.clone().into())));
        }
        if !definition.reach.is_empty() {
            tests.push(Arc::new(Condition::Reach(definition.reach.clone())));
        }
        if !definition.host.is_empty() {
            tests.push(Arc::new(Condition::Host(definition.host.clone())));
        }
        if definition.official {
            tests.push(Arc::new(Condition::Official(self.knowledge.clone())));
        }
        for inner in &definition.all {
            tests.push(self.condition(inner)?);
        }
        tests.extend(self.one_of(&definition.any, Self::condition)?);
        tests.extend(self.one_of(&definition.host_in, |resolver, list| resolver.host_in(list))?);
        for (anchor, parts) in [
            (Anchor::First, &definition.opens_with),
            (Anchor::Last, &definition.closes_with),
            (Anchor::Anywhere, &definition.has),
        ] {
            tests.extend(self.one_of(parts, |resolver, (part, names)| {
                let lists =
                    names.iter().map(|name| resolver.list(name)).collect::<Compiled<_>>()?;
                Ok(Condition::Terms { of: resolver.part(part)?, anchor, lists }.into())
            })?);
        }
        tests.extend(self.one_of(&definition.matches, |resolver, (part, regex)| {
            Ok(Condition::Matches(resolver.part(part)?, (resolver.parse)(regex)?.into()).into())
        })?);
        tests.extend(self.one_of(&definition.at_most, |resolver, (part, &words)| {
            Ok(Condition::AtMost(resolver.part(part)?, words).into())
        })?);
        tests.extend(self.one_of(&definition.is, |resolver, (part, inner)| {
            Ok(Condition::SomeLine(resolver.part(part)?, resolver.condition(inner)?).into())
        })?);
        if let Some(excluded) = self.one_of(&definition.none, Self::condition)? {
            tests.push(Condition::Not(excluded).into());
        }
        let condition = combine(tests, Condition::All);
        match condition.size() {
            0 => Err(ConditionFault::Empty),
            1..=MAX_TESTS => Ok(condition),
            _ => Err(ConditionFault::TooLarge),
        }
    }

    /// Compiles a test that holds if any of its `values` does. `None` if there are no values.
    fn one_of<T>(
        &mut self,
        values: impl IntoIterator<Item = T>,
        mut compile: impl FnMut(&mut Self, T) -> Compiled<Arc<Condition>>,
    ) -> Compiled<Option<Arc<Condition>>> {
        let alternatives =
            values.into_iter().map(|value| compile(self, value)).collect::<Compiled<Vec<_>>>()?;
        Ok((!alternatives.is_empty()).then(|| combine(alternatives, Condition::Any)))
    }

    fn host_in(&self, list: &str) -> Compiled<Arc<Condition>> {
        if self.knowledge.host_is_in(list, None).is_none() {
            return Err(ConditionFault::Unknown("list of hosts", list.into()));
        }
        Ok(Condition::HostIn(list.to_owned(), self.knowledge.clone()).into())
    }

    fn list(&self, name: &str) -> Compiled<ListId> {
        self.terms
            .names
            .get(name)
            .copied()
            .ok_or_else(|| ConditionFault::Unknown("term list", name.to_owned()))
    }
}

/// Joins the conditions into one. A single condition needs no node above it.
fn combine(
    conditions: Vec<Arc<Condition>>,
    join: fn(Vec<Arc<Condition>>) -> Condition,
) -> Arc<Condition> {
    match &conditions[..] {
        [only] => only.clone(),
        _ => join(conditions).into(),
    }
}
