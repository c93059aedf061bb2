//! Expands a rope into the texts that it may be.
//!
//! `"curl " + {a, b} + {"", " -k", " -s"}` may be six texts. While there are few, all are listed.
//! Past that, the expansion is *widened* to a few texts in which every alternative appears at least
//! once, such as `curl a -k`, `curl b -s` and `curl a`.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Interpreter;
use super::heap::ObjectKind;
use super::ids::ObjectId;
use super::text::{BYTES_PER_STEP, append};
use super::value::{Shape, Value, ValueFlags};
use crate::Limit;
use crate::syntax::{HOLE_TEXT, ensure_stack};

/// The most bytes that all combinations together may take.
const MOST_BYTES: usize = 2 << 10;
/// The most bytes that all combinations may take for a path in a hidden folder.
const MOST_PATH_BYTES: usize = 128 << 10;
/// A combination costs this much besides its text.
const BYTES_PER_TEXT: usize = 32;
/// Among more alternatives than this, a part that is a sentence is taken as a hole.
const MOST_WITH_PROSE: usize = 3;
/// The most texts that `expanded_if_few` returns.
const FEW: usize = 12;
/// The most steps that `expanded_if_few` spends on building the grammar.
const STEPS_FOR_FEW: u64 = 500;
/// After this many steps of a widened expansion, each further alternative that could make a finding
/// becomes a text of its own.
const MOST_STEPS: u64 = 2_000;

/// What the texts are wanted for, which decides how many are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Any,
    Few,
    Path,
}

/// Ropes as a grammar without cycles. A nonterminal comes after all that it refers to.
#[derive(Default)]
struct Grammar {
    nonterminals: Vec<Nonterminal>,
    ropes: Vec<Production>,
    /// The index of each rope's production, or `None` while that is being built.
    known: FxHashMap<ObjectId, Option<usize>>,
    /// Whether some rope contains itself.
    is_recursive: bool,
    /// The step count at which building the grammar is given up.
    last_step: u64,
}

/// The alternatives for one part of a rope, or for the whole value.
struct Nonterminal {
    texts: Vec<SmolStr>,
    ropes: Vec<usize>,
    size: Size,
    /// How many of the texts a widened expansion has used.
    texts_done: usize,
    /// How many of the ropes a widened expansion has used in full.
    ropes_done: usize,
}

/// One rope, as the sequence of its parts.
struct Production {
    nonterminals: Vec<usize>,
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
    /// The value with texts in place of its ropes. A hole is among them if the value may be
    /// anything else.
    pub(super) fn expanded(&mut self, value: &Value) -> Value {
        self.expanded_for(value, Purpose::Any).unwrap_or_default()
    }

    /// Like [`Self::expanded`], but returns `None` if there are so many texts that the value is
    /// better taken to be any text.
    pub(super) fn expanded_if_few(&mut self, value: &Value) -> Option<Value> {
        self.expanded_for(value, Purpose::Few)
    }

    /// Like [`Self::expanded`], for the path of a file that is read. In a hidden folder it may take
    /// all parts together to recognise a key file, so there a combination that is left out is a
    /// gap.
    pub(super) fn expanded_path(&mut self, value: &Value) -> Value {
        self.expanded_for(value, Purpose::Path).unwrap_or_default()
    }

