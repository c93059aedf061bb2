//! Chooses the literals that a pattern cannot match without.

use std::sync::OnceLock;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::pool::Pool;
use regex_automata::{Anchored, Input};
use regex_syntax::hir::literal::{Extractor, Seq};
use regex_syntax::hir::{
    Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Repetition,
};

const MOST_LITERALS: usize = 128;
const LONGEST_LITERAL: usize = 8;
/// Past this many candidates a byte, running the pattern is cheaper than probing.
const WORST_FREQUENCY: f64 = 0.02;
/// A probe that has not failed after this many bytes counts as a success, which keeps probing linear.
const PROBE_BYTES: usize = 128;

/// The tail of a pattern, from the point where it must begin with one of some literals.
#[derive(Debug)]
pub(super) struct Anchor {
    literals: Seq,
    tail: Hir,
    probe: OnceLock<Option<Probe>>,
}

#[derive(Debug)]
struct Probe {
    dfa: DFA,
    caches: Pool<Option<Cache>>,
}

impl Anchor {
    /// Anchors of which every match passes through at least one, if there are usable ones.
    pub(super) fn all_of(pattern: &Hir) -> Option<Vec<Self>> {
        match pattern.kind() {
            HirKind::Capture(group) => Self::all_of(&group.sub),
            HirKind::Alternation(branches) => {
                let anchors: Option<Vec<_>> = branches.iter().map(Self::all_of).collect();
                Some(anchors?.into_iter().flatten().collect())
            }
            _ => {
                let mut parts = Vec::new();
                flatten(pattern, &mut parts);
                Self::rarest(&parts).map(|anchor| vec![anchor])
            }
        }
    }

    fn rarest(parts: &[&Hir]) -> Option<Self> {
        let mut extractor = Extractor::new();
        extractor.limit_total(MOST_LITERALS).limit_literal_len(LONGEST_LITERAL);
        let prefixes: Vec<Seq> =
            parts.iter().map(|part| extractor.extract(&lowered(part))).collect();
        let options = (0..parts.len()).filter_map(|from| {
            let literals = joined(&prefixes[from..]);
            Some((frequency(&literals)?, from, literals))
        });
        let (frequency, from, literals) = options.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (frequency <= WORST_FREQUENCY).then(|| {
            let tail = Hir::concat(parts[from..].iter().map(|&part| part.clone()).collect());
            Self { literals, tail, probe: OnceLock::new() }
        })
    }

    /// In lower case.
    pub(super) fn literals(&self) -> impl Iterator<Item = &[u8]> {
        self.literals.literals().into_iter().flatten().map(|literal| literal.as_bytes())
    }

    /// False only if the tail certainly does not match at `at`.
    pub(super) fn may_match_at(&self, text: &[u8], at: usize) -> bool {
        let probe = self.probe.get_or_init(|| Probe::new(&self.tail));
        probe.as_ref().and_then(|probe| probe.run(text, at)).unwrap_or(true)
    }
}

impl Probe {
    fn new(tail: &Hir) -> Option<Self> {
        let config = thompson::Config::new()
            .utf8(false)
            .which_captures(thompson::WhichCaptures::None)
            .nfa_size_limit(Some(1 << 20));
        let nfa =
            thompson::Compiler::new().configure(config).build_from_hir(&loosened(tail)).ok()?;
        let config = DFA::config().unicode_word_boundary(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        Some(Self { dfa, caches: Pool::new(|| None) })
    }

    /// `None` if the automaton cannot tell.
    fn run(&self, text: &[u8], at: usize) -> Option<bool> {
        let mut cache = self.caches.get();
        let cache = cache.get_or_insert_with(|| self.dfa.create_cache());
        let input = Input::new(text).range(at..).anchored(Anchored::Yes);
        let mut state = self.dfa.start_state_forward(cache, &input).ok()?;
        for &byte in text[at..].iter().take(PROBE_BYTES) {
            state = self.dfa.next_state(cache, state, byte).ok()?;
            if state.is_dead() {
                return Some(false);
            } else if state.is_match() || state.is_quit() {
                break;
            }
        }
        None
    }
}

fn flatten<'a>(hir: &'a Hir, parts: &mut Vec<&'a Hir>) {
    match hir.kind() {
        HirKind::Concat(subs) => subs.iter().for_each(|sub| flatten(sub, parts)),
        HirKind::Capture(group) => flatten(&group.sub, parts),
        _ => parts.push(hir),
    }
}

