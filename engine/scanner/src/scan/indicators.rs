//! Finds indicators of compromise in what code does, and among the hashes of files. `search` finds
//! the indicators in text, along with the other patterns.

use std::collections::HashSet;

use soulsieve_behaviour::Fact;
use soulsieve_matcher::{IndicatorKind, Indicators, RuleId};
use soulsieve_rules::hit::{Evidence, Hit};

use super::{RuleHit, Scan};

impl Scan<'_> {
    /// `hits` must hold the hits in text already.
    pub(super) fn match_indicators(&mut self, hits: &mut Vec<RuleHit>) {
        for (rule, name, list) in &self.scanner.rules.indicators {
            if !self.applies[*rule] {
                continue;
            }
            let started = self.begin_rule(*rule);
            let mut found = match list.kind() {
                IndicatorKind::Hashes => self.listed_files(*rule, name, list),
                _ => self.listed_actions(*rule, list, hits),
            };
            if list.kind() == IndicatorKind::Addresses {
                self.spare_addresses(list, hits);
            }
            let when = &self.rules[*rule].definition.when;
            found.retain(|hit| {
                hit.file.is_some_and(|file| when.admits(self.context.subject.file(file)))
            });
            self.keep(*rule, found, hits);
            self.end_rule(*rule, started, 1);
        }
    }

    /// Keeps listed addresses from being masked, because they are evidence and not personal data.
    fn spare_addresses(&mut self, list: &Indicators, hits: &[RuleHit]) {
        let passages = hits.iter().filter_map(|(_, hit)| hit.passage.as_ref());
        let listed =
            passages.map(|passage| passage.raw(&passage.span)).filter(|text| list.holds_host(text));
        self.contacted.extend(listed.map(String::from));
        self.contacted.sort();
    }

    /// The name of the rule's list that holds what a hit matched.
    pub(super) fn indicator_list_of(&self, rule: RuleId, hit: &Hit) -> Option<&str> {
        let passage = hit.passage.as_ref()?;
        let mut rule_lists =
            self.scanner.rules.indicators.iter().filter(|(other, ..)| *other == rule);
        let holds = |list: &Indicators| {
            let mut holds = false;
            list.search(passage.raw(&passage.span), |_| holds = true);
            holds
        };
        rule_lists.find(|(_, _, list)| holds(list)).map(|(_, name, _)| name.as_str())
    }

    fn listed_files(&self, rule: RuleId, name: &str, list: &Indicators) -> Vec<Hit> {
        let detail = format!(
            "{}: the file's SHA-256 is on the list {name}",
            self.rules[rule].definition.title
        );
        let files = self.context.subject.package.files.iter_enumerated();
        let listed =
            files.filter(|(_, file)| file.sha256().is_some_and(|hash| list.holds_hash(&hash)));
        listed
            .map(|(file, _)| Hit {
                file: Some(file),
                detail: Some(detail.clone()),
                ..Hit::default()
            })
            .collect()
    }

    /// Finds the indicators that code puts together. An action whose indicator also stands in its
    /// file as text is skipped, because the text has a hit already.
    fn listed_actions(&self, rule: RuleId, list: &Indicators, hits: &[RuleHit]) -> Vec<Hit> {
        let in_text = hits.iter().filter(|(other, _)| *other == rule).filter_map(|(_, hit)| {
            let passage = hit.passage.as_ref()?;
            Some((hit.file, passage.raw(&passage.span)))
        });
        let mut reported: HashSet<_> = in_text.collect();
        let title = &self.rules[rule].definition.title;
        let facts = self.context.analysis.facts.iter_enumerated();
        let found = facts.filter_map(|(id, fact)| {
            let listed = listed_part(fact, list)?;
            let hit = Hit::at_evidence(&self.context, Evidence { fact: id, flow: None });
            let detail = Some(format!("{title}: it {} {}", fact.kind.name(), fact.value));
            reported.insert((hit.file, listed)).then_some(Hit { detail, ..hit })
        });
        found.collect()
    }
}

/// The part of a fact's value that is on the list.
fn listed_part<'a>(fact: &'a Fact, list: &Indicators) -> Option<&'a str> {
    let mut first = None;
    list.search(&fact.value, |span| {
        first.get_or_insert(&fact.value[span]);
    });
    // An address may be spelled as one number, or a name beyond ASCII.
    let host = fact.address.as_ref().map(|address| &*address.host);
    first.or(host.filter(|host| list.holds_host(host)))
}
