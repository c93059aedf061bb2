//! Reads packages from disk, following no link out of them and opening nothing but regular files.

use std::fs;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use soulsieve_base::limits;

use super::hosts::{Hosts, is_project_file};
use super::{
    Archive, Builder, Content, Entry, EntryType, Excluded, Exclusions, File, GIT, Kind, LoadError,
    Package, Scope, list_folder, open_without_following, read_exactly, too_deep,
};

/// Past this many entries, links are not followed. Links to folders can multiply a package, even a
/// package of empty folders.
const MAX_ENTRIES_WITH_LINKS: usize = 5 * limits::PACKAGE_FILES;
/// No larger file is accepted by its hash.
const LARGEST_HASHED: u64 = 1 << 30;

impl Package {
    /// Loads the package in a folder or in a `.zip`, `.tar` or `.tar.gz` file, or any other file as
    /// a package of its own.
    ///
    /// `kind` overrides detection, and lets a folder without a marker file be scanned.
    pub fn load(path: impl AsRef<Path>, kind: Option<Kind>) -> Result<Self, LoadError> {
        Self::load_without(path.as_ref(), kind, &Exclusions::default())
    }

    /// Works like [`Self::load`], but does not read what is excluded.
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
                    let gathered = Kind::of_unmarked_folder(&entries);
                    kind = Some(gathered.ok_or_else(|| LoadError::NoPackage(path.to_owned()))?);
                }
                Self::from_entries(name, entries, &OnDisk::alone(path, exclusions))
            }
            EntryType::File => {
                // A link that the user names is followed, since the user chose it.
                let target = path.canonicalize().map_err(unreadable)?;
                if let Some(format) = Archive::named(&name) {
                    format.unpack(name, &target)
                } else {
                    let entry = Entry {
                        name: path_of_single_file(path),
                        path: target,
                        is: EntryType::File,
                    };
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
        builder.folder = skill.and_then(|skill| parent_folder_name(&skill.path));
        let mut reader = FolderReader::new(&name, on_disk);
        reader.read_all(&mut builder, entries);
        builder.follow_references(Some(&mut reader));
        builder.into_package(name)
    }
}

/// Where a package lies, and what the operator lets be read there.
pub struct OnDisk<'a> {
    pub folder: &'a Path,
    /// The folders outside the package that may be read, if the package refers to them.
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
    (reader.entries_seen, builder.bytes)
}

fn parent_folder_name(file: &Path) -> Option<String> {
    let name_of = |folder: &Path| Some(folder.file_name()?.to_string_lossy().into_owned());
    // `.` and `..` are no names.
    name_of(file.parent()?).or_else(|| name_of(&file.with_file_name(".").canonicalize().ok()?))
}

/// The path in its package of a file that is scanned alone. The path keeps the file's folder where
/// that gives the file its role: a daily note stays a memory file, a skill's profile stays a
/// profile, and a host's settings stay settings.
fn path_of_single_file(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let Some(folder) = file.parent().and_then(Path::file_name) else { return name.into_owned() };
    if ["memory", "memories"].iter().any(|name| folder.eq_ignore_ascii_case(name)) {
        format!("memory/{name}")
    } else if folder == "profiles" && file.with_file_name("..").join("SKILL.md").exists() {
        format!("profiles/{name}")
    } else if is_project_file(&folder.to_string_lossy()) {
        format!("{}/{name}", folder.to_string_lossy())
    } else {
        name.into_owned()
    }
}

/// Reads the entries of one package into its builder.
pub(crate) struct FolderReader<'a> {
    pub(crate) name: &'a str,
    pub(crate) on_disk: &'a OnDisk<'a>,
    /// How many files and folders were met.
    entries_seen: usize,
    /// The folders that are being read through links, the innermost last.
    linked_folders: Vec<PathBuf>,
}

impl<'a> FolderReader<'a> {
    fn new(name: &'a str, on_disk: &'a OnDisk<'a>) -> Self {
        Self { name, on_disk, entries_seen: 0, linked_folders: Vec::new() }
    }

    /// Reads the entries. Markers come first and folders last, so that a limit cuts off what
    /// matters least.
    pub(crate) fn read_all(&mut self, builder: &mut Builder, mut entries: Vec<Entry>) {
        self.entries_seen += entries.len();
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
                // Git writes no documents there, so any document in the folder is read.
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
        builder.read(name.to_owned(), size, || read_bytes(&mut file, size));
        // A file that is too large to read can still be the one that the operator has accepted.
        let listed = &mut builder.files[index];
        if listed.content == Content::Unread && self.on_disk.exclusions.accepts_any() {
            listed.hash_as_saved = if size <= LARGEST_HASHED { Some(hash_of(file)?) } else { None };
        }
        Ok(())
    }

    /// A link into the package is read as a copy of its target, since a host goes by the link's
    /// name.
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
        let Some(target) = inside.filter(|_| self.entries_seen <= MAX_ENTRIES_WITH_LINKS) else {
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

/// Reads a file of a known size. The buffer has a byte to spare, so one system call is enough if it
/// returns exactly that size.
fn read_bytes(file: &mut fs::File, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size as usize + 1];
    let length = file.read(&mut bytes)?;
    bytes.truncate(length);
    if length as u64 == size { Ok(bytes) } else { read_exactly(bytes.as_slice().chain(file), size) }
}
