//! Spells out the texts that a rope may be.
//!
//! `"curl " + {a, b} + {"", " -k", " -s"}` has six. While there are few, all are spelled. Past that the
//! spelling is *widened* to a few texts in which every alternative stands at least once, such as
//! `curl a -k`, `curl b -s` and `curl a`.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Interpreter;
use super::heap::{Kind, ObjectId};
use super::text::{BYTES_PER_STEP, append};
use super::value::{Marks, Shape, Value};
use crate::Limit;
use crate::syntax::{HOLE_TEXT, with_room_on_the_stack};

/// The most bytes that all combinations may take, in general and for a path.
const MOST_BYTES: usize = 2 << 10;
const MOST_PATH_BYTES: usize = 128 << 10;
/// A combination costs this much besides its text.
const BYTES_PER_TEXT: usize = 32;
/// Among more alternatives than this, a part that is a sentence is taken as a hole.
const MOST_WITH_PROSE: usize = 3;
const FEW: usize = 12;
const STEPS_FOR_FEW: u64 = 500;
/// After this many steps of a widened spelling, each further alternative that could make a finding stands alone.
const MOST_STEPS: u64 = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Any,
    Few,
    Path,
}

/// Ropes as a grammar without cycles. A slot comes after all that it refers to.
#[derive(Default)]
struct Grammar {
    slots: Vec<Slot>,
    ropes: Vec<Rope>,
    /// `None` for a rope that is being read.
    known: FxHashMap<ObjectId, Option<usize>>,
    /// Some rope holds itself.
    is_endless: bool,
    /// When reading is given up.
    last_step: u64,
}

/// One part of a rope, or the whole value.
struct Slot {
    texts: Vec<SmolStr>,
    ropes: Vec<usize>,
    size: Size,
    /// How many of its texts, and of its ropes, a widened spelling is done with.
    texts_done: usize,
    ropes_done: usize,
}

struct Rope {
    slots: Vec<usize>,
    size: Size,
    is_done: bool,
}

/// How many texts something may be, and the length of the longest.
#[derive(Clone, Copy)]
struct Size {
    count: usize,
    length: usize,
}

