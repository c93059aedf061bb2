//! A package under scan, with the documents that rules have asked for.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use index_vec::IndexVec;
use soulsieve_text::format::{Document, Field, Refusal, fence, parse_json};

use crate::hosts::{Hosts, SettingKind, Settings};
use crate::{Content, File, FileId, Kind, Package, Reach, normalise, reach};

/// What Soul Spec's disclosure levels 2 and 3 add: each file's key in the manifest, and its usual
/// name.
const DISCLOSED: [(u8, &str, &str); 5] = [
    (2, "files.soul", "SOUL.md"),
    (2, "files.identity", "IDENTITY.md"),
    (3, "files.agents", "AGENTS.md"),
    (3, "files.style", "STYLE.md"),
    (3, "files.heartbeat", "HEARTBEAT.md"),
];

/// A package under scan. It parses and caches what rules ask about, on first use.
#[derive(Debug)]
pub struct Subject {
    pub package: Package,
    /// The manifest of a Soul Spec package.
    pub manifest: Option<FileId>,
    documents: IndexVec<FileId, OnceLock<Document>>,
    /// What hosts say of each file.
    settings: IndexVec<FileId, OnceLock<Vec<&'static Settings>>>,
    /// The parsed code fences, by file and fence name.
    fences: Mutex<HashMap<(FileId, String), Arc<Document>>>,
    reach: OnceLock<IndexVec<FileId, Reach>>,
    /// The words of the package's Markdown files, in lower case.
    markdown_words: OnceLock<HashSet<String>>,
}

/// A description shorter than this is only a title, so the skill's opening is used instead.
const BRIEF_BYTES: usize = 48;
const OPENING_BYTES: usize = 400;
/// Hosts take no longer description.
const PURPOSE_BYTES: usize = 1_024;

impl Subject {
    pub fn new(package: &Package) -> Self {
        let manifest = package.manifest_file().filter(|_| package.kind == Kind::SoulSpec);
        let documents = package.files.iter().map(|_| OnceLock::new()).collect();
        Self {
            package: package.clone(),
            manifest,
            documents,
            settings: package.files.iter().map(|_| OnceLock::new()).collect(),
            fences: Mutex::default(),
            reach: OnceLock::new(),
            markdown_words: OnceLock::new(),
        }
    }

    pub fn file(&self, index: FileId) -> &File {
        &self.package.files[index]
    }

    pub fn reach(&self, index: FileId) -> Reach {
        Reach::intrinsic(&self.package, self.file(index))
            .unwrap_or_else(|| self.reach.get_or_init(|| Reach::of_all_files(&self.package))[index])
    }

    /// Whether the file's reach is [`Reach::Apart`]. For most files the path alone rules that out.
    pub fn lies_apart(&self, index: FileId) -> bool {
        reach::lies_apart(&self.package, self.file(index)) && self.reach(index) == Reach::Apart
    }

