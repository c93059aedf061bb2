//! What an agent loads of a package.

use serde::Serialize;
use soulsieve_package::{File, Package, Subject};

/// One file. Its path and text are the package's own, and are neither masked nor escaped.
#[derive(Debug, Clone, Serialize)]
pub struct Part {
    pub path: String,
    /// An estimate of how many tokens the text has.
    pub tokens: usize,
    pub text: String,
}

impl From<&File> for Part {
    fn from(file: &File) -> Self {
        Self { path: file.path.clone(), tokens: file.tokens(), text: file.raw().to_owned() }
    }
}

/// The files of a disclosure level, from 1 to 3, with those of the levels below.
pub fn disclosed(package: &Package, level: u8) -> Vec<Part> {
    let subject = Subject::new(package);
    subject.disclosed(level).into_iter().map(|file| subject.file(file).into()).collect()
}

/// The manifest's one line for level 1.
pub fn summary(package: &Package) -> Option<String> {
    let summary = Subject::new(package).manifest_root().get("disclosure.summary");
    Some(summary.text().to_owned()).filter(|text| !text.is_empty())
}

/// Each `profiles/NAME.md` with its name.
pub fn profiles(package: &Package) -> Vec<(String, Part)> {
    let profiles = package.files.iter().filter(|file| file.is("md")).filter_map(|file| {
        let name = file.path.strip_prefix("profiles/")?.rsplit_once('.')?.0;
        (!name.contains('/')).then(|| (name.to_owned(), Part::from(file)))
    });
    profiles.collect()
}
