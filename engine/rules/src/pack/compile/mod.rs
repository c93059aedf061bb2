//! Turns packs into matchers and scripts.
//!
//! The name of a term list or a check refers to the pack's own if it has one, and otherwise to that
//! of the latest earlier pack that does. So a pack can reuse the built-in lists and checks, and
//! cannot disturb them by accident.

mod checks;
mod classifiers;
mod knowledge;
mod matchers;
mod patterns;
mod terms;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use index_vec::IndexVec;
pub use matchers::Image;
use matchers::Matchers;
use patterns::Patterns;
use soulsieve_base::Severity;
use soulsieve_behaviour::Models;
use soulsieve_behaviour::model::Model;
use soulsieve_matcher::{Classifier, Indicators, Lexicon, RuleId};

use super::behaviour_check::BehaviourCheck;
use super::dependency_check::DependencyCheck;
use super::field_check::FieldCheck;
use super::limit::LimitCheck;
use super::selection::{LocatedRule, adjust, select};
use super::{Check, Pack, PackError, PackId, Packs, Problem};
use crate::condition::Conditions;
use crate::definition::{Measured, OpinionLevels, RuleDefinition};
use crate::knowledge::Knowledge;
use crate::script::{self, Script, ScriptError, ScriptHost, check_syntax};
use crate::terms::Terms;

/// A rule, ready to run. Its patterns live in the matchers, under its [`RuleId`].
#[derive(Debug)]
pub struct Rule {
    pub definition: Arc<RuleDefinition>,
    /// The name of the rule's pack.
    pub pack: String,
    /// The rule's severity before the operator regraded it.
    pub severity_as_written: Severity,
    pub fields: Vec<FieldCheck>,
    pub behaviour: Vec<BehaviourCheck>,
    pub dependencies: Vec<DependencyCheck>,
    pub limits: Vec<LimitCheck>,
    pub script: Option<Script>,
    pub checks: Checks,
    pub measured: Option<Measured>,
    /// What later packs add to the rule, each with that pack's name.
    pub additions: Vec<(String, Arc<RuleDefinition>)>,
}

impl Rule {
    /// The rule as its own pack has it, and then each addition.
    pub fn parts(&self) -> impl Iterator<Item = &RuleDefinition> {
        let additions = self.additions.iter().map(|(_, addition)| addition);
        std::iter::once(&self.definition).chain(additions).map(|part| &**part)
    }

    fn may_read_behaviour(&self) -> bool {
        !self.behaviour.is_empty()
            || !self.dependencies.is_empty()
            || !self.limits.is_empty()
            || self.script.as_ref().is_some_and(Script::may_read_behaviour)
            || self.checks.iter().any(Check::may_read_behaviour)
            || self.definition.yields_to_code
            || self.definition.matches.semantic.is_some()
            || self.parts().any(|part| !part.matches.indicators.is_empty())
    }
}

/// The rules in use.
pub type Rules = IndexVec<RuleId, Rule>;

type Checks = Vec<Check>;

/// All the rules in use, compiled, with the matchers and lists that they share.
#[derive(Debug)]
pub struct RuleSet {
    pub rules: Rules,
    pub patterns: Patterns,
    /// Each indicator list that a rule matches, with the list's name.
    pub indicators: Vec<(RuleId, String, Arc<Indicators>)>,
    /// Empty if nothing in use reads behaviour, in which case no code is analysed.
    pub models: Models,
    /// The knowledge that the last pack sees.
    pub knowledge: Arc<Knowledge>,
    pub lexicon: Arc<Lexicon>,
    pub classifiers: Vec<(RuleId, Classifier)>,
    /// The classifier that weighs the hits of rules that need proof.
    pub second_opinion: Option<(Classifier, OpinionLevels)>,
    /// The packs that the set was compiled from, including those whose rules are not in use.
    pub packs: Packs,
}