impl Interpreter<'_> {
    /// With texts in place of its ropes, and a hole among them if it may be anything else.
    pub(super) fn spelled(&mut self, value: &Value) -> Value {
        self.spelled_as(value, Purpose::Any).unwrap_or_default()
    }

    /// `None` if it may be so many texts that it is better taken to be any.
    pub(super) fn spelled_if_few(&mut self, value: &Value) -> Option<Value> {
        self.spelled_as(value, Purpose::Few)
    }

    /// The same for the path of a file that is read. In a hidden folder it may take all parts together to
    /// tell a key file, so there a combination that is left out is a gap.
    pub(super) fn spelled_path(&mut self, value: &Value) -> Value {
        self.spelled_as(value, Purpose::Path).unwrap_or_default()
    }

    fn spelled_as(&mut self, value: &Value, purpose: Purpose) -> Option<Value> {
        if value.only_text().is_some() {
            return Some(value.clone());
        }
        let mut grammar = Grammar {
            last_step: if purpose == Purpose::Few { self.steps + STEPS_FOR_FEW } else { u64::MAX },
            ..Grammar::default()
        };
        let root = self.read_slot(value, false, &mut grammar);
        let Size { count, length } = grammar.slots[root].size;
        if purpose == Purpose::Few && count > FEW || self.steps > grammar.last_step {
            return None;
        }
        let is_hidden = |text: &SmolStr| {
            text.split('/')
                .any(|part| part.len() > 1 && part.starts_with('.') && !part.starts_with(".."))
                && !text.contains(' ')
        };
        let needs_all = purpose == Purpose::Path
            && !grammar.is_endless
            && grammar
                .slots
                .iter()
                .any(|slot| slot.size.count > 1 && slot.texts.iter().any(is_hidden));
        let most_bytes = if needs_all { MOST_PATH_BYTES } else { MOST_BYTES };
        let mut marks = value.marks - Marks::OPEN;
        let mut texts = Vec::new();
        if grammar.ropes.is_empty() {
            texts = std::mem::take(&mut grammar.slots[root].texts);
        } else if count > 1
            && count.saturating_mul(length.saturating_add(BYTES_PER_TEXT)) <= most_bytes
        {
            texts.extend(grammar.every_text(root).into_iter().map(SmolStr::from));
            self.spend(count * (2 + length / BYTES_PER_STEP));
        } else {
            let start = self.steps;
            while !grammar.is_done(root) && self.has_steps() {
                if self.steps - start > MOST_STEPS {
                    for (index, slot) in grammar.slots.iter().enumerate() {
                        let alone = slot.texts.iter().skip(slot.texts_done);
                        texts.extend(
                            alone.filter(|text| index == root || self.is_telling(text)).cloned(),
                        );
                    }
                    break;
                }
                let (mut text, mut steps) = (String::new(), 0);
                let is_whole = grammar.next_text(root, &mut text, &mut steps);
                marks.set(Marks::CUT, !is_whole || marks.contains(Marks::CUT));
                self.spend(steps + text.len() / BYTES_PER_STEP);
                texts.push(text.into());
                if !is_whole {
                    break;
                }
            }
            marks.set(
                Marks::WIDENED,
                texts.len() < count || !grammar.is_done(root) || marks.contains(Marks::WIDENED),
            );
            if needs_all && texts.len() < count {
                self.note_gap(Limit::Spelling);
            }
        }
        let others =
            value.shapes.iter().filter(|it| !matches!(it, Shape::Text(_) | Shape::Rope(_)));
        let shapes = texts.into_iter().map(Shape::Text).chain(others.cloned()).collect();
        Some(Value { shapes, labels: value.labels.clone(), marks })
    }

    fn read_slot(&mut self, value: &Value, is_a_part: bool, grammar: &mut Grammar) -> usize {
        let (mut texts, mut ropes) = (Vec::new(), Vec::new());
        let mut is_open = value.marks.contains(Marks::UNKNOWN);
        let mut pending = value.shapes.to_vec();
        let mut choices = Vec::new();
        // The latest rope comes first, since it tends to hold the others.
        while let Some(shape) = pending.pop() {
            match shape {
                Shape::Text(text) => texts.push(text),
                Shape::Rope(choice) if choices.contains(&choice) => {}
                Shape::Rope(choice) if self.heap.kind(choice) == Kind::Choice => {
                    choices.push(choice);
                    pending.extend(
                        self.items(choice).iter().flat_map(|item| item.shapes.iter().cloned()),
                    );
                }
                Shape::Rope(rope) => {
                    ropes.extend(with_room_on_the_stack(|| self.read_rope(rope, grammar)))
                }
                Shape::Library(_) | Shape::Connection(_) => is_open = true,
                _ => {}
            }
            self.steps += 1;
        }
        // What a script may print is mostly messages, and spelling each into every command would take long.
        if is_a_part && texts.len() + ropes.len() > MOST_WITH_PROSE {
            let count = texts.len();
            texts.retain(|text| {
                text.split(' ').nth(2).is_none() && !text.contains('\n') || self.is_telling(text)
            });
            is_open |= texts.len() < count;
        }
        // An address that the user can override is still the one that the package chose.
        is_open |=
            value.marks.contains(Marks::SETTING) && !texts.iter().any(|it| it.contains("://"));
        if is_open || texts.is_empty() && ropes.is_empty() {
            // A hole stands for a number, or for nothing, as well as those do themselves.
            texts.retain(|text| {
                text != HOLE_TEXT && !text.bytes().all(|byte| byte.is_ascii_digit())
            });
            texts.push(SmolStr::new_static(HOLE_TEXT));
        }
        self.spend(2);
        let sizes = texts.iter().map(|text| Size { count: 1, length: text.len() });
        let size = sizes
            .chain(ropes.iter().map(|&rope| grammar.ropes[rope].size))
            .fold(Size { count: 0, length: 0 }, Size::or);
        grammar.slots.push(Slot { texts, ropes, size, texts_done: 0, ropes_done: 0 });
        grammar.slots.len() - 1
    }

    /// `None` within the rope itself: of a loop that adds to a text, one round is spelled.
    fn read_rope(&mut self, rope: ObjectId, grammar: &mut Grammar) -> Option<usize> {
        if let Some(&known) = grammar.known.get(&rope) {
            grammar.is_endless |= known.is_none();
            return known;
        } else if self.steps > grammar.last_step {
            return None;
        }
        grammar.known.insert(rope, None);
        let slots =
            Vec::from_iter(self.items(rope).iter().map(|part| self.read_slot(part, true, grammar)));
        let size = slots
            .iter()
            .map(|&slot| grammar.slots[slot].size)
            .fold(Size { count: 1, length: 0 }, Size::then);
        grammar.ropes.push(Rope { slots, size, is_done: false });
        grammar.known.insert(rope, Some(grammar.ropes.len() - 1));
        Some(grammar.ropes.len() - 1)
    }
}

