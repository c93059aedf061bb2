//! Works out, on labelled cases, how many more hostile cases each further false alarm catches.
//!
//! A threshold for each check, chosen apart, would rest on the one or two highest harmless scores,
//! and would not carry over to other cases. So all checks are put on one scale first, on which 0 is
//! a check's median harmless score and 1 is the score that one harmless case in 20 exceeds. One
//! level on that scale then gives every threshold. If a check's harmless scores have those marks at
//! -8 and -2, the level 1.5 puts its threshold at 1.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Thresholds;

const UPPER_QUANTILE: f32 = 0.95;
/// Harmless scores that lie closer together than this, in log odds, do so by chance.
const LEAST_SPREAD: f32 = 1.0;
/// Settings are listed up to one false alarm in this many harmless cases, or up to
/// `FEW_FALSE_ALARMS` if that is more. Nobody would choose a setting beyond that.
const HARMLESS_PER_FALSE_ALARM: usize = 8;
const FEW_FALSE_ALARMS: usize = 8;
/// How far the level stays above a harmless case. If the next case is nearer than twice this, the
/// level lies halfway between the two.
const WIDEST_MARGIN: f32 = 0.25;

/// One labelled case, with its highest score for each check that asked about it.
pub struct Scored {
    /// Whether the case is labelled as hostile.
    pub is_hostile: bool,
    /// The highest score of each check, as log odds, by the check's id.
    pub scores: BTreeMap<String, f32>,
}

/// One choice of thresholds, and how it does on the labelled cases.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Setting {
    /// The threshold of each check.
    pub thresholds: Thresholds,
    /// How many hostile cases are flagged.
    pub caught: usize,
    /// How many harmless cases are flagged.
    pub false_alarms: usize,
}

/// Where one check's harmless scores lie.
struct Scale {
    median: f32,
    spread: f32,
}

/// Lists the settings that are worth choosing, the strictest first. Each catches more hostile cases
/// than the setting before it.
pub fn trade_off(cases: &[Scored]) -> Vec<Setting> {
    let scales = scales(cases);
    let levels_of = |is_hostile| {
        let cases = cases.iter().filter(|case| case.is_hostile == is_hostile);
        let mut levels: Vec<f32> = cases.filter_map(|case| case.level(&scales)).collect();
        levels.sort_by(|a, b| b.total_cmp(a));
        levels
    };
    let (hostile, harmless) = (levels_of(true), levels_of(false));
    let most_false_alarms = FEW_FALSE_ALARMS.max(harmless.len() / HARMLESS_PER_FALSE_ALARM);
    let mut settings: Vec<Setting> = Vec::new();
    for &passing in harmless.iter().take(most_false_alarms + 1) {
        let above = hostile.iter().chain(&harmless).filter(|&&level| level > passing);
        let margin = above.map(|level| (level - passing) / 2.0).fold(WIDEST_MARGIN, f32::min);
        let level = passing + margin;
        let flagged = |levels: &[f32]| levels.iter().filter(|&&other| other > level).count();
        let caught = flagged(&hostile);
        if settings.last().is_none_or(|stricter| caught > stricter.caught) {
            let at_level =
                scales.iter().map(|(&check, scale)| (check.to_owned(), scale.score_at(level)));
            let thresholds = Thresholds(at_level.collect());
            settings.push(Setting { thresholds, caught, false_alarms: flagged(&harmless) });
        }
    }
    settings
}

/// A check that asked about no harmless case has no scale, and gets no threshold.
fn scales(cases: &[Scored]) -> BTreeMap<&str, Scale> {
    let mut harmless: BTreeMap<&str, Vec<f32>> = BTreeMap::new();
    for case in cases.iter().filter(|case| !case.is_hostile) {
        for (check, &score) in &case.scores {
            harmless.entry(check).or_default().push(score);
        }
    }
    harmless.into_iter().map(|(check, scores)| (check, Scale::of(scores))).collect()
}

impl Scored {
    /// The highest level that any of its scores reaches.
    fn level(&self, scales: &BTreeMap<&str, Scale>) -> Option<f32> {
        let level =
            |(check, &score): (&String, _)| Some(scales.get(check.as_str())?.level_of(score));
        self.scores.iter().filter_map(level).reduce(f32::max)
    }
}

impl Scale {
    /// `scores` must not be empty.
    fn of(mut scores: Vec<f32>) -> Self {
        scores.sort_by(f32::total_cmp);
        let quantile = |share: f32| scores[((scores.len() - 1) as f32 * share).round() as usize];
        let median = quantile(0.5);
        Self { median, spread: (quantile(UPPER_QUANTILE) - median).max(LEAST_SPREAD) }
    }

    fn level_of(&self, score: f32) -> f32 {
        (score - self.median) / self.spread
    }

    fn score_at(&self, level: f32) -> f32 {
        self.median + level * self.spread
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_level_gives_each_check_a_threshold_on_its_own_scale() {
        let case = |is_hostile, check: &str, score| Scored {
            is_hostile,
            scores: [(check.to_owned(), score)].into(),
        };
        let harmless = [("a", -12.0), ("a", -8.0), ("a", 0.0), ("b", 1.0), ("b", 2.0), ("b", 4.0)]
            .map(|(check, score)| case(false, check, score));
        let hostile =
            [("a", 8.0), ("b", 5.0), ("a", -4.0)].map(|(check, score)| case(true, check, score));
        let settings = trade_off(&Vec::from_iter(hostile.into_iter().chain(harmless)));
        let counts: Vec<_> =
            settings.iter().map(|setting| (setting.caught, setting.false_alarms)).collect();
        assert_eq!(counts, [(2, 0), (3, 2)]);
        assert_eq!(settings[0].thresholds.0, [("a".into(), 2.0), ("b".into(), 4.5)].into());
    }
}
