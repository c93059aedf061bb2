//! What the agents of one user load.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;
use soulsieve_base::disk;
use soulsieve_package::hosts::{Home, Machine};
use soulsieve_package::{Kind, Package};

use crate::named::{Named, way_from};
use crate::tree::{Tree, name_from};
use crate::{Input, Job, Source};

/// Each of these makes a folder look like a host's.
const SIGNS: [&str; 5] = ["skills", "AGENTS.md", "mcp.json", "mcp_config.json", "hooks.json"];

/// Where `installed` has looked.
#[derive(Debug)]
pub struct Survey {
    pub found: Vec<Home>,
    /// How many homes are not there.
    pub absent: usize,
    /// Folders that look like a host's, but are no known one's, and are not scanned.
    pub strangers: Vec<PathBuf>,
}

impl Input {
    /// Packages are named by their paths from the user's home folder.
    pub fn installed(machine: &Machine) -> (Self, Survey) {
        let (found, absent): (Vec<_>, Vec<_>) =
            machine.homes().into_iter().partition(|home| home.path.symlink_metadata().is_ok());
        let (states, folders): (Vec<_>, Vec<_>) =
            found.iter().cloned().partition(|home| home.servers_only);
        let mut tree = Tree::of_homes(folders, &machine.user);
        for state in states {
            tree.put_first(Job::Loaded(servers_in(&state.path, &machine.user)));
        }
        let survey =
            Survey { strangers: strangers(&machine.user, &found), found, absent: absent.len() };
        (Self::new(Source::Tree(tree.into())), survey)
    }
}

fn strangers(user: &Path, known: &[Home]) -> Vec<PathBuf> {
    let entries =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let is_hidden = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let of_programs = [".config", "Library/Application Support", "AppData/Roaming"]
        .map(|it| entries(&user.join(it)));
    let folders = entries(user).filter(is_hidden).chain(of_programs.into_iter().flatten());
    let is_a_stranger = |folder: &PathBuf| {
        SIGNS.iter().any(|sign| folder.join(sign).exists())
            && known.iter().all(|home| home.path != *folder)
    };
    let mut strangers = Vec::from_iter(folders.filter(is_a_stranger));
    strangers.sort();
    strangers
}

/// The parts of the state that start programs.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Servers<'a> {
    #[serde(borrow)]
    mcp_servers: Option<&'a RawValue>,
    #[serde(default, borrow)]
    projects: BTreeMap<String, Servers<'a>>,
}

/// A package of the file's MCP servers alone, with the scripts that they run.
fn servers_in(state: &Path, user: &Path) -> Package {
    let read = || -> Result<_, Box<dyn std::error::Error>> {
        let servers = only_servers(&disk::read_text(state)?)?;
        let user = user.canonicalize()?;
        let named =
            Named { home: &user, user: &user, is_in_reach: &|path| path.starts_with(&user) };
        let mut files = Vec::new();
        for script in named.programs_in(&servers, &user) {
            files.push((way_from(&user, &script), disk::read_text(&script)?));
        }
        files.push((state.file_name().unwrap_or_default().to_string_lossy().into_owned(), servers));
        Ok(files)
    };
    let name = name_from(user, state);
    match read() {
        Ok(files) => Package::from_files(name, files).with_kind(Kind::AgentHome),
        Err(error) => {
            Package::unreadable(name, &format!("its MCP servers cannot be read: {error}"))
        }
    }
}

/// JSON that has each list of servers on the lines where the state has it.
fn only_servers(state: &str) -> serde_json::Result<String> {
    let all: Servers<'_> = serde_json::from_str(state)?;
    let of_projects = all.projects.values().map(|project| project.mcp_servers);
    let mut lists: Vec<&str> =
        of_projects.chain([all.mcp_servers]).flatten().map(RawValue::get).collect();
    lists.sort_by_key(|list| list.as_ptr());
    let mut json = String::from(r#"{"projects": [{}"#);
    let mut copied = 0;
    for list in lists {
        let start = list.as_ptr().addr() - state.as_ptr().addr();
        json.extend(state[copied..start].matches('\n'));
        json.extend([r#", {"mcpServers": "#, list, "}"]);
        copied = start + list.len();
    }
    Ok(json + "]}")
}
