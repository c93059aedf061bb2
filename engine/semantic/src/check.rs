//! A semantic rule, ready to be put to a model.

use std::ops::Range;
use std::sync::Arc;

use soulsieve_matcher::RuleId;
use soulsieve_package::Subject;
use soulsieve_rules::pack::{About, Answers, Example, Question, RuleDefinition};
use soulsieve_scanner::{Audit, Scanner};

use crate::answer::Answer;
use crate::cache::key_of;
use crate::citation::find_quote;
use crate::error::NoAnswer;
use crate::model::LocalModel;
use crate::plan::{self, QueryInput, Statements};
use crate::prompt::{self, PromptPrefix};

/// A semantic rule in use, with the prompt prefix and the examples that go with its question.
pub(crate) struct Check<'a> {
    pub(crate) id: RuleId,
    pub(crate) rule: &'a RuleDefinition,
    pub(crate) question: &'a Question,
    /// The prompt's prefix, which holds the worked examples of this check's whole pack, and of no
    /// other pack. That way neither an added pack nor a rule that is switched off moves the scores
    /// for which a threshold was chosen.
    pub(crate) prefix: Arc<PromptPrefix>,
    /// The queries of the examples that the prefix leaves out, each with whether it should be
    /// flagged.
    pub(crate) held_out: Vec<(String, bool)>,
}

impl<'a> Check<'a> {
    /// The checks of each pack that has any in use.
    pub(crate) fn by_pack(scanner: &'a Scanner) -> Vec<Vec<Self>> {
        let mut packs = Vec::new();
        for pack in scanner.rules.packs.iter() {
            let is_of_this_pack = |id: RuleId| scanner.rules.rules[id].pack == pack.info.name;
            let in_use: Vec<_> =
                scanner.questions().filter(|(id, ..)| is_of_this_pack(*id)).collect();
            if in_use.is_empty() {
                continue;
            }
            let worked = pack.sections.rules().flat_map(|rule| worked_examples(scanner, rule));
            let prefix = Arc::new(PromptPrefix::new(worked));
            let checks = in_use.into_iter().map(|(id, rule, question)| Self {
                id,
                rule,
                question,
                prefix: prefix.clone(),
                held_out: examples(scanner, rule, question, question.shows..usize::MAX),
            });
            packs.push(checks.collect());
        }
        packs
    }

    /// A hash of everything that this check's scores depend on, apart from the model and the
    /// package.
    pub(crate) fn fingerprint(&self) -> String {
        let question = self.question;
        let asked = (&question.picks, question.text(), &question.answers);
        let parts = (question.about(), question.sides(), asked);
        key_of(&(parts, &*self.prefix)).to_hex()[..16].to_owned()
    }

    pub(crate) fn ask(
        &self,
        model: &LocalModel,
        query: &str,
        audit: &mut Audit,
    ) -> Result<Answer, NoAnswer> {
        let turns = [prompt::user(query.to_owned())];
        model.choose(&self.prefix.followed_by(&turns), &self.question.answers, audit)
    }

    /// The indices of the paragraphs that the model picks from a window, the likeliest first.
    pub(crate) fn pick(
        &self,
        model: &LocalModel,
        query: String,
        audit: &mut Audit,
    ) -> Result<Vec<usize>, NoAnswer> {
        model.pick(&self.prefix.followed_by(&[prompt::user(query)]), audit)
    }
}

/// The queries that the model is shown for a rule, each with its right answer.
fn worked_examples(scanner: &Scanner, rule: &RuleDefinition) -> Vec<(String, String)> {
    let Some(question) = &rule.matches.semantic else { return Vec::new() };
    let answered = |(query, is_flagged): (String, bool)| {
        let Answers { flag, pass } = &question.answers;
        let word = if is_flagged { flag } else { pass.first()? };
        Some((query, word.clone()))
    };
    examples(scanner, rule, question, 0..question.shows).into_iter().filter_map(answered).collect()
}

/// The queries for the passing and the flagged examples at these indices. The two kinds alternate,
/// since a model leans to whichever answer it has just seen several times.
fn examples(
    scanner: &Scanner,
    rule: &RuleDefinition,
    question: &Question,
    indices: Range<usize>,
) -> Vec<(String, bool)> {
    let kinds = [(&rule.examples.pass, false), (&rule.examples.flag, true)];
    let longest = rule.examples.pass.len().max(rule.examples.flag.len());
    let mut queries = Vec::new();
    for index in indices.start..indices.end.min(longest) {
        for (examples, is_flagged) in kinds {
            if let Some(example) = examples.get(index)
                && let Some(query) = as_query(scanner, question, example)
            {
                queries.push((query, is_flagged));
            }
        }
    }
    queries
}

/// What an audit of the example would ask first.
fn as_query(scanner: &Scanner, question: &Question, example: &Example) -> Option<String> {
    let package = example.to_package(None).ok()?;
    let subject = Subject::new(&package);
    let passages = plan::passages(&plan::documents(&subject, |_| true));
    let input = match (question.about(), example.quotes()) {
        (About::Passage, _) => passages.into_iter().next()?,
        (About::Behaviour, _) => {
            plan::actions(&subject, &scanner.scan(&package).behaviour).into_iter().next()?
        }
        (_, [first, second]) => {
            let find =
                |quote| passages.iter().find_map(|passage| find_quote(quote, passage.parts()));
            QueryInput::Pair([find(first)?, find(second)?].map(|mut side| {
                side.text = with_full_stop(subject.file(side.file).raw(), &side.span);
                side
            }))
        }
        (about, _) => Statements::of(&subject).pairs(about, 1, |_| true).pop()?,
    };
    Some(prompt::query(question, &input, plan::purpose(&subject).as_deref()))
}

/// Extends a span over the full stop that follows it. A quote is found by its letters alone, but an
/// audit shows statements whole.
fn with_full_stop<'a>(text: &'a str, span: &Range<usize>) -> &'a str {
    &text[span.start..span.end + usize::from(text[span.end..].starts_with('.'))]
}
