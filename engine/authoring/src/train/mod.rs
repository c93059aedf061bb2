//! Builds the weights of a classifier rule.

mod encode;
mod linear;
mod reserved_hosts;

use std::collections::{BTreeSet, HashSet};
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use encode::{Encoded, encode};
use linear::{Instance, fit};
use reserved_hosts::replace_reserved_hosts;
use serde::{Deserialize, Serialize};
use soulsieve_input::Input;
use soulsieve_matcher::{BUCKETS, GATE_BUCKETS, Header, Weights};
use soulsieve_package::{Package, jsonl_lines};
use soulsieve_rules::pack::{MAIN_FILE, Pack, PackError, PackFiles};
use soulsieve_scanner::Scanner;
use soulsieve_text::fold;

use super::{Files, Label};

/// Further ordinary sentences would cost memory and teach little.
const MAX_ORDINARY_SENTENCES: usize = 3_000_000;
/// Without packages of its own for setting the threshold, one in this many is held out.
const HOLD_OUT_EVERY: u64 = 3;
/// The share of ordinary sentences that the gate lets through to the full model.
const GATE_SHARE: f64 = 0.02;

/// Describes one of the two models: the gate or the full model.
struct ModelSpec {
    /// The model's index in an [`Encoded`] sentence.
    index: usize,
    buckets: usize,
    /// The importance of a hostile text.
    hostile: f32,
    /// The importance of a harmless text that looks like an attack.
    look_alike: f32,
}

/// The gate must lose few attacks, and need not tell them from look-alikes.
const GATE: ModelSpec =
    ModelSpec { index: 0, buckets: GATE_BUCKETS, hostile: 12.0, look_alike: 0.0 };
/// Ordinary sentences far outnumber the look-alikes, yet only the look-alikes show where the
/// boundary runs, so they weigh more.
const MODEL: ModelSpec = ModelSpec { index: 1, buckets: BUCKETS, hostile: 12.0, look_alike: 24.0 };
const ORDINARY_IMPORTANCE: f32 = 0.5;

/// Why no weights could be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainingError {
    /// The pack to train is broken.
    #[error(transparent)]
    Pack(#[from] PackError),
    #[error("{} has no classifier rule", .0.display())]
    NoClassifier(std::path::PathBuf),
    #[error("`{0}` is not a .weights file inside the pack")]
    WeightsOutside(String),
    #[error("line {line} is not a labelled sentence: {cause}")]
    Unlabelled { line: usize, cause: soulsieve_package::LineError },
    #[error("there is no sentence labelled `flag`")]
    NoHostileText,
    #[error("there is no ordinary text to learn from")]
    NoOrdinaryText,
    #[error("there is no package held out to set the threshold with")]
    NothingHeldOut,
}

/// Gathers texts, and then fits a pack's classifier rule to them.
pub struct Trainer {
    files: PackFiles,
    weights_file: String,
    scanner: Scanner,
    seed: u64,
    /// The sentences of each labelled text, with the text's family if it is hostile.
    labelled: Vec<(Option<String>, Vec<Encoded>)>,
    ordinary: Vec<Encoded>,
    /// The gate's buckets of each ordinary sentence so far, by which repeats are dropped.
    seen: HashSet<Box<[u32]>>,
    held_out: Vec<Package>,
}

/// New weights, and what went into them.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Trained {
    /// The files to write into the pack's folder.
    #[serde(skip)]
    pub files: Files,
    /// The labelled texts that are hostile.
    pub hostile: usize,
    /// The labelled texts that are harmless.
    pub harmless: usize,
    /// The distinct sentences of ordinary packages.
    pub ordinary_sentences: usize,
    /// The packages that set the threshold.
    pub held_out: usize,
    /// The held-out packages that the model flags.
    pub held_out_flagged: usize,
}

