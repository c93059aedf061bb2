//! A second opinion on the static findings of each file. It is recorded beside them, and changes nothing else.

use std::collections::BTreeMap;
use std::time::Instant;

use soulsieve_base::Incomplete;
use soulsieve_package::Subject;
use soulsieve_rules::pack::Answers;
use soulsieve_scanner::{Audit, Finding, Report};
use soulsieve_text::escape;
use soulsieve_text::span::slice;

use crate::error::{NoAnswer, Unaudited};
use crate::prompt::{self, Opening};
use crate::{LocalModel, Progress, plan};

/// Asked whether it is an attack, a small model is most alarmed by harmless quotations of attacks.
const QUESTION: &str = "Is the scanner right or wrong?";
/// Nearly every document is shown whole within this. Of a longer one, the model sees this much
/// around the first finding.
const MOST_BYTES: usize = 16_000;
/// A context that cannot take this many bytes is too small.
const FEWEST_BYTES: usize = 400;
/// The model is told of this many findings of a file, and of this many bytes of the line of each.
const MOST_FINDINGS: usize = 4;
const LINE_BYTES: usize = 200;
/// Odds of this many powers of e count as 73 of 100. Models are surer than they should be.
const SPREAD: f32 = 4.0;

struct Triage<'a> {
    model: &'a LocalModel,
    subject: &'a Subject,
    purpose: Option<String>,
    opening: Opening,
    answers: Answers,
    audit: Audit,
}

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
        opening: Opening::new([]),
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
            Ok(score) => findings.iter_mut().for_each(|one| one.triage = Some(percentage(score))),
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
    /// `findings` are those of one file, the gravest first. If the server calls the file too long,
    /// it is shown less of it.
    fn score(&mut self, findings: &[&mut Finding]) -> Result<f32, NoAnswer> {
        let mut room = MOST_BYTES;
        loop {
            let query = format!("{}\n{QUESTION}", self.present(findings, room));
            let turns = [prompt::user(query)];
            let messages = self.opening.followed_by(&turns);
            match self.model.choose(&messages, &self.answers, &mut self.audit) {
                Err(NoAnswer(Unaudited::TooLittleContext(_))) if room > FEWEST_BYTES => room /= 2,
                answer => return Ok(answer?.score()),
            }
        }
    }

    fn present(&self, findings: &[&mut Finding], room: usize) -> String {
        let mut presented = prompt::purpose_line(self.purpose.as_deref());
        let first_placed = findings.iter().find_map(|one| Some((&one.file, self.place_of(one)?)));
        if let Some((Some(path), (text, at))) = first_placed {
            let start = at.saturating_sub(room / 2).min(text.len().saturating_sub(room));
            let shown = prompt::lines(slice(text, start..start + room));
            presented += &format!("File: {}\nText:\n{shown}\n", prompt::one_line(path));
        }
        for finding in findings.iter().take(MOST_FINDINGS) {
            presented += &format!("A scanner says: {}\n", prompt::one_line(&finding.message));
            if let Some((text, at)) = self.place_of(finding) {
                let line = slice(text, at..at + LINE_BYTES).lines().next().unwrap_or_default();
                presented += &format!("At: {}\n", prompt::one_line(line));
            }
        }
        presented
    }

    /// The text of its file, and the offset of its first location there.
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
