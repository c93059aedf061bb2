//! Turns the evidence on malicious packages into a rule pack for the next scan.

use std::collections::{BTreeMap, BTreeSet};

use soulsieve_matcher::{IndicatorKind, Indicators};

use crate::{Case, Decision, Evidence, Indicator, Mark, Moderation, Verdict};

/// The indicators of all malicious packages, from which a rule pack is written.
#[derive(Debug, Default)]
pub struct IndicatorPack {
    pub indicators: BTreeSet<Indicator>,
    /// The indicators that are left out because a harmless package has them too, each with that
    /// package's name.
    pub left_out: BTreeMap<Indicator, String>,
}

impl IndicatorPack {
    /// Leaves out the indicators that a harmless package has too. A package is harmless if it is
    /// cleared. An undecided package is harmless if it has no error that shows signs of an attack,
    /// and shares no campaign with a malicious package.
    pub fn new(moderation: &Moderation, malicious: &[(Decision, Evidence)]) -> Self {
        let indicators = malicious.iter().flat_map(|(_, evidence)| evidence.indicators.clone());
        let mut pack = Self { indicators: indicators.collect(), left_out: BTreeMap::new() };
        let is_malicious = |case: &&Case| case.verdict() == Some(Verdict::Malicious);
        let malicious_campaigns: BTreeSet<_> =
            moderation.cases.iter().filter(is_malicious).filter_map(|case| case.campaign).collect();
        let is_harmless = |case: &&Case| match case.verdict() {
            Some(verdict) => verdict == Verdict::Cleared,
            None => {
                !case.assessment.fails_for_attack
                    && case.campaign.is_none_or(|campaign| !malicious_campaigns.contains(&campaign))
            }
        };
        for case in moderation.cases.iter().filter(is_harmless) {
            for mark in case.own_marks().flat_map(covering) {
                if let Some(shared) = pack.indicators.take(&Indicator::of(mark, case)) {
                    pack.left_out.insert(shared, case.package.clone());
                }
            }
        }
        pack
    }

    /// The files of the pack's folder.
    pub fn files(&self, name: &str, version: &str) -> Vec<(String, Vec<u8>)> {
        let mut lists: BTreeMap<&str, String> = BTreeMap::new();
        for indicator in &self.indicators {
            let (list, kind, value) = match indicator {
                Indicator::Host(value) => ("hosts", IndicatorKind::Hosts, value),
                Indicator::Address(value) => ("addresses", IndicatorKind::Addresses, value),
                Indicator::Url(value) => ("urls", IndicatorKind::Urls, value),
                Indicator::Hash(value) => ("hashes", IndicatorKind::Hashes, value),
                Indicator::Passage(_) | Indicator::Block(_) | Indicator::Account(_) => continue,
            };
            // A package chose this text, and one bad line would keep the whole pack from loading.
            if Indicators::parse(kind, value).is_ok() {
                lists.entry(list).or_default().extend([value, "\n"]);
            }
        }
        let declared = lists
            .keys()
            .map(|kind| format!("  malicious-{kind}: {{ kind: {kind}, file: {kind}.txt }}\n"));
        let named: Vec<String> = lists.keys().map(|kind| format!("malicious-{kind}")).collect();
        let main = include_str!("indicator_pack.yaml")
            .replace("LISTS\n", &declared.collect::<String>())
            .replace("NAMED", &named.join(", "))
            .replace("VERSION", &serde_json::json!(version).to_string())
            .replace("NAME", &serde_json::json!(name).to_string());
        let lists =
            lists.into_iter().map(|(kind, lines)| (format!("{kind}.txt"), lines.into_bytes()));
        [("pack.yaml".to_owned(), main.into_bytes())].into_iter().chain(lists).collect()
    }
}

/// The mark, and every wider mark that would match it as an indicator.
fn covering(mark: Mark<'_>) -> impl Iterator<Item = Mark<'_>> {
    std::iter::successors(Some(mark), |mark| match mark {
        Mark::Host(host) => host.split_once('.').map(|(_, parent)| Mark::Host(parent)),
        // In `forge.test/mole/kit@v1` the version is below the project.
        Mark::Url(url) => {
            let project = url.rsplit_once('@').map(|(project, _)| project.trim_end_matches(".git"));
            project.filter(|project| !project.ends_with('/')).map(Mark::Url).or(mark.wider())
        }
        _ => None,
    })
}
