//! Writes a commit's files into a temporary folder, and nowhere else.
//!
//! A tree may be crafted, so each part of each path is checked, no file is written twice, and links
//! are made last, when nothing can be written through them any more.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{ChildStdout, Stdio};

use soulsieve_base::limits::{self, mebibytes};
use soulsieve_package::StandIn;
use tempfile::TempDir;

use crate::GitError;
use crate::command::{GitProcess, Repository, failure};

/// A folder of a commit, on disk until this is dropped.
#[derive(Debug)]
pub struct Export {
    _scratch: TempDir,
    /// The folder that stands for the top of the repository.
    pub top: PathBuf,
    /// The folder or file that was asked for. It does not exist if the commit lacks it.
    pub folder: PathBuf,
    pub commit: String,
    /// The empty files that stand for submodules, for files past the reading limit, and for links
    /// that lead out of `folder`.
    pub stand_ins: HashMap<PathBuf, StandIn>,
}

const SUBMODULE_MODE: &str = "160000";
const LINK_MODE: &str = "120000";
const EXECUTABLE_MODE: &str = "100755";
const TREE_MODE: &str = "040000";

/// One line of `git ls-tree`.
struct TreeEntry {
    mode: String,
    object: String,
    size: u64,
    path: String,
}

impl Export {
    /// Writes `folder` of a commit out. The top folder gets this `name`, since a skill goes by the
    /// name of its folder.
    pub(crate) fn of(
        repository: &Repository<'_>,
        commit: String,
        name: &str,
        folder: &str,
    ) -> Result<Self, GitError> {
        let entries = list(repository, &commit, folder)?;
        let scratch = tempfile::tempdir()?;
        let top = scratch.path().canonicalize()?.join(name);
        fs::create_dir(&top)?;
        let folder = if folder.is_empty() { top.clone() } else { top.join(folder) };
        let mut export = Self { _scratch: scratch, top, folder, commit, stand_ins: HashMap::new() };

        let mut blobs = Blobs::of(repository)?;
        let mut links = Vec::new();
        for entry in &entries {
            let path = export.top.join(&entry.path);
            let explain = |error: io::Error| entry.explain(error);
            fs::create_dir_all(path.parent().unwrap_or(&export.top)).map_err(explain)?;
            match &*entry.mode {
                SUBMODULE_MODE => export
                    .stand_in(path, "a submodule, which was not fetched".into(), true)
                    .map_err(explain)?,
                LINK_MODE if entry.size <= limits::PATH_BYTES as u64 => {
                    links.push((entry, blobs.read(entry)?))
                }
                _ if entry.size > limits::FILE_BYTES => {
                    let why = format!(
                        "larger than {}, so it was not read",
                        mebibytes(limits::FILE_BYTES)
                    );
                    export.stand_in(path, why, false).map_err(explain)?;
                }
                mode => {
                    let mut file = create(&path, mode == EXECUTABLE_MODE).map_err(explain)?;
                    file.write_all(&blobs.read(entry)?)?;
                }
            }
        }
        for (entry, target) in links {
            export
                .link(export.top.join(&entry.path), &String::from_utf8_lossy(&target))
                .map_err(|error| entry.explain(error))?;
        }
        Ok(export)
    }

    fn stand_in(&mut self, path: PathBuf, why: String, may_be_a_folder: bool) -> io::Result<()> {
        create(&path, false)?;
        self.stand_ins.insert(path, StandIn { why, may_be_a_folder });
        Ok(())
    }

    /// Makes a link, or else a stand-in. A link is made only if it goes up no further than
    /// `folder`, and then only down. Every link on its way does the same, so it cannot lead out.
    fn link(&mut self, path: PathBuf, target: &str) -> io::Result<()> {
        let parts: Vec<_> =
            Path::new(target).components().filter(|part| *part != Component::CurDir).collect();
        let up = parts.iter().take_while(|part| **part == Component::ParentDir).count();
        let depth = path.strip_prefix(&self.folder).map_or(0, |below| below.components().count());
        let stays_inside =
            up < depth && parts[up..].iter().all(|part| matches!(part, Component::Normal(_)));
        if stays_inside && !target.is_empty() && !target.contains('\0') {
            #[cfg(unix)]
            return std::os::unix::fs::symlink(target, path);
        }
        self.stand_in(path, format!("a link to {target}, which was not followed"), true)
    }
}

fn create(
    path: &Path,
    #[cfg_attr(not(unix), allow(unused))] is_executable: bool,
) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if is_executable { 0o755 } else { 0o644 },
    );
    options.write(true).create_new(true).open(path)
}

