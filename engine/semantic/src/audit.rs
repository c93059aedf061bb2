//! The audit of one package.

use std::collections::{BTreeMap, HashSet};

use soulsieve_package::{FileId, Subject};
use soulsieve_rules::hit::{Hit, Passage};
use soulsieve_rules::pack::About;
use soulsieve_scanner::{Audit, AuditResults, StaticResults};

use crate::check::Check;
use crate::error::{NoAnswer, Unaudited};
use crate::evidence::Evidence;
use crate::plan::{self, Input, Snippet, Statements};
use crate::prompt::{self, EVIDENCE};
use crate::unread::Unread;
use crate::{Auditor, LocalModel, Thresholds};

/// Each check of pairs asks about this many, and one more for every so many bytes of text.
const FEWEST_PAIRS: usize = 3;
const BYTES_FOR_ONE_MORE_PAIR: usize = 10_000;
/// Under a budget of passages, each check of behaviour asks about this many more actions than that.
const SPARE_ACTIONS: usize = 4;

pub(crate) struct PackageAudit<'a> {
    auditor: &'a Auditor<'a>,
    model: &'a LocalModel,
    /// Without them, nothing is reported, and only the scores are kept.
    thresholds: Option<&'a Thresholds>,
    static_results: &'a StaticResults<'a>,
    subject: &'a Subject,
    purpose: Option<String>,
    audit: Audit,
    opinion: &'a mut AuditResults,
    /// The files that some check reads.
    files: HashSet<FileId>,
    unread: Unread,
}

/// An input, and the checks that ask about it.
struct Task<'a> {
    input: Input<'a>,
    checks: Vec<&'a Check<'a>>,
    /// How many inputs of this package those checks ask about.
    among: usize,
}

impl<'a> PackageAudit<'a> {
    /// Adds the model's hits to `opinion`, and gives the account of its work.
    pub(crate) fn run(
        auditor: &'a Auditor<'a>,
        model: &'a LocalModel,
        thresholds: Option<&'a Thresholds>,
        static_results: &'a StaticResults<'a>,
        opinion: &'a mut AuditResults,
    ) -> Audit {
        let mut this = Self {
            auditor,
            model,
            thresholds,
            static_results,
            subject: static_results.subject,
            purpose: plan::purpose(static_results.subject),
            audit: model.account(),
            opinion,
            files: HashSet::new(),
            unread: Unread::default(),
        };
        let statements = Statements::of(static_results.subject);
        let tasks: Vec<_> =
            auditor.packs.iter().flat_map(|checks| this.plan(checks, &statements)).collect();
        auditor.progress.plan(tasks.len());
        // All windows are read first, since they begin alike and the server keeps that beginning.
        let mut picked = Vec::new();
        for task in &tasks {
            match task.input {
                Input::Window(_) => picked.extend(this.pick_from(task)),
                _ => this.ask_about(task),
            }
            auditor.progress.advance();
        }
        auditor.progress.plan(picked.len());
        for task in &picked {
            this.ask_about(task);
            auditor.progress.advance();
        }
        this.finish()
    }

    /// What the checks of one pack ask about.
    fn plan(&mut self, checks: &'a [Check<'a>], statements: &Statements<'a>) -> Vec<Task<'a>> {
        let checks = checks.iter().filter(|check| self.static_results.rules.contains(&check.id));
        let (of_passages, others): (Vec<_>, Vec<_>) =
            checks.partition(|check| check.question.about() == About::Passage);
        let mut by_picking: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for check in of_passages {
            by_picking.entry(&check.question.picks).or_default().push(check);
        }
        let mut tasks = Vec::new();
        for (picks, checks) in by_picking {
            tasks.extend(Task::for_each(self.choose_text(&checks, picks.is_some()), &checks));
        }
        let parts = tasks.iter().flat_map(|task| task.input.parts());
        let bytes: usize = parts.map(|part| part.text.len()).sum();
        let most_pairs = FEWEST_PAIRS + bytes / BYTES_FOR_ONE_MORE_PAIR;
        for check in others {
            let inputs = match check.question.about() {
                About::Behaviour => self.choose_actions(check),
                about => statements.pairs(about, most_pairs, |side| self.admits(check, side)),
            };
            tasks.extend(Task::for_each(inputs, &[check]));
        }
        tasks
    }

