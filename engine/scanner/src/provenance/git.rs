//! Reads a checkout's remote and commit. Git is not run, since a checkout's own settings can make
//! it run anything.

use std::path::Path;

use super::{InstallRecord, read};

/// `None` unless this folder is the top of a checkout.
pub(super) fn record_at(folder: &Path) -> Option<InstallRecord> {
    // In a submodule or a further work tree, a file says where Git's folder is.
    let follow_link = |target: String| folder.join(target.trim_start_matches("gitdir:").trim());
    let git_dir = read(&folder.join(".git")).map_or(folder.join(".git"), follow_link);
    let common_dir = read(&git_dir.join("commondir"))
        .map_or(git_dir.clone(), |target| git_dir.join(target.trim()));
    let head = read(&git_dir.join("HEAD"))?;
    let commit = match head.trim().strip_prefix("ref: ") {
        Some(branch) if branch.contains("..") || !branch.starts_with("refs/") => None,
        Some(branch) => read(&common_dir.join(branch))
            .or_else(|| packed_commit(&read(&common_dir.join("packed-refs"))?, branch)),
        None => Some(head.clone()),
    };
    let origin = read(&common_dir.join("config")).and_then(|config| remote_in(&config));
    Some(InstallRecord {
        name: "git",
        origin,
        commit: commit.map(|hash| hash.trim().to_owned()),
        version: None,
    })
}

/// The commit of a branch in the text of `packed-refs`.
fn packed_commit(references: &str, branch: &str) -> Option<String> {
    references
        .lines()
        .find_map(|line| Some(line.strip_suffix(branch)?.strip_suffix(' ')?.to_owned()))
}

/// The URL of the remote `origin`, or else of the first remote.
fn remote_in(config: &str) -> Option<String> {
    let sections =
        config.split_once("[remote \"origin\"]").or_else(|| config.split_once("[remote "))?.1;
    let mut settings =
        sections.lines().skip(1).map(str::trim).take_while(|line| !line.starts_with('['));
    settings.find_map(|line| {
        Some(line.strip_prefix("url")?.trim_start().strip_prefix('=')?.trim().to_owned())
    })
}
