//! Reads packages from disk, following no link out of them and opening nothing but regular files.

use std::fs;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use soulsieve_base::limits;

use super::hosts::{Hosts, is_project_file};
use super::{
    Archive, Builder, Content, Excluded, Exclusions, File, Kind, LoadError, Package, Scope,
    too_deep,
};

/// Only at the top of a package is this passed over.
pub const GIT: &str = ".git";

/// Links to folders can multiply a package, also one of empty folders.
const MOST_ENTRIES_WITH_LINKS: usize = 5 * limits::PACKAGE_FILES;
/// No larger file is accepted by its hash.
const LARGEST_HASHED: u64 = 1 << 30;

/// Something in a folder.
#[derive(Debug, Clone)]
pub struct Entry {
    /// Relative to the package, with `/`.
    pub name: String,
    pub path: PathBuf,
    pub is: EntryType,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryType {
    File,
    Folder,
    Link,
    Special,
}

/// The entries of `folder` in the order of their names, each named with `prefix` in front.
pub fn list_folder(folder: &Path, prefix: &str) -> io::Result<Vec<Entry>> {
    let entries = fs::read_dir(folder)?.map(|entry| {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        Ok(Entry { name, path: entry.path(), is: EntryType::of(entry.file_type()?) })
    });
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

impl EntryType {
    fn of(file_type: fs::FileType) -> Self {
        match file_type {
            _ if file_type.is_file() => Self::File,
            _ if file_type.is_dir() => Self::Folder,
            _ if file_type.is_symlink() => Self::Link,
            _ => Self::Special,
        }
    }
}

impl Entry {
    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    pub fn marks(&self) -> Option<Kind> {
        Kind::marked_by([self.file_name()]).filter(|_| self.is != EntryType::Folder)
    }

    /// A folder that is only called `.git`, or that a runtime could load as a package, is read like
    /// any other.
    pub fn is_git_checkout(&self) -> bool {
        self.is == EntryType::Folder
            && self.file_name() == GIT
            && self.path.join("HEAD").is_file()
            && self.path.join("objects").is_dir()
            && list_folder(&self.path, "")
                .is_ok_and(|inside| inside.iter().all(|entry| entry.marks().is_none()))
    }
}

impl Package {
    /// Loads the package in a folder or in a `.zip`, `.tar` or `.tar.gz` file, or any other file as
    /// a package of its own.
    ///
    /// `kind` overrides detection, and lets a folder without a marker file be scanned.
    pub fn load(path: impl AsRef<Path>, kind: Option<Kind>) -> Result<Self, LoadError> {
        Self::load_without(path.as_ref(), kind, &Exclusions::default())
    }

    /// As [`Self::load`], but does not read what is excluded.
    pub fn load_without(
        path: &Path,
        mut kind: Option<Kind>,
        exclusions: &Exclusions,
    ) -> Result<Self, LoadError> {
        let unreadable = |source| LoadError::unreadable(path, source);
        let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let package = match EntryType::of(fs::metadata(path).map_err(unreadable)?.file_type()) {
            EntryType::Folder => {
                let entries = list_folder(path, "").map_err(unreadable)?;
                if kind.is_none() && !entries.iter().any(|entry| entry.marks().is_some()) {
                    kind = Some(
                        Kind::gathering(&entries)
                            .ok_or_else(|| LoadError::NoPackage(path.to_owned()))?,
                    );
                }
                Self::from_entries(name, entries, &OnDisk::alone(path, exclusions))
            }
            EntryType::File => {
                // A link that the user names is one that they chose to follow.
                let target = path.canonicalize().map_err(unreadable)?;
                if let Some(format) = Archive::named(&name) {
                    format.unpack(name, &target)
                } else {
                    let entry = Entry { name: name_alone(path), path: target, is: EntryType::File };
                    let folder = entry.path.with_file_name(".");
                    let on_disk = OnDisk::alone(&folder, exclusions);
                    Self { whole: false, ..Self::from_entries(name, vec![entry], &on_disk) }
                }
            }
            _ => return Err(LoadError::NotAFile(path.to_owned())),
        };
        let mut package = Self { kind: kind.unwrap_or(package.kind), ..package };
        package.exclude(exclusions);
        Ok(package)
    }

    #[doc(hidden)]
    pub fn from_entries(name: String, entries: Vec<Entry>, on_disk: &OnDisk<'_>) -> Self {
        let mut builder = Builder::default();
        let skill = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case("SKILL.md"));
        builder.folder = skill.and_then(|skill| name_of_folder_around(&skill.path));
        let mut reader = FolderReader::new(&name, on_disk);
        reader.read_all(&mut builder, entries);
        builder.follow_references(Some(&mut reader));
        builder.into_package(name)
    }
}

/// Where a package lies, and what the operator lets be read there.
pub struct OnDisk<'a> {
    pub folder: &'a Path,
    /// What else may be read, if the package refers to it.
    pub scope: Option<&'a Scope>,
    pub exclusions: &'a Exclusions,
}

