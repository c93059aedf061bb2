//! Compiles a pack's conditions, context checks and guards.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Checks, Compiler};
use crate::pack::check::Logic;
use crate::pack::condition::{Condition, ConditionFault, Outcome, Resolver};
use crate::pack::{Check, Conditions, Knowledge, Pack, Source};
use crate::script::{Host, Terms};

impl Compiler<'_> {
    /// `visible` are the conditions of the engine and of earlier packs.
    pub(super) fn host(
        &mut self,
        pack: &Pack,
        terms: Terms,
        knowledge: Arc<Knowledge>,
        visible: Conditions,
    ) -> Arc<Host> {
        let library = pack.sections.libraries().map(|source| {
            self.check_script(pack, &source.text, |why, trail| source.problem(why, trail));
            source.text.to_string()
        });
        let library = library.collect();
        let mut resolver = Resolver::new(&terms, &knowledge, visible, pack.regex_parser());
        resolver
            .pending
            .extend(pack.sections.conditions().map(|(_, name, condition)| (name, condition)));
        resolver.pending_parts.extend(pack.sections.parts().map(|(_, name, part)| (name, part)));
        for (source, name, _) in pack.sections.parts() {
            self.noted(resolver.part(name), source, name);
        }
        for (source, name, _) in pack.sections.conditions() {
            self.noted(resolver.named(name), source, name);
        }
        let conditions = Arc::new(resolver.known);
        Host::new(terms, knowledge, conditions, library)
    }

    /// `owner` is the key that it stands under.
    fn noted<T>(
        &mut self,
        compiled: Result<T, ConditionFault>,
        source: &Source,
        owner: &str,
    ) -> Option<T> {
        let problem = |fault: ConditionFault| {
            source.problem(format!("{owner}: {fault}"), &[owner, fault.place()])
        };
        compiled.map_err(|fault| self.problems.push(problem(fault))).ok()
    }

    /// The pack's checks and groups of checks, laid over the `visible` ones of earlier packs.
    pub(super) fn checks(
        &mut self,
        pack: &Pack,
        host: &Arc<Host>,
        mut visible: HashMap<String, Checks>,
    ) -> HashMap<String, Checks> {
        visible.extend(
            self.own_checks(pack, host).into_iter().map(|(name, check)| (name, vec![check])),
        );
        let groups = pack.sections.check_groups().map(|(source, name, members)| {
            let mut checks =
                self.look_up(members, &visible, |why, at| source.problem(why, &[name, at]));
            checks.iter_mut().for_each(|check| check.group = Some(name.to_owned()));
            (name.to_owned(), checks)
        });
        let groups: Vec<_> = groups.collect();
        visible.extend(groups);
        visible
    }

    fn own_checks(&mut self, pack: &Pack, host: &Arc<Host>) -> HashMap<String, Check> {
        let mut resolver = Resolver::new(
            &host.terms,
            &host.knowledge,
            Conditions::clone(&host.conditions),
            pack.regex_parser(),
        );
        let mut written = Vec::new();
        for (source, name, script) in pack.sections.checks() {
            self.check_script(pack, script, |why, trail| {
                source.problem(format!("check {name}: {why}"), trail)
            });
            written.push((source, name, Logic::Script(host.script(script))));
        }
        for (source, name, check) in pack.sections.declared_checks() {
            if check.cases.iter().any(|case| case.reason.is_empty() && case.then != Outcome::Stand)
            {
                self.problems.push(source.problem(
                    format!("{name}: a case that changes a hit needs a `reason`"),
                    &[name],
                ));
            }
            let cases = check.cases.iter().filter_map(|case| {
                let always = || Ok(Condition::All(Vec::new()).into());
                let condition =
                    case.condition.as_ref().map_or_else(always, |it| resolver.condition(it));
                Some((self.noted(condition, source, name)?, case.verdict()))
            });
            written.push((source, name, Logic::Cases(cases.collect())));
        }
        let mut own = HashMap::new();
        for (source, name, logic) in written {
            if own.insert(name.to_owned(), Check::new(name, logic)).is_some() {
                self.problems
                    .push(source.problem(format!("two checks are called {name}"), &[name]));
            }
        }
        for (source, guard) in pack.sections.guards() {
            let condition = self.noted(resolver.condition(&guard.condition), source, "guards");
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
}
