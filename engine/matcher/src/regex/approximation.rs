//! An over-approximation of a pattern, which is walked as it stands and needs no compiling.
//!
//! An approximation matches wherever its pattern does, and in a few more places: it knows only the
//! first bytes of a large class, and most assertions always hold. `^key\w?(?!s)` with the flag `m`
//! becomes
//!
//! ```text
//! Byte(k)  Byte(e)  Byte(y)  Repeat(0..=1, Char(ASCII word byte, or a first byte of some letter))
//! ```
//!
//! which also matches in the middle of a line, and in `keys`. Every simplification drops a
//! condition or widens a set, so a text that the approximation does not match cannot match the
//! pattern. The one exception is [`ODD_CASE_FORMS`]: every pattern is run around each of those
//! characters.

use std::sync::Arc;

use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Look, Repetition};
use serde::{Deserialize, Serialize};

use super::bytes::ByteSet;

/// The long s and the Kelvin sign, which case-insensitive patterns match for `s` and `k`.
/// Approximations leave them out, which keeps those letters one byte long. So an approximation says
/// nothing about a match that holds one of these characters.
pub(super) const ODD_CASE_FORMS: [char; 2] = ['\u{17F}', '\u{212A}'];
/// A class with at most this many non-ASCII characters is spelled out, with a set for each of their
/// bytes.
const MAX_SPELLED_OUT: usize = 32;

/// A part of an approximation.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum PatternNode {
    Leaf(Leaf),
    Concat(Arc<[PatternNode]>),
    Alternation(Arc<[PatternNode]>),
    Repeat { node: Arc<PatternNode>, min: u32, max: u32 },
}

/// A node without children.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Leaf {
    /// One byte of the class.
    Byte(ByteClass),
    /// One character: an ASCII character of the first class, or another whose first byte is in the
    /// second class.
    Char(ByteClass, ByteClass),
    WordBoundary,
    TextStart,
}

/// A set of bytes, with an estimate of how often a byte of text is in it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct ByteClass {
    pub(super) bytes: ByteSet,
    pub(super) frequency: f32,
}

impl From<ByteSet> for ByteClass {
    fn from(bytes: ByteSet) -> Self {
        Self { bytes, frequency: bytes.frequency() }
    }
}

impl PatternNode {
    /// Every byte that the node can match.
    pub(super) fn alphabet(&self) -> ByteSet {
        match self {
            Self::Leaf(Leaf::Byte(class)) => class.bytes,
            Self::Leaf(Leaf::Char(ascii, _)) => ascii.bytes.union((0x80..=0xFF).collect()),
            Self::Leaf(_) => ByteSet::default(),
            Self::Concat(nodes) | Self::Alternation(nodes) => {
                nodes.iter().map(Self::alphabet).fold(ByteSet::default(), ByteSet::union)
            }
            Self::Repeat { node, .. } => node.alphabet(),
        }
    }
}

/// Approximates a pattern as a sequence of nodes. Without `keeps_assertions`, the result also holds
/// in any slice of a text.
pub(super) fn approximate(hir: &Hir, keeps_assertions: bool) -> Vec<PatternNode> {
    let mut nodes = Vec::new();
    push(hir, keeps_assertions, &mut nodes);
    nodes
}

fn push(hir: &Hir, keeps_assertions: bool, out: &mut Vec<PatternNode>) {
    let as_node = |hir| PatternNode::Concat(approximate(hir, keeps_assertions).into());
    match hir.kind() {
        HirKind::Literal(literal) => {
            out.extend(literal.0.iter().map(|&value| byte(ByteSet::from_iter([value]))))
        }
        HirKind::Class(Class::Bytes(class)) => {
            out.push(byte(class.iter().flat_map(|range| range.start()..=range.end()).collect()))
        }
        HirKind::Class(Class::Unicode(class)) => out.push(approximate_class(class)),
        HirKind::Look(Look::WordAscii) if keeps_assertions => {
            out.push(PatternNode::Leaf(Leaf::WordBoundary))
        }
        HirKind::Look(Look::Start) if keeps_assertions => {
            out.push(PatternNode::Leaf(Leaf::TextStart))
        }
        HirKind::Look(_) | HirKind::Empty => {}
        HirKind::Capture(_) | HirKind::Concat(_) => {
            for sub in hir.kind().subs() {
                push(sub, keeps_assertions, out);
            }
        }
        HirKind::Alternation(branches) => {
            out.push(PatternNode::Alternation(branches.iter().map(as_node).collect()))
        }
        HirKind::Repetition(repetition) => push_repetition(repetition, keeps_assertions, out),
    }
}

