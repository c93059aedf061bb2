//! Turns packs into matchers and scripts.
//!
//! A name of a term list or a check means the pack's own if it has one, and otherwise that of the
//! latest pack that does. So a pack can reuse the built-in ones, and cannot disturb them by chance.

mod patterns;
mod terms;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::thread;

use index_vec::IndexVec;
use patterns::Patterns;
use soulsieve_base::Severity;
use soulsieve_behaviour::Models;
use soulsieve_matcher::{Classifier, Lexicon, RuleId};

use super::behaviour_check::BehaviourCheck;
use super::definition::{OpinionLevels, RuleDefinition};
use super::field_check::FieldCheck;
use super::knowledge::Knowledge;
use super::problem::Source;
use super::selection::{Written, adjust, select};
use super::{Pack, PackError, PackId, Packs, Problem};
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
    pub behaviour: Option<BehaviourCheck>,
    pub script: Option<Script>,
    pub checks: Checks,
}

/// The rules in use.
pub type Rules = IndexVec<RuleId, Rule>;

/// Context checks with their names.
type Checks = Vec<(String, Arc<Script>)>;

#[derive(Debug)]
pub struct RuleSet {
    pub rules: Rules,
    pub patterns: Patterns,
    /// Of every pack, since what a call does is so whichever rules are in use.
    pub models: Models,
    /// As the last pack sees it.
    pub knowledge: Arc<Knowledge>,
    pub lexicon: Arc<Lexicon>,
    pub classifiers: Vec<(RuleId, Classifier)>,
    /// What weighs the hits of rules that need proof.
    pub second_opinion: Option<(Classifier, OpinionLevels)>,
}

impl RuleSet {
    pub fn compile(
        packs: &Packs,
        adjusted: &BTreeMap<String, Option<Severity>>,
    ) -> Result<Self, PackError> {
        let mut compiler = Compiler { packs, problems: Vec::new() };
        let mut selected = select(packs, &mut compiler.problems);
        for (id, &severity) in adjusted {
            compiler.problems.extend(adjust(&mut selected, id, severity).err());
        }
        let in_use: IndexVec<RuleId, _> = selected.iter().filter(|rule| rule.is_used).collect();
        let compile_patterns = || {
            let mut problems = Vec::new();
            script::prepare();
            (Patterns::compile(packs, &selected, &mut problems), problems)
        };
        // The two halves take about as long, and together most of the time of a single scan.
        let (terms, (patterns, problems)) = thread::scope(|threads| {
            let helper = thread::Builder::new().spawn_scoped(threads, compile_patterns);
            let terms = terms::compile(packs, &selected, &in_use, &mut compiler.problems);
            (
                terms,
                helper.ok().and_then(|helper| helper.join().ok()).unwrap_or_else(compile_patterns),
            )
        });
        compiler.problems.extend(problems);
        let Some(terms::Compiled { lexicon, lists, classifiers, second_opinion }) = terms else {
            return Err(PackError { problems: compiler.problems });
        };
        let mut knowledge = Arc::new(Knowledge::default());
        let mut hosts: IndexVec<PackId, _> = IndexVec::new();
        for (pack, names) in packs.iter().zip(lists) {
            let sections = pack.sections.iter().map(|(_, section)| section);
            knowledge = Arc::new(Knowledge::clone(&knowledge).with(sections));
            let terms = Terms { lexicon: lexicon.clone(), names: Arc::new(names) };
            hosts.push(compiler.host(pack, terms, knowledge.clone()));
        }
        let mut checks: IndexVec<PackId, HashMap<String, Checks>> = IndexVec::new();
        for (pack, host) in packs.iter().zip(&hosts) {
            checks.push(compiler.checks(pack, host, checks.last().cloned().unwrap_or_default()));
        }
        let rules = in_use
            .iter()
            .map(|rule| compiler.rule(rule, &hosts[rule.pack_index], &checks[rule.pack_index]))
            .collect();
        if !compiler.problems.is_empty() {
            return Err(PackError { problems: compiler.problems });
        }
        // A pack that replaces another of its name brings its own models.
        let is_replaced =
            |id: PackId| packs[id + 1..].iter().any(|later| later.info.name == packs[id].info.name);
        let sections =
            packs.indices().filter(|&id| !is_replaced(id)).flat_map(|id| packs[id].sections.iter());
        let models = sections.flat_map(|(_, section)| section.models.iter().cloned()).collect();
        Ok(Self { rules, patterns, models, knowledge, lexicon, classifiers, second_opinion })
    }
}

