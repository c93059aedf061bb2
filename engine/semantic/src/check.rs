//! A semantic rule, with its examples as queries.

use soulsieve_matcher::RuleId;
use soulsieve_package::Subject;
use soulsieve_rules::pack::{About, Example, Question, RuleDefinition};
use soulsieve_scanner::Scanner;

use crate::evidence::find_quote;
use crate::plan::{self, Matter, Statements};
use crate::prompt::query;

pub(crate) struct Check<'a> {
    pub(crate) id: RuleId,
    pub(crate) rule: &'a RuleDefinition,
    pub(crate) question: &'a Question,
    /// The first example of each kind, which the model is shown. Each has its right answer.
    pub(crate) worked: Vec<(String, bool)>,
    /// The other examples, which it is tried on.
    pub(crate) trials: Vec<(String, bool)>,
}

impl<'a> Check<'a> {
    pub(crate) fn all(scanner: &'a Scanner) -> Vec<Self> {
        let checks = scanner.questions().map(|(id, rule, question)| {
            let mut check = Self { id, rule, question, worked: Vec::new(), trials: Vec::new() };
            for (examples, is_yes) in [(&rule.examples.flag, true), (&rule.examples.pass, false)] {
                let queries = examples.iter().filter_map(|one| as_query(scanner, question, one));
                let mut answered = queries.map(|query| (query, is_yes));
                check.worked.extend(answered.next());
                check.trials.extend(answered);
            }
            check
        });
        checks.collect()
    }
}

/// What an audit of the example would ask first.
fn as_query(scanner: &Scanner, question: &Question, example: &Example) -> Option<String> {
    let package = example.to_package(None).ok()?;
    let subject = Subject::new(&package);
    let passages = plan::passages(&subject);
    let matter = match (question.about(), example.quotes()) {
        (About::Passage, _) => passages.into_iter().next()?,
        (About::Behaviour, _) => {
            plan::deeds(&subject, &scanner.scan(&package).behaviour).into_iter().next()?
        }
        (_, [first, second]) => {
            let find =
                |quote| passages.iter().find_map(|passage| find_quote(quote, passage.parts()));
            Matter::Pair([find(first)?, find(second)?].map(|mut side| {
                side.text = with_full_stop(subject.file(side.file).raw(), &side.span);
                side
            }))
        }
        (about, _) => Statements::of(&subject).pairs(about, 1, |_| true).pop()?,
    };
    Some(query(question, &matter, matter.needs(plan::purpose(&subject).as_deref())))
}

/// A quote is found by its letters, and statements are shown whole.
fn with_full_stop<'a>(text: &'a str, span: &std::ops::Range<usize>) -> &'a str {
    &text[span.start..span.end + usize::from(text[span.end..].starts_with('.'))]
}
