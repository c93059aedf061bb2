//! Measurements of two versions on one task, and their weights.

use serde::{Deserialize, Serialize};

/// What was measured. A metric may be left out, on both sides.
#[derive(Debug, Deserialize)]
#[serde(expecting = "an object with `profile_a` and `profile_b`")]
pub struct Metrics {
    profile_a: Measured,
    profile_b: Measured,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object of metrics")]
struct Measured {
    test_pass_rate: Option<f64>,
    code_quality_score: Option<f64>,
    evidence_quality: Option<f64>,
    completion_time: Option<f64>,
}

/// One metric on both sides.
#[derive(Debug, Serialize)]
pub struct Metric {
    pub name: &'static str,
    pub weight: f64,
    pub profile_a: f64,
    pub profile_b: f64,
    #[serde(skip)]
    less_is_better: bool,
}

/// A metric that cannot be compared.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` must be a number from 0 up, for both profiles")]
pub struct BadMetric(&'static str);

impl Metrics {
    pub(crate) fn list(&self) -> Result<Vec<Metric>, BadMetric> {
        let a = &self.profile_a;
        let b = &self.profile_b;
        let table = [
            ("test_pass_rate", 0.4, false, a.test_pass_rate, b.test_pass_rate),
            ("code_quality_score", 0.25, false, a.code_quality_score, b.code_quality_score),
            ("evidence_quality", 0.2, false, a.evidence_quality, b.evidence_quality),
            ("completion_time", 0.15, true, a.completion_time, b.completion_time),
        ];
        let metrics =
            table.into_iter().filter_map(|(name, weight, less_is_better, a, b)| match (a, b) {
                (None, None) => None,
                (Some(profile_a @ 0.0..), Some(profile_b @ 0.0..)) => {
                    Some(Ok(Metric { name, weight, profile_a, profile_b, less_is_better }))
                }
                _ => Some(Err(BadMetric(name))),
            });
        metrics.collect()
    }
}

/// From 0 to 100 for each side. A value counts as a share of the better one, so units do not matter.
pub(crate) fn scores(metrics: &[Metric]) -> Option<[f64; 2]> {
    let share = |metric: &Metric, own: f64, other: f64| match metric.less_is_better {
        true if own > other => other / own,
        false if own < other => own / other,
        _ => 1.0,
    };
    let weights: f64 = metrics.iter().map(|metric| metric.weight).sum();
    let score = |sides: fn(&Metric) -> (f64, f64)| {
        let sum: f64 = metrics
            .iter()
            .map(|metric| metric.weight * share(metric, sides(metric).0, sides(metric).1))
            .sum();
        (10_000.0 * sum / weights).round() / 100.0
    };
    (!metrics.is_empty()).then(|| {
        [score(|one| (one.profile_a, one.profile_b)), score(|one| (one.profile_b, one.profile_a))]
    })
}
