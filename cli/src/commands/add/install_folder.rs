//! The folder that `add` installs into, and what a lock calls a package there.

use std::fs::File;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, bail};
use soulsieve_engine::hosts::{Home, Machine};

const SKILLS: &str = "skills";

#[derive(clap::Args)]
pub struct InstallFolderOptions {
    /// Install among the skills of this host, such as claude, openclaw or codex [default: the only one that you have]
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Install into a folder of its own below this one
    #[arg(long, value_name = "DIR", conflicts_with = "host")]
    to: Option<PathBuf>,
}

/// The folder that packages are installed into, each in a subfolder of its own.
pub struct InstallFolder {
    /// The absolute path. The folder may not exist yet.
    pub path: PathBuf,
    /// Whether this is a host's folder of skills, from which the host loads nothing else.
    pub is_for_skills: bool,
    /// The user's home folder, if a host loads packages from this folder.
    user: Option<PathBuf>,
}

impl InstallFolderOptions {
    pub fn resolve(&self) -> anyhow::Result<InstallFolder> {
        let machine = std::env::home_dir().map(|user| Machine { user, root: None });
        let homes = machine.as_ref().map(Machine::homes).unwrap_or_default();
        let folder = match &self.to {
            Some(folder) => std::path::absolute(folder)?,
            None => self.choose_home(&homes)?.path.join(SKILLS),
        };
        let is_loaded = homes.iter().any(|home| folder.starts_with(&home.path));
        Ok(InstallFolder {
            path: folder,
            is_for_skills: self.to.is_none(),
            user: machine.filter(|_| is_loaded).map(|machine| machine.user),
        })
    }

    fn choose_home<'a>(&self, homes: &'a [Home]) -> anyhow::Result<&'a Home> {
        let with_skills: Vec<_> = homes.iter().filter(|home| home.takes_skills).collect();
        let names =
            |homes: &[&Home]| homes.iter().map(|home| home.hosts[0]).collect::<Vec<_>>().join(", ");
        let Some(wanted) = &self.host else {
            let present: Vec<_> =
                with_skills.iter().copied().filter(|home| home.path.is_dir()).collect();
            return match present[..] {
                [only] => Ok(only),
                [] => bail!("no agent was found; give --to DIR or --host NAME"),
                _ => bail!(
                    "you have several agents ({}); choose one with --host, or give --to DIR",
                    names(&present)
                ),
            };
        };
        // `claude` and `claude-code` both mean Claude Code.
        let is_wanted = |name: &&str| {
            let spellings =
                [name.split(' ').next().unwrap_or_default(), &name.replace(' ', "-"), name];
            spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(wanted.trim()))
        };
        let home = with_skills.iter().copied().find(|home| home.hosts.iter().any(is_wanted));
        home.with_context(|| {
            format!("--host knows {}; for any other give --to DIR", names(&with_skills))
        })
    }
}

impl InstallFolder {
    /// The package's name in the lock. It is the name that `installed` gives the package, or else
    /// the name that `bulk` gives it when run on this folder. The default lock serves every install
    /// folder, so it has whole paths in place of the latter.
    pub fn name_in_lock(&self, name: &str, is_default_lock: bool) -> String {
        let path = self.path.join(name);
        let path_in_lock = match &self.user {
            Some(user) => path.strip_prefix(user).unwrap_or(&path),
            None if is_default_lock => &path,
            None => Path::new(name),
        };
        path_in_lock.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}

/// Takes a file lock that keeps every other `add` from writing in the folder until the result is
/// dropped.
pub fn lock_exclusively(folder: &Path) -> Option<File> {
    // Windows opens no folder as a file, and some file systems have no locks.
    File::open(folder).ok().filter(|handle| handle.lock().is_ok())
}
