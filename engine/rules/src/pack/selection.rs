//! Which of the rules in a row of packs are in use.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use soulsieve_base::Severity;

use super::problem::Source;
use super::{Extension, Pack, PackId, Packs, Problem, RuleDefinition};

/// A rule with the place where it was written.
#[derive(Clone)]
pub struct Written<'a> {
    pub definition: Arc<RuleDefinition>,
    pub source: &'a Source,
    /// The pack whose term lists, checks and files the rule uses.
    pub(super) pack_index: PackId,
    /// The pack that reports it.
    pub(super) owner: PackId,
    pub(super) is_used: bool,
    pub(super) severity_as_written: Severity,
    /// What later packs add to it, each as a rule with the place where that was written.
    pub(super) additions: Vec<Self>,
}

impl<'a> Written<'a> {
    pub fn all_in(pack: &'a Pack, pack_index: PackId) -> impl Iterator<Item = Self> {
        pack.sections.parsed.iter().flat_map(move |(source, section)| {
            let written = move |definition: &Arc<RuleDefinition>| Self {
                definition: definition.clone(),
                source,
                pack_index,
                owner: pack_index,
                severity_as_written: definition.severity,
                is_used: !pack.only_lends,
                additions: Vec::new(),
            };
            section.rules.iter().map(written)
        })
    }

    pub fn problem(&self, message: impl std::fmt::Display, at: &str) -> Problem {
        self.problem_along(message, &[at])
    }

    /// At the last of `trail`.
    pub fn problem_along(&self, message: impl std::fmt::Display, trail: &[&str]) -> Problem {
        let id = &self.definition.id;
        self.source.problem_in_rule(id, format!("rule {id}: {message}"), trail)
    }

    /// The rule itself, and then each addition.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.additions)
    }

    /// What `extension`, written in `source`, adds to a rule.
    pub fn addition(
        extension: &Extension,
        original: &RuleDefinition,
        source: &'a Source,
        pack_index: PackId,
    ) -> Self {
        let definition = Arc::new(extension.as_rule(original));
        Self {
            severity_as_written: definition.severity,
            definition,
            source,
            pack_index,
            owner: pack_index,
            is_used: true,
            additions: Vec::new(),
        }
    }

    fn extend(
        &mut self,
        extension: &Extension,
        source: &'a Source,
        pack: PackId,
    ) -> Result<(), Problem> {
        let addition = Self::addition(extension, &self.definition, source, pack);
        if let Some((why, key)) = extension.fault(&self.definition) {
            return Err(addition.problem(why, key));
        } else if let Some(severity) = extension.severity {
            Arc::make_mut(&mut self.definition).severity = severity;
            self.severity_as_written = self.severity_as_written.max(severity);
        }
        self.additions.push(addition);
        Ok(())
    }

    /// Under its own id, severity and words, the rule matches as `original` does.
    fn matching_as(self, original: &Self) -> Self {
        let RuleDefinition {
            matches,
            when,
            context,
            mask,
            exclusive,
            fallback,
            yields_to_code,
            needs_proof,
            ..
        } = RuleDefinition::clone(&original.definition);
        let definition = RuleDefinition {
            matches,
            when,
            context,
            mask,
            exclusive,
            fallback,
            yields_to_code,
            needs_proof,
            except: [&original.definition.except[..], &self.definition.except].concat(),
            threat: self.definition.threat.or(original.definition.threat),
            ..RuleDefinition::clone(&self.definition)
        };
        let additions = original.additions.clone();
        Self {
            definition: Arc::new(definition),
            pack_index: original.pack_index,
            additions,
            ..self
        }
    }
}

/// Every rule, in use or not. A replacement takes the place of what it replaces.
pub(super) fn select<'a>(packs: &'a Packs, problems: &mut Vec<Problem>) -> Vec<Written<'a>> {
    let mut chosen = Vec::<Written<'a>>::new();
    let mut replaced = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for (index, pack) in packs.iter_enumerated() {
        let mut ids = HashSet::new();
        for mut rule in Written::all_in(pack, index) {
            let id = rule.definition.id.clone();
            if !ids.insert(id.clone()) {
                problems.push(rule.source.problem_in_rule(
                    &id,
                    format!("two rules have the id {id}"),
                    &[],
                ));
            }
            problems
                .extend(rule.definition.fault().map(|fault| rule.problem(&fault, fault.place())));
            if let Some(other) = rule.definition.matches.same_as.clone() {
                match places.get(&other) {
                    Some(&place) => rule = rule.matching_as(&chosen[place]),
                    None => problems
                        .push(rule.problem(format!("there is no earlier rule {other}"), &other)),
                }
            }
            let place = *places.entry(id).or_insert(chosen.len());
            match chosen.get_mut(place) {
                Some(earlier) => {
                    replaced.push(Written { is_used: false, ..std::mem::replace(earlier, rule) })
                }
                None => chosen.push(rule),
            }
        }
        for (source, extension) in pack.sections.extensions() {
            let id = &extension.id;
            let extended = match places.get(id) {
                Some(&place) => chosen[place].extend(extension, source, index),
                None => {
                    Err(source.problem_in_rule(id, format!("there is no rule {id} to extend"), &[]))
                }
            };
            problems.extend(extended.err());
        }
    }
    chosen.extend(replaced);
    chosen
}

/// Gives a rule another severity, or with `None` turns it off.
pub(super) fn adjust(
    rules: &mut [Written<'_>],
    id: &str,
    severity: Option<Severity>,
) -> Result<(), Problem> {
    let refused = |why: String| Err(Problem::in_file(id.as_ref(), why));
    let named = rules.iter_mut().filter(|rule| rule.definition.id.eq_ignore_ascii_case(id));
    match (named.min_by_key(|rule| rule.definition.id != id), severity) {
        (None, None) => return refused(format!("there is no rule {id} to disable")),
        (None, Some(_)) => return refused(format!("there is no rule {id} to regrade")),
        (Some(rule), None) => rule.is_used = false,
        (Some(rule), Some(Severity::Error)) if rule.definition.matches.classifier.is_some() => {
            return refused("a classifier reports warnings at most".into());
        }
        (Some(rule), Some(severity)) => Arc::make_mut(&mut rule.definition).severity = severity,
    }
    Ok(())
}
