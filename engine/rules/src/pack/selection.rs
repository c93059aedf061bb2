//! Works out which rules of a sequence of packs are in use, after replacements and extensions.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use soulsieve_base::Severity;

use super::problem::Source;
use super::{Pack, PackId, Packs, Problem};
use crate::definition::{Extension, RuleDefinition};

/// A rule's definition, with the file and the pack that it was written in.
#[derive(Clone)]
pub struct LocatedRule<'a> {
    pub definition: Arc<RuleDefinition>,
    pub source: &'a Source,
    /// The pack whose term lists, checks and files the rule uses.
    pub(super) pack_index: PackId,
    /// The pack that reports give as the rule's. It differs from `pack_index` for a `same-as` rule.
    pub(super) owner: PackId,
    pub(super) is_used: bool,
    pub(super) severity_as_written: Severity,
    /// What later packs add to the rule, each as a rule of its own.
    pub(super) additions: Vec<Self>,
}

impl<'a> LocatedRule<'a> {
    pub fn all_in(pack: &'a Pack, pack_index: PackId) -> impl Iterator<Item = Self> {
        pack.sections.parsed.iter().flat_map(move |(source, section)| {
            let locate = move |definition: &Arc<RuleDefinition>| Self {
                definition: definition.clone(),
                source,
                pack_index,
                owner: pack_index,
                severity_as_written: definition.severity,
                is_used: !pack.is_library_only,
                additions: Vec::new(),
            };
            section.rules.iter().map(locate)
        })
    }

    /// Makes a problem that points at the text `at` within the rule.
    pub fn problem(&self, message: impl std::fmt::Display, at: &str) -> Problem {
        self.problem_at_breadcrumbs(message, &[at])
    }

    /// Makes a problem that points at the last of the `breadcrumbs` within the rule.
    pub fn problem_at_breadcrumbs(
        &self,
        message: impl std::fmt::Display,
        breadcrumbs: &[&str],
    ) -> Problem {
        let id = &self.definition.id;
        self.source.problem_in_rule(id, format!("rule {id}: {message}"), breadcrumbs)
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
        }
        if let Some(severity) = extension.severity {
            Arc::make_mut(&mut self.definition).severity = severity;
            self.severity_as_written = self.severity_as_written.max(severity);
        }
        self.additions.push(addition);
        Ok(())
    }

    /// Resolves `same-as`: the rule keeps its id, severity and wording, and matches as `original`
    /// does.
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

/// Every rule, in use or not. A rule takes the position of an earlier rule with its id, which moves
/// to the end and is no longer in use.
pub(super) fn select<'a>(packs: &'a Packs, problems: &mut Vec<Problem>) -> Vec<LocatedRule<'a>> {
    let mut selected = Vec::<LocatedRule<'a>>::new();
    let mut replaced = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    for (index, pack) in packs.iter_enumerated() {
        let mut ids = HashSet::new();
        for mut rule in LocatedRule::all_in(pack, index) {
            let id = rule.definition.id.clone();
            if !ids.insert(id.clone()) {
                let why = format!("two rules have the id {id}");
                problems.push(rule.source.problem_in_rule(&id, why, &[]));
            }
            if let Some(fault) = rule.definition.fault() {
                problems.push(rule.problem(&fault, fault.offending_text()));
            }
            if let Some(other) = rule.definition.matches.same_as.clone() {
                match positions.get(&other) {
                    Some(&position) => rule = rule.matching_as(&selected[position]),
                    None => problems
                        .push(rule.problem(format!("there is no earlier rule {other}"), &other)),
                }
            }
            if let Some(&position) = positions.get(&id) {
                let earlier = std::mem::replace(&mut selected[position], rule);
                replaced.push(LocatedRule { is_used: false, ..earlier });
            } else {
                positions.insert(id, selected.len());
                selected.push(rule);
            }
        }
        for (source, extension) in pack.sections.extensions() {
            let id = &extension.id;
            let extended = match positions.get(id) {
                Some(&position) => selected[position].extend(extension, source, index),
                None => {
                    Err(source.problem_in_rule(id, format!("there is no rule {id} to extend"), &[]))
                }
            };
            if let Err(problem) = extended {
                problems.push(problem);
            }
        }
    }
    selected.extend(replaced);
    selected
}

/// Gives a rule another severity, or with `None` turns it off.
pub(super) fn adjust(
    rules: &mut [LocatedRule<'_>],
    id: &str,
    severity: Option<Severity>,
) -> Result<(), Problem> {
    let refused = |why: String| Err(Problem::in_file(id.as_ref(), why));
    let named = rules.iter_mut().filter(|rule| rule.definition.id.eq_ignore_ascii_case(id));
    // An exact match of the id is preferred to one that differs in letter case.
    let rule = named.min_by_key(|rule| rule.definition.id != id);
    match (rule, severity) {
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
