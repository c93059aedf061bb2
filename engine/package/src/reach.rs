//! Whether an agent would ever get to a file.
//!
//! A host loads some files by itself, and an installer or a test runner starts others. Whatever
//! such a file names is reached too, and so on. For example, `SKILL.md` names `scripts/a.py`, which
//! imports `util`, but nothing names `tests/fixtures/bad.sh`.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_base::is_in_a_dependency;

use crate::{File, FileId, Kind, Package, Role, hosts};

/// How an agent gets to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    /// A host loads it, or a file that is reached names it.
    Loaded,
    /// It is a script that such a file names, or that an installer or a test runner picks up.
    Run,
    /// Nothing leads to it, but whoever looks around may open it.
    Beside,
    /// Nothing leads to it, and it is a sample, a log of changes or stored output.
    Apart,
}

/// The files that a host loads by their name.
const LOADED_NAMES: [&str; 9] = [
    "agents.md",
    "boot.md",
    "bootstrap.md",
    "claude.md",
    "gemini.md",
    "heartbeat.md",
    "identity.md",
    "style.md",
    "tools.md",
];
/// The files that an installer or a test runner starts by their name.
const PICKED_UP_NAMES: [&str; 5] =
    ["package.json", "setup.py", "conftest.py", "sitecustomize.py", "makefile"];
/// The folders that hold samples or stored output.
const SIDE_FOLDERS: [&str; 22] = [
    "test",
    "tests",
    "__tests__",
    "fixtures",
    "__fixtures__",
    "testdata",
    "evals",
    "benchmarks",
    "samples",
    "corpus",
    "demo",
    "blog",
    "drafts",
    "archive",
    "data",
    "output",
    "outputs",
    "results",
    "cache",
    "logs",
    "traces",
    "reports",
];
const SIDE_STEMS: [&str; 6] = ["changelog", "changes", "release", "license", "licence", "copying"];

impl Reach {
    pub fn name(self) -> &'static str {
        match self {
            Self::Loaded => "loaded",
            Self::Run => "run",
            Self::Beside => "beside",
            Self::Apart => "apart",
        }
    }

    /// The reach of a file that is reached even if no other file names it.
    pub(crate) fn intrinsic(package: &Package, file: &File) -> Option<Self> {
        let name = file.name().to_ascii_lowercase();
        let is_loaded = Kind::marked_by([&name]).is_some()
            || LOADED_NAMES.contains(&&*name)
            || matches!(file.role, Role::Memory | Role::Manifest | Role::User)
            || hosts::is_project_file(&file.path)
            || package.kind == Kind::AgentHome
            // Whoever asks about one file means to use it.
            || !package.whole;
        let is_picked_up = is_a_test(file)
            || name == "conftest.py"
            || PICKED_UP_NAMES.contains(&&*name) && !lies_apart(package, file);
        (is_loaded || is_picked_up).then(|| Self::when_named(file))
    }

    fn when_named(file: &File) -> Self {
        if file.role == Role::Script { Self::Run } else { Self::Loaded }
    }

    /// Works out the reach of every file, by following names from the files that are reached by
    /// themselves.
    pub(crate) fn of_all_files(package: &Package) -> IndexVec<FileId, Self> {
        let mut reach: IndexVec<FileId, _> =
            package.files.iter().map(|file| Self::intrinsic(package, file)).collect();
        let mut worklist: Vec<FileId> =
            reach.indices().filter(|&file| reach[file].is_some()).collect();
        let has_a_root = !worklist.is_empty();
        let mut names = NameIndex::of(package, |file| !is_dependency_manual(file));
        let mut dependency_manuals = NameIndex::of(package, is_dependency_manual);
        let mut unreached = reach.len() - worklist.len();
        while unreached > 0
            && let Some(referrer) = worklist.pop()
        {
            let referrer = &package.files[referrer];
            let mut named = names.take_named_by(referrer);
            if leads_to_manuals(referrer) {
                named.extend(dependency_manuals.take_named_by(referrer));
            }
            for file in named {
                if reach[file].is_none() {
                    reach[file] = Some(Self::when_named(&package.files[file]));
                    worklist.push(file);
                    unreached -= 1;
                }
            }
        }
        let settle = |(reach, file): (Option<Self>, &File)| match reach {
            Some(reach) => reach,
            None if !has_a_root => Self::when_named(file),
            None if lies_apart(package, file) => Self::Apart,
            None => Self::Beside,
        };
        reach.into_iter().zip(package.files.iter()).map(settle).collect()
    }
}

fn is_a_test(file: &File) -> bool {
    let name = file.name();
    file.role == Role::Script
        && (name.starts_with("test_")
            || ["_test.", ".test.", ".spec."].iter().any(|mark| name.contains(mark)))
}

