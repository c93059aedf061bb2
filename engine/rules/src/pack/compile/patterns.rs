//! Compiles the regexes of all rules.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use soulsieve_matcher::{Pattern, PatternError, PatternSet, RuleId};

use crate::pack::{LocatedRule, Packs, Problem};

/// The regexes of the rules, in one set for each view of a text.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Patterns {
    pub raw: Arc<PatternSet>,
    pub folded: PatternSet,
    /// The JavaScript regexes, which run on files as they were saved and not on their payloads.
    pub undecoded: PatternSet,
    /// What every masking rule matches, whether or not it is in use: switching a rule off must not
    /// put secrets into other rules' excerpts.
    pub masks: Vec<Arc<Pattern>>,
}

impl Patterns {
    /// Compiles the regexes of `rules`. A rule's [`RuleId`] is its position among the rules in use.
    pub(super) fn compile(
        packs: &Packs,
        rules: &[LocatedRule<'_>],
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut raw = Vec::new();
        let mut folded = Vec::new();
        let mut undecoded = Vec::new();
        let mut masks = Vec::new();
        let mut id = RuleId::new(0);
        for rule in rules.iter().filter(|rule| rule.is_used || rule.definition.mask) {
            for part in rule.parts() {
                let matches = &part.definition.matches;
                let is_built_in = packs[part.pack_index].is_built_in;
                let mut parser = Parser { rule: part, is_built_in, problems };
                let own = parser.parse(&matches.regex, Pattern::parse);
                let imported = parser.parse(&matches.javascript_regex, Pattern::parse_javascript);
                if rule.definition.mask {
                    masks.extend(own.iter().chain(&imported).cloned());
                }
                if rule.is_used {
                    let labelled = |pattern| (id, pattern);
                    raw.extend(own.into_iter().map(labelled));
                    undecoded.extend(imported.into_iter().map(labelled));
                    let own = parser.parse(&matches.folded_regex, Pattern::parse);
                    folded.extend(own.into_iter().map(labelled));
                }
            }
            if rule.is_used {
                id += 1;
            }
        }
        Self {
            raw: Arc::new(PatternSet::new(raw)),
            folded: PatternSet::new(folded),
            undecoded: PatternSet::new(undecoded),
            masks,
        }
    }
}

/// Parses one rule's patterns, and blames the rule for those that are broken.
struct Parser<'a> {
    rule: &'a LocatedRule<'a>,
    is_built_in: bool,
    problems: &'a mut Vec<Problem>,
}

impl Parser<'_> {
    fn parse(
        &mut self,
        sources: &[String],
        dialect: fn(&str) -> Result<Pattern, PatternError>,
    ) -> Vec<Arc<Pattern>> {
        let mut patterns = Vec::new();
        for source in sources {
            let checked = dialect(source).and_then(|pattern| {
                if !self.is_built_in {
                    pattern.check()?;
                }
                Ok(pattern)
            });
            match checked {
                Ok(pattern) => patterns.push(Arc::new(pattern)),
                Err(error) => self.problems.push(self.rule.problem(error, source)),
            }
        }
        patterns
    }
}
