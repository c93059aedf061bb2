//! Measurements of two versions on one task, and their weights.

use serde::{Deserialize, Serialize};

/// What was measured of the baseline and the candidate. A metric may be left out, but only on both
/// sides.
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
        let mut metrics = Vec::new();
        for (name, weight, less_is_better, a, b) in table {
            match (a, b) {
                (None, None) => {}
                (Some(profile_a @ 0.0..), Some(profile_b @ 0.0..)) => {
                    metrics.push(Metric { name, weight, profile_a, profile_b, less_is_better });
                }
                _ => return Err(BadMetric(name)),
            }
        }
        Ok(metrics)
    }
}

/// The score of each side, from 0 to 100. Returns `None` if nothing was measured.
pub(crate) fn scores(metrics: &[Metric]) -> Option<[f64; 2]> {
    if metrics.is_empty() {
        return None;
    }
    let weights: f64 = metrics.iter().map(|metric| metric.weight).sum();
    let score = |share: fn(&Metric) -> f64| {
        let sum: f64 = metrics.iter().map(|metric| metric.weight * share(metric)).sum();
        (10_000.0 * sum / weights).round() / 100.0
    };
    let baseline = score(|metric| metric.share(metric.profile_a, metric.profile_b));
    let candidate = score(|metric| metric.share(metric.profile_b, metric.profile_a));
    Some([baseline, candidate])
}

impl Metric {
    /// One side's value as a share of the better value, so that units do not matter.
    fn share(&self, own: f64, other: f64) -> f64 {
        if self.less_is_better && own > other {
            other / own
        } else if !self.less_is_better && own < other {
            own / other
        } else {
            1.0
        }
    }
}