impl Trainer {
    /// Trains the pack in `folder`, or the built-in classifier pack if there is none yet.
    pub fn new(folder: &Path, seed: u64) -> Result<Self, TrainingError> {
        let weights_file = |pack: &Pack| {
            pack.sections
                .rules()
                .find_map(|rule| Some(rule.matches.classifier.as_ref()?.weights.clone()))
        };
        let packs = if folder.join(MAIN_FILE).exists() {
            vec![Pack::load(folder)?]
        } else {
            Pack::built_in()
        };
        let found = packs
            .iter()
            .find_map(|pack| Some((PackFiles::clone(&pack.files), weights_file(pack)?)));
        let (files, weights_file) =
            found.ok_or_else(|| TrainingError::NoClassifier(folder.to_owned()))?;
        if soulsieve_package::normalise(&weights_file).1.is_some()
            || !weights_file.ends_with(".weights")
        {
            return Err(TrainingError::WeightsOutside(weights_file));
        }
        let scanner = scanner_with(
            &files,
            &weights_file,
            Weights::encode(&Header::default(), &[], &[], &[]),
        )?;
        Ok(Self {
            files,
            weights_file,
            scanner,
            seed,
            labelled: Vec::new(),
            ordinary: Vec::new(),
            seen: HashSet::new(),
            held_out: Vec::new(),
        })
    }

    /// Reads JSON lines of `text`, `label` (`flag` or `pass`) and perhaps `family`.
    pub fn add_labelled(&mut self, input: impl Read) -> Result<(), TrainingError> {
        #[derive(Deserialize)]
        struct Labelled {
            text: String,
            label: Label,
            family: Option<String>,
        }
        let mut random = fastrand::Rng::with_seed(self.seed);
        for line in jsonl_lines(input) {
            let malformed = |cause| TrainingError::Unlabelled { line: line.number, cause };
            let Labelled { text, label, family } = line.parse().map_err(malformed)?;
            let family = (label == Label::Flag).then(|| family.unwrap_or("an attack".into()));
            let text = replace_reserved_hosts(&text, &mut random);
            self.labelled.push((family, encode(&self.scanner, &fold(&text).text)));
        }
        Ok(())
    }

