//! What the agents of one user load.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;
use soulsieve_base::disk;
use soulsieve_package::hosts::HOSTS;
use soulsieve_package::{Entry, EntryType, Kind, Package};

use super::tree::Tree;
use super::{Input, Job, Source};

/// Claude Code keeps its MCP servers here, among the user's sign-in and history.
const CLAUDE_STATE: &str = ".claude.json";

/// A place where a host may be.
#[derive(Debug)]
pub struct Place {
    pub host: &'static str,
    pub path: PathBuf,
    pub is_there: bool,
}

impl Input {
    /// Also says where it looked. Packages are named by their paths from `home`.
    #[doc(hidden)]
    pub fn installed(home: &Path) -> (Self, Vec<Place>) {
        let name = |path: &Path| {
            path.strip_prefix(home)
                .unwrap_or(path)
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/")
        };
        let place =
            |host, path: PathBuf| Place { host, is_there: path.symlink_metadata().is_ok(), path };
        let mut places: Vec<Place> =
            HOSTS.iter().map(|host| place(host.name, host.home(home))).collect();
        let homes = HOSTS.iter().zip(&places).filter(|(_, place)| place.is_there);
        let homes = homes.map(|(host, Place { path, .. })| {
            (host, Entry { name: name(path), path: path.clone(), is: EntryType::Folder })
        });
        let mut tree = Tree::of_homes(homes.collect());
        // Where the folder was moved, the file lies inside it.
        let claude = &places[0];
        let state = place(
            claude.host,
            if claude.path == home.join(".claude") { home } else { &claude.path }
                .join(CLAUDE_STATE),
        );
        if state.is_there {
            tree.put_first(Job::Loaded(servers_in(name(&state.path), &state.path)));
        }
        places.insert(1, state);
        (Self::new(Source::Tree(tree.into())), places)
    }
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

/// A package of the file's MCP servers alone.
fn servers_in(name: String, path: &Path) -> Package {
    let read = || -> Result<String, Box<dyn std::error::Error>> {
        Ok(only_servers(&disk::read_text(path)?)?)
    };
    match read() {
        Ok(text) => Package::from_files(name, [(CLAUDE_STATE, text)]).with_kind(Kind::AgentHome),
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
