//! What the agents of one user load.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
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

/// A package of the file's MCP servers alone.
fn servers_in(name: String, path: &Path) -> Package {
    let read = || -> Result<Value, Box<dyn std::error::Error>> {
        Ok(serde_json::from_str(&disk::read_text(path)?)?)
    };
    let state = match read() {
        Ok(state) => state,
        Err(error) => {
            return Package::unreadable(name, &format!("its MCP servers cannot be read: {error}"));
        }
    };
    let servers = |settings: &Value| json!({ "mcpServers": settings["mcpServers"] });
    let mut kept = servers(&state);
    kept["projects"] = state["projects"]
        .as_object()
        .into_iter()
        .flat_map(|projects| projects.values())
        .map(servers)
        .collect();
    Package::from_files(name, [(CLAUDE_STATE, format!("{kept:#}"))]).with_kind(Kind::AgentHome)
}
