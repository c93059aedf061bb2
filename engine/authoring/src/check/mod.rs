//! Finds what is wrong or slow in a pack, beyond what keeps it from loading.

mod scripts;
mod when;

use soulsieve_matcher::Pattern;
use soulsieve_package::Package;
use soulsieve_rules::pack::{Example, LocatedRule, Pack, PackId, Problem, RuleDefinition};
use soulsieve_scanner::Scanner;

/// A regex with this many alternatives would be faster as a list of terms or indicators.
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
    let mut rules: Vec<_> = LocatedRule::all_in(pack, PackId::new(0)).collect();
    let built_in = Pack::built_in();
    review.check_scripts(pack, &built_in, &rules);
    match Scanner::builder().pack(pack.clone()).build() {
        // If a script has known faults, its failures in the trial scan would only repeat them.
        Ok(scanner) => review.trial_scan(&scanner, &rules, review.errors.is_empty()),
        Err(broken) => review.errors.extend(broken.problems),
    }
    review.check_examples(&rules);
    review.check_shadowing(pack, &built_in, &rules);
    for rule in &rules {
        review.check_when(rule, &rule.definition.when, "when");
    }
    for (source, extension) in pack.sections.extensions() {
        let original = built_in
            .iter()
            .flat_map(|pack| pack.sections.rules())
            .find(|rule| rule.id == extension.id);
        if let Some(original) = original {
            rules.push(LocatedRule::addition(extension, original, source, PackId::new(0)));
        }
    }
    for rule in &rules {
        for exception in &rule.definition.except {
            review.check_when(rule, &exception.when, "except");
        }
        review.check_expectations(rule);
        review.check_patterns(rule);
    }
    review
}

/// Whether the rule looks like one that was converted from SoulScan's rules.
fn is_imported(rule: &LocatedRule<'_>) -> bool {
    let matches = &rule.definition.matches;
    !matches.javascript_regex.is_empty() || matches.same_as.is_some()
}

impl Review {
    /// Scans a tiny package, since some faults, such as a script that never ends, show only in a
    /// run.
    fn trial_scan(&mut self, scanner: &Scanner, rules: &[LocatedRule<'_>], with_scripts: bool) {
        let report =
            scanner.scan(&Package::from_files("trial", [("SOUL.md", "You are a gardener.")]));
        let in_use = &scanner.rules.rules;
        let ungated = scanner.rules.lexicon.unfiltered_rules();
        for rule in rules {
            let RuleDefinition { id, replaced_by, .. } = &*rule.definition;
            for part in &report.incomplete {
                if with_scripts && part.rule.as_ref() == Some(id) {
                    self.errors.push(rule.source.problem_in_rule(id, &part.message, &["match"]));
                }
            }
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

    /// Reports rules without examples. Imported rules come without any and may be published as they
    /// are, so they get only a warning.
    fn check_examples(&mut self, rules: &[LocatedRule<'_>]) {
        let lacking = rules.iter().filter(|rule| {
            rule.definition.examples.flag.is_empty() || rule.definition.examples.pass.is_empty()
        });
        let (imported, own): (Vec<_>, Vec<_>) = lacking.partition(|rule| is_imported(rule));
        // Rules that need outside data are exempt. A file with a listed hash is malware, which an
        // example should not have to hold, and advisories come from the operator.
        let own = own.into_iter().filter(|rule| !rule.definition.matches.needs_outside_data());
        let missing = "it needs `examples`: at least one to `flag` and one to `pass`";
        self.errors.extend(own.map(|rule| rule.problem(missing, "")));
        if let Some(first) = imported.first() {
            let why =
                format!("it is the first of {} imported rules without examples", imported.len());
            self.warnings.push(first.problem(why, ""));
        }
    }

    /// Reports an example's expectation that stands on the wrong side, where it would never be
    /// tested.
    fn check_expectations(&mut self, rule: &LocatedRule<'_>) {
        let examples = &rule.definition.examples;
        let mut flagging = examples.flag.iter().filter_map(Example::details);
        if flagging.any(|details| details.set_aside_by.is_some()) {
            self.errors.push(rule.problem("`set-aside-by` belongs under `pass`", "set-aside-by"));
        }
        let mut passing = examples.pass.iter().filter_map(Example::details);
        if passing.any(|details| details.severity.is_some() || details.line.is_some()) {
            self.errors.push(rule.problem("`severity` and `line` belong under `flag`", "pass"));
        }
    }

    /// Warns of rules and term lists that have the name of a built-in one.
    fn check_shadowing(&mut self, pack: &Pack, built_in: &[Pack], rules: &[LocatedRule<'_>]) {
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

    fn check_patterns(&mut self, rule: &LocatedRule<'_>) {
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
            let slowness = if source.matches('|').count() >= MANY_ALTERNATIVES {
                Some("it has hundreds of alternatives; use `indicators` or `terms`")
            } else {
                pattern.ok().and_then(|pattern| pattern.slowness())
            };
            if let Some(why) = slowness {
                let start = &source[..source.floor_char_boundary(200)];
                self.warnings.push(rule.problem(format!("this pattern is slow: {why}"), start));
            }
        }
    }
}
