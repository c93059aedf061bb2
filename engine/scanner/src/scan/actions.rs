//! Puts facts and flows into words: a report's `behaviour`, and a finding's steps.

use std::collections::{HashMap, HashSet};

use soulsieve_base::{Step, limits};
use soulsieve_behaviour::{Fact, FactKind, Flow, PathStep, PathStepKind, Site, SourceId, Trait};
use soulsieve_package::FileId;
use soulsieve_rules::hit::{COMPUTED, Unknown, file_of, source_of};
use soulsieve_text::{Lines, escape};

use super::Scan;
use crate::behaviour::{Action, Behaviour};

/// Writes what a scan knows of a package's behaviour in the form that reports have, masked and with
/// line numbers.
pub(super) struct BehaviourWriter<'a> {
    pub(super) scan: &'a Scan<'a>,
    lines: HashMap<SourceId, Lines<'a>>,
}

impl<'a> BehaviourWriter<'a> {
    pub(super) fn new(scan: &'a Scan<'a>) -> Self {
        Self { scan, lines: HashMap::new() }
    }

    pub(super) fn behaviour(&mut self) -> Behaviour {
        let not_followed = self.scan.scanner.rules.models.is_empty();
        let mut behaviour = Behaviour {
            hosts: self.actions(&[FactKind::Contacts]),
            reads: self.actions(&[FactKind::Reads, FactKind::Receives]),
            writes: self.actions(&[FactKind::Writes]),
            deletes: self.actions(&[FactKind::Deletes]),
            environment: self.actions(&[FactKind::Environment]),
            commands: self.actions(&[FactKind::Runs, FactKind::Evaluates]),
            installs: self.actions(&[FactKind::Installs]),
            startup: self.actions(&[FactKind::Starts]),
            grants: if not_followed { Vec::new() } else { self.grants() },
            dependencies: self.dependencies(),
            servers: self.servers(),
            unknown: self.unknown(),
            not_followed,
            ..Behaviour::default()
        };
        if self.scan.scanner.is_for_comparing {
            behaviour.flows = self.flows();
            behaviour.clues = self.clues();
        }
        behaviour.cut_to(self.most_entries());
        behaviour
    }

    fn most_entries(&self) -> usize {
        if self.scan.scanner.is_for_comparing {
            limits::COMPARED_ENTRIES
        } else {
            limits::BEHAVIOUR_ENTRIES
        }
    }

    /// How many entries to collect for a list: one more than a report holds, to show whether the
    /// list was cut.
    pub(super) fn entries_to_collect(&self) -> usize {
        self.most_entries() + 1
    }

    fn grants(&mut self) -> Vec<Action> {
        let mut seen = HashSet::new();
        let grants =
            self.scan.context.subject.grants().filter(|(.., value)| seen.insert(value.clone()));
        let grants = grants.take(self.entries_to_collect());
        grants
            .map(|(file, field, value)| self.action_at(&value, None, file, field.span.start, false))
            .collect()
    }

    fn unknown(&mut self) -> Vec<Action> {
        let mut unknowns = self.scan.context.unknowns();
        let mut seen = HashSet::new();
        unknowns.retain(|unknown| seen.insert((unknown.kind, unknown.value)));
        unknowns.truncate(self.entries_to_collect());
        let action = |Unknown { kind, value, site, is_documented, .. }| {
            self.action_at(
                value,
                Some(kind.name()),
                file_of(site.file),
                site.span.start,
                is_documented,
            )
        };
        unknowns.into_iter().map(action).collect()
    }

    fn actions(&mut self, kinds: &[FactKind]) -> Vec<Action> {
        let scan = self.scan;
        let mut facts: Vec<&Fact> =
            scan.context.analysis.facts.iter().filter(|fact| kinds.contains(&fact.kind)).collect();
        facts.sort_by_key(|fact| {
            (fact.traits.has(Trait::Documented), fact.site.file, fact.site.span.start)
        });
        let mut seen = HashSet::new();
        facts.retain(|fact| seen.insert(fact.gist()));
        facts.iter().take(self.entries_to_collect()).map(|fact| self.action(fact)).collect()
    }

