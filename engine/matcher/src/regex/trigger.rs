//! Extracts a pattern's inner literals, at the rare points that every match passes through.
//!
//! A match of `\w+ (chmod|chown) -R` could start anywhere, but every match has `chmod -R` or
//! `chown -R`, and prose seldom does. Those two are the literals of the pattern's trigger. Where
//! branches have nothing rare in common, each gets a trigger of its own. A trigger's *cost* is the
//! expected number of candidates for each byte of text.

use super::approximation::{ByteClass, Continuation, Leaf, PatternNode, Walker};
use super::confirm::may_match;
use super::literal::{Literal, WIDTH};
use serde::{Deserialize, Serialize};

/// How many nodes a trigger keeps on each side. Leaving out the rest only confirms more candidates.
const CONTEXT_NODES: usize = 64;
const MAX_LITERALS: usize = 48;
const FEW_LITERALS: usize = 3;
const MAX_STEPS: usize = 1_500;
/// Past this many candidates a byte, running the pattern is cheaper than confirming them.
const MAX_COST: f32 = 0.03;
/// What it costs the searcher to hold one more literal.
const COST_PER_LITERAL: f32 = 4e-6;
/// What a literal costs for each byte by which it is shorter than [`WIDTH`].
const COST_PER_MISSING_BYTE: f32 = 6e-6;
/// Below this cost, looking for a better trigger takes more than it could save.
const SMALL_COST: f32 = 2e-5;

/// A point in a pattern at which the text must go on with one of a few literals.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Trigger {
    /// The literals are not stored, since only building the searcher needs them.
    #[serde(skip)]
    pub(super) literals: Vec<Literal>,
    /// The approximation near the trigger, narrowed to the branches that lead through it.
    nodes: Vec<PatternNode>,
    /// The index in `nodes` of the first node after the trigger.
    position: usize,
}

impl Trigger {
    /// Chooses triggers so that every match passes through at least one. Returns `None` if the
    /// pattern has no usable triggers.
    pub(super) fn choose(nodes: &[PatternNode]) -> Option<Vec<Self>> {
        let (_, triggers) = cheapest_triggers(&[], nodes, &[], MAX_COST)?;
        Some(triggers)
    }

    /// Returns false only if no match passes through this trigger at `at`.
    pub(super) fn may_match_at(&self, text: &[u8], at: usize, budget: &mut usize) -> bool {
        let (before, after) = self.nodes.split_at(self.position);
        may_match::<false>(after, text, at, budget) && may_match::<true>(before, text, at, budget)
    }
}

/// The cheapest triggers within `nodes` and their cost, if that is less than `max_cost`. `before`
/// and `after` are the parts of the pattern around `nodes`.
fn cheapest_triggers(
    before: &[&[PatternNode]],
    nodes: &[PatternNode],
    after: &[&[PatternNode]],
    mut max_cost: f32,
) -> Option<(f32, Vec<Trigger>)> {
    let mut best = None;
    let mut from_here = [&[nodes], after].concat();
    for (index, node) in nodes.iter().enumerate() {
        from_here[0] = &nodes[index..];
        let mut found = prefix_literals(&from_here, max_cost).map(|(cost, literals)| {
            let earlier = before.iter().copied().flatten().chain(&nodes[..index]);
            let mut near: Vec<PatternNode> = earlier.rev().take(CONTEXT_NODES).cloned().collect();
            near.reverse();
            let position = near.len();
            near.extend(from_here.iter().copied().flatten().take(CONTEXT_NODES).cloned());
            (cost, vec![Trigger { literals, nodes: near, position }])
        });
        if let Some((cost, _)) = &found {
            max_cost = *cost;
        }
        // Each branch may have a rare point of its own further in.
        if let PatternNode::Alternation(branches) = node
            && max_cost > SMALL_COST
        {
            let before = [before, &[&nodes[..index]]].concat();
            let after = [&[&nodes[index + 1..]], after].concat();
            found = cheapest_per_branch(&before, branches, &after, max_cost).or(found);
        }
        if let Some((cost, triggers)) = found {
            max_cost = cost;
            best = Some((cost, triggers));
        }
        if max_cost <= SMALL_COST {
            break;
        }
    }
    best
}

