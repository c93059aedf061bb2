//! Which advisories a scan uses, and where their indexes are kept.

use std::path::{Path, PathBuf};

use soulsieve_engine::advisories::{Advisories, Index};

use crate::config::Config;
use crate::terminal;

/// The folder that `advisories update` downloads into by default.
pub fn default_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("soulsieve/advisories"))
}

fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("soulsieve/advisories"))
}

/// The advisories that the configuration and the flags name. If they name none and
/// `may_use_default` is set, the downloaded advisories are used.
pub fn paths_to_use(config: &Config, given: &[PathBuf], may_use_default: bool) -> Vec<PathBuf> {
    let configured = config.advisories.iter().map(|path| config.folder.join(path));
    let mut paths: Vec<_> = configured.chain(given.iter().cloned()).collect();
    if paths.is_empty()
        && may_use_default
        && let Some(folder) = default_folder()
        && holds_a_zip(&folder)
    {
        paths.push(folder);
    }
    paths
}

fn holds_a_zip(folder: &Path) -> bool {
    let Ok(entries) = folder.read_dir() else { return false };
    entries
        .flatten()
        .any(|entry| entry.path().extension().is_some_and(|extension| extension == "zip"))
}

/// Opens the cached index of each path, and builds the indexes that the cache lacks.
pub fn open(paths: &[PathBuf]) -> anyhow::Result<Advisories> {
    let open_index =
        |path: &PathBuf| match cache_folder().and_then(|cache| Index::cached(path, &cache)) {
            Some(index) => Ok(index),
            None => build_index(path),
        };
    Ok(Advisories(paths.iter().map(open_index).collect::<anyhow::Result<_>>()?))
}

pub fn build_index(path: &Path) -> anyhow::Result<Index> {
    if path.exists() {
        terminal::print_note(&format!("indexing the advisories at {}", path.display()));
    }
    Ok(Index::build(path, cache_folder().as_deref())?)
}