    fn action(&mut self, fact: &Fact) -> Action {
        let listed = fact
            .address
            .as_ref()
            .and_then(|address| self.scan.scanner.rules.knowledge.list_of_host(address));
        let kind =
            (fact.kind == FactKind::Contacts).then(|| listed.unwrap_or(fact.host_kind().name()));
        let is_documented = fact.traits.has(Trait::Documented);
        self.action_at(
            fact.gist(),
            kind,
            file_of(fact.site.file),
            fact.site.span.start,
            is_documented,
        )
    }

    pub(super) fn action_at(
        &mut self,
        value: &str,
        kind: Option<&str>,
        file: FileId,
        offset: usize,
        documented: bool,
    ) -> Action {
        Action {
            value: self.scan.with_hash_if_clipped(self.scan.safe_message(value), value),
            kind: kind.map(|kind| escape(kind).into_owned()),
            file: self.scan.safe_path(file),
            line: self.lines_of(source_of(file)).position(offset).line,
            documented,
        }
    }

    pub(super) fn steps(&mut self, flow: &Flow) -> Vec<Step> {
        let facts = &self.scan.context.analysis.facts;
        let source = &facts[flow.from];
        let sink = &facts[flow.to];
        // A parameter's pattern has no place of its own.
        let hops = flow.hops.iter().filter(|hop| !hop.site.span.is_empty());
        let mut steps = vec![self.step(&describe_source(source), &source.value, &source.site)];
        steps.extend(hops.map(|hop| self.step(&describe_hop(hop), &hop.name, &hop.site)));
        steps.push(self.step(&describe_sink(sink), &sink.value, &sink.site));
        steps
    }

    fn step(&mut self, message: &str, value: &str, site: &Site) -> Step {
        let lines = self.lines_of(site.file);
        let start = lines.position(site.span.start);
        let end = lines.position(site.span.end);
        Step::new(
            self.scan.safe_action(message, value),
            self.scan.safe_path(file_of(site.file)),
            start,
            end,
        )
    }

    pub(super) fn lines_of(&mut self, file: SourceId) -> &Lines<'a> {
        let text = self.scan.context.subject.file(file_of(file)).raw();
        self.lines.entry(file).or_insert_with(|| Lines::new(text))
    }
}

fn describe_source(fact: &Fact) -> String {
    match fact.kind {
        FactKind::Environment if fact.value == "*" => "takes the whole environment".to_owned(),
        FactKind::Environment => format!("takes {} from the environment", fact.value),
        FactKind::Reads if fact.value == "<conversation>" => "is given the conversation".to_owned(),
        FactKind::Contacts => format!("receives from {}", fact.value),
        FactKind::Receives => format!("takes input from a {}", fact.value.trim_matches(['<', '>'])),
        kind => format!("{} {}", kind.name(), fact.value),
    }
}

fn describe_hop(PathStep { kind, name, .. }: &PathStep) -> String {
    match kind {
        PathStepKind::Assigned => format!("keeps it in `{name}`"),
        PathStepKind::Passed if name.is_empty() => "passes it to a function".to_owned(),
        PathStepKind::Passed => format!("passes it to `{name}`"),
        PathStepKind::Saved => format!("saves it as {name}"),
    }
}

fn describe_sink(fact: &Fact) -> String {
    match fact.kind {
        FactKind::Contacts => format!("sends it to {}", fact.value),
        FactKind::Writes => format!("writes it to {}", fact.value),
        FactKind::Evaluates => "runs it as code".to_owned(),
        FactKind::Escapes if fact.value == COMPUTED => {
            "hands it to a function that could not be told".to_owned()
        }
        FactKind::Escapes => format!("hands it to {}, of which nothing is known", fact.value),
        FactKind::Splices => format!(
            "puts it into the code `{}`",
            fact.value.lines().find(|line| line.contains(COMPUTED)).unwrap_or_default().trim()
        ),
        FactKind::Deserialises => "loads it with a loader that can run code".to_owned(),
        FactKind::Starts => format!("sets it to start by itself: {}", fact.value),
        kind => format!("{} it: {}", kind.name(), fact.value),
    }
}
