//! Step 1 of judging: runs a rule's exceptions and context checks on a hit.

use soulsieve_base::limits;
use soulsieve_matcher::RuleId;
use soulsieve_rules::hit::{Hit, Verdict};
use soulsieve_rules::pack::View;

use super::log::{JudgeLog, JudgeStep, LogEntry};
use crate::scan::Scan;

impl Scan<'_> {
    /// Starts a hit's log with the verdicts on its context.
    pub(in crate::scan) fn check_context(&mut self, rule: RuleId, hit: &Hit) -> JudgeLog {
        let mut log = JudgeLog::default();
        let may_yield = self.rules[rule].definition.yields_to_code && hit.is_by_regex;
        // A hidden hit does not yield: the parser sees hidden text only if the code decodes it.
        if may_yield && hit.is_parsed(&self.context) && !hit.is_hidden(&self.context) {
            let reason = "it is in code that was parsed, and is judged by what that does";
            log.add(JudgeStep::YieldsToCode, Verdict::new(None, reason));
        } else if self.reserve_checks(rule) {
            log.entries = self.run_context_checks(rule, hit).unwrap_or_default();
        }
        log
    }

    /// Counts one hit against the package's limit on judged hits. Returns whether the rule has
    /// checks that may still be run.
    pub(super) fn reserve_checks(&mut self, rule: RuleId) -> bool {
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

    /// Returns `None` if a check fails. The rule's checks are then not run again, so its remaining
    /// hits stand as they are.
    fn run_context_checks(&mut self, rule: RuleId, hit: &Hit) -> Option<Vec<LogEntry>> {
        let is_traced = self.traced_rule == Some(rule);
        let mut entries = Vec::new();
        let context = self.context.clone();
        let view = View::new(&context, hit, &self.scanner.rules.lexicon);
        for (index, check) in self.rules[rule].checks.iter().enumerate() {
            let verdict = match check.judge(&view) {
                Ok(verdict) => verdict,
                Err(failure) => {
                    self.applies[rule] = false;
                    let why = format!("its context check `{}` failed: {failure}", check.name);
                    self.give_up(Some(rule), hit.file, &why);
                    return None;
                }
            };
            let is_set_aside = verdict.as_ref().is_some_and(|verdict| verdict.at_most.is_none());
            if verdict.is_some() || is_traced {
                entries.push(LogEntry { step: JudgeStep::Check(index), verdict });
            }
            if is_set_aside && !is_traced {
                break;
            }
        }
        Some(entries)
    }
}