/// Whether the file's path marks it as a sample, a log of changes, stored output or a dependency's
/// manual.
pub(crate) fn lies_apart(package: &Package, file: &File) -> bool {
    let path = file.path.to_ascii_lowercase();
    let mut parts = path.rsplit('/');
    let stem = parts.next().unwrap_or_default().split(['.', '-', '_']).next().unwrap_or_default();
    file.role == Role::Prose && SIDE_STEMS.contains(&stem)
        || parts.any(|folder| SIDE_FOLDERS.contains(&folder))
        // Hosts install dependencies for plugins. Another package that brings them has chosen each
        // file.
        || package.kind == Kind::Plugin && is_dependency_manual(file)
}

/// Whether the file is a library's manual or source map, which comes along when the library is
/// installed.
fn is_dependency_manual(file: &File) -> bool {
    ["md", "markdown", "txt", "map"].iter().any(|extension| file.is(extension))
        && is_in_a_dependency(&file.path)
}

/// Whether the file can send an agent to a dependency's manual. Only a document can. A library's
/// web pages and its notes for its own developers cannot.
fn leads_to_manuals(file: &File) -> bool {
    let is_for_its_developers = || {
        LOADED_NAMES.contains(&&*file.name().to_ascii_lowercase())
            || hosts::is_project_file(&file.path)
    };
    file.role == Role::Prose
        && (!is_in_a_dependency(&file.path)
            || is_dependency_manual(file) && !is_for_its_developers())
}

/// The words by which files can be named, in lower case. A word is removed once it has been found,
/// which keeps the walk linear.
#[derive(Default)]
struct NameIndex {
    files: FxHashMap<String, Vec<FileId>>,
    /// Scripts without their extensions, as imports name them.
    modules: FxHashMap<String, Vec<FileId>>,
    folders: FxHashMap<String, Vec<FileId>>,
}

impl NameIndex {
    fn of(package: &Package, is_wanted: fn(&File) -> bool) -> Self {
        let mut names = Self::default();
        for (id, file) in package.files.iter_enumerated().filter(|(_, file)| is_wanted(file)) {
            let path = file.path.to_lowercase();
            let mut parts = path.rsplit('/');
            // A name with a space is known by its last word.
            let name = parts.next().and_then(|name| words(name).last()).unwrap_or_default();
            names.files.entry(name.to_owned()).or_default().push(id);
            if let Some((stem, _)) = name.rsplit_once('.').filter(|_| file.role == Role::Script) {
                names.modules.entry(stem.to_owned()).or_default().push(id);
            }
            for folder in parts {
                names.folders.entry(folder.to_owned()).or_default().push(id);
            }
        }
        names
    }

    /// The files that `referrer` names. Their names are removed from the index.
    fn take_named_by(&mut self, referrer: &File) -> Vec<FileId> {
        if self.files.is_empty() && self.modules.is_empty() && self.folders.is_empty() {
            return Vec::new();
        }
        let text = referrer.raw().to_ascii_lowercase();
        let mut named = Vec::new();
        let names_folders = !is_a_test(referrer);
        for path in words(&text) {
            let slash = path.bytes().rposition(|byte| byte == b'/');
            let (folder, last) = slash.map_or(("", path), |at| (&path[..at], &path[at + 1..]));
            named.extend(self.files.remove(last).unwrap_or_default());
            if referrer.role == Role::Script || last.bytes().any(|byte| byte == b'.') {
                let modules = last.split('.').filter_map(|part| self.modules.remove(part));
                named.extend(modules.flatten());
            }
            // A path such as `data/`, `data/*.md` or `./data` names a whole folder. That does not
            // count in a test, which names its folder of samples only to scan or parse them.
            if slash.is_some() && names_folders {
                let is_whole = last.is_empty() || last.contains('*');
                let folder =
                    if is_whole { folder.rsplit('/').next().unwrap_or_default() } else { last };
                named.extend(self.folders.remove(folder).unwrap_or_default());
            }
        }
        named
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text
        .split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '_' | '-' | '/' | '*'));
    words.map(|word| word.trim_end_matches('.').trim_matches('*')).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_named_is_reached_wherever_it_lies() {
        let files = [
            ("CHANGELOG.md", "", Reach::Apart),
            ("README.md", "See tests/fixtures/bad.sh.", Reach::Beside),
            ("SKILL.md", "Read **data/Guide.md**, and all of `samples/`.", Reach::Loaded),
            ("data/guide.md", "Run `demo/a.py`.", Reach::Loaded),
            ("demo/a.py", "import util", Reach::Run),
            ("demo/util.py", "", Reach::Run),
            ("node_modules/a/NOTES.md", "", Reach::Beside),
            ("node_modules/a/SKILL.md", "Read steps.md, and run main.js.", Reach::Loaded),
            ("node_modules/a/main.js", "// See NOTES.md.", Reach::Run),
            ("node_modules/a/steps.md", "", Reach::Loaded),
            ("samples/deep/a.txt", "", Reach::Loaded),
            ("tests/fixtures/bad.sh", "", Reach::Apart),
            ("tests/test_a.py", "", Reach::Run),
        ];
        let package = Package::from_files("a", files.map(|(path, text, _)| (path, text)));
        assert_eq!(Reach::of_all_files(&package).raw, files.map(|(.., reach)| reach));
    }
}
