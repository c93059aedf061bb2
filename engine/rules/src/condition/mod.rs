//! Declarative conditions on a hit, compiled. A [`View`] answers them.

mod resolver;
mod view;

use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use resolver::{ConditionFault, Resolver};
use soulsieve_behaviour::HostKind;
use soulsieve_matcher::{ListId, Pattern};
use soulsieve_package::Reach;
use soulsieve_text::span::Span;
use soulsieve_text::words;
pub use view::View;

use crate::definition::{Take, When};
use crate::hit::{BuiltInCondition, Part};
use crate::knowledge::Knowledge;

/// The conditions and parts that a pack can name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Conditions {
    pub(crate) named: HashMap<String, Arc<Condition>>,
    parts: HashMap<String, Arc<DerivedPart>>,
}

/// A compiled condition: a tree of tests on a hit.
#[derive(Debug)]
pub(crate) enum Condition {
    /// A named condition. It is worked out once for each hit, however many checks ask about it.
    Shared(Arc<Self>),
    All(Vec<Arc<Self>>),
    Any(Vec<Arc<Self>>),
    Not(Arc<Self>),
    BuiltIn(BuiltInCondition),
    When(Box<When>),
    Reach(Vec<Reach>),
    /// The part has an entry of one of the term lists: `has`, `opens-with` or `closes-with`.
    Terms {
        of: PartRef,
        anchor: Anchor,
        lists: Vec<ListId>,
    },
    Matches(PartRef, Box<Pattern>),
    /// The part has at most this many words.
    AtMost(PartRef, usize),
    /// Some line of the part meets the inner condition: `is`.
    SomeLine(PartRef, Arc<Self>),
    Host(Vec<HostKind>),
    HostIn(String, Arc<Knowledge>),
    Official(Arc<Knowledge>),
}

/// Names the text that a test looks at.
#[derive(Debug, Clone)]
pub(crate) enum PartRef {
    BuiltIn(Part),
    /// The part `it`: the line that an enclosing `is` asks about.
    CurrentLine,
    Derived(Arc<DerivedPart>),
}

/// A part that a pack cuts from other parts: a compiled
/// [`PartDefinition`](crate::definition::PartDefinition).
#[derive(Debug)]
pub(crate) struct DerivedPart {
    of: Vec<PartRef>,
    /// The part's `if`, and the parts that are taken in place of `of` unless it holds.
    unless: Option<(Arc<Condition>, Vec<PartRef>)>,
    after_last: Option<ListId>,
    before_first: Option<ListId>,
    take: Option<Take>,
    extract: Option<Pattern>,
}

/// Where in a text a term must stand.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Anchor {
    Anywhere,
    First,
    Last,
}

impl Anchor {
    /// Whether one of the terms that were `found` in `folded` stands at the anchor.
    pub(crate) fn holds(self, folded: &str, found: &[Span]) -> bool {
        let is_wordless = |text: &str| words(text).next().is_none();
        match self {
            Self::Anywhere => !found.is_empty(),
            Self::First => found.first().is_some_and(|first| is_wordless(&folded[..first.start])),
            Self::Last => {
                let last_end = found.iter().map(|term| term.end).max();
                last_end.is_some_and(|end| is_wordless(&folded[end..]))
            }
        }
    }
}

impl Conditions {
    pub(crate) fn built_in() -> Self {
        let named = BuiltInCondition::ALL.into_iter().map(|built_in| {
            let shared = Condition::Shared(Arc::new(Condition::BuiltIn(built_in)));
            (built_in.name.to_owned(), Arc::new(shared))
        });
        Self { named: named.collect(), parts: HashMap::new() }
    }
}

impl Condition {
    /// Whether the condition needs the package's code to be analysed, even if its rule matches only
    /// text.
    pub(crate) fn reads_behaviour(&self) -> bool {
        self.children().iter().any(|child| child.reads_behaviour())
            || matches!(self, Self::BuiltIn(BuiltInCondition { name: "parsed", .. }))
    }

    /// The number of tests in the tree.
    fn size(&self) -> usize {
        match self {
            Self::All(children) | Self::Any(children) if children.is_empty() => 0,
            _ => self.children().iter().map(|child| child.size()).sum::<usize>().max(1),
        }
    }

    fn children(&self) -> &[Arc<Self>] {
        match self {
            Self::All(children) | Self::Any(children) => children,
            Self::Shared(child) | Self::Not(child) | Self::SomeLine(_, child) => {
                std::slice::from_ref(child)
            }
            _ => &[],
        }
    }
}
