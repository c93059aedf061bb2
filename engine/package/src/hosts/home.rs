//! The hosts' folders on one machine.

use std::env;
use std::path::{Path, PathBuf};

use soulsieve_base::Glob;

use super::{HomeDefinition, Hosts};

/// What is loaded from a folder that settings name, beside what is loaded from every home.
const IN_A_NAMED_FOLDER: [&str; 2] = ["*/SKILL.md", "*/*/SKILL.md"];

/// The folders that homes are looked for under.
#[derive(Debug, Clone)]
pub struct Machine {
    /// The user's home folder.
    pub user: PathBuf,
    /// Where another system's disk is mounted. This folder then stands for `/` and `C:/`.
    pub root: Option<PathBuf>,
}

/// A folder that hosts load from. It need not exist.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Home {
    /// The names of the hosts that load from this home.
    pub hosts: Vec<&'static str>,
    /// Where the home is.
    pub path: PathBuf,
    /// Whether the home is one file, of which only the MCP servers are scanned.
    pub servers_only: bool,
    /// Whether skills can be installed in the home's folder `skills`.
    pub takes_skills: bool,
    loads: Vec<&'static str>,
    packages: Vec<&'static str>,
}

impl Machine {
    /// The homes of all known hosts, each listed once. The list covers every operating system,
    /// since a user's home folder may have come from another.
    pub fn homes(&self) -> Vec<Home> {
        let mut homes: Vec<Home> = Vec::new();
        for host in &Hosts::known().all {
            for definition in &host.homes {
                for path in self.paths_of(definition) {
                    let home = find_or_add(&mut homes, path.components().collect(), definition);
                    if !home.hosts.contains(&host.name.as_str()) {
                        home.hosts.push(&host.name);
                    }
                    home.packages.extend(definition.packages.iter().map(String::as_str));
                    home.loads.extend(definition.loads.iter().map(String::as_str));
                }
            }
        }
        homes
    }

    fn paths_of(&self, home: &HomeDefinition) -> Vec<PathBuf> {
        let moved = home.moved_by.as_deref().and_then(|moved_by| {
            let (name, below) = moved_by.split_once('/').unwrap_or((moved_by, ""));
            Some(path_from_env(name)?.join(below))
        });
        if let Some(path) = moved {
            return vec![path];
        }
        let (start, below) = home.path.0.split_once('/').unwrap_or_default();
        let config = || {
            [Some(self.user.join(".config")), path_from_env("XDG_CONFIG_HOME")]
                .into_iter()
                .flatten()
        };
        let system_folders = ["Library/Application Support", "AppData/Roaming"];
        let starts = match (start, &self.root) {
            ("~", _) => vec![self.user.clone()],
            ("{config}", _) => config().collect(),
            ("{app-data}", _) => config()
                .chain(system_folders.map(|folder| self.user.join(folder)))
                .chain(path_from_env("APPDATA"))
                .collect(),
            (_, Some(root)) => vec![root.clone()],
            // The other system's root is no absolute path here.
            (_, None) => {
                let root = PathBuf::from(format!("{start}/"));
                if root.is_absolute() { vec![root] } else { Vec::new() }
            }
        };
        starts.into_iter().map(|start| start.join(below)).collect()
    }
}

/// The home at `path`, which is added with the flags of `definition` if it is not yet listed.
fn find_or_add<'a>(
    homes: &'a mut Vec<Home>,
    path: PathBuf,
    definition: &HomeDefinition,
) -> &'a mut Home {
    if let Some(index) = homes.iter().position(|home| home.path.as_os_str() == path.as_os_str()) {
        return &mut homes[index];
    }
    let index = homes.len();
    homes.push(Home {
        hosts: Vec::new(),
        path,
        servers_only: definition.servers_only,
        takes_skills: definition.takes_skills,
        loads: Vec::new(),
        packages: Vec::new(),
    });
    &mut homes[index]
}

fn path_from_env(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

impl Home {
    /// The home for a further folder that this home's settings name.
    pub fn naming(&self, folder: &Path) -> Self {
        Self { path: folder.to_owned(), loads: IN_A_NAMED_FOLDER.into(), ..self.clone() }
    }

    /// Whether a path in this home is loaded, or leads to something that is loaded.
    pub fn may_load(&self, path: &str) -> bool {
        let everywhere = Hosts::known().all.iter().flat_map(|host| &host.every_home);
        let mut patterns = everywhere.map(String::as_str).chain(self.loads.iter().copied());
        patterns.any(|pattern| prefixes_match(path, pattern))
    }

    /// Whether the folder at this path in the home is a package of its own.
    pub fn has_package_at(&self, path: &str) -> bool {
        let depth = |path: &str| path.split('/').count();
        self.packages
            .iter()
            .any(|pattern| depth(pattern) == depth(path) && prefixes_match(path, pattern))
    }

    /// Whether a file at this path in the home is loaded.
    pub fn loads(&self, file: &str) -> bool {
        // The extra parts keep a file from passing for a folder that only leads to something
        // loaded.
        self.may_load(&format!("{file}/-/-/-"))
    }
}

/// Whether a path fits a pattern part by part, as far as the shorter of the two goes.
fn prefixes_match(path: &str, pattern: &str) -> bool {
    path.split('/').zip(pattern.split('/')).all(|(part, wanted)| Glob::fits(part, wanted))
}
