//! Loads the classifiers that rules name.

use std::fmt::Display;

use index_vec::IndexVec;
use soulsieve_matcher::{Classifier, Encoder, RuleId, Weights};

use super::Compiler;
use crate::definition::{ClassifierDefinition, OpinionLevels};
use crate::pack::{LocatedRule, PackId, Problem};
use crate::terms::TermListIds;

impl Compiler<'_> {
    pub(super) fn classifiers(
        &mut self,
        in_use: &IndexVec<RuleId, &LocatedRule<'_>>,
        lists: &IndexVec<PackId, TermListIds>,
    ) -> Vec<(RuleId, Classifier)> {
        let mut classifiers = Vec::new();
        for (id, rule) in in_use.iter_enumerated() {
            let Some(model) = &rule.definition.matches.classifier else { continue };
            match self.load_classifier(rule, model, &lists[rule.pack_index]) {
                Ok(classifier) => classifiers.push((id, classifier)),
                Err(problem) => self.problems.push(problem),
            }
        }
        classifiers
    }

    /// Loads the classifier of the latest pack that offers a second opinion.
    pub(super) fn second_opinion(
        &mut self,
        rules: &[LocatedRule<'_>],
        lists: &IndexVec<PackId, TermListIds>,
    ) -> Option<(Classifier, OpinionLevels)> {
        let offers = rules.iter().filter_map(|rule| {
            let model = rule.definition.matches.classifier.as_ref()?;
            Some((rule, model, model.second_opinion?))
        });
        let (rule, model, levels) = offers.max_by_key(|(rule, ..)| rule.pack_index)?;

        match self.load_classifier(rule, model, &lists[rule.pack_index]) {
            Ok(classifier) => Some((classifier, levels)),
            // `classifiers` has already reported the problem of a rule that is in use.
            Err(_) if rule.is_used => None,
            Err(problem) => {
                self.problems.push(problem);
                None
            }
        }
    }

    fn load_classifier(
        &self,
        rule: &LocatedRule<'_>,
        model: &ClassifierDefinition,
        lists: &TermListIds,
    ) -> Result<Classifier, Problem> {
        let mut terms = Vec::new();
        for name in &model.terms {
            let Some(&list) = lists.get(name) else {
                return Err(rule.problem(format!("there is no term list `{name}`"), name));
            };
            terms.push((name.as_str(), list));
        }
        let encoder = Encoder::new(terms);
        let unusable =
            |why: &dyn Display| rule.problem(format!("{}: {why}", model.weights), &model.weights);
        let Some(file) = self.packs[rule.pack_index].files.contents.get(&model.weights) else {
            let why = "the pack has no such .weights file; build it with `soulsieve rules train`";
            return Err(unusable(&why));
        };
        let weights = Weights::parse(file.clone()).map_err(|error| unusable(&error))?;
        Ok(Classifier { encoder, weights })
    }
}