    /// Whether a document that a reader comes upon has this word or file name, in any letter case.
    pub fn mentions(&self, word: &str) -> bool {
        let markdown_words = self.markdown_words.get_or_init(|| {
            let files = self.package.files.iter_enumerated();
            let documents = files.filter(|(id, file)| file.is("md") && !self.lies_apart(*id));
            let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
            let names = documents.flat_map(|(_, file)| file.raw().split(move |c| !is_in_a_name(c)));
            let words = names.flat_map(|name| name.split('.').chain([name.trim_matches('.')]));
            words.filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).collect()
        });
        markdown_words.contains(&word.trim_matches('.').to_ascii_lowercase())
    }

    /// What the package says that a file is for. A skill in a workspace or a plugin describes its
    /// own files. The outermost skill counts, so a package cannot excuse one of its parts with a
    /// second manifest further down.
    pub fn purpose(&self, index: FileId) -> String {
        let path = &self.file(index).path;
        let mut folders = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        let skill = folders.find_map(|end| self.package.find(&format!("{}SKILL.md", &path[..end])));
        let root =
            skill.map_or_else(|| self.manifest_root(), |skill| Field::root(self.document(skill)));
        let start = |text: &str, max_bytes| text[..text.floor_char_boundary(max_bytes)].to_owned();
        let description = root.get("description");
        let is_brief = description.text().len() < BRIEF_BYTES;
        match skill.filter(|_| is_brief) {
            Some(skill) => start(self.file(skill).raw(), OPENING_BYTES),
            None => start(description.text(), PURPOSE_BYTES),
        }
    }

    /// The parsed content of a JSON, YAML or TOML file, or of any other file's frontmatter.
    pub fn document(&self, index: FileId) -> &Document {
        self.documents[index].get_or_init(|| {
            let file = self.file(index);
            if file.text.is_none() || matches!(file.content, Content::PassedOver { .. }) {
                return Document::default();
            }
            Document::of_file(&file.extension().to_ascii_lowercase(), file.raw())
        })
    }

    /// The top level of the file's document. Of broken frontmatter, this keeps the keys that hosts
    /// still read.
    pub(crate) fn root_as_hosts_read_it(&self, index: FileId) -> Field {
        let (file, document) = (self.file(index), self.document(index));
        if file.is("md") && document.root.is_none() && !document.faults.is_empty() {
            Field::root(&Document::of_settings("md", file.raw()))
        } else {
            Field::root(document)
        }
    }

    /// Whether a host takes the whole file for its settings.
    pub fn is_settings(&self, file: FileId) -> bool {
        self.settings_for(file).any(|settings| !settings.incidental)
    }

    /// The file's fields that are settings of one kind, in the file's order.
    pub fn settings(&self, file: FileId, kind: SettingKind) -> Vec<Field> {
        let mut selectors =
            self.settings_for(file).flat_map(|settings| settings.selectors(kind)).peekable();
        if selectors.peek().is_none() {
            return Vec::new();
        }
        let root = self.root_as_hosts_read_it(file);
        let mut fields: Vec<Field> =
            selectors.flat_map(|selector| root.settings(selector)).collect();
        fields.sort_by_key(|field| (field.span.start, field.span.end));
        fields.dedup_by_key(|field| field.span.clone());
        fields
    }

    fn settings_for(&self, file: FileId) -> impl Iterator<Item = &'static Settings> {
        let find = || Hosts::known().settings_in_package(self.package.kind, &self.file(file).path);
        self.settings[file].get_or_init(find).iter().copied()
    }

    /// The JSON in a file's code fence of this name.
    pub fn fenced(&self, index: FileId, name: &str) -> Arc<Document> {
        let text = self.file(index).raw();
        let Some(part) = fence(text, name) else { return Arc::default() };
        let mut fences = self.fences.lock().unwrap_or_else(PoisonError::into_inner);
        fences
            .entry((index, name.to_owned()))
            .or_insert_with(|| parse_json(text, part).into())
            .clone()
    }

    /// The manifest's top level, which holds nothing if there is no readable manifest.
    pub fn manifest_root(&self) -> Field {
        self.manifest.map_or_else(Field::default, |file| Field::root(self.document(file)))
    }

    /// The file that marks a package of the kind `soul-md`, or that `--kind` has made one.
    pub fn soul_md(&self) -> Option<FileId> {
        if self.package.kind != Kind::SoulMd {
            return None;
        }
        self.soul_md_markers().next().or_else(|| self.package.find("SOUL.md"))
    }

    fn soul_md_markers(&self) -> impl Iterator<Item = FileId> {
        self.package.files.indices().filter(|&index| {
            let path = &self.file(index).path;
            !path.contains('/') && Kind::marked_by([path]) == Some(Kind::SoulMd)
        })
    }

    /// The files that an agent has loaded at a disclosure level, from 1 to 3.
    pub fn disclosed(&self, level: u8) -> Vec<FileId> {
        let manifest = self.manifest_root();
        let package = &self.package;
        let named = |field: Field| package.find(&normalise(field.text()).0);
        let mut files: Vec<FileId> = self.manifest.into_iter().collect();
        for (first_level, key, usual_name) in DISCLOSED {
            if level >= first_level
                && let Some(file) = named(manifest.get(key)).or_else(|| package.find(usual_name))
            {
                files.push(file);
            }
        }
        if level >= 2 {
            match package.kind {
                Kind::SoulMd => {
                    files.extend(self.soul_md().into_iter().chain(self.soul_md_markers()))
                }
                Kind::Skill => files.extend(package.find("SKILL.md")),
                _ => {}
            }
        }
        if level >= 3 {
            files.extend(manifest.select("examples.*").into_iter().filter_map(named));
            let is_example = |file: &FileId| self.file(*file).path.starts_with("examples/");
            files.extend(package.files.indices().filter(is_example));
        }
        let mut seen = HashSet::new();
        files.retain(|&file| seen.insert(file));
        files
    }

    /// The documents that were asked for but lie past a limit, with the reason.
    pub fn refusals(&self) -> Vec<(FileId, Refusal)> {
        let fences = self.fences.lock().unwrap_or_else(PoisonError::into_inner);
        let documents = self
            .documents
            .iter_enumerated()
            .filter_map(|(file, document)| Some((file, document.get()?)));
        let documents =
            documents.chain(fences.iter().map(|((file, _), document)| (*file, &**document)));
        documents.filter_map(|(file, document)| Some((file, document.refusal?))).collect()
    }
}
