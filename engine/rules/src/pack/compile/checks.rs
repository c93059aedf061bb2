//! Compiles a pack's conditions, context checks and guards, and a rule's exceptions.

use std::collections::HashMap;
use std::sync::Arc;

use soulsieve_base::{Severity, Threat};
use soulsieve_matcher::{Pattern, PatternError};

use super::{Checks, Compiler};
use crate::condition::{Condition, ConditionFault, Conditions, PartRef, Resolver};
use crate::definition::{Case, Cases, ExceptionDefinition, Outcome};
use crate::hit::{Part, Verdict};
use crate::knowledge::Knowledge;
use crate::pack::context_check::Logic;
use crate::pack::{Check, Pack, Source};
use crate::script::ScriptHost;
use crate::terms::Terms;

impl Compiler<'_> {
    /// Compiles the pack's conditions and parts, and makes the host for its scripts. `visible`
    /// holds the conditions of the engine and of earlier packs.
    pub(super) fn script_host(
        &mut self,
        pack: &Pack,
        terms: Terms,
        knowledge: Arc<Knowledge>,
        visible: Conditions,
    ) -> Arc<ScriptHost> {
        let mut library = Vec::new();
        for source in pack.sections.libraries() {
            self.check_script(pack, &source.text, |why, breadcrumbs| {
                source.problem(why, breadcrumbs)
            });
            library.push(source.text.to_string());
        }
        let mut resolver = Resolver::new(&terms, &knowledge, visible, pack.regex_parser());
        resolver
            .pending
            .extend(pack.sections.conditions().map(|(_, name, condition)| (name, condition)));
        resolver.pending_parts.extend(pack.sections.parts().map(|(_, name, part)| (name, part)));
        for (source, name, _) in pack.sections.parts() {
            self.ok_or_report(resolver.part(name), source, name);
        }
        for (source, name, _) in pack.sections.conditions() {
            self.ok_or_report(resolver.named(name), source, name);
        }
        let conditions = Arc::new(resolver.resolved);
        ScriptHost::new(terms, knowledge, conditions, library)
    }

    /// Returns the compiled value, or records its fault as a problem. `owner` is the YAML key that
    /// the condition stands under.
    fn ok_or_report<T>(
        &mut self,
        compiled: Result<T, ConditionFault>,
        source: &Source,
        owner: &str,
    ) -> Option<T> {
        match compiled {
            Ok(value) => Some(value),
            Err(fault) => {
                let breadcrumbs = [owner, fault.offending_text()];
                self.problems.push(source.problem(format!("{owner}: {fault}"), &breadcrumbs));
                None
            }
        }
    }

    /// The pack's checks and groups of checks, laid over the `visible` ones of earlier packs.
    pub(super) fn checks(
        &mut self,
        pack: &Pack,
        host: &Arc<ScriptHost>,
        mut visible: HashMap<String, Checks>,
    ) -> HashMap<String, Checks> {
        for (name, check) in self.own_checks(pack, host) {
            visible.insert(name, vec![check]);
        }
        // The groups become visible together, so that no group can name another of this pack.
        let mut groups = Vec::new();
        for (source, name, members) in pack.sections.check_groups() {
            let mut checks =
                self.look_up(members, &visible, |why, at| source.problem(why, &[name, at]));
            for check in &mut checks {
                check.group = Some(name.to_owned());
            }
            groups.push((name.to_owned(), checks));
        }
        visible.extend(groups);
        visible
    }

    fn own_checks(&mut self, pack: &Pack, host: &Arc<ScriptHost>) -> HashMap<String, Check> {
        let mut resolver = Resolver::new(
            &host.terms,
            &host.knowledge,
            Conditions::clone(&host.conditions),
            pack.regex_parser(),
        );
        let mut compiled = Vec::new();
        for (source, name, script) in pack.sections.checks() {
            self.check_script(pack, script, |why, breadcrumbs| {
                source.problem(format!("check {name}: {why}"), breadcrumbs)
            });
            compiled.push((source, name, Logic::Script(host.script(script))));
        }
        for (source, name, check) in pack.sections.declared_checks() {
            compiled.push((source, name, self.cases(&mut resolver, source, name, check)));
        }
        let mut own = HashMap::new();
        for (source, name, logic) in compiled {
            if own.insert(name.to_owned(), Check::new(name, logic)).is_some() {
                self.problems
                    .push(source.problem(format!("two checks are called {name}"), &[name]));
            }
        }
        for (source, guard) in pack.sections.guards() {
            let condition =
                self.ok_or_report(resolver.condition(&guard.condition), source, "guards");
            for name in &guard.skip {
                match own.get_mut(name) {
                    Some(check) => check.guards.extend(condition.clone()),
                    None => self.problems.push(source.problem(
                        format!("this pack has no check `{name}` to guard"),
                        &["guards", name],
                    )),
                }
            }
        }
        own
    }

    fn cases(
        &mut self,
        resolver: &mut Resolver<'_>,
        source: &Source,
        name: &str,
        check: &Cases,
    ) -> Logic {
        if check.cases.iter().any(|case| case.reason.is_empty() && case.then != Outcome::Stand) {
            let why = format!("{name}: a case that changes a hit needs a `reason`");
            self.problems.push(source.problem(why, &[name]));
        }
        let mut cases = Vec::new();
        for case in &check.cases {
            let condition = match &case.condition {
                Some(definition) => resolver.condition(definition),
                // An empty `all` holds for every hit.
                None => Ok(Condition::All(Vec::new()).into()),
            };
            if let Some(condition) = self.ok_or_report(condition, source, name) {
                cases.push((condition, verdict_of(case)));
            }
        }
        Logic::Cases(cases)
    }
}

/// The verdict that a case gives. `None` leaves the hit as it is.
fn verdict_of(case: &Case) -> Option<Verdict> {
    let (at_most, threat) = match case.then {
        Outcome::Stand => return None,
        Outcome::Prove => (Some(Severity::Error), None),
        Outcome::Suspicious => (Some(Severity::Error), Some(Threat::Suspicious)),
        Outcome::Warning => (Some(Severity::Warning), None),
        Outcome::Careless => (Some(Severity::Warning), Some(Threat::Careless)),
        Outcome::Info => (Some(Severity::Info), None),
        Outcome::SetAside => (None, None),
    };
    Some(Verdict { threat, ..Verdict::new(at_most, &case.reason) })
}

/// Why an exception cannot be compiled.
#[derive(Debug, thiserror::Error)]
pub(super) enum ExceptionFault {
    #[error("an exception needs `when` or `line`; to turn the rule off, use --disable")]
    Unconditional,
    #[error(transparent)]
    Line(#[from] PatternError),
}

/// Compiles an exception into a check with one case, which sets the hit aside.
pub(super) fn exception_check(exception: &ExceptionDefinition) -> Result<Check, ExceptionFault> {
    if exception.when.is_everywhere() && exception.line.is_none() {
        return Err(ExceptionFault::Unconditional);
    }
    let mut tests = vec![Arc::new(Condition::When(exception.when.clone().into()))];
    if let Some(regex) = &exception.line {
        let pattern = Box::new(Pattern::parse(regex)?);
        tests.push(Arc::new(Condition::Matches(PartRef::BuiltIn(Part::Line), pattern)));
    }
    let verdict = Verdict { is_exception: true, ..Verdict::new(None, &exception.reason) };
    let case = (Arc::new(Condition::All(tests)), Some(verdict));
    Ok(Check::new("except", Logic::Cases(vec![case])))
}
