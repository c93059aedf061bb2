//! The audit of one package.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::Ordering;

use soulsieve_package::{FileId, Subject};
use soulsieve_rules::hit::{Hit, Passage};
use soulsieve_rules::pack::About;
use soulsieve_scanner::{Audit, Briefing, Opinion};
use soulsieve_text::Lines;
use soulsieve_text::span::{Span, merge};

use crate::check::Check;
use crate::error::{NoAnswer, Unaudited};
use crate::evidence::Evidence;
use crate::plan::{self, Matter, Shown, Statements};
use crate::prompt::{self, EVIDENCE, query};
use crate::{Auditor, LocalModel, Thresholds};

/// For each check: so many pairs or deeds, and one more for every few passages that are read.
const FEWEST_OF_A_KIND: usize = 2;
const PASSAGES_FOR_ONE_MORE: usize = 2;
/// A note on what was not read names this many ranges of lines.
const MOST_RANGES: usize = 20;

pub(crate) struct Sitting<'a> {
    auditor: &'a Auditor<'a>,
    model: &'a LocalModel,
    /// Without them, nothing is reported, and only the scores are kept.
    thresholds: Option<&'a Thresholds>,
    subject: &'a Subject,
    purpose: Option<String>,
    audit: Audit,
    opinion: &'a mut Opinion,
    /// What was not read, by its file and the reason.
    unread: BTreeMap<(FileId, String), Vec<Span>>,
}

impl<'a> Sitting<'a> {
    pub(crate) fn hold(
        auditor: &'a Auditor<'a>,
        model: &'a LocalModel,
        thresholds: Option<&'a Thresholds>,
        briefing: &Briefing<'a>,
        opinion: &'a mut Opinion,
    ) -> Audit {
        let subject = briefing.subject;
        let mut this = Self {
            auditor,
            model,
            thresholds,
            subject,
            purpose: plan::purpose(subject),
            audit: model.account(),
            opinion,
            unread: BTreeMap::new(),
        };
        let checks = auditor.checks.iter().filter(|check| briefing.rules.contains(&check.id));
        let (of_passages, of_package): (Vec<_>, Vec<_>) =
            checks.partition(|check| check.question.about() == About::Passage);
        let passages = this.choose_passages(briefing, &of_passages);
        let others = this.choose_others(briefing, &of_package, passages.len());
        auditor.planned.fetch_add(passages.len() + others.len(), Ordering::Relaxed);
        for passage in &passages {
            this.read(passage, &of_passages);
            auditor.done.fetch_add(1, Ordering::Relaxed);
        }
        for (check, matter) in &others {
            if let Err(why) = this.ask(check, matter) {
                this.fail(matter, &why);
            }
            auditor.done.fetch_add(1, Ordering::Relaxed);
        }
        this.finish()
    }

    /// Those within the budget, the most suspicious first.
    fn choose_passages(
        &mut self,
        briefing: &Briefing<'_>,
        checks: &[&Check<'_>],
    ) -> Vec<Matter<'a>> {
        let mut passages = plan::passages(self.subject);
        passages.retain(|passage| checks.iter().any(|check| self.concerns(check, passage)));
        let in_all = passages.iter().flat_map(Matter::parts).map(|part| part.file);
        let files: HashSet<FileId> = in_all.collect();
        self.audit.text_bytes = files.iter().map(|&file| self.subject.file(file).raw().len()).sum();
        if let Some(most) = self.auditor.options.max_passages.filter(|&most| most < passages.len())
        {
            plan::rank(&mut passages, &briefing.signals());
            let why = format!("the budget of passages, {most}, went to more suspicious ones");
            passages.split_off(most).iter().for_each(|passage| self.leave_unread(passage, &why));
        }
        passages
    }

