//! Finds the packages in a folder tree, one at a time and in the order of their paths.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use soulsieve_base::limits;
use soulsieve_package::hosts::{Home, Hosts, Machine};
use soulsieve_package::{
    Archive, Entry, EntryType, Exclusions, GIT, Kind, Scope, list_folder, too_deep,
};

use crate::Job;
use crate::open_package::OpenPackage;
use crate::settings::SettingsResolver;
use crate::shared_files::SharedFiles;

const ROOT: &str = ".";
/// The limit on links to the input's own folders. Each such link has its folder walked once more.
const MOST_ALIASES: usize = 10_000;

/// One item on the walk's stack of work.
enum WalkAction {
    /// The input's own folder, with its entries.
    Root(PathBuf, Vec<Entry>),
    /// A host's folder, whatever marker files it has.
    Home(Home, Entry),
    Visit(Entry),
    /// The innermost open package has seen all of its folder.
    Close,
}

/// A depth-first walk of a folder tree, which yields a job for each package.
#[derive(Default)]
pub(crate) struct Tree {
    /// The stack of work that is still to do.
    pending: Vec<WalkAction>,
    /// A stack of the packages that were found together and wait their turn.
    ready: Vec<Job>,
    /// The packages around the entry that is being visited, the innermost last. A package that is a
    /// host's home comes with that home.
    open: Vec<(OpenPackage, Option<Home>)>,
    /// The user's home folder, if everything that is installed for the user is scanned. Settings
    /// may then name what lies outside the input.
    user_home: Option<PathBuf>,
    /// What may be read. The scope's homes are the user's own. A folder that only looks like a home
    /// may be anybody's, and gets no such trust.
    pub(crate) scope: Arc<Scope>,
    /// The folders that links have led to.
    followed: HashSet<PathBuf>,
    /// The name of the link to a folder of the input that is being walked, with a final `/`.
    alias: Option<String>,
    aliases_walked: usize,
    pub(crate) exclusions: Arc<Exclusions>,
    /// The files that belong to no package, by a hash of their paths.
    unclaimed: HashSet<u64>,
    /// How many more files belong to no package, whose paths were not remembered.
    more_unclaimed: usize,
    hasher: RandomState,
}

impl Tree {
    pub(crate) fn open(root: &Path) -> io::Result<Self> {
        Ok(Self::of_actions(vec![WalkAction::Root(root.to_owned(), list_folder(root, "")?)]))
    }

    /// Folders and archives, each named by its path.
    pub(crate) fn of_entries(entries: Vec<Entry>) -> Self {
        Self::of_actions(entries.into_iter().map(WalkAction::Visit).collect())
    }

    pub(crate) fn of_homes(homes: Vec<Home>, user: &Path) -> Self {
        let actions =
            homes.iter().map(|home| WalkAction::Home(home.clone(), folder_entry(user, &home.path)));
        Self { user_home: Some(user.to_owned()), ..Self::with_homes(actions.collect(), homes) }
    }

    /// Adds a package that lies in none of its folders.
    pub(crate) fn put_first(&mut self, job: Job) {
        self.ready.push(job);
    }

    fn of_actions(pending: Vec<WalkAction>) -> Self {
        let machine = std::env::home_dir().map(|user| Machine { user, root: None });
        Self::with_homes(pending, machine.map(|machine| machine.homes()).unwrap_or_default())
    }

    fn with_homes(mut pending: Vec<WalkAction>, mut homes: Vec<Home>) -> Self {
        pending.reverse();
        homes.retain_mut(|home| home.path.canonicalize().map(|real| home.path = real).is_ok());
        let inputs = pending.iter().filter_map(|action| match action {
            WalkAction::Root(path, _)
            | WalkAction::Home(_, Entry { path, .. })
            | WalkAction::Visit(Entry { path, .. }) => Some(path.clone()),
            WalkAction::Close => None,
        });
        Self { scope: Arc::new(Scope::new(inputs, homes)), pending, ..Self::default() }
    }

    /// How many files were scanned with no package. It is known once all packages have been read.
    pub(crate) fn unclaimed_files(mut self) -> usize {
        for path in self.scope.taken() {
            self.unclaimed.remove(&self.hasher.hash_one(path));
        }
        self.unclaimed.len() + self.more_unclaimed
    }

    fn leave_unclaimed(&mut self, entry: &Entry) {
        self.unclaimed.insert(self.hasher.hash_one(&entry.path));
    }

