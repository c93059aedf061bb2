//! The audit of one package.

use std::collections::{BTreeMap, HashSet};

use soulsieve_package::{FileId, Subject};
use soulsieve_rules::hit::{Hit, Passage};
use soulsieve_rules::pack::About;
use soulsieve_scanner::{Audit, AuditResults, StaticResults};

use crate::check::Check;
use crate::citation::Citation;
use crate::error::{NoAnswer, Unaudited};
use crate::plan::{self, QueryInput, Signals, Snippet, Statements};
use crate::prompt::{self, EVIDENCE, PromptPrefix};
use crate::unread::Unread;
use crate::{LocalModel, Progress, Thresholds};

/// Each check of pairs asks about `FEWEST_PAIRS`, and about one more pair for every
/// `BYTES_FOR_ONE_MORE_PAIR` of text.
const FEWEST_PAIRS: usize = 3;
const BYTES_FOR_ONE_MORE_PAIR: usize = 10_000;
/// Under a budget of N passages, each check of behaviour asks about N plus this many actions.
const SPARE_ACTIONS: usize = 4;

/// What an audit needs besides the package.
pub(crate) struct AuditContext<'a> {
    /// The checks of each pack.
    pub(crate) packs: &'a [Vec<Check<'a>>],
    pub(crate) model: &'a LocalModel,
    /// Without thresholds, nothing is reported, and only the scores are kept.
    pub(crate) thresholds: Option<&'a Thresholds>,
    pub(crate) max_passages: Option<usize>,
    pub(crate) progress: &'a Progress,
}

/// The state of one package's audit while it runs.
pub(crate) struct PackageAudit<'a> {
    context: AuditContext<'a>,
    static_results: &'a StaticResults<'a>,
    subject: &'a Subject,
    purpose: Option<String>,
    /// Where the static rules have raised an alarm.
    alarms: Signals,
    audit: Audit,
    results: &'a mut AuditResults,
    /// The files that some check reads.
    files: HashSet<FileId>,
    unread: Unread,
}

/// An input, and the checks that ask about it.
struct Task<'a> {
    input: QueryInput<'a>,
    checks: Vec<&'a Check<'a>>,
    /// How many inputs of this package those checks ask about.
    input_count: usize,
}

impl<'a> PackageAudit<'a> {
    /// Adds the model's hits to `results`, and returns the record of its work.
    pub(crate) fn run(
        context: AuditContext<'a>,
        static_results: &'a StaticResults<'a>,
        results: &'a mut AuditResults,
    ) -> Audit {
        let mut package_audit = Self {
            static_results,
            subject: static_results.subject,
            purpose: plan::purpose(static_results.subject),
            alarms: Signals::new(static_results.alarms()),
            audit: context.model.account(),
            context,
            results,
            files: HashSet::new(),
            unread: Unread::default(),
        };
        package_audit.run_checks();
        package_audit.finish()
    }

    fn run_checks(&mut self) {
        let AuditContext { packs, progress, .. } = self.context;
        let statements = Statements::of(self.subject);
        let tasks: Vec<_> =
            packs.iter().flat_map(|checks| self.plan(checks, &statements)).collect();
        progress.plan(tasks.len());
        // All windows are read before any picked paragraph, since their prompts share a prefix that
        // the server keeps.
        let mut picked = Vec::new();
        for task in &tasks {
            match task.input {
                QueryInput::Window(_) => picked.extend(self.pick_from(task)),
                _ => self.ask_about(task),
            }
            progress.advance();
        }
        progress.plan(picked.len());
        for task in &picked {
            self.ask_about(task);
            progress.advance();
        }
    }