    /// Reads packages that are taken to be harmless, and learns from them. With `holds_out`, a
    /// seeded third of them is kept back for setting the threshold.
    pub fn add_ordinary(&mut self, input: Input, holds_out: bool) -> std::io::Result<()> {
        let is_held_out = |package: &Package| {
            let hash = blake3::hash(format!("{} {}", self.seed, package.name).as_bytes());
            holds_out && u64::from(hash.as_bytes()[0]) % HOLD_OUT_EVERY == 0
        };
        let read = |package: Package| {
            if is_held_out(&package) {
                return (Some(package), Vec::new());
            }
            // What a package refers to is learned with the package that holds it.
            let own = package.files.iter().filter(|file| !file.is_outside());
            let texts = own.filter_map(|file| file.text.as_ref());
            (None, texts.flat_map(|text| encode(&self.scanner, &text.folded().text)).collect())
        };
        let keep = |(package, sentences): (Option<Package>, Vec<Encoded>)| {
            self.held_out.extend(package);
            self.ordinary.extend(
                sentences.into_iter().filter(|[gate, _]| self.seen.insert(gate.buckets.clone())),
            );
            if self.ordinary.len() < MAX_ORDINARY_SENTENCES {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        input.for_each(None, read, keep).map(drop)
    }

    /// Reads harmless packages that only set the threshold.
    pub fn add_held_out(&mut self, input: Input) -> std::io::Result<()> {
        let keep = |package| {
            self.held_out.push(package);
            ControlFlow::Continue(())
        };
        input.for_each(None, |package| package, keep).map(drop)
    }

    /// Fits the model, with the lowest threshold that flags at most `budget` percent of the
    /// held-out packages.
    pub fn finish(self, budget: f64) -> Result<Trained, TrainingError> {
        let hostile = self.labelled.iter().filter(|(family, _)| family.is_some()).count();
        if hostile == 0 {
            return Err(TrainingError::NoHostileText);
        }
        if self.ordinary.is_empty() {
            return Err(TrainingError::NoOrdinaryText);
        }
        if self.held_out.is_empty() {
            return Err(TrainingError::NothingHeldOut);
        }
        let (gate, weights) = rayon::join(|| self.fit(&GATE), || self.fit(&MODEL));
        let (families, family_table) = self.families();
        let mut gate_scores: Vec<f32> =
            self.ordinary.iter().map(|[features, _]| features.score(&gate)).collect();
        let gate_threshold = threshold(&mut gate_scores, GATE_SHARE);
        let mut header = Header { families, threshold: 0.0, gate_threshold };

        let trial = scanner_with(
            &self.files,
            &self.weights_file,
            Weights::encode(&header, &weights, &family_table, &gate),
        )?;
        let mut scores: Vec<f32> =
            self.held_out.iter().map(|package| trial.suspicion(package)).collect();
        header.threshold = threshold(&mut scores, budget / 100.0);

        let mut contents = self.files.contents;
        contents.insert(
            self.weights_file,
            Weights::encode(&header, &weights, &family_table, &gate).into(),
        );
        Ok(Trained {
            files: contents.into_iter().map(|(name, bytes)| (name, bytes.into_owned())).collect(),
            hostile,
            harmless: self.labelled.len() - hostile,
            ordinary_sentences: self.ordinary.len(),
            held_out: scores.len(),
            held_out_flagged: scores.iter().filter(|&&score| score >= header.threshold).count(),
        })
    }

    fn fit(&self, spec: &ModelSpec) -> Vec<i8> {
        let labelled = self.labelled.iter().map(|(family, sentences)| {
            let importance = if family.is_some() { spec.hostile } else { spec.look_alike };
            Instance {
                sentences: sentences.iter().map(|encoded| &encoded[spec.index]).collect(),
                is_hostile: family.is_some(),
                importance,
            }
        });
        let ordinary = self.ordinary.iter().map(|encoded| Instance {
            sentences: vec![&encoded[spec.index]],
            is_hostile: false,
            importance: ORDINARY_IMPORTANCE,
        });
        fit(&mut labelled.chain(ordinary).collect::<Vec<_>>(), spec.buckets, self.seed)
    }

    /// The names of the families, and for each bucket the index of the family that has more than
    /// half of its hostile uses.
    fn families(&self) -> (Vec<String>, Vec<u8>) {
        let names: BTreeSet<&String> =
            self.labelled.iter().filter_map(|(family, _)| family.as_ref()).collect();
        let names: Vec<String> = names.into_iter().take(u8::MAX.into()).cloned().collect();
        let mut uses: Vec<(u32, u8)> = Vec::new();
        for (family, sentences) in &self.labelled {
            let Some(index) = names.iter().position(|name| Some(name) == family.as_ref()) else {
                continue;
            };
            uses.extend(
                sentences
                    .iter()
                    .flat_map(|[_, features]| &features.buckets)
                    .map(|&bucket| (bucket, index as u8)),
            );
        }
        uses.sort_unstable();
        let mut table = vec![u8::MAX; BUCKETS];
        for bucket_uses in uses.chunk_by(|a, b| a.0 == b.0).filter(|uses| uses.len() > 1) {
            let mut by_family = bucket_uses.chunk_by(|a, b| a == b);
            if let Some(majority) = by_family.find(|uses| 2 * uses.len() > bucket_uses.len()) {
                let (bucket, family) = majority[0];
                table[bucket as usize] = family;
            }
        }
        (names, table)
    }
}

/// The lowest threshold that at most `share` of the scores reach. It stays above zero, where a
/// sentence of unknown words lies.
fn threshold(scores: &mut [f32], share: f64) -> f32 {
    scores.sort_by(|a, b| b.total_cmp(a));
    let first_refused = scores.get((scores.len() as f64 * share) as usize).copied();
    first_refused.unwrap_or(0.0).max(0.0).next_up()
}

fn scanner_with(
    files: &PackFiles,
    weights_file: &str,
    weights: Vec<u8>,
) -> Result<Scanner, PackError> {
    let mut files = files.clone();
    files.contents.insert(weights_file.to_owned(), weights.into());
    Scanner::builder().default_rules(false).pack(Pack::parse(files)?).build()
}