/// The cheapest triggers of every branch and their total cost, if that is less than `max_cost`.
fn cheapest_per_branch(
    before: &[&[PatternNode]],
    branches: &[PatternNode],
    after: &[&[PatternNode]],
    max_cost: f32,
) -> Option<(f32, Vec<Trigger>)> {
    let mut total = 0.0;
    let mut triggers = Vec::new();
    for branch in branches {
        let PatternNode::Concat(branch) = branch else { return None };
        let (cost, found) = cheapest_triggers(before, branch, after, max_cost - total)?;
        total += cost;
        triggers.extend(found);
    }
    Some((total, triggers))
}

/// The literals with which the concatenated `parts` can begin and their cost, if that is less than
/// `max_cost`. The literals are shortened where long ones would be too many.
fn prefix_literals(parts: &[&[PatternNode]], mut max_cost: f32) -> Option<(f32, Vec<Literal>)> {
    fn walk_parts(
        parts: &[&[PatternNode]],
        then: &Continuation<'_>,
        extractor: &mut LiteralExtractor,
    ) -> bool {
        match parts.split_last() {
            Some((last, others)) => {
                walk_parts(others, &Continuation::Concat(last, then), extractor)
            }
            None => extractor.walk(then, 0),
        }
    }
    let mut best = None;
    for width in [WIDTH, 5, 3, 2] {
        let mut extractor = LiteralExtractor {
            width,
            path: Default::default(),
            literals: Vec::new(),
            cost: 0.0,
            max_cost,
            steps_left: MAX_STEPS,
        };
        let is_complete = !walk_parts(parts, &Continuation::Done, &mut extractor);
        let are_few = extractor.literals.len() <= FEW_LITERALS && extractor.steps_left > 0;
        if is_complete {
            max_cost = extractor.cost;
            best = Some((extractor.cost, extractor.literals));
        }
        // Shorter literals can only be cheaper by being fewer.
        if are_few {
            break;
        }
    }
    best
}

/// Lists the literals with which an approximation can begin. Its walk ends with `true` when the
/// literals are too many, or cost too much.
struct LiteralExtractor {
    width: usize,
    /// The bytes of the literal that is being built.
    path: [ByteClass; WIDTH],
    literals: Vec<Literal>,
    cost: f32,
    max_cost: f32,
    steps_left: usize,
}

impl LiteralExtractor {
    fn extend(&mut self, class: &ByteClass, rest: &Continuation<'_>, length: usize) -> bool {
        self.path[length] = *class;
        if class.bytes.is_empty() {
            false
        } else if length + 1 == self.width {
            self.end(length + 1)
        } else {
            self.walk(rest, length + 1)
        }
    }
}

impl Walker for LiteralExtractor {
    type Position = usize;

    fn has_steps_left(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn leaf(&mut self, leaf: &Leaf, rest: &Continuation<'_>, length: usize) -> bool {
        match leaf {
            Leaf::Byte(class) => self.extend(class, rest, length),
            // The length of a non-ASCII character is not known, so the literal ends with its first
            // byte.
            Leaf::Char(ascii, non_ascii) => {
                self.extend(non_ascii, &Continuation::Done, length)
                    || self.extend(ascii, rest, length)
            }
            Leaf::WordBoundary | Leaf::TextStart => self.walk(rest, length),
        }
    }

    fn end(&mut self, length: usize) -> bool {
        let literal = &self.path[..length];
        // Spaces come in runs, so four in a row are far commoner than their product says.
        let frequency: f32 = if literal.iter().all(|class| class.bytes.contains(b' ')) {
            MAX_COST
        } else {
            literal.iter().map(|class| class.frequency).product()
        };
        self.cost += frequency + COST_PER_LITERAL + COST_PER_MISSING_BYTE * (WIDTH - length) as f32;
        let is_too_much = self.cost >= self.max_cost || self.literals.len() >= MAX_LITERALS;
        if !is_too_much {
            self.literals.push(self.path[..length].into());
        }
        is_too_much
    }
}