impl<'a> OnDisk<'a> {
    fn alone(folder: &'a Path, exclusions: &'a Exclusions) -> Self {
        Self { folder, scope: None, exclusions }
    }
}

/// What it costs to read `entries`: how many files and folders, and how many bytes once unpacked.
pub fn cost_of_reading(name: &str, entries: Vec<Entry>, on_disk: &OnDisk<'_>) -> (usize, u64) {
    let mut builder = Builder::default();
    let mut reader = FolderReader::new(name, on_disk);
    reader.read_all(&mut builder, entries);
    (reader.entries_met, builder.bytes)
}

fn name_of_folder_around(file: &Path) -> Option<String> {
    let name_of = |folder: &Path| Some(folder.file_name()?.to_string_lossy().into_owned());
    // `.` and `..` are no names.
    name_of(file.parent()?).or_else(|| name_of(&file.with_file_name(".").canonicalize().ok()?))
}

/// A daily note scanned alone is still a memory file, a skill's profile a profile, and a host's settings its settings.
fn name_alone(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match file.parent().and_then(Path::file_name) {
        Some(folder)
            if ["memory", "memories"].iter().any(|name| folder.eq_ignore_ascii_case(name)) =>
        {
            format!("memory/{name}")
        }
        Some(folder)
            if folder == "profiles" && file.with_file_name("..").join("SKILL.md").exists() =>
        {
            format!("profiles/{name}")
        }
        Some(folder) if is_project_file(&folder.to_string_lossy()) => {
            format!("{}/{name}", folder.to_string_lossy())
        }
        _ => name.into_owned(),
    }
}

/// Reads the entries of one package into its builder.
pub(crate) struct FolderReader<'a> {
    pub(crate) name: &'a str,
    pub(crate) on_disk: &'a OnDisk<'a>,
    /// How many files and folders were met.
    entries_met: usize,
    /// The folders that are being read through links, the innermost last.
    linked_folders: Vec<PathBuf>,
}

impl<'a> FolderReader<'a> {
    fn new(name: &'a str, on_disk: &'a OnDisk<'a>) -> Self {
        Self { name, on_disk, entries_met: 0, linked_folders: Vec::new() }
    }

    /// Markers come first and folders last, so that a limit cuts off what matters least.
    pub(crate) fn read_all(&mut self, builder: &mut Builder, mut entries: Vec<Entry>) {
        self.entries_met += entries.len();
        entries.sort_by_cached_key(|entry| (entry.marks().is_none(), entry.is != EntryType::File));
        for entry in entries {
            if !builder.has_room() {
                return;
            }
            if let Some(excluded) = self.on_disk.exclusions.of_entry(self.name, &entry) {
                builder.excluded.push(excluded);
            } else if let Err(error) = self.read_entry(builder, &entry) {
                builder.refuse(&entry.name, 0, &format!("cannot be read: {error}"));
            }
        }
    }

