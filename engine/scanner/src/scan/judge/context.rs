//! The steps that look at what stands around a hit.

use soulsieve_base::limits;
use soulsieve_matcher::RuleId;
use soulsieve_rules::hit::{Hit, Verdict};
use soulsieve_rules::pack::View;

use super::record::{Record, Ruling, Step};
use crate::scan::Scan;

impl Scan<'_> {
    pub(in crate::scan) fn weigh_context(&mut self, rule: RuleId, hit: &Hit) -> Record {
        let mut record = Record::default();
        // The parser sees nothing of what is hidden, unless the code decodes it.
        let yields = self.rules[rule].definition.yields_to_code && hit.is_by_regex;
        if yields && hit.is_parsed(&self.context) && !hit.is_hidden(&self.context) {
            let reason = "it is in code that was parsed, and is judged by what that does";
            record.note(Step::YieldsToCode, Verdict::new(None, reason));
        } else if self.may_ask_checks(rule) {
            record.rulings = self.ask_checks(rule, hit).unwrap_or_default();
        }
        record
    }

    pub(super) fn may_ask_checks(&mut self, rule: RuleId) -> bool {
        if !self.applies[rule] || self.rules[rule].checks.is_empty() {
            return false;
        }
        self.hits_judged += 1;
        if self.hits_judged > limits::JUDGED_HITS {
            self.applies[rule] = false;
            let why = format!(
                "the package has more than {} hits, and the rest stand without a look at their context",
                limits::JUDGED_HITS
            );
            self.give_up(Some(rule), None, &why);
        }
        self.applies[rule]
    }

    /// `None` if a check fails. That leaves every hit of its rule standing, and it is not run again.
    fn ask_checks(&mut self, rule: RuleId, hit: &Hit) -> Option<Vec<Ruling>> {
        let is_explained = self.explained == Some(rule);
        let mut rulings = Vec::new();
        let context = self.context.clone();
        let view = View::new(&context, hit, &self.scanner.rules.lexicon);
        for (index, check) in self.rules[rule].checks.iter().enumerate() {
            let verdict = check.judge(&view).inspect_err(|failure| {
                self.applies[rule] = false;
                let why = format!("its context check `{}` failed: {failure}", check.name);
                self.give_up(Some(rule), hit.file, &why);
            });
            let verdict = verdict.ok()?;
            let is_set_aside = verdict.as_ref().is_some_and(|it| it.at_most.is_none());
            if verdict.is_some() || is_explained {
                rulings.push(Ruling { step: Step::Check(index), verdict });
            }
            if is_set_aside && !is_explained {
                break;
            }
        }
        Some(rulings)
    }
}
