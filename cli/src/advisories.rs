//! Which advisories a scan uses, and where their indexes are kept.

use std::path::{Path, PathBuf};

use soulsieve_engine::advisories::{Advisories, Index};

use crate::config::Config;
use crate::terminal;

/// Where `advisories update` puts them unless it is told otherwise.
pub fn usual_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("soulsieve/advisories"))
}

fn cache() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("soulsieve/advisories"))
}

/// Those of the configuration and the flags. Without any, the downloaded ones if `may_be_usual`.
pub fn chosen(config: &Config, given: &[PathBuf], may_be_usual: bool) -> Vec<PathBuf> {
    let configured = config.advisories.iter().map(|path| config.folder.join(path));
    let mut paths = Vec::from_iter(configured.chain(given.iter().cloned()));
    if paths.is_empty() && may_be_usual {
        let has_a_zip = |folder: &PathBuf| {
            let mut files = folder.read_dir().into_iter().flatten().flatten();
            files.any(|file| file.path().extension().is_some_and(|it| it == "zip"))
        };
        paths.extend(usual_folder().filter(has_a_zip));
    }
    paths
}

pub fn open(paths: &[PathBuf]) -> anyhow::Result<Advisories> {
    let open = |path: &PathBuf| {
        cache().and_then(|cache| Index::cached(path, &cache)).map_or_else(|| index(path), Ok)
    };
    Ok(Advisories(paths.iter().map(open).collect::<anyhow::Result<_>>()?))
}

pub fn index(path: &Path) -> anyhow::Result<Index> {
    if path.exists() {
        terminal::print_note(&format!("indexing the advisories at {}", path.display()));
    }
    Ok(Index::build(path, cache().as_deref())?)
}