/// Compiles scripts, context checks and field checks.
struct Compiler<'a> {
    packs: &'a Packs,
    problems: Vec<Problem>,
}

impl Compiler<'_> {
    fn host(&mut self, pack: &Pack, terms: Terms, knowledge: Arc<Knowledge>) -> Arc<Host> {
        let library = pack.libraries().map(|source| {
            self.check_script(pack, source, &source.text, "");
            source.text.to_string()
        });
        Host::new(terms, knowledge, library.collect())
    }

    /// The pack's checks and groups of checks, laid over the `visible` ones of earlier packs.
    fn checks(
        &mut self,
        pack: &Pack,
        host: &Arc<Host>,
        mut visible: HashMap<String, Checks>,
    ) -> HashMap<String, Checks> {
        let mut own = HashMap::new();
        for (source, name, script) in pack.checks() {
            self.check_script(pack, source, script, &format!("check {name}: "));
            if own
                .insert(name.to_owned(), vec![(name.to_owned(), Arc::new(host.script(script)))])
                .is_some()
            {
                self.problems
                    .push(source.problem(format!("two checks are called {name}"), &[name]));
            }
        }
        visible.extend(own);
        let groups = pack.check_groups().map(|(source, name, members)| {
            (
                name.to_owned(),
                self.look_up(members, &visible, |why, at| source.problem(why, &[name, at])),
            )
        });
        let groups: Vec<_> = groups.collect();
        visible.extend(groups);
        visible
    }

    fn look_up(
        &mut self,
        names: &[String],
        checks: &HashMap<String, Checks>,
        problem: impl Fn(String, &str) -> Problem,
    ) -> Checks {
        let unknown = names.iter().filter(|name| !checks.contains_key(*name));
        self.problems.extend(
            unknown.map(|name| problem(format!("there is no context check `{name}`; a pack with a checks/ folder is given by its own folder"), name)),
        );
        names.iter().filter_map(|name| checks.get(name)).flatten().cloned().collect()
    }

    fn check_script(&mut self, pack: &Pack, source: &Source, script: &str, owner: &str) {
        if !pack.is_built_in
            && let Err(ScriptError { message, position }) = check_syntax(script)
        {
            let (line, column) = position.unwrap_or((1, 1));
            let lines: Vec<&str> = script.lines().take(line).collect();
            let rest = lines.last().map(|line| line.chars().skip(column - 1).collect::<String>());
            let trail =
                [&lines[..lines.len().saturating_sub(1)], &[rest.as_deref().unwrap_or_default()]]
                    .concat();
            self.problems.push(source.problem(format!("{owner}{message}"), &trail));
        }
    }

    fn rule(
        &mut self,
        rule: &Written<'_>,
        host: &Arc<Host>,
        checks: &HashMap<String, Checks>,
    ) -> Rule {
        let RuleDefinition { id, matches, context, .. } = &*rule.definition;
        let fields = matches.field.iter().filter_map(|field| {
            let at = field.pattern.as_ref().unwrap_or(&field.path);
            FieldCheck::new(field).map_err(|why| self.problems.push(rule.problem(why, at))).ok()
        });
        let fields = fields.collect();
        let checks = self.look_up(context, checks, |why, at| rule.problem(why, at));
        let behaviour = BehaviourCheck::new(matches, &host.knowledge).unwrap_or_else(|fault| {
            self.problems.push(rule.problem(&fault, fault.place()));
            None
        });
        let script = matches.script.as_ref().map(|script| {
            self.check_script(
                &self.packs[rule.pack_index],
                rule.source,
                script,
                &format!("rule {id}: "),
            );
            host.script(script)
        });
        Rule {
            definition: rule.definition.clone(),
            pack: self.packs[rule.owner].info.name.clone(),
            severity_as_written: rule.severity_as_written,
            fields,
            behaviour,
            script,
            checks,
        }
    }
}
