//! Abstract values: what a value may be, and which taint it carries.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::ids::{ClosureId, ObjectId};
use super::names::NameId;
use super::set::Set;
use super::taint::{Features, Taint};
use crate::syntax::{HOLE_TEXT, has_hole};
use crate::{FactId, Language};

/// All that is known of a value. The default is no value at all, such as `None`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Value {
    pub(super) shapes: Set<Shape>,
    /// The taint of the value itself. What an object holds has its own taint.
    pub(super) taint: Taint,
    pub(super) flags: ValueFlags,
}

/// One thing that a value may be, or be part of. Texts and ropes sort first, and `Value::texts`
/// relies on that.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Shape {
    /// A text, with a [`HOLE`](crate::syntax::HOLE) for each part that is not constant.
    Text(SmolStr),
    /// A text whose parts have alternatives. It is expanded only where that matters.
    Rope(ObjectId),
    Object(ObjectId),
    Function(ClosureId),
    /// A method with the object that it was taken from.
    Method(ClosureId, ObjectId),
    /// A promise's `resolve`, which puts its argument into this object.
    Resolver(ObjectId),
    /// A member of a library, or the result of calling one.
    Library(NameId),
    /// A client that was made to talk to this address.
    Client(SmolStr),
    /// The whole environment, whose source is this fact.
    Environment(FactId),
    /// A file that is open to write.
    File(SmolStr),
    /// A connection. What is written to it reaches this fact.
    Connection(FactId),
    /// A process that runs what is written to it.
    Interpreter(Option<Language>),
}

bitflags::bitflags! {
    /// What is known of a value besides its shapes and its taint.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub(super) struct ValueFlags: u8 {
        /// The value may be anything besides its shapes.
        const UNKNOWN = 1;
        /// The user may set the value to anything.
        const CONFIGURABLE = 1 << 1;
        /// The value was decoded from a constant.
        const DECODED = 1 << 2;
        /// The value is longer than its expanded text.
        const TRUNCATED = 1 << 3;
        /// The value is an argument that may be missing, or a shell's variable that may still be
        /// the environment's.
        const UNSET = 1 << 4;
        /// The argument is tainted. This flag replaces the taint itself when calls are compared.
        const TAINTED = 1 << 5;
        /// The value is a request that is still to be sent.
        const PREPARED = 1 << 6;
        /// The value's texts have every alternative of its parts, but not every combination.
        const WIDENED = 1 << 7;
    }
}

impl ValueFlags {
    /// The flags that a text passes on to another text that is made from it.
    pub(super) const INHERITED: Self = Self::DECODED.union(Self::TRUNCATED).union(Self::WIDENED);
    /// The flags that let a value be something besides its shapes.
    pub(super) const OPEN: Self = Self::UNKNOWN.union(Self::CONFIGURABLE);
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        Self { shapes: Set::One(shape), ..Self::default() }
    }
}

impl FromIterator<Shape> for Value {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Self {
        Self { shapes: shapes.into_iter().collect(), ..Self::default() }
    }
}

impl Value {
    pub(super) fn text(text: impl AsRef<str>) -> Self {
        Shape::Text(SmolStr::new(text)).into()
    }

    pub(super) fn from_flags(flags: ValueFlags) -> Self {
        Self { flags, ..Self::default() }
    }

    pub(super) fn unknown() -> Self {
        Self::from_flags(ValueFlags::UNKNOWN)
    }

    /// An unknown value with this taint.
    pub(super) fn tainted(taint: Taint) -> Self {
        Self { taint, ..Self::unknown() }
    }