/// Lists everything below `folder` but the trees. Trees count towards the limit too, since a few
/// trees can hold each other millions of times.
fn list(
    repository: &Repository<'_>,
    commit: &str,
    folder: &str,
) -> Result<Vec<TreeEntry>, GitError> {
    let mut stderr = tempfile::tempfile()?;
    let mut command = repository.command("ls-tree");
    command.args(["-r", "-t", "-z", "--long", "--full-tree", commit, "--"]);
    if !folder.is_empty() {
        command.arg(folder);
    }
    let mut git = GitProcess::start(command.stdout(Stdio::piped()).stderr(stderr.try_clone()?))?;
    let mut lines = BufReader::new(git.0.stdout.take().expect("it was piped"));
    let mut entries = Vec::new();
    let mut bytes = 0_u64;
    for count in 1.. {
        let mut line = Vec::new();
        if (&mut lines).take(2 * limits::PATH_BYTES as u64).read_until(0, &mut line)? == 0 {
            break;
        }
        let entry = TreeEntry::parse(&line)?;
        if entry.size <= limits::FILE_BYTES {
            bytes += entry.size;
        }
        if count > limits::REPOSITORY_ENTRIES {
            return Err(GitError::PastLimit(format!(
                "has more than {} files and folders; name one folder",
                limits::REPOSITORY_ENTRIES
            )));
        }
        if bytes > limits::REPOSITORY_BYTES {
            return Err(GitError::PastLimit(format!(
                "holds more than {}; name one folder",
                mebibytes(limits::REPOSITORY_BYTES)
            )));
        }
        if entry.mode != TREE_MODE {
            entries.push(entry);
        }
    }
    if git.0.wait()?.success() {
        return Ok(entries);
    }
    let mut text = Vec::new();
    stderr.rewind()?;
    stderr.read_to_end(&mut text)?;
    Err(failure("ls-tree", &text))
}

impl TreeEntry {
    /// Reads `MODE TYPE OBJECT SIZE`, a tab, the path and a NUL.
    fn parse(line: &[u8]) -> Result<Self, GitError> {
        let text = String::from_utf8_lossy(line);
        let (fields, path) = text.split_once('\t').unwrap_or_default();
        let refuse = |why| GitError::UnsafePath {
            path: format!("{:.200}", path.trim_end_matches('\0')),
            why,
        };
        let path = path
            .strip_suffix('\0')
            .filter(|path| path.len() < limits::PATH_BYTES)
            .ok_or_else(|| refuse("is too long"))?;
        if str::from_utf8(line).is_err() {
            return Err(refuse("is not UTF-8"));
        }
        if path.matches('/').count() > limits::NESTING {
            return Err(refuse("is nested too deeply"));
        }
        if !path.split('/').all(is_a_plain_name) {
            return Err(refuse("could lead out of its folder, or into Git's own"));
        }
        let mut fields = fields.split_whitespace().map(str::to_owned);
        let mut next = || fields.next().unwrap_or_default();
        let (mode, kind, object, size) = (next(), next(), next(), next());
        let size = if kind == "blob" {
            size.parse().map_err(|_| refuse("has no content in this clone"))?
        } else {
            0
        };
        Ok(Self { mode, object, size, path: path.to_owned() })
    }

    /// Turns a failure to write this entry into an error that blames its path, where the path is to
    /// blame.
    fn explain(&self, error: io::Error) -> GitError {
        let why = match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
                "stands twice, or differs from another only in case"
            }
            io::ErrorKind::InvalidFilename => "this system cannot have",
            _ => return error.into(),
        };
        GitError::UnsafePath { path: self.path.clone(), why }
    }
}

fn is_a_plain_name(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    let is_one_part =
        parts.next() == Some(Component::Normal(name.as_ref())) && parts.next().is_none();
    // macOS ignores some invisible characters in a name. Windows ignores dots and spaces at its
    // end, and has short names.
    let visible: String =
        name.chars().filter(|c| !matches!(c, '\u{200C}'..='\u{206F}' | '\u{FEFF}')).collect();
    let is_gits_own =
        matches!(visible.to_ascii_lowercase().trim_end_matches(['.', ' ']), ".git" | "git~1");
    is_one_part && !is_gits_own && !(cfg!(windows) && name.contains(':'))
}

/// Reads files through `git cat-file`, as they are stored, so that no filter touches them.
struct Blobs {
    git: GitProcess,
    answers: BufReader<ChildStdout>,
}

impl Blobs {
    fn of(repository: &Repository<'_>) -> Result<Self, GitError> {
        let mut command = repository.command("cat-file");
        command.arg("--batch").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut git = GitProcess::start(&mut command)?;
        Ok(Self { answers: BufReader::new(git.0.stdout.take().expect("it was piped")), git })
    }

    fn read(&mut self, entry: &TreeEntry) -> Result<Vec<u8>, GitError> {
        let mut requests = self.git.0.stdin.as_ref().expect("it was piped");
        requests.write_all(format!("{}\n", entry.object).as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        if header.trim_end() != format!("{} blob {}", entry.object, entry.size) {
            return Err(GitError::UnsafePath { path: entry.path.clone(), why: "is damaged" });
        }
        // A line break follows the content.
        let mut content = vec![0; entry.size as usize + 1];
        self.answers.read_exact(&mut content)?;
        content.pop();
        Ok(content)
    }
}
