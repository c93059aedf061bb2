//! Finds the packages in a folder tree, one at a time and in the order of their paths.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use soulsieve_base::limits;
use soulsieve_package::hosts::{HOSTS, Host};
use soulsieve_package::{Archive, Entry, EntryType, Exclusions, GIT, Kind, list_folder, too_deep};

use super::Job;
use super::gathering::Gathering;
use super::neighbours::Neighbours;

const ROOT: &str = ".";

/// What is still to do.
enum Step {
    /// The input's own folder, with its entries.
    Root(PathBuf, Vec<Entry>),
    /// A host's folder, whatever marker files it has.
    Home(&'static Host, Entry),
    Visit(Entry),
    /// The innermost gathering has seen all of its folder.
    Close,
}

#[derive(Default)]
pub(super) struct Tree {
    /// The next one last.
    pending: Vec<Step>,
    /// Packages that were found together and wait their turn, the next one last.
    ready: Vec<Job>,
    /// The innermost last. That of a home has its host.
    open: Vec<(Gathering, Option<&'static Host>)>,
    /// The user's own. A folder that only looks like one may be anybody's, and gets no such trust.
    homes: Vec<(&'static Host, PathBuf)>,
    /// The folders that links in homes have led to.
    followed: HashSet<PathBuf>,
    pub(super) exclusions: Arc<Exclusions>,
    pub(super) unclaimed_files: usize,
}

impl Tree {
    pub(super) fn open(root: &Path) -> io::Result<Self> {
        Ok(Self::of_steps(vec![Step::Root(root.to_owned(), list_folder(root, "")?)]))
    }

    /// Folders and archives, each named by its path.
    pub(super) fn of_entries(entries: Vec<Entry>) -> Self {
        Self::of_steps(entries.into_iter().map(Step::Visit).collect())
    }

    pub(super) fn of_homes(homes: Vec<(&'static Host, Entry)>) -> Self {
        Self::of_steps(homes.into_iter().map(|(host, folder)| Step::Home(host, folder)).collect())
    }

    /// Adds a package that lies in none of its folders.
    pub(super) fn put_first(&mut self, job: Job) {
        self.ready.push(job);
    }

    fn of_steps(mut pending: Vec<Step>) -> Self {
        pending.reverse();
        let of_user = |home: PathBuf| {
            HOSTS.iter().filter_map(move |host| Some((host, host.home(&home).canonicalize().ok()?)))
        };
        Self {
            pending,
            homes: std::env::home_dir().into_iter().flat_map(of_user).collect(),
            ..Self::default()
        }
    }

    fn visit(&mut self, mut entry: Entry) {
        if let Some((home, Some(host))) = self.open.last() {
            let path = home.relative(&entry.name);
            let is_loaded =
                if entry.path.is_dir() { host.may_load(path) } else { host.loads(path) };
            if !is_loaded || entry.is == EntryType::Link && !self.follow(&mut entry) {
                return;
            }
        }
        let unreadable = |why: String| Job::Unreadable { name: entry.name.clone(), why };
        match entry.is {
            _ if self.is_excluded(&entry) => self.exclude(entry),
            EntryType::Folder if entry.is_git_checkout() && self.may_be_a_checkout(&entry) => {
                let holds_all = |kind| !matches!(kind, Some(Kind::Project | Kind::AgentHome));
                if self.open.last().is_some_and(|(gathering, _)| holds_all(gathering.kind)) {
                    self.gather(entry);
                }
            }
            EntryType::Folder if entry.name.matches('/').count() >= limits::NESTING => {
                self.ready.push(unreadable(too_deep()));
            }
            EntryType::Folder => match list_folder(&entry.path, "") {
                Ok(entries) => self.enter(entry, entries),
                Err(error) => self.ready.push(unreadable(format!("cannot be read: {error}"))),
            },
            EntryType::File if let Some(format) = Archive::named(&entry.name) => {
                self.ready.push(Job::Archive { name: entry.name, path: entry.path, format });
            }
            // A link that leads nowhere here may lead to a package on the machine that loads it.
            EntryType::Link if !entry.path.is_file() || Archive::named(&entry.name).is_some() => {
                self.ready.push(unreadable(
                    "a link, which was not followed, so this was not scanned".into(),
                ));
            }
            _ => self.gather(entry),
        }
    }

    /// Below the top of a package, `.git` is a folder like any other. A home holds its user's own clones.
    fn may_be_a_checkout(&self, git: &Entry) -> bool {
        self.open
            .last()
            .is_none_or(|(gathering, host)| host.is_some() || gathering.relative(&git.name) == GIT)
    }

    /// Hosts install skills as links. False if this one leads back up, or to a folder that another has led to.
    fn follow(&mut self, link: &mut Entry) -> bool {
        let Ok(target) = link.path.canonicalize() else { return true };
        let folder = link.path.parent().and_then(|folder| folder.canonicalize().ok());
        if folder.is_some_and(|folder| folder.starts_with(&target)) {
            return false;
        } else if target.is_dir() || target.is_file() {
            link.is = if target.is_dir() { EntryType::Folder } else { EntryType::File };
            link.path = target;
        }
        link.is != EntryType::Folder || self.followed.insert(link.path.clone())
    }

    fn is_excluded(&self, entry: &Entry) -> bool {
        self.exclusions.of_path(ROOT, &entry.name).is_some()
    }

    /// Some report has to name it: that of the package around it, or else one of the input's own.
    fn exclude(&mut self, entry: Entry) {
        if self.open.is_empty() {
            self.open
                .push((Gathering::new(ROOT.into(), PathBuf::new(), Some(Kind::Project)), None));
            self.pending.insert(0, Step::Close);
        }
        if let Some((gathering, _)) = self.open.last_mut() {
            gathering.keep(entry);
        }
    }

    fn gather(&mut self, entry: Entry) {
        match self.open.last_mut() {
            Some((gathering, _)) => gathering.add(entry),
            None => self.unclaimed_files += 1,
        }
    }

    fn enter(&mut self, folder: Entry, entries: Vec<Entry>) {
        let is_marked = entries.iter().any(|entry| entry.marks().is_some());
        let outer = self.open.last().map(|(gathering, _)| gathering.kind);
        if is_marked && folder.name != ROOT {
            return self.claim(folder.name, entries, None);
        } else if is_marked {
            self.begin(&folder, None, None);
        } else if outer == Some(None) {
            // An input with a marker holds all the rest.
        } else if let Some(host) = self.host_at(&folder) {
            self.begin(&folder, Some(Kind::AgentHome), Some(host));
        } else if let Some(kind) = Kind::gathering(&entries).filter(|&kind| {
            kind == Kind::Plugin
                || outer.is_none()
                || kind == Kind::Skill && outer == Some(Some(Kind::Project))
        }) {
            self.begin(&folder, Some(kind), None);
        }
        self.queue(&folder, entries);
    }

    fn host_at(&self, folder: &Entry) -> Option<&'static Host> {
        let may_be_one = |(_, home): &(_, PathBuf)| {
            folder.name == ROOT || home.file_name() == folder.path.file_name()
        };
        let mut homes = self.homes.iter().filter(|home| may_be_one(home));
        homes
            .find(|(_, home)| folder.path.canonicalize().is_ok_and(|path| path == *home))
            .map(|(host, _)| *host)
    }

    fn enter_home(&mut self, host: &'static Host, folder: Entry) {
        match list_folder(&folder.path, "") {
            Ok(entries) => {
                self.begin(&folder, Some(Kind::AgentHome), Some(host));
                self.queue(&folder, entries);
            }
            Err(error) => self.ready.push(Job::Unreadable {
                name: folder.name,
                why: format!("cannot be read: {error}"),
            }),
        }
    }

    fn begin(&mut self, folder: &Entry, kind: Option<Kind>, host: Option<&'static Host>) {
        self.open.push((Gathering::new(folder.name.clone(), folder.path.clone(), kind), host));
        self.pending.push(Step::Close);
    }

    fn queue(&mut self, folder: &Entry, entries: Vec<Entry>) {
        let inside = entries
            .into_iter()
            .map(|entry| Entry { name: below(&folder.name, &entry.name), ..entry });
        self.pending.extend(inside.rev().map(Step::Visit));
    }

    fn close(&mut self) {
        let Some((gathering, _)) = self.open.pop() else { return };
        let name = gathering.name.clone();
        let kind = gathering.kind;
        let (files, others) = gathering.finish();
        self.unclaimed_files += others;
        if !files.is_empty() {
            self.claim(name, files, kind);
        }
    }

    /// Several `*.soul.md` files in one folder are a package each, named after the file.
    fn claim(&mut self, folder: String, entries: Vec<Entry>, kind: Option<Kind>) {
        let marks = |entry: &Entry| entry.marks().filter(|_| !entry.name.contains('/'));
        let kinds: Vec<Kind> = entries.iter().filter_map(marks).collect();
        if kind.is_some() || kinds.len() <= 1 || kinds.iter().any(|&kind| kind != Kind::SoulMd) {
            return self.ready.push(Job::Folder { name: folder, entries, kind });
        }
        let (souls, shared): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| marks(entry).is_some());
        let neighbours = Arc::new(Neighbours::new(shared, souls.len()));
        for soul in souls.into_iter().rev() {
            let name = below(&folder, &soul.name);
            self.ready.push(Job::Soul { name, soul, neighbours: neighbours.clone() });
        }
    }
}

fn below(folder: &str, name: &str) -> String {
    if folder == ROOT { name.to_owned() } else { format!("{folder}/{name}") }
}

impl Iterator for Tree {
    type Item = Job;

    /// A gathering comes after the packages below it, since only then is it known what it holds.
    fn next(&mut self) -> Option<Job> {
        while self.ready.is_empty() {
            match self.pending.pop()? {
                Step::Root(path, entries) => {
                    self.enter(Entry { name: ROOT.into(), path, is: EntryType::Folder }, entries)
                }
                Step::Home(host, folder) => self.enter_home(host, folder),
                Step::Visit(entry) => self.visit(entry),
                Step::Close => self.close(),
            }
        }
        self.ready.pop()
    }
}
