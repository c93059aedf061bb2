//! Fits a linear model. It uses only arithmetic that IEEE 754 defines exactly, in a seeded order,
//! so the same data gives the same weights on every machine.

const EPOCHS: usize = 10;
const LEARNING_RATE: f32 = 0.1;
const DROPOUT: f32 = 0.4;
/// A sentence of unknown words scores this far on the harmless side.
const BIAS: f32 = -1.5;

/// One sentence: the buckets of its features, each with the same value.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Features {
    pub(super) buckets: Box<[u32]>,
    pub(super) value: f32,
}

/// One training text. A text is hostile if any of its sentences is, so it is judged by the sentence
/// that scores highest.
pub(super) struct Instance<'a> {
    pub(super) sentences: Vec<&'a Features>,
    pub(super) is_hostile: bool,
    pub(super) importance: f32,
}

impl Features {
    pub(super) fn score<T: Copy + Into<f32>>(&self, weights: &[T]) -> f32 {
        self.buckets.iter().map(|&bucket| weights[bucket as usize].into()).sum::<f32>() * self.value
    }
}

/// Squared hinge loss with AdaGrad steps. Features are dropped at random, so that the model cannot
/// lean on the few that happen to tell the training texts apart.
pub(super) fn fit(instances: &mut [Instance<'_>], buckets: usize, seed: u64) -> Vec<i8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut weights = vec![0.0_f32; buckets];
    let mut squares = vec![1.0_f32; buckets];
    let mut kept = Vec::new();
    for _ in 0..EPOCHS {
        // `shuffle` would draw differently on a 32-bit machine.
        for at in 1..instances.len() {
            instances.swap(at, random.u64(..=at as u64) as usize);
        }
        for instance in &*instances {
            let Some(sentence) = instance
                .sentences
                .iter()
                .max_by(|a, b| a.score(&weights).total_cmp(&b.score(&weights)))
            else {
                continue;
            };
            kept.clear();
            kept.extend(
                sentence
                    .buckets
                    .iter()
                    .map(|&bucket| bucket as usize)
                    .filter(|_| random.f32() >= DROPOUT),
            );
            let value = sentence.value / (1.0 - DROPOUT);
            let sign = if instance.is_hostile { 1.0 } else { -1.0 };
            let score = kept.iter().map(|&bucket| weights[bucket]).sum::<f32>() * value + BIAS;
            let gradient = (1.0 - sign * score).max(0.0) * sign * instance.importance * value;
            if gradient == 0.0 {
                continue;
            }
            for &bucket in &kept {
                squares[bucket] += gradient * gradient;
                weights[bucket] += LEARNING_RATE * gradient / squares[bucket].sqrt();
            }
        }
    }
    let largest =
        weights.iter().fold(f32::MIN_POSITIVE, |largest, weight| largest.max(weight.abs()));
    weights.iter().map(|weight| (weight / largest * 127.0).round() as i8).collect()
}
