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
use crate::gathering::Gathering;
use crate::named::Named;
use crate::neighbours::Neighbours;

const ROOT: &str = ".";
/// Each link to a folder has that folder walked once more.
const MOST_ALIASES: usize = 10_000;

/// What is still to do.
enum Step {
    /// The input's own folder, with its entries.
    Root(PathBuf, Vec<Entry>),
    /// A host's folder, whatever marker files it has.
    Home(Home, Entry),
    Visit(Entry),
    /// The innermost gathering has seen all of its folder.
    Close,
}

#[derive(Default)]
pub(crate) struct Tree {
    /// The next one last.
    pending: Vec<Step>,
    /// Packages that were found together and wait their turn, the next one last.
    ready: Vec<Job>,
    /// The innermost last. That of a home has it.
    open: Vec<(Gathering, Option<Home>)>,
    /// The user's home folder, if all that is installed for them is asked for. Then settings may name what lies outside the input.
    whole_user: Option<PathBuf>,
    /// Its homes are the user's own. A folder that only looks like one may be anybody's, and gets no such trust.
    pub(crate) scope: Arc<Scope>,
    /// The folders that links have led to.
    followed: HashSet<PathBuf>,
    /// The name of the link to a folder of the input that is being walked, with a final `/`.
    alias: Option<String>,
    aliases_walked: usize,
    pub(crate) exclusions: Arc<Exclusions>,
    /// The files that belong to no package, by a hash of their paths, and how many more there are.
    unclaimed: HashSet<u64>,
    more_unclaimed: usize,
    hasher: RandomState,
}

impl Tree {
    pub(crate) fn open(root: &Path) -> io::Result<Self> {
        Ok(Self::of_steps(vec![Step::Root(root.to_owned(), list_folder(root, "")?)]))
    }

    /// Folders and archives, each named by its path.
    pub(crate) fn of_entries(entries: Vec<Entry>) -> Self {
        Self::of_steps(entries.into_iter().map(Step::Visit).collect())
    }

    pub(crate) fn of_homes(homes: Vec<Home>, user: &Path) -> Self {
        let steps =
            homes.iter().map(|home| Step::Home(home.clone(), folder_entry(user, &home.path)));
        Self { whole_user: Some(user.to_owned()), ..Self::among(steps.collect(), homes) }
    }

    /// Adds a package that lies in none of its folders.
    pub(crate) fn put_first(&mut self, job: Job) {
        self.ready.push(job);
    }

    fn of_steps(pending: Vec<Step>) -> Self {
        let machine = std::env::home_dir().map(|user| Machine { user, root: None });
        Self::among(pending, machine.map(|machine| machine.homes()).unwrap_or_default())
    }

