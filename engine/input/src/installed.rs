//! What the agents of one user load.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;
use soulsieve_base::disk;
use soulsieve_package::hosts::{Home, Machine};
use soulsieve_package::{Kind, Package};

use crate::settings::{SettingsResolver, relative_path};
use crate::tree::{Tree, report_name};
use crate::{Input, Job, JobSource};

/// A folder that holds one of these looks like a host's.
const HOST_MARKERS: [&str; 5] =
    ["skills", "AGENTS.md", "mcp.json", "mcp_config.json", "hooks.json"];

/// Where [`Input::installed`] has looked.
#[derive(Debug)]
#[non_exhaustive]
pub struct Survey {
    /// The known homes that exist on the machine.
    pub found: Vec<Home>,
    /// How many known homes do not exist.
    pub absent: usize,
    /// Folders that look like a host's, but belong to no known host, and are not scanned.
    pub unknown_folders: Vec<PathBuf>,
}

impl Input {
    /// Everything that the agents of a machine's user load, and a survey of where that was looked
    /// for. Packages are named by their paths from the user's home folder.
    pub fn installed(machine: &Machine) -> (Self, Survey) {
        let (found, absent): (Vec<_>, Vec<_>) =
            machine.homes().into_iter().partition(|home| home.path.symlink_metadata().is_ok());
        let (states, folders): (Vec<_>, Vec<_>) =
            found.iter().cloned().partition(|home| home.servers_only);
        let mut tree = Tree::of_homes(folders, &machine.user);
        for state in states {
            tree.put_first(Job::Loaded(servers_in(&state.path, &machine.user)));
        }
        let survey = Survey {
            unknown_folders: unknown_homes(&machine.user, &found),
            found,
            absent: absent.len(),
        };
        (Self::new(JobSource::Tree(tree.into())), survey)
    }
}

fn unknown_homes(user: &Path, known: &[Home]) -> Vec<PathBuf> {
    let entries = |folder: &Path| {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let is_hidden = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let in_config_folders = [".config", "Library/Application Support", "AppData/Roaming"]
        .map(|folder| entries(&user.join(folder)));
    let folders = entries(user).filter(is_hidden).chain(in_config_folders.into_iter().flatten());
    let is_unknown_home = |folder: &PathBuf| {
        HOST_MARKERS.iter().any(|sign| folder.join(sign).exists())
            && known.iter().all(|home| home.path != *folder)
    };
    let mut unknown: Vec<PathBuf> = folders.filter(is_unknown_home).collect();
    unknown.sort();
    unknown
}

/// The parts of a host's state file that start programs.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Servers<'a> {
    #[serde(borrow)]
    mcp_servers: Option<&'a RawValue>,
    #[serde(default, borrow)]
    projects: BTreeMap<String, Servers<'a>>,
}

/// A package of only the MCP servers in a host's state file, with the scripts that they run.
fn servers_in(state: &Path, user: &Path) -> Package {
    let read = || -> Result<_, Box<dyn std::error::Error>> {
        let servers = only_servers(&disk::read_text(state)?)?;
        let user = user.canonicalize()?;
        let resolver = SettingsResolver {
            home: &user,
            user: &user,
            is_in_reach: &|path| path.starts_with(&user),
        };
        let mut files = Vec::new();
        for script in resolver.programs_in(&servers, &user) {
            files.push((relative_path(&user, &script), disk::read_text(&script)?));
        }
        files.push((state.file_name().unwrap_or_default().to_string_lossy().into_owned(), servers));
        Ok(files)
    };
    let name = report_name(user, state);
    match read() {
        Ok(files) => Package::from_files(name, files).with_kind(Kind::AgentHome),
        Err(error) => {
            Package::unreadable(name, &format!("its MCP servers cannot be read: {error}"))
        }
    }
}

/// Makes JSON that holds only the lists of servers, each on the same lines as in the state file.
fn only_servers(state: &str) -> serde_json::Result<String> {
    let servers: Servers<'_> = serde_json::from_str(state)?;
    let of_projects = servers.projects.values().map(|project| project.mcp_servers);
    let mut lists: Vec<&str> =
        of_projects.chain([servers.mcp_servers]).flatten().map(RawValue::get).collect();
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
