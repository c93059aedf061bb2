//! Declarative conditions on a hit, compiled.

mod definition;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub(super) use definition::Outcome;
use definition::Tests;
pub use definition::{Cases, ConditionDefinition, Guard};
use soulsieve_behaviour::{Address, HostKind};
use soulsieve_matcher::{GaveUp, Lexicon, ListId, Pattern, PatternError};
use soulsieve_package::Reach;
use soulsieve_text::span::Span;
use soulsieve_text::{fold, words};

use super::{Knowledge, When};
use crate::hit::{Hit, Part, Quality, Scene};
use crate::script::Terms;

/// Bounds the tests that one condition comes to, since conditions that each name another twice would double it.
const MOST_TESTS: usize = 2_000;
const DEEPEST: usize = 32;

/// The conditions that a pack can name.
pub(crate) type Conditions = HashMap<String, Arc<Condition>>;

#[derive(Debug)]
pub(crate) enum Condition {
    All(Vec<Arc<Self>>),
    Any(Vec<Arc<Self>>),
    Not(Arc<Self>),
    Quality(Quality),
    When(Box<When>),
    Reach(Vec<Reach>),
    Terms { part: Part, place: Place, lists: Vec<ListId>, lexicon: Arc<Lexicon> },
    Matches(Part, Box<Pattern>),
    Host(Vec<HostKind>),
    HostIn(String, Arc<Knowledge>),
    Official(Arc<Knowledge>),
}