    fn visit(&mut self, mut entry: Entry) {
        if let Some((package, Some(host))) = self.open.last() {
            let path = package.relative(&entry.name);
            let is_loaded = if entry.path.is_dir() {
                host.may_load(path) || self.leads_to_another_home(&entry)
            } else {
                host.loads(path)
            };
            if !is_loaded || entry.is == EntryType::Link && !self.follow(&mut entry) {
                return;
            }
        }
        if self.is_excluded(&entry) {
            self.exclude(entry);
            return;
        }
        let unreadable = |why: String| Job::Unreadable { name: entry.name.clone(), why };
        match entry.is {
            EntryType::Folder if entry.is_git_checkout() && self.may_be_a_checkout(&entry) => {
                let holds_all = |kind| !matches!(kind, Some(Kind::Project | Kind::AgentHome));
                if self.open.last().is_some_and(|(package, _)| holds_all(package.kind)) {
                    self.add_to_package(entry);
                }
            }
            EntryType::Folder if entry.name.matches('/').count() >= limits::NESTING => {
                self.ready.push(unreadable(too_deep()));
            }
            EntryType::Folder => match list_folder(&entry.path, "") {
                Ok(entries) => self.enter(entry, entries),
                Err(error) => self.ready.push(unreadable(format!("cannot be read: {error}"))),
            },
            EntryType::File
                if let Some(stand_in) = self.exclusions.stand_in_at(&entry.path)
                    && (stand_in.may_be_a_folder || Archive::named(&entry.name).is_some()) =>
            {
                self.ready.push(unreadable(stand_in.why.clone()));
            }
            EntryType::File if let Some(format) = Archive::named(&entry.name) => {
                if !self.is_under_alias(&entry.name) {
                    self.ready.push(Job::Archive { name: entry.name, path: entry.path, format });
                }
            }
            EntryType::Link if self.user_home.is_some() && Hosts::known().is_linked_by(&entry) => {}
            EntryType::Link if self.leads_to_a_folder_of_the_input(&entry) => {
                self.visit_alias(entry)
            }
            // A link that leads nowhere here may lead to a package on the machine that loads it.
            EntryType::Link if !entry.path.is_file() || Archive::named(&entry.name).is_some() => {
                self.ready.push(unreadable(
                    "a link, which was not followed, so this was not scanned".into(),
                ));
            }
            _ => self.add_to_package(entry),
        }
    }

    /// Whether a folder is or holds a home, since one home may lie in another. This is false for
    /// [`Input::installed`](crate::Input::installed), which begins at each home by itself.
    fn leads_to_another_home(&self, folder: &Entry) -> bool {
        let holds_a_home =
            |real: PathBuf| self.scope.homes.iter().any(|home| home.path.starts_with(&real));
        self.user_home.is_none() && folder.path.canonicalize().is_ok_and(holds_a_home)
    }

    fn leads_to_a_folder_of_the_input(&self, link: &Entry) -> bool {
        let is_walked = |target: PathBuf| {
            target.is_dir() && self.scope.holds(&target) && !target.iter().any(|part| part == GIT)
        };
        link.path.canonicalize().is_ok_and(is_walked)
    }

    /// Walks a link to one of the input's own folders. The packages in that folder get their
    /// reports where they really lie. Other files may mean something else under the link's name, as
    /// in `.claude -> shared`, so the package around the link gets those files.
    fn visit_alias(&mut self, link: Entry) {
        let Ok(target) = link.path.canonicalize() else { return };
        let folder = link.path.with_file_name(".").canonicalize().unwrap_or_default();
        if self.open.is_empty() || folder.starts_with(&target) {
            return;
        }
        self.aliases_walked += 1;
        if self.aliases_walked > MOST_ALIASES {
            let why = format!(
                "the input has more than {MOST_ALIASES} links to its own folders, so this one was not followed"
            );
            self.ready.push(Job::Unreadable { name: link.name, why });
            return;
        }
        if !self.is_under_alias(&link.name) {
            self.alias = Some(format!("{}/", link.name));
        } else if !self.followed.insert(target.clone()) {
            // Links inside linked folders could multiply the input without end.
            return;
        }
        self.visit(Entry { path: target, is: EntryType::Folder, ..link });
    }

    fn is_under_alias(&self, name: &str) -> bool {
        self.alias.as_ref().is_some_and(|alias| format!("{name}/").starts_with(alias))
    }

    /// Whether a `.git` may be a checkout's own. Below the top of a package, `.git` is a folder
    /// like any other, but a home holds its user's own clones.
    fn may_be_a_checkout(&self, git: &Entry) -> bool {
        self.open
            .last()
            .is_none_or(|(package, host)| host.is_some() || package.relative(&git.name) == GIT)
    }

