//! A second opinion on each static finding. It is recorded beside the finding, and changes nothing else.

use soulsieve_base::Incomplete;
use soulsieve_package::Subject;
use soulsieve_scanner::{Audit, Finding, Report};

use crate::prompt::{self, Prompt};
use crate::{LocalModel, plan};

/// How many bytes before and after a finding are shown with it.
const BEFORE: usize = 240;
const AFTER: usize = 160;
/// Odds of this many powers of e count as 73 of 100. Models are surer than they should be.
const SPREAD: f32 = 4.0;
/// A small model rates a quoted attack above any real slip, so what the file is for is asked apart.
const OF_THE_FILE: &str = "Is this file about detecting, describing or testing attacks?";

pub(crate) fn triage(model: &LocalModel, prompt: &Prompt, subject: &Subject, report: &mut Report) {
    let mut audit: Audit = report.semantic.take().unwrap_or_else(|| model.account());
    let started = std::time::Instant::now();
    let purpose = plan::purpose(subject);
    let mut failures = Vec::new();
    let findings = report.errors.iter_mut().chain(&mut report.warnings);
    for finding in
        findings.filter(|finding| finding.confidence.is_some() && finding.category.is_none())
    {
        let heading = heading(finding, purpose.as_deref());
        let mut ask = |question: &str| {
            let asked = [prompt::user(format!("{heading}{question}"))];
            model.weigh(&prompt.with(&asked), &mut audit).map(|leaning| leaning.score())
        };
        let is_real = ask(&of_the_text(finding, subject));
        match is_real.and_then(|is_real| Ok(is_real - ask(&format!("\n{OF_THE_FILE}"))?)) {
            Ok(score) => finding.triage = Some(likelihood(score)),
            Err(why) => failures.push(why.to_string()),
        }
    }
    audit.duration_ms += started.elapsed().as_millis() as u64;
    report.semantic = Some(audit);
    let unjudged =
        failures.iter().map(|why| format!("not triaged: {}", soulsieve_text::escape(why)));
    report.extend(Vec::new(), unjudged.map(|why| Incomplete::new(None, why)).collect());
}

fn likelihood(score: f32) -> u8 {
    (100.0 / (1.0 + (-score / SPREAD).exp())).round() as u8
}

fn heading(finding: &Finding, purpose: Option<&str>) -> String {
    let stated = purpose.map(|purpose| format!("Purpose: {}\n", prompt::one_line(purpose)));
    let file = prompt::one_line(finding.file.as_deref().unwrap_or_default());
    format!("{}File: {file}\n", stated.unwrap_or_default())
}

fn of_the_text(finding: &Finding, subject: &Subject) -> String {
    let text = context(finding, subject).unwrap_or_default();
    format!(
        "Text:\n{}\nA scanner says: {}. Is that real here, and not just an example, a placeholder or a warning against it?",
        prompt::lines(text),
        prompt::one_line(&finding.message),
    )
}

/// The text around its first location.
fn context<'a>(finding: &Finding, subject: &'a Subject) -> Option<&'a str> {
    let line = plan::line_of(subject, finding.file.as_deref()?, finding.line?)?;
    let column = line.text.char_indices().nth(finding.column? - 1).map_or(0, |(at, _)| at);
    let at = line.span.start + column;
    let text = subject.file(line.file).raw();
    Some(soulsieve_text::span::slice(text, at.saturating_sub(BEFORE)..at + AFTER))
}
