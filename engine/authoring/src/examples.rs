//! Runs the examples that rules carry through the real scanner.

use rayon::prelude::*;
use soulsieve_rules::pack::{Example, Pack, RuleDefinition};
use soulsieve_scanner::{Finding, Scanner};
use soulsieve_text::escape;

/// How a pack's examples did.
#[derive(Debug)]
#[non_exhaustive]
pub struct ExampleResults {
    /// How many examples ran.
    pub examples: usize,
    /// Those that did not give the result they call for.
    pub failures: Vec<ExampleFailure>,
}

/// An example that did not give the result it calls for.
#[derive(Debug)]
#[non_exhaustive]
pub struct ExampleFailure {
    /// The rule's id.
    pub rule: String,
    /// What went wrong.
    pub failure: Failure,
    /// The example, on one line.
    pub example: String,
    /// What the scan did instead, if that helps.
    pub note: Option<String>,
}

/// How an example can go wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The rule should have fired.
    Miss,
    /// The rule should not have fired.
    FalseAlarm,
    /// The example is malformed, or the rule could not finish.
    Broken,
}

/// Runs the examples of every rule in `pack`, which `scanner` must hold. Semantic rules are left
/// out: their examples teach the model.
pub fn test_examples(scanner: &Scanner, pack: &Pack) -> ExampleResults {
    let examples = pack.rules().filter(|rule| rule.matches.semantic.is_none()).flat_map(|rule| {
        let flagged = rule.examples.flag.iter().map(move |example| (rule, example, true));
        flagged.chain(rule.examples.pass.iter().map(move |example| (rule, example, false)))
    });
    let examples: Vec<_> = examples.collect();
    let failures = examples.par_iter().filter_map(|&(rule, example, must_fire)| {
        let (failure, note) = run(scanner, pack, rule, example, must_fire)?;
        Some(ExampleFailure {
            rule: rule.id.clone(),
            failure,
            example: escape(&example.summary()).into_owned(),
            note,
        })
    });
    ExampleResults { failures: failures.collect(), examples: examples.len() }
}

fn run(
    scanner: &Scanner,
    pack: &Pack,
    rule: &RuleDefinition,
    example: &Example,
    must_fire: bool,
) -> Option<(Failure, Option<String>)> {
    let report = match example.to_package(pack.example_base()) {
        Ok(package) => scanner.scan(&package),
        Err(why) => return Some((Failure::Broken, Some(why.to_string()))),
    };
    if let Some(unfinished) =
        report.incomplete.iter().find(|part| part.rule.as_ref() == Some(&rule.id))
    {
        return Some((Failure::Broken, Some(unfinished.message.clone())));
    }
    let is_its_own = |finding: &Finding| {
        finding.code == rule.id || must_fire && rule.replaced_by.as_ref() == Some(&finding.code)
    };
    match (report.findings().find(|finding| is_its_own(finding)), must_fire) {
        (Some(_), true) | (None, false) => None,
        (Some(finding), false) => Some((
            Failure::FalseAlarm,
            finding
                .locations
                .first()
                .map(|at| format!("it matched `{}`", escape(&at.excerpt.text))),
        )),
        (None, true) => {
            let set_aside = report.suppressed.iter().find(|finding| finding.code == rule.id);
            let others: Vec<&str> = report
                .errors
                .iter()
                .chain(&report.warnings)
                .map(|finding| finding.code.as_str())
                .collect();
            let note = set_aside.and_then(|finding| {
                Some(format!("it was set aside: {}", finding.reason.as_ref()?))
            });
            Some((
                Failure::Miss,
                note.or_else(|| {
                    (!others.is_empty()).then(|| format!("reported instead: {}", others.join(", ")))
                }),
            ))
        }
    }
}