    /// The pairs and deeds to ask about.
    fn choose_others<'c>(
        &mut self,
        briefing: &Briefing<'_>,
        checks: &[&'c Check<'c>],
        passages: usize,
    ) -> Vec<(&'c Check<'c>, Matter<'a>)> {
        let most = FEWEST_OF_A_KIND + passages / PASSAGES_FOR_ONE_MORE;
        let statements = Statements::of(self.subject);
        let mut chosen = Vec::new();
        for &check in checks {
            let matters = match check.question.about() {
                About::Behaviour => self.choose_deeds(briefing, check, 2 * most),
                about => statements.pairs(about, most, |side| self.admits(check, side)),
            };
            chosen.extend(matters.into_iter().map(|matter| (check, matter)));
        }
        chosen
    }

    /// All of them, or under a budget the first `most`. Without a stated purpose there is nothing to hold them against.
    fn choose_deeds(
        &mut self,
        briefing: &Briefing<'_>,
        check: &Check<'_>,
        most: usize,
    ) -> Vec<Matter<'a>> {
        let mut deeds = plan::deeds(self.subject, briefing.behaviour);
        deeds.retain(|deed| self.purpose.is_some() && self.concerns(check, deed));
        if self.auditor.options.max_passages.is_some() && deeds.len() > most {
            let why = "what they do was not held against the description, for want of budget";
            deeds.split_off(most).iter().for_each(|deed| self.leave_unread(deed, why));
        }
        deeds
    }

    fn admits(&self, check: &Check<'_>, part: &Shown<'_>) -> bool {
        check.rule.when.admits(self.subject.file(part.file))
    }

    fn concerns(&self, check: &Check<'_>, matter: &Matter<'_>) -> bool {
        matter.parts().iter().any(|part| self.admits(check, part))
    }

    /// A passage that the server calls too long is read in halves.
    fn read(&mut self, passage: &Matter<'_>, checks: &[&Check<'_>]) {
        for (index, check) in checks.iter().enumerate() {
            let asked =
                if self.concerns(check, passage) { self.ask(check, passage) } else { Ok(()) };
            let Err(why) = asked else { continue };
            let is_too_long = matches!(why.0, Unaudited::TooLittleContext(_));
            match plan::halves(passage.parts()).filter(|_| is_too_long) {
                Some(halves) => halves.iter().for_each(|half| self.read(half, &checks[index..])),
                None => self.fail(passage, &why),
            }
            return;
        }
    }

    fn ask(&mut self, check: &Check<'_>, matter: &Matter<'_>) -> Result<(), NoAnswer> {
        let asked =
            prompt::user(query(check.question, matter, matter.needs(self.purpose.as_deref())));
        let leaning = self
            .model
            .weigh(&self.auditor.prompt.with(std::slice::from_ref(&asked)), &mut self.audit)?;
        self.audit.note_score(&check.rule.id, leaning.score());
        let Some(threshold) = self.thresholds.map(|all| all.of(&check.rule.id)) else {
            return Ok(());
        };
        if !leaning.passes(threshold) {
            return Ok(());
        }
        let title = &check.rule.title;
        let hit = match matter {
            Matter::Passage(parts) => self.prove(check, asked, parts)?,
            Matter::Pair([first, second]) => Some(Hit {
                related: Some((second.file, second.span.clone())),
                ..self.hit_at(first)
            }),
            Matter::Deed { words, place } => {
                Some(Hit { detail: Some(format!("{title}: it {words}")), ..self.hit_at(place) })
            }
        };
        self.audit.dropped_findings += usize::from(hit.is_none());
        self.opinion.hits.extend(hit.map(|hit| (check.id, hit)));
        Ok(())
    }

    /// Has the model say where in the passage, and why.
    fn prove(
        &mut self,
        check: &Check<'_>,
        asked: crate::Message,
        parts: &[Shown<'_>],
    ) -> Result<Option<Hit>, NoAnswer> {
        let turns = [asked, prompt::answer(true), prompt::user(EVIDENCE.into())];
        let messages = self.auditor.prompt.with(&turns);
        let evidence: Evidence =
            self.model.fill(&messages, &Evidence::schema(), &mut self.audit)?;
        // A reason may repeat what the rule masks.
        let reason =
            Some(evidence.reason.trim()).filter(|reason| !reason.is_empty() && !check.rule.mask);
        let detail = reason.map(|reason| format!("{}. The model says: {reason}", check.rule.title));
        Ok(evidence.place_in(parts).map(|place| Hit { detail, ..self.hit_at(&place) }))
    }

    fn hit_at(&self, Shown { file, span, .. }: &Shown<'_>) -> Hit {
        let passage = self.subject.file(*file).text.clone().map(|text| Passage {
            text,
            encoding: None,
            span: span.clone(),
            focus: span.clone(),
            folded: true,
        });
        Hit { file: Some(*file), span: Some(span.clone()), passage, ..Hit::default() }
    }

    fn fail(&mut self, matter: &Matter<'_>, why: &NoAnswer) {
        self.audit.unanswered += 1;
        self.leave_unread(matter, &why.to_string());
    }

    fn leave_unread(&mut self, matter: &Matter<'_>, why: &str) {
        for part in matter.parts() {
            self.unread.entry((part.file, why.to_owned())).or_default().push(part.span.clone());
        }
    }

    fn finish(mut self) -> Audit {
        let mut by_file: BTreeMap<FileId, Vec<Span>> = BTreeMap::new();
        for ((file, why), spans) in self.unread {
            let spans = merge(spans);
            by_file.entry(file).or_default().extend(spans.iter().cloned());
            let lines = lines_of(self.subject.file(file).raw(), &spans);
            self.opinion.unread.push((Some(file), format!("lines {lines}: {why}")));
        }
        let unread = by_file.into_values().flat_map(merge).map(|span| span.len());
        self.audit.unread_bytes = unread.sum::<usize>().min(self.audit.text_bytes);
        self.audit
    }
}

/// Such as "3-40, 52-90".
fn lines_of(text: &str, spans: &[Span]) -> String {
    let lines = Lines::new(text);
    let range = |span: &Span| {
        format!(
            "{}-{}",
            lines.position(span.start).line,
            lines.position(span.end.max(span.start + 1) - 1).line
        )
    };
    let mut ranges: Vec<String> = spans.iter().take(MOST_RANGES).map(range).collect();
    ranges.extend(
        spans
            .get(MOST_RANGES)
            .map(|next| format!("and parts from {} on", lines.position(next.start).line)),
    );
    ranges.join(", ")
}
