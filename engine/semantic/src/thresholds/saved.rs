//! The file of thresholds that `rules eval --semantic --save` writes. The shipped thresholds are
//! such a file too.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use soulsieve_base::disk::{Access, read_text, write_atomically};
use soulsieve_base::version::{FormatHeader, check_format};

use super::{Fingerprints, Thresholds};
use crate::error::SetupFault;
use crate::server::Model;

const FORMAT: u32 = 1;
const SHIPPED: &str = include_str!("../../measured/thresholds.json");
/// Two builds of a model have the same quantisation if their sizes differ by at most this share.
/// Ollama counts the file's vocabulary and llama.cpp does not, which makes about 0.1%. llama.cpp
/// has named the quantisation only lately, so the size is the one sign that every server gives.
const SIZE_TOLERANCE: f64 = 0.003;

/// The contents of a file of thresholds.
#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    format: u32,
    /// The thresholds of each model, by the model's digest.
    models: BTreeMap<String, OfModel>,
}

#[derive(Serialize, Deserialize)]
struct OfModel {
    /// The model's name, for people who look at the file.
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parameters: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bytes: Option<u64>,
    /// A threshold holds only for the question that it was chosen for.
    questions: Fingerprints,
    thresholds: Thresholds,
}

impl Saved {
    /// Reads the file. A file that does not exist holds no thresholds.
    pub(crate) fn read(path: Option<&Path>) -> Result<Self, SetupFault> {
        match path.filter(|path| path.exists()) {
            Some(path) => Self::parse(&read_text(path)?, path),
            None => Ok(Self { format: FORMAT, models: BTreeMap::new() }),
        }
    }

    pub(crate) fn shipped() -> Result<Self, SetupFault> {
        Self::parse(SHIPPED, Path::new("the built-in thresholds"))
    }

    fn parse(text: &str, path: &Path) -> Result<Self, SetupFault> {
        let malformed = |cause| SetupFault::Malformed { path: path.to_owned(), cause };
        let header: FormatHeader = serde_json::from_str(text).map_err(malformed)?;
        if let Some(Err(unknown)) = header.format.map(|format| check_format(format, FORMAT)) {
            return Err(SetupFault::UnknownFormat { path: path.to_owned(), unknown });
        }
        serde_json::from_str(text).map_err(malformed)
    }

    /// The thresholds that were chosen for exactly these weights, or `None` if the file lacks the
    /// model. Thresholds whose questions have changed are left out.
    pub(crate) fn for_weights(
        &self,
        model: &Model,
        questions: &Fingerprints,
    ) -> Option<Thresholds> {
        Some(self.models.get(&model.digest)?.still_valid(questions))
    }

    /// The thresholds for a build of a known model, on any server. Scores shift from one
    /// quantisation to the next, so one that was not measured gets each check's highest threshold.
    /// Thresholds whose questions have changed are left out.
    pub(crate) fn for_any_build(&self, model: &Model, questions: &Fingerprints) -> Thresholds {
        if let Some(same) = self.builds_of(model).find(|build| build.has_the_size_of(model)) {
            return same.still_valid(questions);
        }
        let mut highest = Thresholds::default();
        let all = self.builds_of(model).flat_map(|build| build.still_valid(questions).0);
        for (check, threshold) in all {
            let highest = highest.0.entry(check).or_insert(threshold);
            *highest = highest.max(threshold);
        }
        highest
    }

    /// Whether the model is known, but not in this quantisation.
    pub(crate) fn has_only_other_builds_of(&self, model: &Model) -> bool {
        let mut builds = self.builds_of(model).peekable();
        builds.peek().is_some() && !builds.any(|build| build.has_the_size_of(model))
    }

    /// Builds differ in their digests, so the number of parameters identifies the model.
    fn builds_of(&self, model: &Model) -> impl Iterator<Item = &OfModel> {
        let parameters = model.parameters;
        self.models
            .values()
            .filter(move |build| parameters.is_some() && build.parameters == parameters)
    }

    pub(crate) fn add(
        path: &Path,
        model: &Model,
        questions: Fingerprints,
        thresholds: Thresholds,
    ) -> Result<(), SetupFault> {
        let mut saved = Self::read(Some(path))?;
        let Model { name, digest, parameters, bytes, .. } = model.clone();
        saved.models.insert(digest, OfModel { name, parameters, bytes, questions, thresholds });
        let json = serde_json::to_vec_pretty(&saved).unwrap_or_default();
        std::fs::create_dir_all(path.with_file_name("."))
            .and_then(|()| write_atomically(path, &json, Access::Usual))
            .map_err(|cause| SetupFault::Unwritable { path: path.to_owned(), cause })
    }
}

impl OfModel {
    fn has_the_size_of(&self, model: &Model) -> bool {
        let (Some(ours), Some(theirs)) = (self.bytes, model.bytes) else { return false };
        ours.abs_diff(theirs) as f64 <= SIZE_TOLERANCE * ours as f64
    }

    fn still_valid(&self, questions: &Fingerprints) -> Thresholds {
        let mut thresholds = self.thresholds.clone();
        thresholds.0.retain(|check, _| self.questions.get(check) == questions.get(check));
        thresholds
    }
}