    fn expanded_for(&mut self, value: &Value, purpose: Purpose) -> Option<Value> {
        if value.only_text().is_some() {
            return Some(value.clone());
        }
        let mut grammar = Grammar {
            last_step: if purpose == Purpose::Few { self.steps + STEPS_FOR_FEW } else { u64::MAX },
            ..Grammar::default()
        };
        let root = self.add_nonterminal(value, false, &mut grammar);
        let Size { count, length } = grammar.nonterminals[root].size;
        if purpose == Purpose::Few && count > FEW || self.steps > grammar.last_step {
            return None;
        }
        let is_hidden = |text: &SmolStr| {
            text.split('/')
                .any(|part| part.len() > 1 && part.starts_with('.') && !part.starts_with(".."))
                && !text.contains(' ')
        };
        let needs_all = purpose == Purpose::Path
            && !grammar.is_recursive
            && grammar.nonterminals.iter().any(|nonterminal| {
                nonterminal.size.count > 1 && nonterminal.texts.iter().any(is_hidden)
            });
        let most_bytes = if needs_all { MOST_PATH_BYTES } else { MOST_BYTES };
        let mut flags = value.flags - ValueFlags::OPEN;
        let mut texts = Vec::new();
        if grammar.ropes.is_empty() {
            texts = std::mem::take(&mut grammar.nonterminals[root].texts);
        } else if count > 1
            && count.saturating_mul(length.saturating_add(BYTES_PER_TEXT)) <= most_bytes
        {
            texts.extend(grammar.every_text(root).into_iter().map(SmolStr::from));
            self.spend(count * (2 + length / BYTES_PER_STEP));
        } else {
            texts = self.widened_texts(&mut grammar, root, &mut flags);
            if needs_all && texts.len() < count {
                self.note_gap(Limit::Spelling);
            }
        }
        let others =
            value.shapes.iter().filter(|shape| !matches!(shape, Shape::Text(_) | Shape::Rope(_)));
        let shapes = texts.into_iter().map(Shape::Text).chain(others.cloned()).collect();
        Some(Value { shapes, taint: value.taint.clone(), flags })
    }

    /// Lists texts until every alternative of `root` has appeared in one, or the steps run out.
    /// Notes in `flags` if a text was truncated or a combination was left out.
    fn widened_texts(
        &mut self,
        grammar: &mut Grammar,
        root: usize,
        flags: &mut ValueFlags,
    ) -> Vec<SmolStr> {
        let mut texts: Vec<SmolStr> = Vec::new();
        let start = self.steps;
        while !grammar.is_done(root) && self.has_steps() {
            if self.steps - start > MOST_STEPS {
                for (index, nonterminal) in grammar.nonterminals.iter().enumerate() {
                    let alone = nonterminal.texts.iter().skip(nonterminal.texts_done);
                    texts.extend(
                        alone.filter(|text| index == root || self.is_relevant(text)).cloned(),
                    );
                }
                break;
            }
            let (mut text, mut steps) = (String::new(), 0);
            let is_whole = grammar.next_text(root, &mut text, &mut steps);
            self.spend(steps + text.len() / BYTES_PER_STEP);
            texts.push(text.into());
            if !is_whole {
                flags.insert(ValueFlags::TRUNCATED);
                break;
            }
        }
        if texts.len() < grammar.nonterminals[root].size.count || !grammar.is_done(root) {
            flags.insert(ValueFlags::WIDENED);
        }
        texts
    }

    /// Adds the alternatives of a value to the grammar, and returns their index.
    fn add_nonterminal(&mut self, value: &Value, is_a_part: bool, grammar: &mut Grammar) -> usize {
        let (mut texts, mut ropes) = (Vec::new(), Vec::new());
        let mut may_be_anything = value.flags.contains(ValueFlags::UNKNOWN);
        let mut pending = value.shapes.to_vec();
        let mut choices = Vec::new();
        // The latest rope comes first, since it tends to hold the others.
        while let Some(shape) = pending.pop() {
            match shape {
                Shape::Text(text) => texts.push(text),
                Shape::Rope(choice) if choices.contains(&choice) => {}
                Shape::Rope(choice) if self.heap.kind(choice) == ObjectKind::Choice => {
                    choices.push(choice);
                    pending.extend(
                        self.items(choice).iter().flat_map(|item| item.shapes.iter().cloned()),
                    );
                }
                Shape::Rope(rope) => {
                    ropes.extend(ensure_stack(|| self.add_production(rope, grammar)))
                }
                Shape::Library(_) | Shape::Connection(_) => may_be_anything = true,
                _ => {}
            }
            self.steps += 1;
        }
        // What a script may print is mostly messages, and expanding each into every command would
        // take long.
        if is_a_part && texts.len() + ropes.len() > MOST_WITH_PROSE {
            let count = texts.len();
            texts.retain(|text| {
                text.split(' ').nth(2).is_none() && !text.contains('\n') || self.is_relevant(text)
            });
            may_be_anything |= texts.len() < count;
        }
        // An address that the user can override is still the one that the package chose.
        may_be_anything |= value.flags.contains(ValueFlags::CONFIGURABLE)
            && !texts.iter().any(|text| text.contains("://"));
        if may_be_anything || texts.is_empty() && ropes.is_empty() {
            // The hole covers a number or an empty text, so those are dropped.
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
        grammar.nonterminals.push(Nonterminal { texts, ropes, size, texts_done: 0, ropes_done: 0 });
        grammar.nonterminals.len() - 1
    }

    /// Adds a rope to the grammar, and returns its index. Returns `None` within the rope itself, so
    /// a loop that adds to a text is expanded for one iteration.
    fn add_production(&mut self, rope: ObjectId, grammar: &mut Grammar) -> Option<usize> {
        if let Some(&known) = grammar.known.get(&rope) {
            grammar.is_recursive |= known.is_none();
            return known;
        }
        if self.steps > grammar.last_step {
            return None;
        }
        grammar.known.insert(rope, None);
        let nonterminals: Vec<_> =
            self.items(rope).iter().map(|part| self.add_nonterminal(part, true, grammar)).collect();
        let size = nonterminals
            .iter()
            .map(|&nonterminal| grammar.nonterminals[nonterminal].size)
            .fold(Size { count: 1, length: 0 }, Size::then);
        grammar.ropes.push(Production { nonterminals, size, is_done: false });
        grammar.known.insert(rope, Some(grammar.ropes.len() - 1));
        Some(grammar.ropes.len() - 1)
    }
}

impl Size {
    /// The size of a choice between the two.
    fn or(self, other: Self) -> Self {
        Self {
            count: self.count.saturating_add(other.count),
            length: self.length.max(other.length),
        }
    }

