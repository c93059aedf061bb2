//! Where agent hosts keep what they load, and what their settings mean. All of it comes from packs.
//!
//! Packages are detected and loaded before any scanner sees them, so the table of hosts is global
//! to the process. It begins with the built-in hosts and only ever grows, which can only bring more
//! files under scan.

mod definition;
mod home;
mod settings;

use std::path::Path;
use std::sync::{LazyLock, PoisonError, RwLock};

pub use definition::{HomeDefinition, Host, SettingKind, Settings};
pub use home::{Home, Machine};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use smol_str::{SmolStr, StrExt};
use soulsieve_base::{Glob, disk};
use soulsieve_text::format::{Document, Field};

use crate::{Entry, EntryType, Kind};

/// The folder of a built-in pack whose files hold nothing but hosts.
pub const FOLDER: &str = "agents/";

static KNOWN: LazyLock<RwLock<&'static Hosts>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Section {
        agents: Vec<Host>,
    }
    let files = soulsieve_rulepacks::PACKS.iter().flat_map(|pack| pack.files);
    let hosts = files.filter(|file| file.name.starts_with(FOLDER)).filter_map(|file| file.json);
    let parse = |json| serde_json::from_str::<Section>(json).expect("a built-in host is broken");
    RwLock::new(Hosts::new(hosts.flat_map(|json| parse(json).agents).collect()))
});

/// A table of hosts, with the paths that they load indexed for look-up.
#[derive(Debug)]
pub struct Hosts {
    pub all: Vec<Host>,
    project: PathSet,
    manifests: PathSet,
}

/// A set of paths below a folder.
#[derive(Debug, Default)]
struct PathSet {
    /// For each first part in lower case, the rest of each path, which may be empty.
    by_first: FxHashMap<SmolStr, Vec<SmolStr>>,
    /// Names with a `*`.
    patterns: Vec<String>,
}

impl Hosts {
    /// The hosts that this process knows.
    pub fn known() -> &'static Self {
        *KNOWN.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds hosts to the process's table.
    pub fn add<'a>(hosts: impl IntoIterator<Item = &'a Host>) {
        let mut hosts = hosts.into_iter().peekable();
        if hosts.peek().is_none() {
            return;
        }
        let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
        let new: Vec<Host> = hosts.filter(|host| !known.all.contains(host)).cloned().collect();
        if !new.is_empty() {
            *known = Self::new([known.all.clone(), new].concat());
        }
    }

    /// Whether this link stands where a host links to itself, and leads into the npm package of its
    /// name.
    pub fn is_linked_by(&self, link: &Entry) -> bool {
        let is_the_host = |folder: &Path| {
            let manifest = disk::read_text(&folder.join("package.json")).unwrap_or_default();
            Field::root(&Document::of_file("json", &manifest)).get("name").text()
                == link.file_name()
        };
        let mut own_links = self.all.iter().flat_map(|host| &host.own_links);
        if !own_links.any(|glob| glob.matches(&link.name)) {
            return false;
        }
        link.path.canonicalize().is_ok_and(|target| target.ancestors().take(2).any(is_the_host))
    }

    /// Builds a table and leaks it. That is affordable, since a table is made only once for each
    /// pack that adds a host.
    fn new(all: Vec<Host>) -> &'static Self {
        let project = all.iter().flat_map(|host| &host.project).collect();
        let manifests = all.iter().flat_map(|host| &host.manifests).collect();
        Box::leak(Box::new(Self { all, project, manifests }))
    }
}

impl<'a> FromIterator<&'a String> for PathSet {
    fn from_iter<I: IntoIterator<Item = &'a String>>(paths: I) -> Self {
        let mut set = Self::default();
        for path in paths {
            match path.split_once('/').unwrap_or((path, "")) {
                (name, "") if name.contains('*') => set.patterns.push(name.to_owned()),
                (first, rest) => set
                    .by_first
                    .entry(first.to_ascii_lowercase_smolstr())
                    .or_default()
                    .push(rest.into()),
            }
        }
        set
    }
}

impl PathSet {
    /// Whether `name` is a path of the set, or is the first part of a path whose rest satisfies
    /// `has_rest`.
    fn has_first_part(&self, name: &str, has_rest: impl Fn(&str) -> bool) -> bool {
        let mut rests = self.by_first.get(&name.to_ascii_lowercase_smolstr()).into_iter().flatten();
        rests.any(|rest| rest.is_empty() || has_rest(rest))
            || self.patterns.iter().any(|pattern| Glob::fits(name, pattern))
    }

    /// Whether `path` is or lies below a path of the set, counting from any of its folders.
    fn covers(&self, path: &str) -> bool {
        let mut after = path;
        path.split('/').any(|name| {
            after = after.get(name.len() + 1..).unwrap_or_default();
            self.has_first_part(name, |rest| starts_with_parts(after, rest))
        })
    }

    /// Whether the folder with these entries has a path of the set.
    fn is_among(&self, entries: &[Entry]) -> bool {
        entries.iter().any(|entry| {
            let has_rest = |rest: &str| {
                entry.is == EntryType::Folder && entry.path.join(rest).symlink_metadata().is_ok()
            };
            self.has_first_part(entry.file_name(), has_rest)
        })
    }
}

/// Whether a host loads the file at this path in a project.
pub fn is_project_file(path: &str) -> bool {
    Hosts::known().project.covers(path)
}

fn starts_with_parts(path: &str, prefix: &str) -> bool {
    path.split_at_checked(prefix.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(prefix) && (rest.is_empty() || rest.starts_with('/'))
    })
}

impl Kind {
    /// The kind of a folder that has no marker file, but is a package of the files that no package
    /// below it claims.
    #[doc(hidden)]
    pub fn of_unmarked_folder(entries: &[Entry]) -> Option<Self> {
        let hosts = Hosts::known();
        if hosts.manifests.is_among(entries) {
            Some(Self::Plugin)
        } else if entries.iter().any(|entry| entry.file_name().eq_ignore_ascii_case("skills.md")) {
            // Lists of skills have this name too, so the skills below the folder stay packages of
            // their own.
            Some(Self::Skill)
        } else {
            hosts.project.is_among(entries).then_some(Self::Project)
        }
    }
}
