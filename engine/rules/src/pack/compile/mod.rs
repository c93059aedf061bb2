//! Turns packs into matchers and scripts.
//!
//! A name of a term list or a check means the pack's own if it has one, and otherwise that of the
//! latest pack that does. So a pack can reuse the built-in ones, and cannot disturb them by chance.

mod checks;
mod classifiers;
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
use super::check::Logic;
use super::condition::Conditions;
use super::definition::{OpinionLevels, RuleDefinition};
use super::dependency_check::DependencyCheck;
use super::field_check::FieldCheck;
use super::knowledge::Knowledge;
use super::limit::LimitCheck;
use super::selection::{Written, adjust, select};
use super::{Check, Measured, Pack, PackError, PackId, Packs, Problem};
use crate::script::{self, Host, Script, ScriptError, Terms, check_syntax};

/// A rule, ready to run. Its patterns live in the matchers, under its [`RuleId`].
#[derive(Debug)]
pub struct Rule {
    pub definition: Arc<RuleDefinition>,
    /// The name of its pack.
    pub pack: String,
    /// Before any regrading.
    pub severity_as_written: Severity,
    pub fields: Vec<FieldCheck>,
    pub behaviour: Vec<BehaviourCheck>,
    pub dependencies: Vec<DependencyCheck>,
    pub limits: Vec<LimitCheck>,
    pub script: Option<Script>,
    pub checks: Checks,
    pub measured: Option<Measured>,
    /// What later packs add to it, each with that pack's name.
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

#[derive(Debug)]
pub struct RuleSet {
    pub rules: Rules,
    pub patterns: Patterns,
    /// Each list that a rule matches, with its name.
    pub indicators: Vec<(RuleId, String, Arc<Indicators>)>,
    /// Empty if nothing in use reads behaviour, and then no code is followed.
    pub models: Models,
    /// As the last pack sees it.
    pub knowledge: Arc<Knowledge>,
    pub lexicon: Arc<Lexicon>,
    pub classifiers: Vec<(RuleId, Classifier)>,
    /// What weighs the hits of rules that need proof.
    pub second_opinion: Option<(Classifier, OpinionLevels)>,
    /// What it was compiled from, the packs that only lend included.
    pub packs: Packs,
}

impl RuleSet {
    pub fn compile(
        packs: &Packs,
        adjusted: &BTreeMap<String, Option<Severity>>,
        image: Image<'_>,
    ) -> Result<Self, PackError> {
        let mut compiler = Compiler { packs, problems: Vec::new(), indicators: Vec::new() };
        let mut selected = select(packs, &mut compiler.problems);
        for (id, &severity) in adjusted {
            compiler.problems.extend(adjust(&mut selected, id, severity).err());
        }
        let in_use: IndexVec<RuleId, _> = selected.iter().filter(|rule| rule.is_used).collect();
        let Some(Matchers { lexicon, lists, patterns }) =
            Matchers::of(image, packs, &selected, &in_use, &mut compiler.problems)
        else {
            return Err(PackError { problems: compiler.problems });
        };
        let classifiers = compiler.classifiers(&in_use, &lists);
        let is_wanted = in_use.iter().any(|rule| rule.definition.needs_proof);
        let second_opinion =
            is_wanted.then(|| compiler.second_opinion(&selected, &lists)).flatten();
        let known = Knowledge::of_each(packs, &mut compiler.problems);
        let knowledge = known.last().cloned().unwrap_or_default();
        let mut hosts: IndexVec<PackId, Arc<Host>> = IndexVec::new();
        for ((pack, names), knowledge) in packs.iter().zip(lists).zip(known) {
            let terms = Terms { lexicon: lexicon.clone(), names: Arc::new(names) };
            let visible =
                hosts.last().map_or_else(Conditions::built_in, |host| (*host.conditions).clone());
            hosts.push(compiler.host(pack, terms, knowledge, visible));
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

/// A pack that only lends gives its models where a rule or another pack's models have a use for them.
fn models_for(rules: &Rules, packs: &Packs) -> Models {
    fn models_of(pack: &Pack) -> impl Iterator<Item = Arc<Model>> {
        pack.sections.parsed.iter().flat_map(|(_, section)| section.models.iter().cloned())
    }
    let is_wanted = packs.iter().any(|pack| !pack.only_lends && models_of(pack).next().is_some())
        || rules.iter().any(Rule::may_read_behaviour);
    if !is_wanted {
        return Models::default();
    }
    // A pack that replaces another of its name brings its own models.
    let is_replaced =
        |id: PackId| packs[id + 1..].iter().any(|later| later.info.name == packs[id].info.name);
    let current =
        Vec::from_iter(packs.indices().filter(|&id| !is_replaced(id)).map(|id| &packs[id]));
    let mut models = Models::from_iter(current.iter().copied().flat_map(models_of));
    for (_, section) in current.iter().flat_map(|pack| pack.sections.parsed.iter()) {
        models.watch(section.values.values().flat_map(|list| list.iter()));
        models.watch(section.extend.values.values().flat_map(|list| list.iter()));
    }
    models
}

/// Compiles scripts, context checks and field checks.
struct Compiler<'a> {
    packs: &'a Packs,
    problems: Vec<Problem>,
    indicators: Vec<(RuleId, String, Arc<Indicators>)>,
}

impl Compiler<'_> {
    fn look_up(
        &mut self,
        names: &[String],
        checks: &HashMap<String, Checks>,
        problem: impl Fn(String, &str) -> Problem,
    ) -> Checks {
        let unknown = names.iter().filter(|name| !checks.contains_key(*name));
        self.problems.extend(
            unknown.map(|name| problem(format!("there is no context check `{name}`; `rules list checks` names them, and a pack with a checks/ folder is given by its own folder"), name)),
        );
        names.iter().filter_map(|name| checks.get(name)).flatten().cloned().collect()
    }

    /// `problem` is given the fault, and the way to it through the script's text.
    fn check_script(
        &mut self,
        pack: &Pack,
        script: &str,
        problem: impl Fn(&str, &[&str]) -> Problem,
    ) {
        if !pack.is_built_in
            && let Err(ScriptError { message, position }) = check_syntax(script)
        {
            self.problems
                .push(problem(&message, &script::trail_to(script, position.unwrap_or((1, 1)))));
        }
    }

    fn rule(
        &mut self,
        id: RuleId,
        written: &Written<'_>,
        hosts: &IndexVec<PackId, Arc<Host>>,
        checks: &IndexVec<PackId, HashMap<String, Checks>>,
    ) -> Rule {
        let packs = self.packs;
        let script = written.definition.matches.script.as_ref().map(|script| {
            self.check_script(&packs[written.pack_index], script, |why, trail| {
                written.problem_along(why, trail)
            });
            hosts[written.pack_index].script(script)
        });
        let owner = |part: &Written<'_>| packs[part.owner].info.name.clone();
        let additions = written.additions.iter().map(|part| (owner(part), part.definition.clone()));
        // What was measured of a rule does not hold for one that replaces it.
        let sections = packs[written.owner..].iter().flat_map(|pack| pack.sections.parsed.iter());
        let measured =
            sections.rev().find_map(|(_, it)| it.measured.get(&written.definition.id)).copied();
        let mut rule = Rule {
            definition: written.definition.clone(),
            pack: owner(written),
            severity_as_written: written.severity_as_written,
            fields: Vec::new(),
            behaviour: Vec::new(),
            dependencies: Vec::new(),
            limits: Vec::new(),
            script,
            checks: Vec::new(),
            measured,
            additions: additions.collect(),
        };
        for part in written.parts() {
            self.matches(id, part, &hosts[part.pack_index].knowledge, &mut rule);
            self.context(part, &checks[part.pack_index], &mut rule);
        }
        rule
    }

    fn matches(
        &mut self,
        id: RuleId,
        part: &Written<'_>,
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
            Err(fault) => self.problems.push(part.problem(&fault, fault.place())),
        }
        match DependencyCheck::new(matches, knowledge, parse) {
            Ok(check) => rule.dependencies.extend(check),
            Err(fault) => self.problems.push(part.problem(&fault, fault.place())),
        }
        for limit in &matches.limit {
            match LimitCheck::new(limit, knowledge) {
                Ok(check) => rule.limits.push(check),
                Err(fault) => self.problems.push(part.problem(&fault, fault.place())),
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

    fn context(&mut self, part: &Written<'_>, checks: &HashMap<String, Checks>, rule: &mut Rule) {
        let RuleDefinition { context, except, .. } = &*part.definition;
        for exception in except {
            match exception.as_case() {
                Ok((condition, verdict)) => rule.checks.push(Check::new(
                    "except",
                    Logic::Cases(vec![(condition.into(), Some(verdict))]),
                )),
                Err(why) => self
                    .problems
                    .push(part.problem(why, exception.line.as_deref().unwrap_or("except"))),
            }
        }
        rule.checks.extend(self.look_up(context, checks, |why, at| part.problem(why, at)));
    }
}