/// The prefixes of several parts in a row, grown for as long as they stay few and short.
fn joined(prefixes: &[Seq]) -> Seq {
    let mut literals = prefixes[0].clone();
    for next in &prefixes[1..] {
        let is_few = literals.max_cross_len(next).is_some_and(|count| count <= MOST_LITERALS);
        if !is_few || literals.is_inexact() || literals.min_literal_len() >= Some(LONGEST_LITERAL) {
            break;
        }
        literals.cross_forward(&mut next.clone());
    }
    literals.make_inexact();
    literals.keep_first_bytes(LONGEST_LITERAL);
    literals.sort();
    literals.dedup();
    literals
}

/// A guess at how often a position in prose starts one of the literals.
fn frequency(literals: &Seq) -> Option<f64> {
    let of_byte = |byte: &u8| match byte {
        b'a'..=b'z' | b' ' => 0.15,
        b'0'..=b'9' | 0x80.. => 0.03,
        _ => 0.01,
    };
    let each =
        literals.literals()?.iter().map(|literal| literal.as_bytes().iter().map(of_byte).product());
    // Every literal also costs a little to keep, so of two rare sets the smaller wins.
    Some(each.map(|frequency: f64| frequency + 1e-6).sum())
}

/// The pattern as the literal pass sees text: with ASCII in lower case.
fn lowered(hir: &Hir) -> Hir {
    match hir.kind() {
        HirKind::Literal(literal) => Hir::literal(literal.0.to_ascii_lowercase()),
        HirKind::Class(Class::Unicode(class)) if class.ranges().len() <= 32 => {
            let members = class.iter().flat_map(|range| range.start()..=range.end()).take(33);
            let lowered = members.map(|c| match c {
                '\u{17F}' => 's',
                '\u{212A}' => 'k',
                _ => c.to_ascii_lowercase(),
            });
            // A class cut short here still has too many members to become literals.
            Hir::class(Class::Unicode(ClassUnicode::new(
                lowered.map(|c| ClassUnicodeRange::new(c, c)),
            )))
        }
        HirKind::Class(_) => Hir::dot(regex_syntax::hir::Dot::AnyChar),
        HirKind::Repetition(repetition) => {
            Hir::repetition(Repetition { sub: Box::new(lowered(&repetition.sub)), ..*repetition })
        }
        HirKind::Capture(group) => lowered(&group.sub),
        HirKind::Concat(subs) => Hir::concat(subs.iter().map(lowered).collect()),
        HirKind::Alternation(subs) => Hir::alternation(subs.iter().map(lowered).collect()),
        HirKind::Empty | HirKind::Look(_) => Hir::empty(),
    }
}

/// A pattern that matches wherever this one does, and compiles far faster: counted repetitions
/// lose their upper bound, and classes take any run of bytes beyond ASCII for one of their own.
fn loosened(hir: &Hir) -> Hir {
    let bytes = |ranges: Vec<ClassBytesRange>| Hir::class(Class::Bytes(ClassBytes::new(ranges)));
    let repeated =
        |sub, min, max| Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(sub) });
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) if !class.is_ascii() => {
            let ascii = class.iter().filter(|range| range.start().is_ascii());
            let ascii = ascii.map(|range| {
                ClassBytesRange::new(range.start() as u8, range.end().min('\x7F') as u8)
            });
            let beyond = repeated(bytes(vec![ClassBytesRange::new(0x80, 0xFF)]), 1, None);
            Hir::alternation(vec![bytes(ascii.collect()), beyond])
        }
        HirKind::Repetition(times) => {
            repeated(loosened(&times.sub), times.min, times.max.filter(|&max| max <= times.min + 4))
        }
        HirKind::Capture(group) => loosened(&group.sub),
        HirKind::Concat(subs) => Hir::concat(subs.iter().map(loosened).collect()),
        HirKind::Alternation(subs) => Hir::alternation(subs.iter().map(loosened).collect()),
        _ => hir.clone(),
    }
}