    fn read_entry(&mut self, builder: &mut Builder, entry: &Entry) -> io::Result<()> {
        let Entry { name, path, is } = entry;
        match is {
            EntryType::File if let Some(stand_in) = self.on_disk.exclusions.stand_in_at(path) => {
                builder.refuse(name, 0, &stand_in.why)
            }
            EntryType::File => self.read_file(builder, name, path)?,
            EntryType::Folder if name == GIT && entry.is_git_checkout() => {
                builder.add(File::without_text(
                    name.clone(),
                    0,
                    Content::passed_over("Git folder"),
                ));
                // Git writes no documents there.
                let mut strays = list_folder(path, &format!("{GIT}/"))?;
                strays.retain(|entry| {
                    let name = entry.name.to_ascii_lowercase();
                    name.ends_with(".md") || name.ends_with(".txt")
                });
                self.read_all(builder, strays);
            }
            EntryType::Folder if name.matches('/').count() >= limits::NESTING => {
                builder.note(Some(name), &too_deep());
            }
            EntryType::Folder => self.read_all(builder, list_folder(path, &format!("{name}/"))?),
            EntryType::Link => self.read_link(builder, entry)?,
            EntryType::Special => {
                builder.refuse(name, 0, "a device, pipe or socket, which was not opened")
            }
        }
        Ok(())
    }

    fn read_file(&self, builder: &mut Builder, name: &str, path: &Path) -> io::Result<()> {
        let mut file = open_without_following(path)?;
        let size = file.metadata()?.len();
        let index = builder.files.len();
        builder.read(name.to_owned(), size, || read_file(&mut file, size));
        // A file that is too large to read can still be the one that the operator has accepted.
        let listed = &mut builder.files[index];
        if listed.content == Content::Unread && self.on_disk.exclusions.accepts_any() {
            listed.hash_as_saved = (size <= LARGEST_HASHED).then(|| hash_of(file)).transpose()?;
        }
        Ok(())
    }

    /// A link into the package is read as a copy of its target, since a host goes by the link's name.
    fn read_link(&mut self, builder: &mut Builder, link: &Entry) -> io::Result<()> {
        let package = self.on_disk.folder.canonicalize()?;
        let inside = link.path.canonicalize().ok().filter(|target| target.starts_with(&package));
        let is_spared =
            self.on_disk.exclusions.spares_hosts_links && Hosts::known().is_linked_by(link);
        if inside.is_none() && is_spared {
            let file = soulsieve_text::escape(&link.name).into_owned();
            builder.excluded.push(Excluded { file, reason: "the host's link to itself".into() });
            return Ok(());
        }
        let Some(target) = inside.filter(|_| self.entries_met <= MOST_ENTRIES_WITH_LINKS) else {
            let target = fs::read_link(&link.path)?;
            let why = format!("a link to {}, which was not followed", target.display());
            builder.refuse(&link.name, 0, &why);
            return Ok(());
        };
        let folder = link.path.with_file_name(".").canonicalize()?;
        let leads_back_up = folder.starts_with(&target) || self.linked_folders.contains(&target);
        if leads_back_up {
            return Ok(());
        }
        let is = EntryType::of(fs::metadata(&target)?.file_type());
        self.linked_folders.push(target.clone());
        let read = self.read_entry(builder, &Entry { name: link.name.clone(), path: target, is });
        self.linked_folders.pop();
        read
    }
}

fn hash_of(file: fs::File) -> io::Result<[u8; 32]> {
    let mut source = io::BufReader::new(file.take(LARGEST_HASHED + 1));
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = source.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        source.consume(length);
    }
    Ok(hasher.finalize().into())
}

/// One system call is enough if it gives the size that was expected, with room to spare.
fn read_file(file: &mut fs::File, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size as usize + 1];
    let length = file.read(&mut bytes)?;
    bytes.truncate(length);
    if length as u64 == size { Ok(bytes) } else { read_exactly(bytes.as_slice().chain(file), size) }
}

/// A size is not trusted: a file may grow, and an archive may lie.
pub fn read_exactly(source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if source.take(size + 1).read_to_end(&mut bytes)? as u64 > size {
        return Err(io::Error::other(format!(
            "it holds more than the {size} bytes that it declared"
        )));
    }
    Ok(bytes)
}

/// The flags guard against a file that becomes a link or a pipe after it was listed.
pub fn open_without_following(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    options.read(true).open(path)
}