    /// The size of the two in sequence. Each part counts as at least a byte, so that a million
    /// empty parts are not taken to be short.
    fn then(self, other: Self) -> Self {
        Self {
            count: self.count.saturating_mul(other.count),
            length: self.length.saturating_add(other.length.max(1)),
        }
    }
}

impl Grammar {
    fn every_text(&self, nonterminal: usize) -> Vec<String> {
        let Nonterminal { texts, ropes, .. } = &self.nonterminals[nonterminal];
        let mut combinations: Vec<_> = texts.iter().map(SmolStr::to_string).collect();
        for &rope in ropes {
            let mut starts = vec![String::new()];
            for &part in &self.ropes[rope].nonterminals {
                let endings = ensure_stack(|| self.every_text(part));
                if let [ending] = &endings[..] {
                    for start in &mut starts {
                        append(start, ending);
                    }
                    continue;
                }
                let pairs = starts
                    .iter()
                    .flat_map(|start| endings.iter().map(move |ending| (start.clone(), ending)));
                starts = pairs
                    .map(|(mut text, ending)| {
                        append(&mut text, ending);
                        text
                    })
                    .collect();
            }
            combinations.append(&mut starts);
        }
        combinations
    }

    /// Whether each of the nonterminal's alternatives, however deep, has been used.
    fn is_done(&mut self, nonterminal: usize) -> bool {
        let Nonterminal { texts, ropes, texts_done, ropes_done, .. } =
            &mut self.nonterminals[nonterminal];
        *ropes_done +=
            ropes[*ropes_done..].iter().take_while(|&&rope| self.ropes[rope].is_done).count();
        *texts_done >= texts.len() && *ropes_done == ropes.len()
    }

    /// Appends to `text` a combination with as many unused alternatives as possible. Returns false
    /// if the text is too long.
    fn next_text(&mut self, nonterminal: usize, text: &mut String, steps: &mut usize) -> bool {
        const MOST_PARTS: usize = 1 << 20;
        *steps += 1;
        self.is_done(nonterminal);
        let Nonterminal { texts, ropes, texts_done, ropes_done, .. } =
            &mut self.nonterminals[nonterminal];
        let rope = match (ropes.get(*ropes_done), texts.last()) {
            (None, Some(last)) => {
                *texts_done += 1;
                return append(text, texts.get(*texts_done - 1).unwrap_or(last));
            }
            (Some(&rope), _) => rope,
            (None, None) => ropes[ropes.len() - 1],
        };
        let parts = self.ropes[rope].nonterminals.clone();
        let is_whole = *steps < MOST_PARTS
            && parts.iter().all(|&part| ensure_stack(|| self.next_text(part, text, steps)));
        self.ropes[rope].is_done = parts.iter().all(|&part| self.is_done(part));
        is_whole
    }
}
