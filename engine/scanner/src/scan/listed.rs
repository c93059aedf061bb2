//! Finds listed indicators in what code does, and among the hashes of files. Those in text are
//! found with the other patterns.

use std::collections::HashSet;

use soulsieve_base::allowance;
use soulsieve_behaviour::Fact;
use soulsieve_matcher::{IndicatorKind, Indicators, RuleId};
use soulsieve_rules::hit::{Evidence, Hit};

use super::{RuleHit, Scan};

impl Scan<'_> {
    /// `hits` has those in text already.
    pub(super) fn match_indicators(&mut self, hits: &mut Vec<RuleHit>) {
        for (rule, _, list) in &self.scanner.rules.indicators {
            if !self.applies[*rule] || allowance::is_spent() {
                continue;
            }
            let started = self.start_clock();
            let mut found = match list.kind() {
                IndicatorKind::Hashes => self.listed_files(list),
                _ => self.listed_deeds(*rule, list, hits),
            };
            let when = &self.rules[*rule].definition.when;
            found.retain(|hit| {
                hit.file.is_some_and(|file| when.admits(self.scene.subject.file(file)))
            });
            self.keep(*rule, found, hits);
            self.charge(*rule, started, 1);
        }
    }

    fn listed_files(&self, list: &Indicators) -> Vec<Hit> {
        let files = self.scene.subject.package.files.iter_enumerated();
        let listed =
            files.filter(|(_, file)| file.sha256().is_some_and(|hash| list.holds_hash(&hash)));
        listed.map(|(file, _)| Hit { file: Some(file), ..Hit::default() }).collect()
    }

    /// Only what the code puts together is news, so a deed whose indicator stands in its file as
    /// text is left to that hit.
    fn listed_deeds(&self, rule: RuleId, list: &Indicators, hits: &[RuleHit]) -> Vec<Hit> {
        let in_text = hits.iter().filter(|(other, _)| *other == rule).filter_map(|(_, hit)| {
            let passage = hit.passage.as_ref()?;
            Some((hit.file, passage.raw(&passage.span)))
        });
        let mut told: HashSet<_> = in_text.collect();
        let title = &self.rules[rule].definition.title;
        let facts = self.scene.analysis.facts.iter_enumerated();
        let found = facts.filter_map(|(id, fact)| {
            let listed = listed_part(fact, list)?;
            let hit = Hit::at_evidence(&self.scene, Evidence { fact: id, flow: None });
            let detail = Some(format!("{title}: it {} {}", fact.kind.name(), fact.value));
            told.insert((hit.file, listed)).then_some(Hit { detail, ..hit })
        });
        found.collect()
    }
}

fn listed_part<'a>(fact: &'a Fact, list: &Indicators) -> Option<&'a str> {
    let mut first = None;
    list.search(&fact.value, |span| _ = first.get_or_insert(&fact.value[span]));
    // An address may be spelled as one number, or a name beyond ASCII.
    let host = fact.address.as_ref().map(|address| &*address.host);
    first.or(host.filter(|host| list.holds_host(host)))
}
