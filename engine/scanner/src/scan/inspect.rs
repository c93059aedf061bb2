//! Runs the rules that look at behaviour, at fields or at a whole package.

use soulsieve_matcher::{GaveUp, RuleId};
use soulsieve_package::FileId;
use soulsieve_rules::hit::Hit;
use soulsieve_rules::pack::{Rule, When};
use soulsieve_text::format::Field;

use super::{RuleHit, Scan};

impl Scan<'_> {
    /// Finds the hits of the rules that match a `fact` or a `flow`.
    pub(super) fn match_behaviour(&mut self) -> Vec<RuleHit> {
        let context = self.context.clone();
        let mut hits = Vec::new();
        if context.analysis.facts.is_empty() {
            return hits;
        }
        for (rule_id, rule) in self.rules.iter_enumerated() {
            for check in &rule.behaviour {
                let to_hit = |evidence| Hit::at_evidence(&context, evidence);
                let find = || Ok(check.find(&context.analysis)?.into_iter().map(to_hit));
                self.run_check(rule_id, find, &mut hits);
            }
        }
        hits
    }

    /// Adds the hits of the rules that set a `limit`.
    pub(super) fn match_limits(&mut self, hits: &mut Vec<RuleHit>) {
        let context = self.context.clone();
        for (rule_id, rule) in self.rules.iter_enumerated() {
            for check in &rule.limits {
                self.run_check(rule_id, || Ok(check.find(&context)), hits);
            }
        }
    }

    /// If the rule applies to the package, keeps the hits from `find` in the files that the rule
    /// admits.
    pub(super) fn run_check<Found: IntoIterator<Item = Hit>>(
        &mut self,
        rule_id: RuleId,
        find: impl FnOnce() -> Result<Found, GaveUp>,
        hits: &mut Vec<RuleHit>,
    ) {
        if !self.applies[rule_id] {
            return;
        }
        let context = self.context.clone();
        let when = &self.rules[rule_id].definition.when;
        let is_admitted =
            |hit: &Hit| hit.file.is_none_or(|file| when.admits(context.subject.file(file)));
        let started = self.begin_rule(rule_id);
        match find() {
            Ok(found) => self.keep(rule_id, found.into_iter().filter(is_admitted), hits),
            Err(gave_up) => self.give_up(Some(rule_id), None, &gave_up.to_string()),
        }
        self.end_rule(rule_id, started, 1);
    }

    /// Adds the hits of field checks and scripts. A script takes over its own rule's pattern hits.
    pub(super) fn run_package_rules(&mut self, hits: &mut Vec<RuleHit>) {
        for (rule_id, rule) in self.rules.iter_enumerated() {
            if !self.applies[rule_id] || (rule.script.is_none() && rule.fields.is_empty()) {
                continue;
            }
            let started = self.begin_rule(rule_id);
            if rule.script.is_some() {
                let pattern_hits: Vec<Hit> =
                    hits.extract_if(.., |(rule, _)| *rule == rule_id).map(|(_, hit)| hit).collect();
                for hit in &pattern_hits {
                    self.quota.release(rule_id, hit.file);
                }
                let reported = self.run_script(rule_id, pattern_hits);
                self.keep(rule_id, reported, hits);
            }
            if !rule.fields.is_empty() {
                self.check_fields(rule_id, hits);
            }
            self.end_rule(rule_id, started, 1);
        }
    }

    fn admitted_files(&self, when: &When) -> Vec<FileId> {
        let subject = &self.context.subject;
        subject
            .package
            .files
            .indices()
            .filter(|&file| when.admits_document(subject, file))
            .collect()
    }

    /// The files that field checks read, each with its root.
    pub(super) fn documents(&self, when: &When) -> Vec<(FileId, Field)> {
        let subject = &self.context.subject;
        let files = if when.names_files() {
            self.admitted_files(when)
        } else {
            subject.manifest.into_iter().collect()
        };
        let root = |file| match &when.fence {
            Some(name) => Field::root(&subject.fenced(file, name)),
            None => Field::root(subject.document(file)),
        };
        files.into_iter().map(|file| (file, root(file))).collect()
    }

    fn check_fields(&mut self, rule_id: RuleId, hits: &mut Vec<RuleHit>) {
        let Rule { definition, fields, .. } = &self.rules[rule_id];
        for (file, root) in self.documents(&definition.when) {
            // A document that cannot be read has a finding of its own, and no fields to blame.
            if !root.is_an_object() {
                continue;
            }
            for check in fields {
                match check.breaches(&root) {
                    Ok(breaches) => {
                        let found = breaches.into_iter().map(|(field, detail)| Hit {
                            detail: Some(detail),
                            ..Hit::at_field(Some(file), field)
                        });
                        self.keep(rule_id, found, hits);
                    }
                    Err(gave_up) => self.give_up(Some(rule_id), Some(file), &gave_up.to_string()),
                }
            }
        }
    }

    /// Hands the rule's script those `hits` that no check sets aside, and returns what the script
    /// reports.
    fn run_script(&mut self, rule_id: RuleId, mut hits: Vec<Hit>) -> Vec<Hit> {
        let Rule { definition, script, .. } = &self.rules[rule_id];
        hits.retain(|hit| self.check_context(rule_id, hit).at_most().is_some());
        if definition.matches.has_patterns() && hits.is_empty() {
            return hits;
        }
        let files = self.admitted_files(&definition.when);
        let Some(script) = script else { return Vec::new() };
        if files.is_empty() && definition.when.names_files() {
            return Vec::new();
        }
        let (reported, failure) = script.inspect(&self.context, &files, hits);
        if let Some(failure) = failure {
            self.give_up(Some(rule_id), None, &format!("its script failed: {failure}"));
        }
        reported
    }
}