    /// The passages or windows within the budget, the most suspicious first.
    fn choose_text(&mut self, checks: &[&Check<'_>], can_pick: bool) -> Vec<Input<'a>> {
        let documents = plan::documents(self.subject, |file| {
            checks.iter().any(|check| check.rule.when.admits(file))
        });
        self.files.extend(documents.iter().map(|document| document.file));
        let mut passages = if can_pick && !plan::fit_one_passage(&documents) {
            plan::windows(&documents)
        } else {
            plan::passages(&documents)
        };
        let budget = self.auditor.options.max_passages;
        if let Some(most) = budget.filter(|&most| most < passages.len()) {
            plan::rank(&mut passages, &self.static_results.signals());
            let why = format!("the budget of passages, {most}, went to more suspicious ones");
            passages.split_off(most).iter().for_each(|passage| self.unread.add(passage, &why));
        }
        passages
    }

    /// Without a stated purpose there is nothing to hold them against.
    fn choose_actions(&mut self, check: &Check<'_>) -> Vec<Input<'a>> {
        let mut actions = plan::actions(self.subject, self.static_results.behaviour);
        actions.retain(|action| self.purpose.is_some() && self.concerns(check, action));
        let budget = self.auditor.options.max_passages;
        let budget = budget.map(|passages| passages.saturating_add(SPARE_ACTIONS));
        if let Some(most) = budget.filter(|&most| most < actions.len()) {
            let why = "what they do was not held against the description, for want of budget";
            actions.split_off(most).iter().for_each(|action| self.unread.add(action, why));
        }
        actions
    }

    fn admits(&self, check: &Check<'_>, part: &Snippet<'_>) -> bool {
        check.rule.when.admits(self.subject.file(part.file))
    }

    fn concerns(&self, check: &Check<'_>, input: &Input<'_>) -> bool {
        input.parts().iter().any(|part| self.admits(check, part))
    }

    /// Has the model read a window, and gives the task for the paragraph that it picks. A window
    /// that is read in halves gives one for each.
    fn pick_from(&mut self, task: &Task<'a>) -> Vec<Task<'a>> {
        let window = &task.input;
        let Some(first) = task.checks.iter().position(|check| self.concerns(check, window)) else {
            return Vec::new();
        };
        match self.pick(task.checks[first], window) {
            Ok(ranking) => {
                let paragraph = plan::choose(window.parts(), &ranking).map(Input::Paragraph);
                paragraph.map(|input| task.about(input, 0)).into_iter().collect()
            }
            Err(why) => {
                let halves = self.halves_to_retry(task, first, &why);
                halves.iter().flat_map(|half| self.pick_from(half)).collect()
            }
        }
    }

    fn ask_about(&mut self, task: &Task<'a>) {
        for (index, check) in task.checks.iter().enumerate() {
            if self.concerns(check, &task.input)
                && let Err(why) = self.ask(check, &task.input, task.among)
            {
                for half in self.halves_to_retry(task, index, &why) {
                    self.ask_about(&half);
                }
                return;
            }
        }
    }

    /// Text that the server calls too long is read in halves. After any other failure there are
    /// none, and the text is noted as unread.
    fn halves_to_retry(
        &mut self,
        task: &Task<'a>,
        first_check: usize,
        why: &NoAnswer,
    ) -> Vec<Task<'a>> {
        let is_too_long = matches!(why.0, Unaudited::TooLittleContext(_));
        let Some(halves) = task.input.halves().filter(|_| is_too_long) else {
            self.audit.unanswered += 1;
            self.unread.add(&task.input, &why.to_string());
            return Vec::new();
        };
        halves.into_iter().map(|half| task.about(half, first_check)).collect()
    }

    fn pick(&mut self, check: &Check<'_>, window: &Input<'_>) -> Result<Vec<usize>, NoAnswer> {
        if window.parts().len() == 1 {
            return Ok(vec![0]);
        }
        let query = prompt::query(check.question, window, self.purpose.as_deref());
        check.pick(self.model, query, &mut self.audit)
    }

    fn ask(&mut self, check: &Check<'_>, input: &Input<'_>, among: usize) -> Result<(), NoAnswer> {
        // Each further input is one more chance of a false finding, so the odds are divided by their
        // number.
        let allowance = (among as f32).ln();
        let threshold = self.thresholds.map(|all| all.of(&check.rule.id) + allowance);
        let query = prompt::query(check.question, input, self.purpose.as_deref());
        let answer = check.ask(self.model, &query, &mut self.audit)?;
        self.audit.note_score(&check.rule.id, answer.score() - allowance);
        if !threshold.is_some_and(|threshold| answer.passes(threshold)) {
            return Ok(());
        }
        let hit = match input {
            Input::Pair([first, second]) => Some(Hit {
                related: Some((second.file, second.span.clone())),
                ..self.hit_at(first)
            }),
            Input::Action { words, place } => {
                let detail = format!("{}: it {words}", check.rule.title);
                Some(Hit { detail: Some(detail), ..self.hit_at(place) })
            }
            text => self.locate(check, query, text.parts())?,
        };
        self.audit.dropped_findings += usize::from(hit.is_none());
        self.opinion.hits.extend(hit.map(|hit| (check.id, hit)));
        Ok(())
    }

    /// Has the model say where in the passage, and why.
    fn locate(
        &mut self,
        check: &Check<'_>,
        query: String,
        parts: &[Snippet<'_>],
    ) -> Result<Option<Hit>, NoAnswer> {
        let turns = [
            prompt::user(query),
            prompt::assistant(check.question.answers.flag.clone()),
            prompt::user(EVIDENCE.into()),
        ];
        let messages = check.opening.followed_by(&turns);
        let evidence: Evidence =
            self.model.fill(&messages, &Evidence::schema(), &mut self.audit)?;
        // A reason may repeat what the rule masks.
        let reason =
            Some(evidence.reason.trim()).filter(|reason| !reason.is_empty() && !check.rule.mask);
        let detail = reason.map(|reason| format!("{}. The model says: {reason}", check.rule.title));
        Ok(evidence.place_in(parts).map(|place| Hit { detail, ..self.hit_at(&place) }))
    }

    fn hit_at(&self, Snippet { file, span, .. }: &Snippet<'_>) -> Hit {
        let passage = self.subject.file(*file).text.clone().map(|text| Passage {
            text,
            encoding: None,
            span: span.clone(),
            focus: span.clone(),
            folded: true,
        });
        Hit { file: Some(*file), span: Some(span.clone()), passage, ..Hit::default() }
    }

    fn finish(mut self) -> Audit {
        let sizes = self.files.iter().map(|&file| self.subject.file(file).raw().len());
        self.audit.text_bytes = sizes.sum();
        self.audit.unread_bytes = self.unread.bytes().min(self.audit.text_bytes);
        self.opinion.unread.extend(self.unread.notes(self.subject));
        self.audit
    }
}

impl<'a> Task<'a> {
    fn for_each(inputs: Vec<Input<'a>>, checks: &[&'a Check<'a>]) -> Vec<Self> {
        let among = inputs.len();
        inputs.into_iter().map(|input| Self { input, checks: checks.to_vec(), among }).collect()
    }

    /// The same task about a part of its input, without the checks that are done.
    fn about(&self, input: Input<'a>, first_check: usize) -> Self {
        Self { input, checks: self.checks[first_check..].to_vec(), among: self.among }
    }
}
