//! The file of thresholds that `rules eval --semantic --save` writes.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use soulsieve_base::disk::{Access, read_text, write_atomically};
use soulsieve_base::version::{FormatHeader, check_format};

use super::Thresholds;
use crate::error::SetupFault;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    format: u32,
    /// By the model's digest.
    models: BTreeMap<String, OfModel>,
}

#[derive(Serialize, Deserialize)]
struct OfModel {
    /// For people who look at the file.
    name: String,
    /// A hash of each check's question. A threshold holds only for the question that it was chosen for.
    questions: BTreeMap<String, String>,
    thresholds: Thresholds,
}

impl Saved {
    /// A file that does not exist holds none.
    pub(crate) fn read(path: &Path) -> Result<Self, SetupFault> {
        if !path.exists() {
            return Ok(Self { format: FORMAT, models: BTreeMap::new() });
        }
        let text = read_text(path)?;
        let malformed = |cause| SetupFault::MalformedThresholds { path: path.to_owned(), cause };
        let header: FormatHeader = serde_json::from_str(&text).map_err(malformed)?;
        if let Some(Err(unknown)) = header.format.map(|format| check_format(format, FORMAT)) {
            return Err(SetupFault::ThresholdsFormat { path: path.to_owned(), unknown });
        }
        serde_json::from_str(&text).map_err(malformed)
    }

    /// Those of a model whose questions are still these.
    pub(crate) fn take(mut self, digest: &str, questions: &BTreeMap<String, String>) -> Thresholds {
        let Some(mut model) = self.models.remove(digest) else { return Thresholds::default() };
        model.thresholds.0.retain(|check, _| model.questions.get(check) == questions.get(check));
        model.thresholds
    }

    pub(crate) fn add(
        path: &Path,
        model: &crate::server::Model,
        questions: BTreeMap<String, String>,
        thresholds: Thresholds,
    ) -> Result<(), SetupFault> {
        let mut saved = Self::read(path)?;
        saved.models.insert(
            model.digest.clone(),
            OfModel { name: model.name.clone(), questions, thresholds },
        );
        let json = serde_json::to_vec_pretty(&saved).unwrap_or_default();
        std::fs::create_dir_all(path.with_file_name("."))
            .and_then(|()| write_atomically(path, &json, Access::Usual))
            .map_err(|cause| SetupFault::UnsavedThresholds { path: path.to_owned(), cause })
    }
}