    /// Replaces a link in a home with its target, since hosts install skills as links. Returns
    /// false if the link leads back up, or to a folder that another link has led to.
    fn follow(&mut self, link: &mut Entry) -> bool {
        let Ok(target) = link.path.canonicalize() else { return true };
        let folder = link.path.parent().and_then(|folder| folder.canonicalize().ok());
        if folder.is_some_and(|folder| folder.starts_with(&target)) {
            return false;
        }
        if target.is_dir() || target.is_file() {
            link.is = if target.is_dir() { EntryType::Folder } else { EntryType::File };
            link.path = target;
        }
        link.is != EntryType::Folder || self.followed.insert(link.path.clone())
    }

    fn is_excluded(&self, entry: &Entry) -> bool {
        self.exclusions.of_entry(ROOT, entry).is_some()
    }

    /// Keeps an excluded entry, since some report has to name it. That is the report of the package
    /// around the entry, or else of a package that is opened for the input itself.
    fn exclude(&mut self, entry: Entry) {
        if self.open.is_empty() {
            self.open
                .push((OpenPackage::new(ROOT.into(), PathBuf::new(), Some(Kind::Project)), None));
            self.pending.insert(0, WalkAction::Close);
        }
        if let Some((package, _)) = self.open.last_mut() {
            package.keep(entry);
        }
    }

    fn add_to_package(&mut self, entry: Entry) {
        match self.open.last_mut() {
            Some((package, _)) => package.add(entry),
            None => self.leave_unclaimed(&entry),
        }
    }

    /// Decides whether a folder is a package or opens one, and queues the entries that are left.
    fn enter(&mut self, folder: Entry, entries: Vec<Entry>) {
        let is_marked = entries.iter().any(|entry| entry.marks().is_some());
        if self.is_under_alias(&folder.name) {
            // A package behind a link is reported where it really lies.
            if is_marked || Kind::of_unmarked_folder(&entries) == Some(Kind::Plugin) {
                return;
            }
        } else if !is_marked {
            self.open_unmarked(&folder, &entries);
        } else if folder.name == ROOT {
            self.open_package(&folder, None, None);
        } else {
            self.emit_jobs(folder, entries, None);
            return;
        }
        self.queue(&folder, entries);
    }

    /// Opens a package at a folder without a marker file, if its place or its entries call for one.
    fn open_unmarked(&mut self, folder: &Entry, entries: &[Entry]) {
        let outer_kind = match self.open.last() {
            // An input with a marker file holds every unmarked folder below it.
            Some((outer, _)) if outer.kind.is_none() => return,
            Some((outer, _)) => outer.kind,
            None => None,
        };
        if let Some(host) = self.host_at(folder) {
            self.open_package(folder, Some(Kind::AgentHome), Some(host));
        } else if let Some((outer, Some(home))) = self.open.last()
            && home.has_package_at(outer.relative(&folder.name))
        {
            self.open_package(folder, Some(Kind::Plugin), None);
        } else if let Some(kind) = Kind::of_unmarked_folder(entries) {
            let is_skill_in_project = kind == Kind::Skill && outer_kind == Some(Kind::Project);
            if kind == Kind::Plugin || outer_kind.is_none() || is_skill_in_project {
                self.open_package(folder, Some(kind), None);
            }
        }
    }

    fn host_at(&self, folder: &Entry) -> Option<Home> {
        let may_match =
            |home: &&Home| folder.name == ROOT || home.path.file_name() == folder.path.file_name();
        let mut homes = self.scope.homes.iter().filter(may_match);
        homes.find(|home| folder.path.canonicalize().is_ok_and(|path| path == home.path)).cloned()
    }

    fn enter_home(&mut self, host: Home, folder: Entry) {
        match list_folder(&folder.path, "") {
            Ok(entries) => {
                self.open_package(&folder, Some(Kind::AgentHome), Some(host));
                self.queue(&folder, entries);
            }
            Err(error) => self.ready.push(Job::Unreadable {
                name: folder.name,
                why: format!("cannot be read: {error}"),
            }),
        }
    }

    fn open_package(&mut self, folder: &Entry, kind: Option<Kind>, host: Option<Home>) {
        self.open.push((OpenPackage::new(folder.name.clone(), folder.path.clone(), kind), host));
        self.pending.push(WalkAction::Close);
    }

    fn queue(&mut self, folder: &Entry, entries: Vec<Entry>) {
        let inside = entries
            .into_iter()
            .map(|entry| Entry { name: child_name(&folder.name, &entry.name), ..entry });
        self.pending.extend(inside.rev().map(WalkAction::Visit));
    }

