//! What is known of a value: what it may be, and which facts its data comes from.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::scope::ScopeId;
use crate::syntax::{HOLE, HOLE_TEXT};
use crate::{FactId, Hop, Language};

/// Further alternatives are forgotten. Their taints are not.
pub(super) const MOST_SHAPES: usize = 32;
/// Further parts of a text are holes.
const LONGEST_TEXT: usize = 256 << 10;
const MOST_HOPS: usize = 8;

/// With no shapes, it may be anything.
#[derive(Debug, Clone, Default)]
pub(super) struct Value {
    pub(super) shapes: SmallVec<[Shape; 1]>,
    /// Of the value itself. The items of a list or record have their own.
    pub(super) taints: Taints,
}

/// One thing that a value may be.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    /// With a [`HOLE`] for each part that is not constant.
    Text(SmolStr),
    /// Something of a library, by the way to it: `requests.Session().post`.
    Library(SmolStr),
    List(Rc<Items>),
    Record(Rc<Items>),
    /// By the scope of its variables.
    Function(ScopeId),
    /// A module or a class. All objects of a class are one with it.
    Scope(ScopeId),
    /// A promise's `resolve`, which puts its argument into this scope.
    Resolver(ScopeId),
    Environment,
    /// A file that is open to write.
    File(SmolStr),
    /// What is written to it is sent with this fact.
    Connection(FactId),
    /// A process that runs what is written to it.
    Interpreter(Option<Language>),
}

#[derive(Debug)]
pub(super) struct Items {
    /// Each with its key, which is empty in a list or if it is not constant.
    pub(super) entries: Vec<(SmolStr, Value)>,
    /// Those of all entries, however deep. With this and `hash`, nothing needs to walk a nest of
    /// lists, which may be exponentially large.
    taints: Taints,
    hash: u64,
}

impl Items {
    pub(super) fn values(&self) -> impl DoubleEndedIterator<Item = &Value> {
        self.entries.iter().map(|(_, value)| value)
    }

    fn new(entries: Vec<(SmolStr, Value)>) -> Rc<Self> {
        let taints = Taints::of_all(entries.iter().map(|(_, value)| value));
        let mut hasher = rustc_hash::FxHasher::default();
        entries.hash(&mut hasher);
        Rc::new(Self { entries, taints, hash: hasher.finish() })
    }
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for Items {}

impl Hash for Items {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

impl Drop for Items {
    /// A script can wrap a list in another once for each of its statements.
    fn drop(&mut self) {
        crate::syntax::with_room_on_the_stack(|| self.entries.clear());
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shapes.hash(state);
        self.taints.iter().for_each(|taint| taint.key().hash(state));
    }
}

impl Value {
    pub(super) fn of(shape: Shape) -> Self {
        Self { shapes: SmallVec::from_buf([shape]), taints: Taints::default() }
    }

    pub(super) fn text(text: impl AsRef<str>) -> Self {
        Self::of(Shape::Text(SmolStr::new(text)))
    }

    /// Anything, with this data in it.
    pub(super) fn tainted(taints: Taints) -> Self {
        Self { shapes: SmallVec::new(), taints }
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::of(Shape::List(Items::new(
            items.into_iter().map(|item| (SmolStr::default(), item)).collect(),
        )))
    }

    pub(super) fn record(fields: Vec<(SmolStr, Self)>) -> Self {
        Self::of(Shape::Record(Items::new(fields)))
    }

    /// Any of these.
    pub(super) fn either<'a>(values: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        values.into_iter().for_each(|value| all.add(value));
        all
    }

    /// These as texts in a row, with `separator` between them.
    pub(super) fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut texts: SmallVec<[String; 1]> = SmallVec::from_buf([String::new()]);
        let mut taints = Taints::default();
        for (index, part) in parts.into_iter().enumerate() {
            taints.add(&part.all_taints());
            let separator = if index == 0 { "" } else { separator };
            let endings = part.texts_or_hole();
            if let [ending] = endings[..] {
                texts.iter_mut().for_each(|text| append(text, separator, ending));
                continue;
            }
            let pairs =
                texts.iter().flat_map(|text| endings.iter().map(move |ending| (text, ending)));
            let longer = pairs.take(MOST_SHAPES).map(|(text, ending)| {
                let mut text = text.clone();
                append(&mut text, separator, ending);
                text
            });
            texts = longer.collect();
        }
        Self { shapes: texts.into_iter().map(|text| Shape::Text(text.into())).collect(), taints }
    }