/// Where in a text a term must stand.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Place {
    Anywhere,
    First,
    Last,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ConditionFault {
    #[error("there is no {0} `{1}`")]
    Unknown(&'static str, String),
    #[error("the condition `{0}` names itself, or lies too deep")]
    Circular(String),
    #[error("a condition needs a test")]
    Empty,
    #[error("the condition comes to more than {MOST_TESTS} tests")]
    TooLarge,
    #[error(transparent)]
    Pattern(#[from] PatternError),
}

impl ConditionFault {
    /// The text to point at.
    pub(crate) fn place(&self) -> &str {
        match self {
            Self::Unknown(_, name) | Self::Circular(name) => name,
            _ => "",
        }
    }
}

impl Place {
    pub(crate) fn holds(self, folded: &str, found: &[Span]) -> bool {
        let is_wordless = |text: &str| words(text).next().is_none();
        match self {
            Self::Anywhere => !found.is_empty(),
            Self::First => found.first().is_some_and(|first| is_wordless(&folded[..first.start])),
            Self::Last => {
                found.iter().map(|it| it.end).max().is_some_and(|end| is_wordless(&folded[end..]))
            }
        }
    }
}

impl Condition {
    pub(crate) fn built_in() -> Conditions {
        Quality::ALL
            .into_iter()
            .map(|it| (it.name.to_owned(), Arc::new(Self::Quality(it))))
            .collect()
    }

    pub(crate) fn holds(&self, scene: &Scene, hit: &Hit) -> Result<bool, GaveUp> {
        let some_is = |conditions: &[Arc<Self>], wanted: bool| {
            let mut results = conditions.iter().map(|it| it.holds(scene, hit));
            results
                .find(|result| !matches!(result, Ok(it) if *it != wanted))
                .transpose()
                .map(|it| it.is_some())
        };
        let address = || hit.url(scene).and_then(|url| Address::parse(url, Some("http")));
        Ok(match self {
            Self::All(conditions) => !some_is(conditions, false)?,
            Self::Any(conditions) => some_is(conditions, true)?,
            Self::Not(condition) => !condition.holds(scene, hit)?,
            Self::Quality(quality) => (quality.holds)(hit, scene),
            Self::When(when) => when.admits_hit(scene, hit),
            Self::Reach(wanted) => {
                hit.file.is_some_and(|file| wanted.contains(&scene.subject.reach(file)))
            }
            Self::Terms { part, place, lists, lexicon } => {
                let text = part.of(scene, hit);
                let folded = if part.is_folded() { text } else { fold(&text).text.into() };
                for &list in lists.iter().filter(|_| !folded.is_empty()) {
                    if place.holds(&folded, &lexicon.find(list, &folded)?) {
                        return Ok(true);
                    }
                }
                false
            }
            Self::Matches(part, pattern) => {
                let mut result = Ok(false);
                pattern.search(&part.of(scene, hit), |found| result = found.map(|_| true));
                result?
            }
            Self::Host(kinds) => kinds.contains(&address().map_or(HostKind::Unknown, |it| it.kind)),
            Self::HostIn(list, known) => known.host_is_in(list, address().as_ref()) == Some(true),
            Self::Official(known) => hit.url(scene).is_some_and(|url| known.is_official(url)),
        })
    }

    /// Whether code must be followed for it even if its rule matches only text.
    pub(super) fn reads_behaviour(&self) -> bool {
        match self {
            Self::All(inner) | Self::Any(inner) => inner.iter().any(|it| it.reads_behaviour()),
            Self::Not(inner) => inner.reads_behaviour(),
            other => matches!(other, Self::Quality(Quality { name: "parsed", .. })),
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::All(inner) | Self::Any(inner) => inner.iter().map(|it| it.size()).sum(),
            Self::Not(inner) => inner.size(),
            _ => 1,
        }
    }
}

/// Compiles the conditions of one pack.
pub(super) struct Resolver<'a> {
    pub(super) terms: &'a Terms,
    pub(super) knowledge: &'a Arc<Knowledge>,
    /// Those that are ready: the engine's, earlier packs' and its own.
    pub(super) known: Conditions,
    /// Its own that are not ready yet.
    pub(super) pending: BTreeMap<&'a str, &'a ConditionDefinition>,
}

impl Resolver<'_> {
    pub(super) fn compile(
        &mut self,
        it: &ConditionDefinition,
    ) -> Result<Arc<Condition>, ConditionFault> {
        self.at_depth(it, 0)
    }

    fn at_depth(
        &mut self,
        it: &ConditionDefinition,
        depth: usize,
    ) -> Result<Arc<Condition>, ConditionFault> {
        let name = match it {
            ConditionDefinition::Tests(tests) => return self.tests(tests, depth),
            ConditionDefinition::Named(name) => name,
        };
        if depth > DEEPEST {
            return Err(ConditionFault::Circular(name.clone()));
        } else if let Some(&own) = self.pending.get(&**name) {
            let compiled = self.at_depth(own, depth + 1)?;
            self.pending.remove(&**name);
            self.known.insert(name.clone(), compiled);
        }
        self.known
            .get(name)
            .cloned()
            .ok_or_else(|| ConditionFault::Unknown("condition", name.clone()))
    }

    /// The tests that need no search come first.
    fn tests(&mut self, it: &Tests, depth: usize) -> Result<Arc<Condition>, ConditionFault> {
        let mut each = |inner: &[ConditionDefinition]| -> Result<Vec<_>, ConditionFault> {
            inner.iter().map(|one| self.at_depth(one, depth)).collect()
        };
        let (all, any, none) = (each(&it.all)?, each(&it.any)?, each(&it.none)?);
        let one_of =
            |some: Vec<Arc<Condition>>| (!some.is_empty()).then(|| Arc::new(Condition::Any(some)));
        let simple = [
            (!it.when.is_everywhere()).then(|| Condition::When(it.when.clone().into())),
            (!it.reach.is_empty()).then(|| Condition::Reach(it.reach.clone())),
            (!it.host.is_empty()).then(|| Condition::Host(it.host.clone())),
            it.official.then(|| Condition::Official(self.knowledge.clone())),
        ];
        let mut tests = Vec::from_iter(
            simple.into_iter().flatten().map(Arc::new).chain(all).chain(one_of(any)),
        );
        tests.extend(one_of(
            it.host_in.iter().map(|list| self.host_in(list)).collect::<Result<_, _>>()?,
        ));
        let regex = |(&part, regex): (&Part, &String)| {
            Ok(Condition::Matches(part, Pattern::parse(regex)?.into()).into())
        };
        tests.extend(one_of(it.matches.iter().map(regex).collect::<Result<_, PatternError>>()?));
        for (place, parts) in [
            (Place::Anywhere, &it.has),
            (Place::First, &it.opens_with),
            (Place::Last, &it.closes_with),
        ] {
            let each = parts.iter().map(|(&part, lists)| self.terms_in(part, place, lists));
            tests.extend(one_of(each.collect::<Result<_, _>>()?));
        }
        tests.extend(one_of(none).map(|any| Condition::Not(any).into()));
        let condition = Condition::All(tests);
        match condition.size() {
            0 => Err(ConditionFault::Empty),
            1..=MOST_TESTS => Ok(condition.into()),
            _ => Err(ConditionFault::TooLarge),
        }
    }

    fn host_in(&self, list: &str) -> Result<Arc<Condition>, ConditionFault> {
        self.knowledge
            .host_is_in(list, None)
            .ok_or_else(|| ConditionFault::Unknown("list of hosts", list.into()))?;
        Ok(Condition::HostIn(list.to_owned(), self.knowledge.clone()).into())
    }

    fn terms_in(
        &self,
        part: Part,
        place: Place,
        names: &[String],
    ) -> Result<Arc<Condition>, ConditionFault> {
        let list = |name: &String| {
            self.terms
                .names
                .get(name)
                .copied()
                .ok_or_else(|| ConditionFault::Unknown("term list", name.clone()))
        };
        let lists = names.iter().map(list).collect::<Result<_, _>>()?;
        Ok(Condition::Terms { part, place, lists, lexicon: self.terms.lexicon.clone() }.into())
    }
}