impl RuleSet {
    /// Compiles the packs. `adjusted` gives some rules another severity, or with `None` turns them
    /// off.
    pub fn compile(
        packs: &Packs,
        adjusted: &BTreeMap<String, Option<Severity>>,
        image: Image<'_>,
    ) -> Result<Self, PackError> {
        let mut compiler = Compiler { packs, problems: Vec::new(), indicators: Vec::new() };
        let mut selected = select(packs, &mut compiler.problems);
        for (id, &severity) in adjusted {
            if let Err(problem) = adjust(&mut selected, id, severity) {
                compiler.problems.push(problem);
            }
        }
        let in_use: IndexVec<RuleId, _> = selected.iter().filter(|rule| rule.is_used).collect();
        let Some(Matchers { lexicon, lists, patterns }) =
            Matchers::load_or_compile(image, packs, &selected, &in_use, &mut compiler.problems)
        else {
            return Err(PackError { problems: compiler.problems });
        };
        let classifiers = compiler.classifiers(&in_use, &lists);
        let second_opinion = if in_use.iter().any(|rule| rule.definition.needs_proof) {
            compiler.second_opinion(&selected, &lists)
        } else {
            None
        };
        let knowledge_by_pack = knowledge::compile(packs, &mut compiler.problems);
        let knowledge = knowledge_by_pack.last().cloned().unwrap_or_default();
        let mut hosts: IndexVec<PackId, Arc<ScriptHost>> = IndexVec::new();
        for ((pack, names), knowledge) in packs.iter().zip(lists).zip(knowledge_by_pack) {
            let terms = Terms { lexicon: lexicon.clone(), names: Arc::new(names) };
            let visible =
                hosts.last().map_or_else(Conditions::built_in, |host| (*host.conditions).clone());
            hosts.push(compiler.script_host(pack, terms, knowledge, visible));
        }
        let mut checks: IndexVec<PackId, HashMap<String, Checks>> = IndexVec::new();
        for (pack, host) in packs.iter().zip(&hosts) {
            checks.push(compiler.checks(pack, host, checks.last().cloned().unwrap_or_default()));
        }
        let rules = in_use
            .iter_enumerated()
            .map(|(id, rule)| compiler.rule(id, rule, &hosts, &checks))
            .collect();
        if !compiler.problems.is_empty() {
            return Err(PackError { problems: compiler.problems });
        }
        Ok(Self {
            models: models_for(&rules, packs),
            rules,
            patterns,
            indicators: compiler.indicators,
            knowledge,
            lexicon,
            classifiers,
            second_opinion,
            packs: packs.clone(),
        })
    }
}

/// The behaviour models of all packs. There are none unless a rule may read behaviour, or a pack
/// whose rules are in use has models.
fn models_for(rules: &Rules, packs: &Packs) -> Models {
    fn models_of(pack: &Pack) -> impl Iterator<Item = Arc<Model>> {
        pack.sections.parsed.iter().flat_map(|(_, section)| section.models.iter().cloned())
    }
    let is_wanted =
        packs.iter().any(|pack| !pack.is_library_only && models_of(pack).next().is_some())
            || rules.iter().any(Rule::may_read_behaviour);
    if !is_wanted {
        return Models::default();
    }
    // A pack that replaces another of its name brings its own models.
    let is_replaced =
        |id: PackId| packs[id + 1..].iter().any(|later| later.info.name == packs[id].info.name);
    let current: Vec<&Pack> =
        packs.indices().filter(|&id| !is_replaced(id)).map(|id| &packs[id]).collect();
    let mut models: Models = current.iter().copied().flat_map(models_of).collect();
    for (_, section) in current.iter().flat_map(|pack| pack.sections.parsed.iter()) {
        models.watch(section.values.values().flat_map(|list| list.iter()));
        models.watch(section.extend.values.values().flat_map(|list| list.iter()));
    }
    models
}

/// Compiles everything but the matchers, and collects the problems that it finds.
struct Compiler<'a> {
    packs: &'a Packs,
    problems: Vec<Problem>,
    indicators: Vec<(RuleId, String, Arc<Indicators>)>,
}

