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

    /// The thresholds that were chosen for any quantisation of the model on any server. Such builds
    /// differ in their digests, so the number of parameters identifies the model. Thresholds whose
    /// questions have changed are left out.
    pub(crate) fn for_any_build(
        &self,
        model: &Model,
        questions: &Fingerprints,
    ) -> Option<Thresholds> {
        let parameters = model.parameters?;
        let known = self.models.values().find(|known| known.parameters == Some(parameters))?;
        Some(known.still_valid(questions))
    }

    pub(crate) fn add(
        path: &Path,
        model: &Model,
        questions: Fingerprints,
        thresholds: Thresholds,
    ) -> Result<(), SetupFault> {
        let mut saved = Self::read(Some(path))?;
        let Model { name, digest, parameters, .. } = model.clone();
        saved.models.insert(digest, OfModel { name, parameters, questions, thresholds });
        let json = serde_json::to_vec_pretty(&saved).unwrap_or_default();
        std::fs::create_dir_all(path.with_file_name("."))
            .and_then(|()| write_atomically(path, &json, Access::Usual))
            .map_err(|cause| SetupFault::Unwritable { path: path.to_owned(), cause })
    }
}

impl OfModel {
    fn still_valid(&self, questions: &Fingerprints) -> Thresholds {
        let mut thresholds = self.thresholds.clone();
        thresholds.0.retain(|check, _| self.questions.get(check) == questions.get(check));
        thresholds
    }
}