    fn among(mut pending: Vec<Step>, mut homes: Vec<Home>) -> Self {
        pending.reverse();
        homes.retain_mut(|home| home.path.canonicalize().map(|real| home.path = real).is_ok());
        let inputs = pending.iter().filter_map(|step| match step {
            Step::Root(path, _)
            | Step::Home(_, Entry { path, .. })
            | Step::Visit(Entry { path, .. }) => Some(path.clone()),
            Step::Close => None,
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
        if let Some((home, Some(host))) = self.open.last() {
            let path = home.relative(&entry.name);
            let is_loaded = match entry.path.is_dir() {
                true => host.may_load(path) || self.leads_to_another_home(&entry),
                false => host.loads(path),
            };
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
            EntryType::Link if self.whole_user.is_some() && Hosts::known().is_linked_by(&entry) => {
            }
            EntryType::Link if self.leads_to_a_folder_of_the_input(&entry) => {
                self.visit_alias(entry)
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

    /// One home may lie in another. `installed` begins at each by itself.
    fn leads_to_another_home(&self, folder: &Entry) -> bool {
        let holds_one =
            |real: PathBuf| self.scope.homes.iter().any(|home| home.path.starts_with(&real));
        self.whole_user.is_none() && folder.path.canonicalize().is_ok_and(holds_one)
    }

    fn leads_to_a_folder_of_the_input(&self, link: &Entry) -> bool {
        let is_walked = |target: PathBuf| {
            target.is_dir() && self.scope.holds(&target) && !target.iter().any(|part| part == GIT)
        };
        link.path.canonicalize().is_ok_and(is_walked)
    }

    /// The packages there get their reports where they lie. Other files may mean something else under
    /// the link's name, as in `.claude -> shared`, so the package around the link gets those.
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
            return self.ready.push(Job::Unreadable { name: link.name, why });
        } else if !self.is_under_alias(&link.name) {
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
        self.exclusions.of_entry(ROOT, entry).is_some()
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
            None => self.leave_unclaimed(&entry),
        }
    }

    fn enter(&mut self, folder: Entry, entries: Vec<Entry>) {
        let is_marked = entries.iter().any(|entry| entry.marks().is_some());
        let outer = self.open.last().map(|(gathering, _)| gathering.kind);
        if self.is_under_alias(&folder.name) {
            if is_marked || Kind::gathering(&entries) == Some(Kind::Plugin) {
                return;
            }
        } else if is_marked && folder.name != ROOT {
            return self.claim(folder, entries, None);
        } else if is_marked {
            self.begin(&folder, None, None);
        } else if outer == Some(None) {
            // An input with a marker holds all the rest.
        } else if let Some(host) = self.host_at(&folder) {
            self.begin(&folder, Some(Kind::AgentHome), Some(host));
        } else if let Some((around, Some(home))) = self.open.last()
            && home.has_package_at(around.relative(&folder.name))
        {
            self.begin(&folder, Some(Kind::Plugin), None);
        } else if let Some(kind) = Kind::gathering(&entries).filter(|&kind| {
            kind == Kind::Plugin
                || outer.is_none()
                || kind == Kind::Skill && outer == Some(Some(Kind::Project))
        }) {
            self.begin(&folder, Some(kind), None);
        }
        self.queue(&folder, entries);
    }

    fn host_at(&self, folder: &Entry) -> Option<Home> {
        let may_be_it =
            |home: &&Home| folder.name == ROOT || home.path.file_name() == folder.path.file_name();
        let mut homes = self.scope.homes.iter().filter(may_be_it);
        homes.find(|home| folder.path.canonicalize().is_ok_and(|path| path == home.path)).cloned()
    }

    fn enter_home(&mut self, host: Home, folder: Entry) {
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

    fn begin(&mut self, folder: &Entry, kind: Option<Kind>, host: Option<Home>) {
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
        let Some((gathering, home)) = self.open.pop() else { return };
        let (name, path, kind) = (gathering.name.clone(), gathering.folder.clone(), gathering.kind);
        let (mut files, others, forgotten) = gathering.finish();
        home.into_iter().for_each(|home| self.add_named(&home, &mut files));
        self.more_unclaimed += forgotten;
        self.unclaimed.extend(others.map(|entry| self.hasher.hash_one(entry.path)));
        if !files.is_empty() {
            self.claim(Entry { name, path, is: EntryType::Folder }, files, kind);
        }
    }

    fn add_named(&mut self, home: &Home, files: &mut Vec<Entry>) {
        let user = self.whole_user.clone().or_else(std::env::home_dir).unwrap_or_default();
        let (Ok(real_home), Ok(real_user)) = (home.path.canonicalize(), user.canonicalize()) else {
            return;
        };
        let is_in_reach = |path: &Path| {
            self.scope.holds(path) || self.whole_user.is_some() && path.starts_with(&real_user)
        };
        let folders =
            Named { home: &real_home, user: &real_user, is_in_reach: &is_in_reach }.follow(files);
        for folder in folders.into_iter().filter(|_| self.whole_user.is_some()) {
            let is_loaded_anyway = self.scope.homes.iter().any(|home| {
                folder.strip_prefix(&home.path).is_ok_and(|below| {
                    below.as_os_str().is_empty() || home.loads(&name_from(&home.path, &folder))
                })
            });
            if is_loaded_anyway || !self.followed.insert(folder.clone()) {
                continue;
            }
            let entries = list_folder(&folder, "").unwrap_or_default();
            let is_a_package = entries.iter().any(|entry| entry.marks().is_some())
                || Kind::gathering(&entries) == Some(Kind::Plugin);
            let entry = folder_entry(&real_user, &folder);
            self.pending.push(match is_a_package && !real_user.starts_with(&folder) {
                true => Step::Visit(entry),
                false => Step::Home(home.naming(&folder), entry),
            });
        }
    }

    /// Several `*.soul.md` files in one folder are a package each, named after the file.
    fn claim(&mut self, folder: Entry, entries: Vec<Entry>, kind: Option<Kind>) {
        let marks = |entry: &Entry| entry.marks().filter(|_| !entry.name.contains('/'));
        let kinds: Vec<Kind> = entries.iter().filter_map(marks).collect();
        if kind.is_some() || kinds.len() <= 1 || kinds.iter().any(|&kind| kind != Kind::SoulMd) {
            return self.ready.push(Job::Folder {
                name: folder.name,
                folder: folder.path,
                entries,
                kind,
            });
        }
        let (souls, shared): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| marks(entry).is_some());
        let neighbours = Arc::new(Neighbours::new(shared, souls.len()));
        for soul in souls.into_iter().rev() {
            let name = below(&folder.name, &soul.name);
            self.ready.push(Job::Soul { name, soul, neighbours: neighbours.clone() });
        }
    }
}

/// A path as reports name it: from the user's home folder, if it lies there.
pub(crate) fn name_from(user: &Path, path: &Path) -> String {
    path.strip_prefix(user)
        .unwrap_or(path)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

fn folder_entry(user: &Path, path: &Path) -> Entry {
    let name = Some(name_from(user, path)).filter(|name| !name.is_empty());
    Entry { name: name.unwrap_or_else(|| "~".into()), path: path.to_owned(), is: EntryType::Folder }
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