    #[must_use]
    pub(super) fn with_taints(mut self, taints: &Taints) -> Self {
        self.taints.add(taints);
        self
    }

    /// Lets it be `other` too.
    pub(super) fn add(&mut self, other: &Self) {
        // Data of unknown shape must not pass for the constant beside it.
        let is_bare_data = |value: &Self| value.shapes.is_empty() && !value.taints.is_empty();
        if is_bare_data(self) && other.texts().next().is_some()
            || is_bare_data(other) && self.texts().next().is_some()
        {
            self.add_shape(&Shape::Text(SmolStr::new_static(HOLE_TEXT)));
        }
        other.shapes.iter().for_each(|shape| self.add_shape(shape));
        self.taints.add(&other.taints);
    }

    fn add_shape(&mut self, shape: &Shape) {
        if self.shapes.len() < MOST_SHAPES {
            if !self.shapes.contains(shape) {
                self.shapes.push(shape.clone());
            }
        } else if let Shape::List(items) | Shape::Record(items) = shape {
            self.taints.add(&items.taints);
        }
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.shapes
            .iter()
            .filter_map(|shape| if let Shape::Text(text) = shape { Some(&**text) } else { None })
    }

    /// Never empty.
    pub(super) fn texts_or_hole(&self) -> SmallVec<[&str; 2]> {
        let mut texts: SmallVec<_> = self.texts().collect();
        if texts.is_empty() {
            texts.push(HOLE_TEXT);
        }
        texts
    }

    /// Its texts without holes.
    pub(super) fn constants(&self) -> impl Iterator<Item = &str> {
        self.texts().filter(|text| !text.contains(HOLE))
    }

    /// Each of its texts, changed.
    pub(super) fn map_texts(&self, change: impl Fn(&str) -> String) -> Self {
        let changed = self.texts().map(change).filter(|text| text.len() <= LONGEST_TEXT);
        Self {
            shapes: changed.map(|text| Shape::Text(text.into())).collect(),
            taints: self.all_taints(),
        }
    }

    /// The last list that it may be, which is the most complete where one was appended to.
    pub(super) fn as_list(&self) -> Option<&Items> {
        self.shapes
            .iter()
            .rev()
            .find_map(|shape| if let Shape::List(items) = shape { Some(&**items) } else { None })
    }

    /// Its items if it is a list, or else itself.
    pub(super) fn spread(&self) -> SmallVec<[Self; 2]> {
        match self.as_list() {
            Some(items) => {
                let more = (!self.taints.is_empty()).then(|| Self::tainted(self.taints.clone()));
                items.values().cloned().chain(more).collect()
            }
            None => SmallVec::from_elem(self.clone(), 1),
        }
    }

    /// Any of its items. A text's are its lines or a folder's paths, which it stands for itself.
    pub(super) fn element(&self) -> Self {
        let mut element = Self::tainted(self.taints.clone());
        for shape in &self.shapes {
            match shape {
                Shape::List(items) => items.values().for_each(|item| element.add(item)),
                Shape::Record(items) => element.taints.add(&items.taints),
                Shape::Text(_) | Shape::Library(_) | Shape::Connection(_) => {
                    element.add_shape(shape)
                }
                _ => {}
            }
        }
        element
    }

    /// With those of its items.
    pub(super) fn all_taints(&self) -> Taints {
        let mut all = self.taints.clone();
        for shape in &self.shapes {
            if let Shape::List(items) | Shape::Record(items) = shape {
                all.add(&items.taints);
            }
        }
        all
    }

