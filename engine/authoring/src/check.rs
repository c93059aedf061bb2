//! Finds what is wrong or slow in a pack, beyond what keeps it from loading.

use std::sync::LazyLock;

use regex_automata::meta::Regex;
use soulsieve_matcher::Pattern;
use soulsieve_package::Package;
use soulsieve_rules::pack::{Pack, PackId, Problem, RuleDefinition, Source, Written};
use soulsieve_scanner::Scanner;

/// A term list that a script names outright, as in `hit.before.has("negator")`.
static NAMED_LIST: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"\.(?:has|opens_with|closes_with|before_first|after_last|find_terms)\(\s*"([^"\\]*)"\s*\)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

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
    let rules: Vec<_> = Written::all_in(pack, PackId::new(0)).collect();
    match Scanner::builder().pack(pack.clone()).build() {
        Ok(scanner) => review.try_out(&scanner, &rules),
        Err(broken) => review.errors = broken.problems,
    }
    review.examples(&rules);
    review.patterns(&rules);
    review.lists_in_scripts(pack, &rules);
    review
}

impl Review {
    /// A script that loops or calls what is not there shows that only when it runs.
    fn try_out(&mut self, scanner: &Scanner, rules: &[Written<'_>]) {
        let report =
            scanner.scan(&Package::from_files("trial", [("SOUL.md", "You are a gardener.")]));
        let in_use = &scanner.rules.rules;
        for rule in rules {
            let RuleDefinition { id, replaced_by, .. } = &*rule.definition;
            let unfinished = report.incomplete.iter().filter(|part| part.rule.as_ref() == Some(id));
            self.errors
                .extend(unfinished.map(|part| rule.source.problem(&part.message, &[id, "match"])));
            if let Some(successor) = replaced_by
                .as_ref()
                .filter(|&successor| !in_use.iter().any(|other| other.definition.id == *successor))
            {
                self.errors.push(rule.problem(format!("there is no rule {successor}"), successor));
            }
            if scanner
                .rules
                .lexicon
                .ungated_rules()
                .into_iter()
                .any(|index| in_use[index].definition.id == *id)
            {
                self.warnings.push(rule.problem(
                    "a phrase needs no particular word, so it runs on every sentence",
                    "match",
                ));
            }
        }
    }

    /// An imported rule set comes without examples, and may be published as it is.
    fn examples(&mut self, rules: &[Written<'_>]) {
        let lacking = rules.iter().filter(|rule| {
            rule.definition.examples.flag.is_empty() || rule.definition.examples.pass.is_empty()
        });
        let (imported, own): (Vec<_>, Vec<_>) = lacking.partition(|rule| {
            !rule.definition.matches.javascript_regex.is_empty()
                || rule.definition.matches.same_as.is_some()
        });
        let missing = "it needs `examples`: at least one to `flag` and one to `pass`";
        self.errors.extend(own.iter().map(|rule| rule.problem(missing, "")));
        let untested =
            format!("it is the first of {} imported rules without examples", imported.len());
        self.warnings.extend(imported.first().map(|rule| rule.problem(untested, "")));
    }

    fn patterns(&mut self, rules: &[Written<'_>]) {
        // A rule for certain payloads never sees a whole file.
        for rule in rules.iter().filter(|rule| rule.definition.when.decoded.is_empty()) {
            let matches = &rule.definition.matches;
            let own = matches
                .regex
                .iter()
                .chain(&matches.folded_regex)
                .map(|source| (source, Pattern::parse(source)));
            let imported = matches
                .javascript_regex
                .iter()
                .map(|source| (source, Pattern::parse_javascript(source)));
            for (source, pattern) in own.chain(imported) {
                let why = pattern.ok().and_then(|pattern| pattern.slowness());
                self.warnings.extend(
                    why.map(|why| rule.problem(format!("this pattern is slow: {why}"), source)),
                );
            }
        }
    }

    fn lists_in_scripts(&mut self, pack: &Pack, rules: &[Written<'_>]) {
        let built_in = Pack::built_in();
        let known: Vec<_> = built_in
            .iter()
            .chain([pack])
            .flat_map(Pack::term_lists)
            .map(|(_, name, _)| name.as_str())
            .collect();
        let of_rules = rules
            .iter()
            .filter_map(|rule| Some((rule.source, rule.definition.matches.script.as_deref()?)));
        let of_checks = pack.checks().map(|(source, _, script)| (source, script));
        let scripts: Vec<(&Source, &str)> = of_rules
            .chain(of_checks)
            .chain(pack.libraries().map(|source| (source, &*source.text)))
            .collect();
        for (source, script) in scripts {
            for line in script.lines().filter(|line| !line.trim_start().starts_with("//")) {
                let named = NAMED_LIST
                    .captures_iter(line)
                    .filter_map(|groups| Some(&line[groups.get_group(1)?.range()]));
                let unknown = named.filter(|name| !known.contains(name));
                self.errors.extend(unknown.map(|name| {
                    source.problem(
                        format!("there is no term list `{name}`"),
                        &[&format!("\"{name}\"")],
                    )
                }));
            }
        }
    }
}
