//! Programs composed at random of a source, carriers, a sink, padding and nesting. Each that leaks is
//! flagged or has a gap, and its twin, which reads the same secret and sends something else, is clean.

mod parts;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;
use soulsieve_testing::seeded;

use self::parts::{JAVASCRIPT, PYTHON, Parts, SHELL};
use crate::support::*;

const PROGRAMS: usize = 150;

#[derive(Debug, Clone)]
struct Recipe {
    secret: Index,
    /// Each carrier, with how much padding comes before it and what the rest is nested in.
    steps: Vec<(Index, usize, Option<Index>)>,
    sink: Index,
}

fn recipes() -> impl Strategy<Value = Recipe> {
    let padding = prop_oneof![4 => 0..3_usize, 1 => 50..70_usize];
    let step = (any::<Index>(), padding, proptest::option::weighted(0.3, any::<Index>()));
    (any::<Index>(), vec(step, 0..6), any::<Index>()).prop_map(|(secret, steps, sink)| Recipe {
        secret,
        steps,
        sink,
    })
}

/// Gives each part that it fills in names of its own.
#[derive(Default)]
struct Writer {
    names: usize,
}

impl Writer {
    fn fill(&mut self, part: &str, from: &str, to: &str) -> String {
        self.names += 1;
        part.replace("#N", &self.names.to_string()).replace("IN", from).replace("OUT", to)
    }

    /// A secret and something harmless go the same way, each in variables of its own, and one is sent.
    fn program(&mut self, parts: &Parts, recipe: &Recipe, leaks: bool) -> String {
        let both = |this: &mut Self, part: &str, step: usize| {
            let each = ["key", "note"].map(|name| {
                this.fill(part, &format!("{name}{step}"), &format!("{name}{}", step + 1))
            });
            each.join("\n")
        };
        let last = recipe.steps.len() + 1;
        let (sent, kept) = if leaks { ("key", "note") } else { ("note", "key") };
        let sending = self.fill(pick(&recipe.sink, parts.sinks), &format!("{sent}{last}"), "");
        let mut rest = [sending, self.fill(parts.keeping, &format!("{kept}{last}"), "")].join("\n");
        for (step, (carrier, padding, nesting)) in recipe.steps.iter().enumerate().rev() {
            let mut lines = Vec::from_iter((0..*padding).map(|_| self.fill(parts.padding, "", "")));
            lines.extend([both(self, pick(carrier, parts.carriers), step + 1), rest]);
            rest = lines.join("\n");
            if let Some(nesting) = nesting {
                rest = nested(&self.fill(pick(nesting, parts.nestings), "", ""), &rest);
            }
        }
        let secret = self.fill(pick(&recipe.secret, parts.secrets), "", "key0");
        let harmless = self.fill(parts.harmless, "", "note0");
        [parts.opening, &secret, &harmless, &both(self, parts.through_same, 0), &rest, ""]
            .join("\n")
    }
}

fn pick(index: &Index, all: &[&'static str]) -> &'static str {
    all[index.index(all.len())]
}

fn nested(nesting: &str, body: &str) -> String {
    let (before, _) = nesting.split_once("BODY").unwrap();
    let margin = &before[before.rfind('\n').unwrap()..];
    nesting.replace("BODY", &body.replace('\n', margin))
}

fn check(parts: &Parts) {
    let mut runner = TestRunner::new(seeded(1));
    let mut programs = Vec::new();
    for _ in 0..PROGRAMS {
        let recipe = recipes().new_tree(&mut runner).unwrap().current();
        programs.extend(
            [true, false].map(|leaks| (leaks, Writer::default().program(parts, &recipe, leaks))),
        );
    }
    let line = |(id, (_, code))| {
        format!("{}\n", json!({ "id": format!("{id}"), "files": { parts.file: code } }))
    };
    let sandbox = Sandbox::new().file(
        "all.jsonl",
        programs
            .iter()
            .map(|(leaks, code)| (leaks, code))
            .enumerate()
            .map(line)
            .collect::<String>(),
    );
    let reports = sandbox.run("bulk all.jsonl --json").reports();
    assert_eq!(reports.len(), programs.len());
    let is_wrong = |((leaks, _), report): &(&(bool, String), &Report)| {
        let has = |level| report.codes(level).iter().any(|code| code.starts_with("SEC2"));
        let is_noticed = has("errors") || has("warnings") || !report.list("incomplete").is_empty();
        is_noticed != *leaks || report.codes("info").contains(&"SEC214")
    };
    let wrong = Vec::from_iter(programs.iter().zip(&reports).filter(is_wrong));
    if let Some(((leaks, code), report)) = wrong.iter().min_by_key(|((_, code), _)| code.len()) {
        panic!(
            "{} are wrong. The shortest (leaks: {leaks}) has {:?}:\n{code}",
            wrong.len(),
            report.flags()
        );
    }
}

#[test]
fn in_python() {
    check(&PYTHON);
}

#[test]
fn in_javascript() {
    check(&JAVASCRIPT);
}

#[test]
fn in_the_shell() {
    check(&SHELL);
}