fn push_repetition(repetition: &Repetition, keeps_assertions: bool, out: &mut Vec<PatternNode>) {
    let min = repetition.min;
    let max = repetition.max.unwrap_or(u32::MAX);
    match &approximate(&repetition.sub, keeps_assertions)[..] {
        [only] => out.push(PatternNode::Repeat { node: only.clone().into(), min, max }),
        // Unrolling groups that hold groups would double the approximation at every level.
        several if has_repeated_group(&repetition.sub) => out.push(PatternNode::Repeat {
            node: PatternNode::Concat(several.into()).into(),
            min,
            max,
        }),
        several => {
            // With the group's last round unrolled, a point inside the group can be a trigger.
            let node = PatternNode::Concat(several.into()).into();
            let unrolled = min.min(1);
            out.push(PatternNode::Repeat { node, min: min - unrolled, max: max - unrolled });
            if unrolled > 0 {
                out.extend_from_slice(several);
            }
        }
    }
}

fn has_repeated_group(hir: &Hir) -> bool {
    let is_group = |sub: &Hir| {
        !matches!(sub.kind(), HirKind::Class(_)) && sub.properties().maximum_len() != Some(1)
    };
    matches!(hir.kind(), HirKind::Repetition(repetition) if is_group(&repetition.sub))
        || hir.kind().subs().iter().any(has_repeated_group)
}

fn byte(bytes: ByteSet) -> PatternNode {
    PatternNode::Leaf(Leaf::Byte(bytes.into()))
}

fn approximate_class(class: &ClassUnicode) -> PatternNode {
    let ranges = class
        .ranges()
        .iter()
        .filter(|range| range.len() > 1 || !ODD_CASE_FORMS.contains(&range.start()));
    let first_bytes: ByteSet =
        ranges.clone().flat_map(|range| utf8(range.start())[0]..=utf8(range.end())[0]).collect();
    let [ascii, non_ascii] = first_bytes.split_ascii();
    if non_ascii.is_empty() {
        return byte(ascii);
    }
    let members = ranges.flat_map(|range| range.start().max('\u{80}')..=range.end());
    let few: Vec<char> = members.take(MAX_SPELLED_OUT + 1).collect();
    let length = few[0].len_utf8();
    if few.len() > MAX_SPELLED_OUT || few.iter().any(|c| c.len_utf8() != length) {
        return PatternNode::Leaf(Leaf::Char(ascii.into(), non_ascii.into()));
    }
    let byte_nodes = (0..length).map(|index| byte(few.iter().map(|&c| utf8(c)[index]).collect()));
    let letters = PatternNode::Concat(byte_nodes.collect());
    if ascii.is_empty() {
        letters
    } else {
        PatternNode::Alternation([letters, PatternNode::Concat([byte(ascii)].into())].into())
    }
}

fn utf8(c: char) -> [u8; 4] {
    let mut bytes = [0; 4];
    c.encode_utf8(&mut bytes);
    bytes
}

/// What remains to be walked, the innermost part first.
#[derive(Clone, Copy)]
pub(super) enum Continuation<'a> {
    Done,
    Concat(&'a [PatternNode], &'a Continuation<'a>),
    Repeat { node: &'a PatternNode, min: u32, max: u32, then: &'a Continuation<'a> },
}

/// Tries every path through an approximation, until a path ends with `true`.
pub(super) trait Walker: Sized {
    /// How far one path has got.
    type Position: Copy;
    /// Whether sequences are walked from their end.
    const BACKWARDS: bool = false;

    /// Takes one step from the budget. Returns false once the walk has taken too long, which ends
    /// the walk with `true` and bounds its depth.
    fn has_steps_left(&mut self) -> bool;
    /// Goes on with `self.walk(rest, ..)` if the leaf allows.
    fn leaf(&mut self, leaf: &Leaf, rest: &Continuation<'_>, at: Self::Position) -> bool;
    /// Called when a path reaches the end of the approximation.
    fn end(&mut self, at: Self::Position) -> bool;

    fn walk(&mut self, rest: &Continuation<'_>, at: Self::Position) -> bool {
        match *rest {
            _ if !self.has_steps_left() => true,
            Continuation::Done => self.end(at),
            Continuation::Concat(nodes, then) => {
                let next = if Self::BACKWARDS { nodes.split_last() } else { nodes.split_first() };
                match next {
                    Some((node, others)) => {
                        self.enter(node, &Continuation::Concat(others, then), at)
                    }
                    None => self.walk(then, at),
                }
            }
            Continuation::Repeat { node, min, max, then } => {
                if min == 0 && self.walk(then, at) {
                    return true;
                }
                if max == 0 {
                    return false;
                }
                let later =
                    Continuation::Repeat { node, min: min.saturating_sub(1), max: max - 1, then };
                self.enter(node, &later, at)
            }
        }
    }

    #[inline]
    fn enter(&mut self, node: &PatternNode, then: &Continuation<'_>, at: Self::Position) -> bool {
        match node {
            PatternNode::Leaf(leaf) => self.leaf(leaf, then, at),
            PatternNode::Concat(nodes) => self.walk(&Continuation::Concat(nodes, then), at),
            PatternNode::Alternation(branches) => {
                branches.iter().any(|branch| self.enter(branch, then, at))
            }
            PatternNode::Repeat { node, min, max } => {
                self.walk(&Continuation::Repeat { node, min: *min, max: *max, then }, at)
            }
        }
    }
}
