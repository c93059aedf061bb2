//! The folder that `add` installs into, and what a lock calls a package there.

use std::fs::File;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, bail};
use soulsieve_engine::hosts::{Home, Machine};

const SKILLS: &str = "skills";

#[derive(clap::Args)]
pub struct ShelfOptions {
    /// Install among the skills of this host, such as claude, openclaw or codex [default: the only one that you have]
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Install into a folder of its own below this one
    #[arg(long, value_name = "DIR", conflicts_with = "host")]
    to: Option<PathBuf>,
}

pub struct Shelf {
    /// Absolute. It may not exist yet.
    pub folder: PathBuf,
    /// The user chose a host, which loads nothing but skills from there.
    pub is_for_skills: bool,
    /// The user's home folder, if a host loads from the shelf.
    user: Option<PathBuf>,
}

impl ShelfOptions {
    pub fn shelf(&self) -> anyhow::Result<Shelf> {
        let machine = std::env::home_dir().map(|user| Machine { user, root: None });
        let homes = machine.as_ref().map(Machine::homes).unwrap_or_default();
        let folder = match &self.to {
            Some(folder) => std::path::absolute(folder)?,
            None => self.home_among(&homes)?.path.join(SKILLS),
        };
        let is_loaded = homes.iter().any(|home| folder.starts_with(&home.path));
        Ok(Shelf {
            folder,
            is_for_skills: self.to.is_none(),
            user: machine.filter(|_| is_loaded).map(|machine| machine.user),
        })
    }

    fn home_among<'a>(&self, homes: &'a [Home]) -> anyhow::Result<&'a Home> {
        let with_skills = Vec::from_iter(homes.iter().filter(|home| home.takes_skills));
        let names =
            |homes: &[&Home]| Vec::from_iter(homes.iter().map(|home| home.hosts[0])).join(", ");
        let Some(wanted) = &self.host else {
            let present =
                Vec::from_iter(with_skills.iter().copied().filter(|home| home.path.is_dir()));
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
        let is_meant = |name: &&str| {
            let spellings =
                [name.split(' ').next().unwrap_or_default(), &name.replace(' ', "-"), name];
            spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(wanted.trim()))
        };
        let home = with_skills.iter().copied().find(|home| home.hosts.iter().any(is_meant));
        home.with_context(|| {
            format!("--host knows {}; for any other give --to DIR", names(&with_skills))
        })
    }
}

impl Shelf {
    /// As `installed` names the package, or else `bulk` on the shelf. The user's usual lock serves every shelf, and
    /// so has whole paths.
    pub fn name_in_lock(&self, name: &str, is_the_usual_lock: bool) -> String {
        let path = self.folder.join(name);
        let shown = match &self.user {
            Some(user) => path.strip_prefix(user).unwrap_or(&path),
            None if is_the_usual_lock => &path,
            None => Path::new(name),
        };
        shown.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}

/// Keeps every other `add` from writing in the folder until the result is dropped.
pub fn reserve(folder: &Path) -> Option<File> {
    // Windows opens no folder as a file, and some file systems have no locks.
    File::open(folder).ok().filter(|handle| handle.lock().is_ok())
}
