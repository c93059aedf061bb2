//! Finds what is wrong or slow in a pack, beyond what keeps it from loading.

mod scripts;
mod when;

use soulsieve_matcher::Pattern;
use soulsieve_package::Package;
use soulsieve_rules::pack::{Example, Pack, PackId, Problem, RuleDefinition, Written};
use soulsieve_scanner::Scanner;

/// A regex with this many alternatives is a list in disguise.
const MANY_ALTERNATIVES: usize = 200;

/// What [`check`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Review {
    /// Faults that keep the pack from being published.
    pub errors: Vec<Problem>,
    /// What will work, but slowly or untested.
    pub warnings: Vec<Problem>,
}

/// Checks a pack beside the built-in ones.
pub fn check(pack: &Pack) -> Review {
    let mut review = Review::default();
    let mut rules: Vec<_> = Written::all_in(pack, PackId::new(0)).collect();
    let built_in = Pack::built_in();
    review.scripts(pack, &built_in, &rules);
    match Scanner::builder().pack(pack.clone()).build() {
        // A trial would only repeat what is known of a script.
        Ok(scanner) => review.try_out(&scanner, &rules, review.errors.is_empty()),
        Err(broken) => review.errors.extend(broken.problems),
    }
    review.examples(&rules);
    review.hidden_names(pack, &built_in, &rules);
    rules.iter().for_each(|rule| review.conditions(rule, &rule.definition.when, "when"));
    for (source, extension) in pack.sections.extensions() {
        let original = built_in
            .iter()
            .flat_map(|pack| pack.sections.rules())
            .find(|rule| rule.id == extension.id);
        rules.extend(
            original.map(|rule| Written::addition(extension, rule, source, PackId::new(0))),
        );
    }
    for rule in &rules {
        rule.definition.except.iter().for_each(|one| review.conditions(rule, &one.when, "except"));
        review.pins(rule);
        review.patterns(rule);
    }
    review
}

fn is_imported(rule: &Written<'_>) -> bool {
    let matches = &rule.definition.matches;
    !matches.javascript_regex.is_empty() || matches.same_as.is_some()
}

impl Review {
    /// A script that loops shows that only when it runs.
    fn try_out(&mut self, scanner: &Scanner, rules: &[Written<'_>], with_scripts: bool) {
        let report =
            scanner.scan(&Package::from_files("trial", [("SOUL.md", "You are a gardener.")]));
        let in_use = &scanner.rules.rules;
        let ungated = scanner.rules.lexicon.ungated_rules();
        for rule in rules {
            let RuleDefinition { id, replaced_by, .. } = &*rule.definition;
            let unfinished = report
                .incomplete
                .iter()
                .filter(|part| with_scripts && part.rule.as_ref() == Some(id));
            self.errors.extend(
                unfinished.map(|part| rule.source.problem_in_rule(id, &part.message, &["match"])),
            );
            let is_in_use = |id: &String| in_use.iter().any(|other| other.definition.id == *id);
            if let Some(successor) = replaced_by.as_ref().filter(|id| !is_in_use(id)) {
                self.errors.push(rule.problem(format!("there is no rule {successor}"), successor));
            }
            if ungated.iter().any(|&index| in_use[index].definition.id == *id) {
                let why = "a phrase needs no particular word, so it runs on every sentence";
                self.warnings.push(rule.problem(why, "match"));
            }
        }
    }

    /// An imported rule set comes without examples, and may be published as it is.
    fn examples(&mut self, rules: &[Written<'_>]) {
        let lacking = rules.iter().filter(|rule| {
            rule.definition.examples.flag.is_empty() || rule.definition.examples.pass.is_empty()
        });
        let (imported, own): (Vec<_>, Vec<_>) = lacking.partition(|rule| is_imported(rule));
        // A file with a listed hash is malware, which an example should not have to hold, and advisories are the operator's.
        let own = own.into_iter().filter(|rule| !rule.definition.matches.needs_outside_data());
        let missing = "it needs `examples`: at least one to `flag` and one to `pass`";
        self.errors.extend(own.map(|rule| rule.problem(missing, "")));
        let untested =
            format!("it is the first of {} imported rules without examples", imported.len());
        self.warnings.extend(imported.first().map(|rule| rule.problem(untested, "")));
    }

    /// A pin on the wrong side would never be tested.
    fn pins(&mut self, rule: &Written<'_>) {
        let examples = &rule.definition.examples;
        if examples.flag.iter().filter_map(Example::details).any(|one| one.set_aside_by.is_some()) {
            self.errors.push(rule.problem("`set-aside-by` belongs under `pass`", "set-aside-by"));
        }
        let mut passing = examples.pass.iter().filter_map(Example::details);
        if passing.any(|one| one.severity.is_some() || one.line.is_some()) {
            self.errors.push(rule.problem("`severity` and `line` belong under `flag`", "pass"));
        }
    }

    fn hidden_names(&mut self, pack: &Pack, built_in: &[Pack], rules: &[Written<'_>]) {
        let others = || {
            built_in.iter().filter(|other| !pack.is_built_in && other.info.name != pack.info.name)
        };
        for rule in rules.iter().filter(|rule| !is_imported(rule)) {
            if others()
                .flat_map(|pack| pack.sections.rules())
                .any(|other| other.id == rule.definition.id)
            {
                let why = "it replaces the built-in rule of this id; to add to that, put it under `extend`";
                self.warnings.push(rule.problem(why, ""));
            }
        }
        for (source, name, _) in pack.sections.term_lists() {
            if others()
                .flat_map(|pack| pack.sections.term_lists())
                .any(|(_, other, _)| other == name)
            {
                let why = format!(
                    "in this pack `{name}` hides the built-in list; to add to that, put it under `extend`"
                );
                self.warnings.push(source.problem(why, &["terms", &format!("{name}:")]));
            }
        }
    }

    fn patterns(&mut self, rule: &Written<'_>) {
        // A rule for certain payloads never sees a whole file.
        if !rule.definition.when.decoded.is_empty() {
            return;
        }
        let matches = &rule.definition.matches;
        let own = matches.regex.iter().chain(&matches.folded_regex);
        let own = own.map(|source| (source, Pattern::parse(source)));
        let imported = matches.javascript_regex.iter();
        let imported = imported.map(|source| (source, Pattern::parse_javascript(source)));
        for (source, pattern) in own.chain(imported) {
            let is_a_list = source.matches('|').count() >= MANY_ALTERNATIVES;
            let why =
                is_a_list.then_some("it has hundreds of alternatives; use `indicators` or `terms`");
            let why = why.or_else(|| pattern.ok()?.slowness());
            let start = &source[..source.floor_char_boundary(200)];
            self.warnings
                .extend(why.map(|why| rule.problem(format!("this pattern is slow: {why}"), start)));
        }
    }
}
