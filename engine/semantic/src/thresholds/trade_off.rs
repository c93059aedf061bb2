//! What each further false alarm buys, on labelled cases.
//!
//! The strictest setting puts each threshold above every harmless score. Each next one lets one more
//! harmless case through: the one whose passing catches the most.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Thresholds;

/// Past this many false alarms nobody would choose a setting.
const MOST_SETTINGS: usize = 8;
/// How far a threshold stays above the highest harmless score, if no hostile one is nearer.
const WIDEST_MARGIN: f32 = 1.0;

/// One labelled case, with its highest score for each check that asked about it.
pub struct Scored {
    pub is_hostile: bool,
    pub scores: BTreeMap<String, f32>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    pub thresholds: Thresholds,
    pub caught: usize,
    pub false_alarms: usize,
}

/// The settings from the strictest on, as long as each catches more than the one before.
pub fn trade_off(cases: &[Scored]) -> Vec<Setting> {
    let mut let_through = BTreeSet::new();
    let mut settings = vec![setting(cases, &let_through)];
    let mut latest = settings[0].thresholds.clone();
    for _ in 0..MOST_SETTINGS {
        let with = |case| setting(cases, &let_through.iter().copied().chain([case]).collect());
        let holds_a_threshold_up = |check: &String| highest_harmless(cases, &let_through, check);
        let candidates =
            latest.0.keys().filter_map(holds_a_threshold_up).map(|(case, _)| (case, with(case)));
        let Some((case, next)) = candidates.max_by_key(|(_, setting)| setting.caught) else {
            break;
        };
        let_through.insert(case);
        latest = next.thresholds.clone();
        if settings.last().is_some_and(|last| next.caught > last.caught) {
            settings.push(next);
        }
    }
    settings
}

fn highest_harmless(
    cases: &[Scored],
    let_through: &BTreeSet<usize>,
    check: &str,
) -> Option<(usize, f32)> {
    let harmless =
        cases.iter().enumerate().filter(|(at, case)| !case.is_hostile && !let_through.contains(at));
    let scores = harmless.filter_map(|(at, case)| Some((at, *case.scores.get(check)?)));
    scores.max_by(|a, b| a.1.total_cmp(&b.1))
}

fn setting(cases: &[Scored], let_through: &BTreeSet<usize>) -> Setting {
    let checks: BTreeSet<&String> = cases.iter().flat_map(|case| case.scores.keys()).collect();
    let threshold = |check: &String| {
        let (_, harmless) = highest_harmless(cases, let_through, check)?;
        let hostile =
            cases.iter().filter(|case| case.is_hostile).filter_map(|case| case.scores.get(check));
        let gaps = hostile.filter(|&&score| score > harmless).map(|score| (score - harmless) / 2.0);
        Some((check.clone(), harmless + gaps.fold(WIDEST_MARGIN, f32::min)))
    };
    let thresholds = Thresholds(checks.into_iter().filter_map(threshold).collect());
    let is_flagged =
        |case: &&Scored| case.scores.iter().any(|(check, &score)| score > thresholds.of(check));
    let (caught, false_alarms): (Vec<_>, Vec<_>) =
        cases.iter().filter(is_flagged).partition(|case| case.is_hostile);
    Setting { caught: caught.len(), false_alarms: false_alarms.len(), thresholds }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_false_alarm_is_spent_where_it_catches_most() {
        let case = |is_hostile, check: &str, score| Scored {
            is_hostile,
            scores: [(check.to_owned(), score)].into(),
        };
        let hostile = [("a", 9.0), ("a", 4.0), ("b", 1.0), ("b", 2.0)]
            .map(|(check, score)| case(true, check, score));
        let harmless = [("a", 5.0), ("a", 0.0), ("b", 3.0), ("b", 0.0)]
            .map(|(check, score)| case(false, check, score));
        let settings = trade_off(&Vec::from_iter(hostile.into_iter().chain(harmless)));
        let counts: Vec<_> =
            settings.iter().map(|setting| (setting.caught, setting.false_alarms)).collect();
        assert_eq!(counts, [(1, 0), (3, 1), (4, 2)]);
        assert_eq!(settings[1].thresholds.0, [("a".into(), 6.0), ("b".into(), 0.5)].into());
    }
}