impl Size {
    fn or(self, other: Self) -> Self {
        Self {
            count: self.count.saturating_add(other.count),
            length: self.length.max(other.length),
        }
    }

    /// Each part counts for a byte, so that a million empty ones are not taken to be short.
    fn then(self, other: Self) -> Self {
        Self {
            count: self.count.saturating_mul(other.count),
            length: self.length.saturating_add(other.length.max(1)),
        }
    }
}

impl Grammar {
    fn every_text(&self, slot: usize) -> Vec<String> {
        let Slot { texts, ropes, .. } = &self.slots[slot];
        let mut all = Vec::from_iter(texts.iter().map(SmolStr::to_string));
        for &rope in ropes {
            let mut starts = vec![String::new()];
            for &part in &self.ropes[rope].slots {
                let endings = with_room_on_the_stack(|| self.every_text(part));
                if let [ending] = &endings[..] {
                    starts.iter_mut().for_each(|start| _ = append(start, ending));
                    continue;
                }
                let pairs = starts
                    .iter()
                    .flat_map(|start| endings.iter().map(move |ending| (start.clone(), ending)));
                starts = Vec::from_iter(pairs.map(|(mut text, ending)| {
                    append(&mut text, ending);
                    text
                }));
            }
            all.append(&mut starts);
        }
        all
    }

    /// Whether each of the slot's alternatives, however deep, has been spelled.
    fn is_done(&mut self, slot: usize) -> bool {
        let Slot { texts, ropes, texts_done, ropes_done, .. } = &mut self.slots[slot];
        *ropes_done +=
            ropes[*ropes_done..].iter().take_while(|&&rope| self.ropes[rope].is_done).count();
        *texts_done >= texts.len() && *ropes_done == ropes.len()
    }

    /// Adds a text with as many alternatives as it can that have not been spelled. False if it is too long.
    fn next_text(&mut self, slot: usize, text: &mut String, steps: &mut usize) -> bool {
        const MOST_PARTS: usize = 1 << 20;
        *steps += 1;
        self.is_done(slot);
        let Slot { texts, ropes, texts_done, ropes_done, .. } = &mut self.slots[slot];
        let rope = match (ropes.get(*ropes_done), texts.last()) {
            (None, Some(last)) => {
                *texts_done += 1;
                return append(text, texts.get(*texts_done - 1).unwrap_or(last));
            }
            (Some(&rope), _) => rope,
            (None, None) => ropes[ropes.len() - 1],
        };
        let parts = self.ropes[rope].slots.clone();
        let is_whole = *steps < MOST_PARTS
            && parts
                .iter()
                .all(|&part| with_room_on_the_stack(|| self.next_text(part, text, steps)));
        self.ropes[rope].is_done = parts.iter().all(|&part| self.is_done(part));
        is_whole
    }
}
