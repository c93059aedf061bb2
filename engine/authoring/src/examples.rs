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
    /// It fired or was silent, but not as the example pins it.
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
    let trials = rules.flat_map(|(rule, examples, extends)| {
        let trial =
            move |must_fire| move |example| Trial { scanner, rule, example, must_fire, extends };
        examples.flag.iter().map(trial(true)).chain(examples.pass.iter().map(trial(false)))
    });
    let trials: Vec<_> = trials.collect();
    let failures = trials.par_iter().filter_map(|trial| trial.run(pack));
    ExampleResults { failures: failures.collect(), examples: trials.len() }
}

struct Trial<'a> {
    scanner: &'a Scanner,
    rule: &'a RuleDefinition,
    example: &'a Example,
    must_fire: bool,
    /// The example is an extension's, whose author may not know what lowers the rule's hits.
    extends: bool,
}

impl Trial<'_> {
    fn run(&self, pack: &Pack) -> Option<ExampleFailure> {
        let ((failure, note), trace) = match self.example.to_package(pack.sections.example_base()) {
            Ok(package) => {
                let fault = self.fault(&package, &self.scanner.scan(&package))?;
                let is_worth_tracing = fault.0 != Failure::Broken;
                (fault, is_worth_tracing.then(|| self.trace(&package)).flatten())
            }
            Err(why) => ((Failure::Broken, Some(why.to_string())), None),
        };
        let example = escape(&self.example.summary()).into_owned();
        Some(ExampleFailure { rule: self.rule.id.clone(), failure, example, note, trace })
    }

    fn is_lowered_to_info(&self, finding: &Finding) -> bool {
        let is_pinned = self.example.details().is_some_and(|pins| pins.severity.is_some());
        self.extends && !is_pinned && finding.severity == Severity::Info && finding.reason.is_some()
    }

    fn trace(&self, package: &Package) -> Option<Trace> {
        self.scanner.trace(&self.rule.id, package)
    }

    fn fault(&self, package: &Package, report: &Report) -> Option<(Failure, Option<String>)> {
        let RuleDefinition { id, replaced_by, .. } = self.rule;
        if let Some(part) = report.incomplete.iter().find(|part| part.rule.as_ref() == Some(id)) {
            return Some((Failure::Broken, Some(part.message.clone())));
        }
        let is_its_own = |finding: &&Finding| {
            finding.code == *id || self.must_fire && replaced_by.as_ref() == Some(&finding.code)
        };
        let own: Vec<&Finding> = report.findings().filter(is_its_own).collect();
        let unmet = match (own.first(), self.must_fire) {
            (Some(_), false) => return Some((Failure::FalseAlarm, None)),
            (None, true) => {
                let others = report.errors.iter().chain(&report.warnings);
                let others = others
                    .map(|finding| finding.code.clone())
                    .reduce(|all, next| format!("{all}, {next}"));
                return Some((
                    Failure::Miss,
                    others.map(|codes| format!("reported instead: {codes}")),
                ));
            }
            (Some(gravest), true) if self.is_lowered_to_info(gravest) => {
                Some("it is only info; if that is right, pin `severity: info`".into())
            }
            (Some(gravest), true) => unmet_pin(self.example.details()?, gravest, &own),
            (None, false) => {
                let wanted = self.example.details()?.set_aside_by.as_ref()?;
                let is_it = |one: &Decision| {
                    one.sets_aside && (one.check == *wanted || one.group.as_ref() == Some(wanted))
                };
                let trace = self.trace(package)?;
                let is_met = trace.hits.iter().flat_map(|hit| &hit.checks).any(is_it);
                (!is_met).then(|| format!("`{}` sets no hit aside", escape(wanted)))
            }
        };
        Some((Failure::Pin, Some(unmet?)))
    }
}

fn unmet_pin(pins: &Details, gravest: &Finding, own: &[&Finding]) -> Option<String> {
    let mut lines = own.iter().flat_map(|finding| &finding.locations).map(|place| place.line);
    match (pins.severity, pins.line) {
        (Some(wanted), _) if wanted != gravest.severity => {
            Some(format!("its severity is {}, not {wanted}", gravest.severity))
        }
        (_, Some(wanted)) if !lines.any(|line| line == wanted) => {
            Some(format!("it does not point at line {wanted}"))
        }
        _ => None,
    }
}