    /// About how much work it is to copy or walk it.
    pub(super) fn weight(&self) -> usize {
        let weight = |shape: &Shape| match shape {
            Shape::Text(text) => 1 + text.len() / 256,
            Shape::List(items) | Shape::Record(items) => {
                1 + items.entries.len() / 8 + items.taints.len() / 8
            }
            _ => 1,
        };
        self.shapes.iter().map(weight).sum::<usize>() + self.taints.len()
    }
}

fn append(text: &mut String, separator: &str, ending: &str) {
    let ending = if text.len() + ending.len() > LONGEST_TEXT { HOLE_TEXT } else { ending };
    if text.len() <= LONGEST_TEXT {
        text.push_str(separator);
    }
    if ending != HOLE_TEXT || !text.ends_with(HOLE) {
        text.push_str(ending);
    }
}

/// A value holds data from a fact.
#[derive(Debug, Clone)]
pub(super) struct Taint {
    pub(super) source: FactId,
    /// Only a field, a line or a match of it.
    pub(super) is_part: bool,
    trail: Option<Rc<Trail>>,
}

/// The way that data came, from the last hop back.
#[derive(Debug)]
struct Trail {
    hop: Hop,
    length: usize,
    earlier: Option<Rc<Trail>>,
}

impl Taint {
    pub(super) fn key(&self) -> (FactId, bool) {
        (self.source, self.is_part)
    }

    pub(super) fn hops(&self) -> Vec<Hop> {
        let trail = std::iter::successors(self.trail.as_deref(), |trail| trail.earlier.as_deref());
        let mut hops: Vec<Hop> = trail.map(|trail| trail.hop.clone()).collect();
        hops.reverse();
        hops
    }
}

/// A set, sorted by [`Taint::key`]. Nearly all are empty.
#[derive(Debug, Clone, Default)]
pub(super) struct Taints(Option<Rc<[Taint]>>);

impl Taints {
    pub(super) fn from_fact(source: FactId) -> Self {
        Self(Some(Rc::new([Taint { source, is_part: false, trail: None }])))
    }

    pub(super) fn of_all<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut all = Self::default();
        values.into_iter().for_each(|value| all.add(&value.all_taints()));
        all
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Taint> {
        self.as_slice().iter()
    }

    fn as_slice(&self) -> &[Taint] {
        self.0.as_deref().unwrap_or_default()
    }

    pub(super) fn len(&self) -> usize {
        self.as_slice().len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        other
            .iter()
            .all(|taint| self.as_slice().binary_search_by_key(&taint.key(), Taint::key).is_ok())
    }

    /// Of two ways for the same data, the first is kept.
    pub(super) fn add(&mut self, other: &Self) {
        if self.is_empty() {
            *self = other.clone();
        } else if !self.covers(other) {
            *self = self.iter().chain(other.iter()).cloned().collect();
        }
    }

    #[must_use]
    pub(super) fn filtered(&self, keep: impl Fn(&Taint) -> bool) -> Self {
        self.iter().filter(|taint| keep(taint)).cloned().collect()
    }

    #[must_use]
    pub(super) fn as_parts(&self) -> Self {
        self.iter().map(|taint| Taint { is_part: true, ..taint.clone() }).collect()
    }

    /// The same data, one hop further.
    #[must_use]
    pub(super) fn through(&self, hop: impl FnOnce() -> Hop) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let hop = hop();
        let further = |taint: &Taint| {
            let length = taint.trail.as_ref().map_or(0, |trail| trail.length) + 1;
            if length > MOST_HOPS {
                return taint.clone();
            }
            let trail = Trail { hop: hop.clone(), length, earlier: taint.trail.clone() };
            Taint { trail: Some(Rc::new(trail)), ..*taint }
        };
        self.iter().map(further).collect()
    }
}

impl FromIterator<Taint> for Taints {
    fn from_iter<I: IntoIterator<Item = Taint>>(taints: I) -> Self {
        let mut taints = Vec::from_iter(taints);
        taints.sort_by_key(Taint::key);
        taints.dedup_by_key(|taint| taint.key());
        Self((!taints.is_empty()).then(|| taints.into()))
    }
}