    /// What the checks of one pack ask about.
    fn plan(&mut self, checks: &'a [Check<'a>], statements: &Statements<'a>) -> Vec<Task<'a>> {
        let checks = checks.iter().filter(|check| self.static_results.rules.contains(&check.id));
        let (passage_checks, other_checks): (Vec<_>, Vec<_>) =
            checks.partition(|check| check.question.about() == About::Passage);
        let mut by_pick_question: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for check in passage_checks {
            by_pick_question.entry(&check.question.picks).or_default().push(check);
        }
        let mut tasks = Vec::new();
        for (picks, checks) in by_pick_question {
            tasks.extend(Task::per_input(self.choose_text(&checks, picks.is_some()), &checks));
        }
        let parts = tasks.iter().flat_map(|task| task.input.parts());
        let bytes: usize = parts.map(|part| part.text.len()).sum();
        let most_pairs = FEWEST_PAIRS + bytes / BYTES_FOR_ONE_MORE_PAIR;
        for check in other_checks {
            let inputs = match check.question.about() {
                About::Behaviour => self.choose_actions(check),
                about => statements.pairs(about, most_pairs, |side| self.admits(check, side)),
            };
            tasks.extend(Task::per_input(inputs, &[check]));
        }
        tasks
    }

    /// The passages or windows within the budget, the most suspicious first.
    fn choose_text(&mut self, checks: &[&Check<'_>], can_pick: bool) -> Vec<QueryInput<'a>> {
        let documents = plan::documents(self.subject, |file| {
            checks.iter().any(|check| check.rule.when.admits(file))
        });
        self.files.extend(documents.iter().map(|document| document.file));
        let mut passages = if can_pick && !plan::fit_one_passage(&documents) {
            plan::windows(&documents)
        } else {
            plan::passages(&documents)
        };
        let budget = self.context.max_passages;
        if let Some(most) = budget.filter(|&most| most < passages.len()) {
            plan::rank(&mut passages, &Signals::new(self.static_results.signals()));
            let why = format!("the budget of passages, {most}, went to more suspicious ones");
            for passage in passages.split_off(most) {
                self.unread.add(&passage, &why);
            }
        }
        passages
    }

    /// The actions of the code within the budget. A package that states no purpose has none, since
    /// there is nothing to compare them with.
    fn choose_actions(&mut self, check: &Check<'_>) -> Vec<QueryInput<'a>> {
        let mut actions = plan::actions(self.subject, self.static_results.behaviour);
        actions.retain(|action| self.purpose.is_some() && self.applies_to(check, action));
        let budget = self.context.max_passages;
        let budget = budget.map(|passages| passages.saturating_add(SPARE_ACTIONS));
        if let Some(most) = budget.filter(|&most| most < actions.len()) {
            let why = "what they do was not held against the description, for want of budget";
            for action in actions.split_off(most) {
                self.unread.add(&action, why);
            }
        }
        actions
    }

    fn admits(&self, check: &Check<'_>, part: &Snippet<'_>) -> bool {
        check.rule.when.admits(self.subject.file(part.file))
    }

    fn applies_to(&self, check: &Check<'_>, input: &QueryInput<'_>) -> bool {
        input.parts().iter().any(|part| self.admits(check, part))
    }

    fn is_flagged(&self, paragraph: &Snippet<'_>) -> bool {
        !self.alarms.within(paragraph).is_empty()
    }

    /// Has the model read a window, and returns the tasks for the paragraphs that it picks.
    fn pick_from(&mut self, task: &Task<'a>) -> Vec<Task<'a>> {
        let window = &task.input;
        let Some(first) = task.checks.iter().position(|check| self.applies_to(check, window))
        else {
            return Vec::new();
        };
        let ranking = match self.pick(task.checks[first], window) {
            Ok(ranking) => ranking,
            Err(why) => {
                let halves = self.halves_to_retry(task, first, &why);
                return halves.iter().flat_map(|half| self.pick_from(half)).collect();
            }
        };
        let Some(paragraph) = plan::choose(window.parts(), &ranking) else { return Vec::new() };
        let is_flagged = self.is_flagged(&paragraph);
        let mut picked = vec![task.narrowed_to(QueryInput::Paragraph(paragraph), 0)];
        // A paragraph that the rules have flagged, such as one that argues with the model, draws
        // the pick away from what they have missed. So the model picks again without those.
        if is_flagged {
            let others = window.parts().iter().filter(|other| !self.is_flagged(other));
            let others = QueryInput::Window(others.cloned().collect());
            picked.extend(self.pick_from(&task.narrowed_to(others, 0)));
        }
        picked
    }

    fn ask_about(&mut self, task: &Task<'a>) {
        for (index, check) in task.checks.iter().enumerate() {
            if self.applies_to(check, &task.input)
                && let Err(why) = self.ask(check, &task.input, task.input_count)
            {
                for half in self.halves_to_retry(task, index, &why) {
                    self.ask_about(&half);
                }
                return;
            }
        }
    }

    /// Splits a task in halves if the server calls its text too long. After any other failure this
    /// returns no tasks, and notes the text as unread.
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
        halves.into_iter().map(|half| task.narrowed_to(half, first_check)).collect()
    }

    fn pick(&mut self, check: &Check<'_>, window: &QueryInput<'_>) -> Result<Vec<usize>, NoAnswer> {
        if window.parts().len() == 1 {
            return Ok(vec![0]);
        }
        let query = prompt::query(check.question, window, self.purpose.as_deref());
        check.pick(self.context.model, query, &mut self.audit)
    }

    fn ask(
        &mut self,
        check: &Check<'_>,
        input: &QueryInput<'_>,
        input_count: usize,
    ) -> Result<(), NoAnswer> {
        // Each further input is one more chance of a false finding, so the odds are divided by
        // their number.
        let allowance = (input_count as f32).ln();
        let threshold =
            self.context.thresholds.map(|thresholds| thresholds.of(&check.rule.id) + allowance);
        let query = prompt::query(check.question, input, self.purpose.as_deref());
        let answer = check.ask(self.context.model, &query, &mut self.audit)?;
        self.audit.note_score(&check.rule.id, answer.score() - allowance);
        if !threshold.is_some_and(|threshold| answer.passes(threshold)) {
            return Ok(());
        }
        let hit = match input {
            QueryInput::Pair([first, second]) => {
                // A rule reports only in the files that its `when` names.
                let (place, other) =
                    if self.admits(check, first) { (first, second) } else { (second, first) };
                Some(Hit { related: Some((other.file, other.span.clone())), ..self.hit_at(place) })
            }
            QueryInput::Action { words, place } => {
                let detail = format!("{}: it {words}", check.rule.title);
                Some(Hit { detail: Some(detail), ..self.hit_at(place) })
            }
            // A paragraph is a narrow enough place, so its finding does not depend on the quote.
            QueryInput::Paragraph(paragraph) => {
                let quoted = self.locate(check, query, input.parts())?;
                quoted.or_else(|| Some(self.hit_at(paragraph)))
            }
            text => self.locate(check, query, text.parts())?,
        };
        match hit {
            Some(hit) => self.results.hits.push((check.id, hit)),
            None => self.audit.dropped_findings += 1,
        }
        Ok(())
    }

    /// Asks the model to quote the part of the passage that it flagged, and to say why. Returns
    /// `None` if the quote is not in the passage.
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
        // The worked examples are left out, since a small model may quote from those.
        let prefix = PromptPrefix::new([]);
        let messages = prefix.followed_by(&turns);
        let citation: Citation =
            self.context.model.fill(&messages, &Citation::schema(), &mut self.audit)?;
        // A reason may repeat what the rule masks.
        let reason =
            Some(citation.reason.trim()).filter(|reason| !reason.is_empty() && !check.rule.mask);
        let detail = reason.map(|reason| format!("{}. The model says: {reason}", check.rule.title));
        Ok(citation.find_in(parts).map(|place| Hit { detail, ..self.hit_at(&place) }))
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
        self.results.unread.extend(self.unread.notes(self.subject));
        self.audit
    }
}

impl<'a> Task<'a> {
    fn per_input(inputs: Vec<QueryInput<'a>>, checks: &[&'a Check<'a>]) -> Vec<Self> {
        let input_count = inputs.len();
        inputs
            .into_iter()
            .map(|input| Self { input, checks: checks.to_vec(), input_count })
            .collect()
    }

    /// The same task about a part of its input, without the checks that are done.
    fn narrowed_to(&self, input: QueryInput<'a>, first_check: usize) -> Self {
        Self { input, checks: self.checks[first_check..].to_vec(), input_count: self.input_count }
    }
}
