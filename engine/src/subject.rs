//! A package under scan, with the documents that rules have asked for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::format::{Document, Field, fence, frontmatter, parse_json, parse_yaml};
use crate::package::{File, Kind, Package, normalise};
use crate::text::Text;

/// What Soul Spec's disclosure levels 2 and 3 add: each file's key in the manifest, and its usual name.
const DISCLOSED: [(u8, &str, &str); 5] = [
    (2, "files.soul", "SOUL.md"),
    (2, "files.identity", "IDENTITY.md"),
    (3, "files.agents", "AGENTS.md"),
    (3, "files.style", "STYLE.md"),
    (3, "files.heartbeat", "HEARTBEAT.md"),
];

#[derive(Debug)]
pub(crate) struct Subject {
    pub(crate) package: Package,
    /// The index of the manifest among the files.
    pub(crate) manifest: Option<usize>,
    documents: Vec<OnceLock<Document>>,
    /// By file and name.
    fences: Mutex<HashMap<(usize, String), Arc<Document>>>,
}

impl Subject {
    pub(crate) fn new(package: &Package) -> Self {
        let manifest = package.manifest_file().filter(|_| package.kind == Kind::SoulSpec);
        let documents = package.files.iter().map(|_| OnceLock::new()).collect();
        Self { package: package.clone(), manifest, documents, fences: Mutex::default() }
    }

    pub(crate) fn file(&self, index: usize) -> &File {
        &self.package.files[index]
    }

    /// A JSON or YAML file, or any other file's frontmatter.
    pub(crate) fn document(&self, index: usize) -> &Document {
        self.documents[index].get_or_init(|| {
            let file = self.file(index);
            let Some(text) = file.text.as_deref().map(Text::raw) else {
                return Document::default();
            };
            match file.extension().to_ascii_lowercase().as_str() {
                "json" => parse_json(text, 0..text.len()),
                "yaml" | "yml" => parse_yaml(text, 0..text.len()),
                _ => frontmatter(text).map(|part| parse_yaml(text, part)).unwrap_or_default(),
            }
        })
    }

    /// The JSON in a file's code fence of this name.
    pub(crate) fn fenced(&self, index: usize, name: &str) -> Arc<Document> {
        let text = self.file(index).raw();
        let Some(part) = fence(text, name) else { return Arc::default() };
        let mut fences = self.fences.lock().unwrap_or_else(PoisonError::into_inner);
        fences
            .entry((index, name.to_owned()))
            .or_insert_with(|| parse_json(text, part).into())
            .clone()
    }

    /// The manifest's top level, which holds nothing if there is no readable manifest.
    pub(crate) fn manifest_root(&self) -> Field {
        self.manifest.map_or_else(Field::default, |file| Field::root(self.document(file)))
    }

    /// The file that marks a package of the kind `soul-md`, or that `--kind` has made one.
    pub(crate) fn soul_md(&self) -> Option<usize> {
        (self.package.kind == Kind::SoulMd)
            .then(|| self.soul_md_markers().next().or_else(|| self.package.find("SOUL.md")))?
    }

    fn soul_md_markers(&self) -> impl Iterator<Item = usize> {
        (0..self.package.files.len()).filter(|&index| {
            let path = &self.file(index).path;
            !path.contains('/') && Kind::marked_by([path]) == Some(Kind::SoulMd)
        })
    }

    /// The files that an agent has loaded at a disclosure level, from 1 to 3.
    pub(crate) fn disclosed(&self, level: u8) -> Vec<usize> {
        let (manifest, package) = (self.manifest_root(), &self.package);
        let named = |field: Field| package.find(&normalise(field.text()).0);
        let usual = DISCLOSED.iter().filter(|(from, ..)| level >= *from);
        let mut files = Vec::from_iter(self.manifest);
        files.extend(
            usual.filter_map(|(_, key, name)| {
                named(manifest.get(key)).or_else(|| package.find(name))
            }),
        );
        if level >= 2 {
            files.extend(
                self.soul_md()
                    .or_else(|| package.find("SKILL.md").filter(|_| package.kind == Kind::Skill)),
            );
            files.extend(self.soul_md_markers().filter(|_| package.kind == Kind::SoulMd));
        }
        if level >= 3 {
            files.extend(manifest.select("examples.*").into_iter().filter_map(named));
            files.extend(
                (0..package.files.len())
                    .filter(|&file| self.file(file).path.starts_with("examples/")),
            );
        }
        let mut seen = std::collections::HashSet::new();
        files.retain(|&file| seen.insert(file));
        files
    }

    /// The documents that were asked for but lie past a limit, with the reason.
    pub(crate) fn refusals(&self) -> Vec<(usize, String)> {
        let fences = self.fences.lock().unwrap_or_else(PoisonError::into_inner);
        let documents = self
            .documents
            .iter()
            .enumerate()
            .filter_map(|(file, document)| Some((file, document.get()?)));
        let documents =
            documents.chain(fences.iter().map(|((file, _), document)| (*file, &**document)));
        documents.filter_map(|(file, document)| Some((file, document.refusal.clone()?))).collect()
    }
}