    /// A value that may be any of `values`.
    pub(super) fn join_all<'a>(values: impl IntoIterator<Item = &'a Self>) -> Self {
        const FEW: usize = 8;
        let mut values = values.into_iter();
        let mut joined = Self::default();
        for value in values.by_ref().take(FEW) {
            joined.join(value);
        }
        // Sorting once is quicker than inserting thousands.
        let more: Vec<_> = values.collect();
        if more.is_empty() {
            return joined;
        }
        joined.shapes.join(&Set::union_of(more.iter().map(|value| &value.shapes)));
        joined.taint.join(&Set::union_of(more.iter().map(|value| &value.taint)));
        joined.flags.extend(more.iter().map(|value| value.flags));
        joined
    }

    /// Lets the value be `other` too. Returns whether it has grown.
    pub(super) fn join(&mut self, other: &Self) -> bool {
        let has_new_flags = !self.flags.contains(other.flags);
        self.flags |= other.flags;
        self.shapes.join(&other.shapes) | self.taint.join(&other.taint) | has_new_flags
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        self.shapes.covers(&other.shapes) && self.taint.covers(&other.taint)
    }

    /// The join of the value and `other`.
    #[must_use]
    pub(super) fn or(mut self, other: &Self) -> Self {
        self.join(other);
        self
    }

    #[must_use]
    pub(super) fn with_taint(mut self, taint: &Taint) -> Self {
        self.taint.join(taint);
        self
    }

    #[must_use]
    pub(super) fn with_features(mut self, features: Features) -> Self {
        self.taint = self.taint.with_features(features);
        self
    }

    #[must_use]
    pub(super) fn without_taint(&self) -> Self {
        Self { shapes: self.shapes.clone(), taint: Taint::Empty, flags: self.flags }
    }

    /// The value with only those shapes for which `keep` holds. Its taint and flags stay.
    #[must_use]
    pub(super) fn filter_shapes(&self, keep: impl Fn(&Shape) -> bool) -> Self {
        if self.shapes.iter().all(&keep) {
            return self.clone();
        }
        let shapes = self.shapes.iter().filter(|shape| keep(shape)).cloned().collect();
        Self { shapes, taint: self.taint.clone(), flags: self.flags }
    }

    /// The value without these objects among its shapes.
    #[must_use]
    pub(super) fn without_objects(&self, objects: &[ObjectId]) -> Self {
        self.filter_shapes(
            |shape| !matches!(shape, Shape::Object(object) if objects.contains(object)),
        )
    }

    pub(super) fn is_nothing(&self) -> bool {
        self.shapes.is_empty() && self.taint.is_empty() && !self.flags.intersects(ValueFlags::OPEN)
    }

    pub(super) fn has(&self, is_wanted: impl Fn(&Shape) -> bool) -> bool {
        self.shapes.iter().any(is_wanted)
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Object(object) => Some(*object),
            _ => None,
        })
    }

    /// The value's plain texts. Those of its ropes are missing, unless the value was expanded.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.shapes.iter().map_while(|shape| match shape {
            Shape::Text(text) => Some(&**text),
            _ => None,
        })
    }

    /// The value's plain texts, or a single hole if it has none.
    pub(super) fn texts_or_hole(&self) -> SmallVec<[&str; 2]> {
        let mut texts: SmallVec<_> = self.texts().collect();
        if texts.is_empty() {
            texts.push(HOLE_TEXT);
        }
        texts
    }

    /// The value's texts that have no holes.
    pub(super) fn constants(&self) -> impl Iterator<Item = &str> {
        self.texts().filter(|text| !has_hole(text))
    }

    /// The value's only text, which is a hole if it has no text at all. Returns `None` if it has
    /// alternatives.
    pub(super) fn only_text(&self) -> Option<&str> {
        match &self.shapes[..] {
            [Shape::Text(text)] if !self.flags.intersects(ValueFlags::OPEN) => Some(text),
            [Shape::Text(_) | Shape::Rope(_), ..] => None,
            _ => Some(HOLE_TEXT),
        }
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.shapes.first(), Some(Shape::Text(_) | Shape::Rope(_)))
    }

    /// Applies `change` to each plain text, and drops the other shapes.
    pub(super) fn map_texts(&self, change: impl Fn(&str) -> String) -> Self {
        let shapes: Set<_> = self.texts().map(|text| Shape::Text(change(text).into())).collect();
        let flags = if shapes.is_empty() { self.flags | ValueFlags::UNKNOWN } else { self.flags };
        Self { shapes, taint: self.taint.clone(), flags }
    }

    /// Roughly how many steps it takes to walk the value.
    pub(super) fn weight(&self) -> usize {
        self.shapes.len() + self.taint.len()
    }
}

impl Shape {
    pub(super) fn is_own_callable(&self) -> bool {
        matches!(self, Self::Function(_) | Self::Method(..) | Self::Resolver(_))
    }

    /// Whether the shape is a client, a file, a connection or a process. The members of such a
    /// handle lead to the same sink.
    pub(super) fn is_a_handle(&self) -> bool {
        matches!(self, Self::Client(_) | Self::File(_) | Self::Connection(_) | Self::Interpreter(_))
    }
}