    /// Closes the innermost open package, and makes a job of it if it has any files.
    fn close_package(&mut self) {
        let Some((package, home)) = self.open.pop() else { return };
        let (name, path, kind) = (package.name.clone(), package.folder.clone(), package.kind);
        let (mut files, others, forgotten) = package.finish();
        if let Some(home) = home {
            self.add_referenced(&home, &mut files);
        }
        self.more_unclaimed += forgotten;
        self.unclaimed.extend(others.map(|entry| self.hasher.hash_one(entry.path)));
        if !files.is_empty() {
            self.emit_jobs(Entry { name, path, is: EntryType::Folder }, files, kind);
        }
    }

    /// Adds the files that a home's settings name. In a scan of all that is installed, this also
    /// queues the folders that they name.
    fn add_referenced(&mut self, home: &Home, files: &mut Vec<Entry>) {
        let user = self.user_home.clone().or_else(std::env::home_dir).unwrap_or_default();
        let (Ok(real_home), Ok(real_user)) = (home.path.canonicalize(), user.canonicalize()) else {
            return;
        };
        let is_in_reach = |path: &Path| {
            self.scope.holds(path) || self.user_home.is_some() && path.starts_with(&real_user)
        };
        let folders =
            SettingsResolver { home: &real_home, user: &real_user, is_in_reach: &is_in_reach }
                .follow(files);
        if self.user_home.is_none() {
            return;
        }
        for folder in folders {
            let is_loaded_anyway = self.scope.homes.iter().any(|home| {
                folder.strip_prefix(&home.path).is_ok_and(|below| {
                    below.as_os_str().is_empty() || home.loads(&report_name(&home.path, &folder))
                })
            });
            if is_loaded_anyway || !self.followed.insert(folder.clone()) {
                continue;
            }
            let entries = list_folder(&folder, "").unwrap_or_default();
            let is_a_package = entries.iter().any(|entry| entry.marks().is_some())
                || Kind::of_unmarked_folder(&entries) == Some(Kind::Plugin);
            let entry = folder_entry(&real_user, &folder);
            if is_a_package && !real_user.starts_with(&folder) {
                self.pending.push(WalkAction::Visit(entry));
            } else {
                self.pending.push(WalkAction::Home(home.naming(&folder), entry));
            }
        }
    }

    /// Makes the jobs for a folder's entries. Usually that is one job, but several `*.soul.md`
    /// files in one folder are a package each, named after the file.
    fn emit_jobs(&mut self, folder: Entry, entries: Vec<Entry>, kind: Option<Kind>) {
        let marks = |entry: &Entry| entry.marks().filter(|_| !entry.name.contains('/'));
        let kinds: Vec<Kind> = entries.iter().filter_map(marks).collect();
        if kind.is_some() || kinds.len() <= 1 || kinds.iter().any(|&kind| kind != Kind::SoulMd) {
            self.ready.push(Job::Folder { name: folder.name, folder: folder.path, entries, kind });
            return;
        }
        let (souls, shared): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| marks(entry).is_some());
        let shared_files = Arc::new(SharedFiles::new(shared, souls.len()));
        for soul in souls.into_iter().rev() {
            let name = child_name(&folder.name, &soul.name);
            self.ready.push(Job::Soul { name, soul, shared_files: shared_files.clone() });
        }
    }
}

/// A path as reports name it: from the user's home folder, if it lies there.
pub(crate) fn report_name(user: &Path, path: &Path) -> String {
    path.strip_prefix(user)
        .unwrap_or(path)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

fn folder_entry(user: &Path, path: &Path) -> Entry {
    let name = Some(report_name(user, path)).filter(|name| !name.is_empty());
    Entry { name: name.unwrap_or_else(|| "~".into()), path: path.to_owned(), is: EntryType::Folder }
}

fn child_name(folder: &str, name: &str) -> String {
    if folder == ROOT { name.to_owned() } else { format!("{folder}/{name}") }
}

impl Iterator for Tree {
    type Item = Job;

    /// An open package comes after the packages below it, since only then is it known what it
    /// holds.
    fn next(&mut self) -> Option<Job> {
        while self.ready.is_empty() {
            match self.pending.pop()? {
                WalkAction::Root(path, entries) => {
                    self.enter(Entry { name: ROOT.into(), path, is: EntryType::Folder }, entries)
                }
                WalkAction::Home(host, folder) => self.enter_home(host, folder),
                WalkAction::Visit(entry) => self.visit(entry),
                WalkAction::Close => self.close_package(),
            }
        }
        self.ready.pop()
    }
}
