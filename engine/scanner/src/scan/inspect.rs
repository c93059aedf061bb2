//! Runs the rules that look at behaviour, at fields or at a whole package.

use soulsieve_matcher::{GaveUp, RuleId};
use soulsieve_package::FileId;
use soulsieve_rules::hit::Hit;
use soulsieve_rules::pack::{Rule, When};
use soulsieve_text::format::{Field, Value};

use super::{RuleHit, Scan};

impl Scan<'_> {
    /// The hits of `fact` and `flow`.
    pub(super) fn match_behaviour(&mut self) -> Vec<RuleHit> {
        let context = self.context.clone();
        let mut hits = Vec::new();
        let rules = self.rules.iter_enumerated().filter(|_| !context.analysis.facts.is_empty());
        let checks =
            rules.flat_map(|(index, rule)| rule.behaviour.iter().map(move |check| (index, check)));
        for (index, check) in checks {
            let at = |evidence| Hit::at_evidence(&context, evidence);
            let find = || Ok(check.find(&context.analysis)?.into_iter().map(at));
            self.run_check(index, find, &mut hits);
        }
        hits
    }

    /// The hits of `limit`.
    pub(super) fn match_limits(&mut self, hits: &mut Vec<RuleHit>) {
        let context = self.context.clone();
        for (index, rule) in self.rules.iter_enumerated() {
            for check in &rule.limits {
                self.run_check(index, || Ok(check.find(&context)), hits);
            }
        }
    }

    /// If the rule applies, keeps what `find` finds in the files that it is about.
    pub(super) fn run_check<Found: IntoIterator<Item = Hit>>(
        &mut self,
        index: RuleId,
        find: impl FnOnce() -> Result<Found, GaveUp>,
        hits: &mut Vec<RuleHit>,
    ) {
        if !self.applies[index] {
            return;
        }
        let (context, when) = (self.context.clone(), &self.rules[index].definition.when);
        let is_admitted =
            |hit: &Hit| hit.file.is_none_or(|file| when.admits(context.subject.file(file)));
        let started = self.begin_rule(index);
        match find() {
            Ok(found) => self.keep(index, found.into_iter().filter(is_admitted), hits),
            Err(gave_up) => self.give_up(Some(index), None, &gave_up.to_string()),
        }
        self.end_rule(index, started, 1);
    }

    /// Adds the hits of field checks and scripts. A script takes over its own rule's pattern hits.
    pub(super) fn run_package_rules(&mut self, hits: &mut Vec<RuleHit>) {
        for (index, rule) in self.rules.iter_enumerated() {
            if !self.applies[index] || rule.script.is_none() && rule.fields.is_empty() {
                continue;
            }
            let started = self.begin_rule(index);
            if rule.script.is_some() {
                let own: Vec<Hit> =
                    hits.extract_if(.., |(rule, _)| *rule == index).map(|(_, hit)| hit).collect();
                own.iter().for_each(|hit| self.quota.release(index, hit.file));
                let reported = self.run_script(index, own);
                self.keep(index, reported, hits);
            }
            if !rule.fields.is_empty() {
                self.check_fields(index, hits);
            }
            self.end_rule(index, started, 1);
        }
    }

    fn admitted(&self, when: &When) -> Vec<FileId> {
        self.context
            .subject
            .package
            .files
            .indices()
            .filter(|&file| when.admits_document(&self.context.subject, file))
            .collect()
    }

    /// The files that field checks read, each with its root.
    pub(super) fn documents(&self, when: &When) -> Vec<(FileId, Field)> {
        let subject = &self.context.subject;
        let files =
            if when.names_files() { self.admitted(when) } else { Vec::from_iter(subject.manifest) };
        let root = |file| match &when.fence {
            Some(name) => Field::root(&subject.fenced(file, name)),
            None => Field::root(subject.document(file)),
        };
        files.into_iter().map(|file| (file, root(file))).collect()
    }

    fn check_fields(&mut self, index: RuleId, hits: &mut Vec<RuleHit>) {
        let Rule { definition, fields, .. } = &self.rules[index];
        for (file, root) in self.documents(&definition.when) {
            // A document that cannot be read has a finding of its own, and no fields to blame.
            for check in fields.iter().filter(|_| matches!(root.value(), Some(Value::Object(_)))) {
                match check.breaches(&root) {
                    Ok(breaches) => {
                        let found = breaches.into_iter().map(|(field, detail)| Hit {
                            detail: Some(detail),
                            ..Hit::at_field(Some(file), field)
                        });
                        self.keep(index, found, hits);
                    }
                    Err(gave_up) => self.give_up(Some(index), Some(file), &gave_up.to_string()),
                }
            }
        }
    }

    fn run_script(&mut self, index: RuleId, mut hits: Vec<Hit>) -> Vec<Hit> {
        let Rule { definition, script, .. } = &self.rules[index];
        hits.retain(|hit| self.weigh_context(index, hit).at_most().is_some());
        if definition.matches.has_patterns() && hits.is_empty() {
            return hits;
        }
        let files = self.admitted(&definition.when);
        let Some(script) =
            script.as_ref().filter(|_| !files.is_empty() || !definition.when.names_files())
        else {
            return Vec::new();
        };
        let (reported, failure) = script.inspect(&self.context, &files, hits);
        if let Some(failure) = failure {
            self.give_up(Some(index), None, &format!("its script failed: {failure}"));
        }
        reported
    }
}
