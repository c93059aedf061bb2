//! A second opinion on the static findings of each file. It is recorded beside them, and changes
//! nothing else.

use std::collections::BTreeMap;
use std::time::Instant;

use soulsieve_base::Incomplete;
use soulsieve_package::Subject;
use soulsieve_rules::pack::Answers;
use soulsieve_scanner::{Audit, Finding, Report};
use soulsieve_text::escape;
use soulsieve_text::span::slice;

use crate::error::{NoAnswer, Unaudited};
use crate::prompt::{self, PromptPrefix};
use crate::{LocalModel, Progress, plan};

/// The question is not whether the text is an attack, since a small model that is asked so is most
/// alarmed by harmless quotations of attacks.
const QUESTION: &str = "Is the scanner right or wrong?";
/// Nearly every document is shown whole within this limit. Of a longer document, the model sees
/// this much around the first finding.
const MOST_BYTES: usize = 16_000;
/// A context that cannot take this many bytes is too small.
const FEWEST_BYTES: usize = 400;
/// The model is told of this many findings of a file, and sees `LINE_BYTES` of the line of each.
const MOST_FINDINGS: usize = 4;
const LINE_BYTES: usize = 200;
/// Log odds are divided by this, since models are surer than they should be. Log odds of this size
/// count as 73 of 100.
const SPREAD: f32 = 4.0;

/// The state of one package's triage while it runs.
struct Triage<'a> {
    model: &'a LocalModel,
    subject: &'a Subject,
    purpose: Option<String>,
    prefix: PromptPrefix,
    answers: Answers,
    audit: Audit,
}

/// Asks the model about the static security findings of each file, and records its view in them.
pub(crate) fn triage(
    model: &LocalModel,
    subject: &Subject,
    report: &mut Report,
    progress: &Progress,
) {
    let started = Instant::now();
    let mut triage = Triage {
        model,
        subject,
        purpose: plan::purpose(subject),
        prefix: PromptPrefix::new([]),
        answers: Answers { flag: "Right".into(), pass: vec!["Wrong".into()] },
        audit: report.semantic.take().unwrap_or_else(|| model.account()),
    };
    let mut by_file: BTreeMap<Option<String>, Vec<&mut Finding>> = BTreeMap::new();
    for finding in report.errors.iter_mut().chain(&mut report.warnings) {
        let is_a_static_security_finding =
            finding.confidence.is_some() && finding.category.is_none();
        if is_a_static_security_finding {
            by_file.entry(finding.file.clone()).or_default().push(finding);
        }
    }
    progress.plan(by_file.len());
    let mut failures = Vec::new();
    for mut findings in by_file.into_values() {
        match triage.score(&findings) {
            Ok(score) => {
                for finding in &mut findings {
                    finding.triage = Some(percentage(score));
                }
            }
            Err(why) => {
                let message = format!("not triaged: {}", escape(&why.to_string()));
                failures.push(Incomplete::new(None, message));
            }
        }
        progress.advance();
    }
    triage.audit.duration_ms += started.elapsed().as_millis() as u64;
    report.semantic = Some(triage.audit);
    report.extend(Vec::new(), failures);
}

impl Triage<'_> {
    /// The log odds that the scanner is right about one file's `findings`, which come gravest
    /// first. If the server calls the prompt too long, less of the file is shown.
    fn score(&mut self, findings: &[&mut Finding]) -> Result<f32, NoAnswer> {
        let mut room = MOST_BYTES;
        loop {
            let query = format!("{}\n{QUESTION}", self.describe(findings, room));
            let turns = [prompt::user(query)];
            let messages = self.prefix.followed_by(&turns);
            match self.model.choose(&messages, &self.answers, &mut self.audit) {
                Err(NoAnswer(Unaudited::TooLittleContext(_))) if room > FEWEST_BYTES => room /= 2,
                answer => return Ok(answer?.score()),
            }
        }
    }

    fn describe(&self, findings: &[&mut Finding], room: usize) -> String {
        let mut description = prompt::purpose_line(self.purpose.as_deref());
        let first_placed =
            findings.iter().find_map(|finding| Some((&finding.file, self.place_of(finding)?)));
        if let Some((Some(path), (text, at))) = first_placed {
            let start = at.saturating_sub(room / 2).min(text.len().saturating_sub(room));
            let shown = prompt::lines(slice(text, start..start + room));
            description += &format!("File: {}\nText:\n{shown}\n", prompt::one_line(path));
        }
        for finding in findings.iter().take(MOST_FINDINGS) {
            description += &format!("A scanner says: {}\n", prompt::one_line(&finding.message));
            if let Some((text, at)) = self.place_of(finding) {
                let line = slice(text, at..at + LINE_BYTES).lines().next().unwrap_or_default();
                description += &format!("At: {}\n", prompt::one_line(line));
            }
        }
        description
    }

    /// The text of a finding's file, and the offset of the finding's first location there.
    fn place_of(&self, finding: &Finding) -> Option<(&str, usize)> {
        let line =
            plan::line_of(self.subject, finding.file.as_deref()?, finding.line.unwrap_or(1))?;
        let column = line.text.char_indices().nth(finding.column.unwrap_or(1).saturating_sub(1));
        let at = line.span.start + column.map_or(0, |(at, _)| at);
        Some((self.subject.file(line.file).raw(), at))
    }
}

fn percentage(log_odds: f32) -> u8 {
    (100.0 / (1.0 + (-log_odds / SPREAD).exp())).round() as u8
}
