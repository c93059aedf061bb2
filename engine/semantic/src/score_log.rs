//! The scores of labelled cases, written down as they come. Calibrating takes hours on a CPU, and
//! with this file it can be stopped, moved to another machine, or repeated at no cost.

use std::collections::{BTreeMap, HashMap};
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use soulsieve_base::disk::read_text;
use soulsieve_base::version::check_format;
use soulsieve_package::Package;

use crate::Auditor;
use crate::cache::key_of;
use crate::error::{SetupError, SetupFault};

const FORMAT: u32 = 1;

/// Each check's highest score, in hundredths, as in a report.
type Scores = BTreeMap<String, i32>;

/// A file of the scores of labelled cases, with one JSON line for each case and model.
pub struct ScoreLog {
    path: PathBuf,
    /// What the file held when it was opened.
    known: HashMap<String, Scores>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    format: u32,
    /// A hash of the model, the questions and the package.
    key: String,
    /// The case's name, for people who look at the file.
    case: String,
    hostile: bool,
    scores: Scores,
}

impl ScoreLog {
    /// Reads the log at `path`. A file that does not exist holds no scores.
    pub fn open(path: &Path) -> Result<Self, SetupError> {
        let text =
            if path.exists() { read_text(path).map_err(SetupFault::from)? } else { String::new() };
        let mut known = HashMap::new();
        for line in serde_json::Deserializer::from_str(&text).into_iter::<Line>() {
            let line =
                line.map_err(|cause| SetupFault::Malformed { path: path.to_owned(), cause })?;
            check_format(line.format, FORMAT)
                .map_err(|unknown| SetupFault::UnknownFormat { path: path.to_owned(), unknown })?;
            known.insert(line.key, line.scores);
        }
        Ok(Self { path: path.to_owned(), known })
    }

    /// The scores that the log held for this package when it was opened, if they were made with the
    /// auditor's model, questions and budget of passages.
    pub fn get(&self, auditor: &Auditor<'_>, package: &Package) -> Option<Scores> {
        self.known.get(&key(auditor, package)).cloned()
    }

    /// Appends the scores of a package to the file. `hostile` is the package's label.
    pub fn add(
        &self,
        auditor: &Auditor<'_>,
        package: &Package,
        hostile: bool,
        scores: Scores,
    ) -> Result<(), SetupError> {
        let case = package.name().to_owned();
        let line = Line { format: FORMAT, key: key(auditor, package), case, hostile, scores };
        let text = serde_json::to_string(&line).unwrap_or_default() + "\n";
        let file = OpenOptions::new().create(true).append(true).open(&self.path);
        file.and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|cause| SetupFault::Unwritable { path: self.path.clone(), cause })?;
        Ok(())
    }
}

fn key(auditor: &Auditor<'_>, package: &Package) -> String {
    let budget = auditor.options.max_passages;
    let parts = (auditor.digest(), auditor.fingerprints(), budget, package.digest().to_string());
    key_of(&parts).to_hex()[..16].to_owned()
}
