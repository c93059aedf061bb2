//! Runs the examples that rules carry through the real scanner.

use rayon::prelude::*;
use soulsieve_base::Severity;
use soulsieve_package::Package;
use soulsieve_rules::pack::{Details, Example, Pack, RuleDefinition};
use soulsieve_scanner::{Decision, Finding, Report, Scanner, Trace};
use soulsieve_text::escape;

/// How a pack's examples did.
#[derive(Debug)]
#[non_exhaustive]
pub struct ExampleResults {
    /// How many examples ran.
    pub examples: usize,
    /// The examples that did not give the result they call for.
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
    /// What the rule did, unless the example is broken.
    pub trace: Option<Trace>,
}

/// How an example can go wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The rule should have fired.
    Miss,
    /// The rule should not have fired.
    FalseAlarm,
    /// The rule fired or was silent as it should, but the example's `severity`, `line` or
    /// `set-aside-by` was not met.
    Pin,
    /// The example is malformed, or the rule could not finish.
    Broken,
}

/// Runs the examples of every rule and extension in `pack`, which `scanner` must hold. Semantic
/// rules are left out: their examples teach the model.
pub fn test_examples(scanner: &Scanner, pack: &Pack) -> ExampleResults {
    let own = pack.sections.rules().map(|rule| (&**rule, &rule.examples, false));
    let extended = pack.sections.extensions().filter_map(|(_, extension)| {
        let rule = scanner.rules.rules.iter().find(|rule| rule.definition.id == extension.id)?;
        Some((&*rule.definition, &extension.examples, true))
    });
    let rules = own.chain(extended).filter(|(rule, ..)| rule.matches.semantic.is_none());
    let mut tests = Vec::new();
    for (rule, examples, extends) in rules {
        for (examples, must_fire) in [(&examples.flag, true), (&examples.pass, false)] {
            for example in examples {
                tests.push(ExampleTest { scanner, rule, example, must_fire, extends });
            }
        }
    }
    let failures = tests.par_iter().filter_map(|test| test.run(pack));
    ExampleResults { failures: failures.collect(), examples: tests.len() }
}

/// One example, with the result that it calls for.
struct ExampleTest<'a> {
    scanner: &'a Scanner,
    rule: &'a RuleDefinition,
    example: &'a Example,
    must_fire: bool,
    /// The example is an extension's, whose author may not know what lowers the rule's hits.
    extends: bool,
}

impl ExampleTest<'_> {
    fn run(&self, pack: &Pack) -> Option<ExampleFailure> {
        let (failure, note, trace) = match self.example.to_package(pack.sections.example_base()) {
            Ok(package) => {
                let (failure, note) = self.fault(&package, &self.scanner.scan(&package))?;
                let trace = if failure == Failure::Broken { None } else { self.trace(&package) };
                (failure, note, trace)
            }
            Err(why) => (Failure::Broken, Some(why.to_string()), None),
        };
        let example = escape(&self.example.summary()).into_owned();
        Some(ExampleFailure { rule: self.rule.id.clone(), failure, example, note, trace })
    }

    fn is_lowered_to_info(&self, finding: &Finding) -> bool {
        let is_pinned = self.example.details().is_some_and(|expected| expected.severity.is_some());
        self.extends && !is_pinned && finding.severity == Severity::Info && finding.reason.is_some()
    }

    fn trace(&self, package: &Package) -> Option<Trace> {
        self.scanner.trace(&self.rule.id, package)
    }

    /// How the example failed, with a note on that. `None` if it passed.
    fn fault(&self, package: &Package, report: &Report) -> Option<(Failure, Option<String>)> {
        let RuleDefinition { id, replaced_by, .. } = self.rule;
        if let Some(part) = report.incomplete.iter().find(|part| part.rule.as_ref() == Some(id)) {
            return Some((Failure::Broken, Some(part.message.clone())));
        }
        let is_its_own = |finding: &&Finding| {
            finding.code == *id || (self.must_fire && replaced_by.as_ref() == Some(&finding.code))
        };
        let own: Vec<&Finding> = report.findings().filter(is_its_own).collect();
        let unmet = match (own.first(), self.must_fire) {
            (Some(_), false) => return Some((Failure::FalseAlarm, None)),
            (None, true) => {
                let others = report.errors.iter().chain(&report.warnings);
                let codes: Vec<&str> = others.map(|finding| finding.code.as_str()).collect();
                let note =
                    (!codes.is_empty()).then(|| format!("reported instead: {}", codes.join(", ")));
                return Some((Failure::Miss, note));
            }
            (Some(gravest), true) if self.is_lowered_to_info(gravest) => {
                Some("it is only info; if that is right, pin `severity: info`".into())
            }
            (Some(gravest), true) => unmet_expectation(self.example.details()?, gravest, &own),
            (None, false) => {
                let wanted = self.example.details()?.set_aside_by.as_ref()?;
                let is_wanted = |decision: &Decision| {
                    decision.sets_aside
                        && (decision.check == *wanted || decision.group.as_ref() == Some(wanted))
                };
                let trace = self.trace(package)?;
                let is_met = trace.hits.iter().flat_map(|hit| &hit.checks).any(is_wanted);
                (!is_met).then(|| format!("`{}` sets no hit aside", escape(wanted)))
            }
        };
        Some((Failure::Pin, Some(unmet?)))
    }
}

fn unmet_expectation(expected: &Details, gravest: &Finding, own: &[&Finding]) -> Option<String> {
    let mut lines = own.iter().flat_map(|finding| &finding.locations).map(|place| place.line);
    match (expected.severity, expected.line) {
        (Some(wanted), _) if wanted != gravest.severity => {
            Some(format!("its severity is {}, not {wanted}", gravest.severity))
        }
        (_, Some(wanted)) if !lines.any(|line| line == wanted) => {
            Some(format!("it does not point at line {wanted}"))
        }
        _ => None,
    }
}