impl Compiler<'_> {
    /// Resolves the names of checks and groups. An unknown name is reported through `problem`.
    fn look_up(
        &mut self,
        names: &[String],
        checks: &HashMap<String, Checks>,
        problem: impl Fn(String, &str) -> Problem,
    ) -> Checks {
        let mut resolved = Checks::new();
        for name in names {
            let Some(found) = checks.get(name) else {
                let why = format!(
                    "there is no context check `{name}`; `rules list checks` names them, and a pack with a checks/ folder is given by its own folder"
                );
                self.problems.push(problem(why, name));
                continue;
            };
            resolved.extend_from_slice(found);
        }
        resolved
    }

    /// Reports a syntax error in a script. `problem` is given the message, and the breadcrumbs that
    /// lead to the error through the script's text.
    fn check_script(
        &mut self,
        pack: &Pack,
        script: &str,
        problem: impl Fn(&str, &[&str]) -> Problem,
    ) {
        if !pack.is_built_in
            && let Err(ScriptError { message, position }) = check_syntax(script)
        {
            self.problems.push(problem(
                &message,
                &script::breadcrumbs_to(script, position.unwrap_or((1, 1))),
            ));
        }
    }

    fn rule(
        &mut self,
        id: RuleId,
        located: &LocatedRule<'_>,
        hosts: &IndexVec<PackId, Arc<ScriptHost>>,
        checks: &IndexVec<PackId, HashMap<String, Checks>>,
    ) -> Rule {
        let packs = self.packs;
        let script = located.definition.matches.script.as_ref().map(|script| {
            self.check_script(&packs[located.pack_index], script, |why, breadcrumbs| {
                located.problem_at_breadcrumbs(why, breadcrumbs)
            });
            hosts[located.pack_index].script(script)
        });
        let owner = |part: &LocatedRule<'_>| packs[part.owner].info.name.clone();
        let additions = located.additions.iter().map(|part| (owner(part), part.definition.clone()));
        // Earlier packs are left out, since a measurement does not hold for a replacement.
        let sections = packs[located.owner..].iter().flat_map(|pack| pack.sections.parsed.iter());
        let measured = sections
            .rev()
            .find_map(|(_, section)| section.measured.get(&located.definition.id))
            .copied();
        let mut rule = Rule {
            definition: located.definition.clone(),
            pack: owner(located),
            severity_as_written: located.severity_as_written,
            fields: Vec::new(),
            behaviour: Vec::new(),
            dependencies: Vec::new(),
            limits: Vec::new(),
            script,
            checks: Vec::new(),
            measured,
            additions: additions.collect(),
        };
        for part in located.parts() {
            self.add_matches(id, part, &hosts[part.pack_index].knowledge, &mut rule);
            self.add_checks(part, &checks[part.pack_index], &mut rule);
        }
        rule
    }

    fn add_matches(
        &mut self,
        id: RuleId,
        part: &LocatedRule<'_>,
        knowledge: &Arc<Knowledge>,
        rule: &mut Rule,
    ) {
        let matches = &part.definition.matches;
        let parse = self.packs[part.pack_index].regex_parser();
        for field in &matches.field {
            let at = field.pattern.as_ref().unwrap_or(&field.path);
            match FieldCheck::new(field, parse) {
                Ok(check) => rule.fields.push(check),
                Err(why) => self.problems.push(part.problem(why, at)),
            }
        }
        match BehaviourCheck::new(matches, knowledge, parse) {
            Ok(check) => rule.behaviour.extend(check),
            Err(fault) => self.problems.push(part.problem(&fault, fault.offending_text())),
        }
        match DependencyCheck::new(matches, knowledge, parse) {
            Ok(check) => rule.dependencies.extend(check),
            Err(fault) => self.problems.push(part.problem(&fault, fault.offending_text())),
        }
        for limit in &matches.limit {
            match LimitCheck::new(limit, knowledge) {
                Ok(check) => rule.limits.push(check),
                Err(fault) => self.problems.push(part.problem(&fault, fault.offending_text())),
            }
        }
        for name in &matches.indicators {
            match knowledge.indicators(name) {
                Some(list) => self.indicators.push((id, name.clone(), list.clone())),
                None => self
                    .problems
                    .push(part.problem(format!("there is no list of indicators `{name}`"), name)),
            }
        }
    }

    fn add_checks(
        &mut self,
        part: &LocatedRule<'_>,
        checks: &HashMap<String, Checks>,
        rule: &mut Rule,
    ) {
        let RuleDefinition { context, except, .. } = &*part.definition;
        for exception in except {
            match checks::exception_check(exception) {
                Ok(check) => rule.checks.push(check),
                Err(why) => {
                    let at = exception.line.as_deref().unwrap_or("except");
                    self.problems.push(part.problem(why, at));
                }
            }
        }
        rule.checks.extend(self.look_up(context, checks, |why, at| part.problem(why, at)));
    }
}
