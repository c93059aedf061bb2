//! Fetches one commit, without its history.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use soulsieve_base::limits::{self, mebibytes};

use crate::command::{GitProcess, Repository, failure};
use crate::{Export, GitError, Source};

const LONGEST_FETCH: Duration = Duration::from_secs(600);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const MOST_STDERR_BYTES: u64 = 1 << 20;
const COMMIT_DIGITS: usize = 40;

impl Source {
    /// Fetches the commit, and writes its folder out. This is the only step that reaches the
    /// network.
    pub fn fetch(&self) -> Result<Export, GitError> {
        let scratch = tempfile::tempdir()?;
        let repository = Repository { folder: scratch.path(), is_bare: true };
        // Without a template, the new repository has no hooks.
        repository.output("init", &["--quiet", "--bare", "--template="])?;
        self.fetch_into(&repository).map_err(|error| self.with_advice(error))?;
        let commit = repository.commit_of("FETCH_HEAD")?;
        let export = Export::of(&repository, commit, self.repository_name(), &self.folder)?;
        match export.folder.symlink_metadata() {
            Ok(_) => Ok(export),
            Err(_) => Err(GitError::NoSuchFolder(self.folder.clone())),
        }
    }

    fn fetch_into(&self, repository: &Repository<'_>) -> Result<(), GitError> {
        let log = repository.folder.join("said");
        let mut command = repository.command("fetch");
        command.args([
            "--quiet",
            "--depth=1",
            "--no-tags",
            "--no-recurse-submodules",
            "--",
            &self.url,
        ]);
        command.arg(self.revision.as_deref().unwrap_or("HEAD"));
        let mut git = GitProcess::start(command.stdout(Stdio::null()).stderr(File::create(&log)?))?;
        let status = wait_within_limits(&mut git, repository.folder)?;
        let mut said = Vec::new();
        File::open(log)?.take(MOST_STDERR_BYTES).read_to_end(&mut said)?;
        // Git may quote the URL with its login.
        let said = String::from_utf8_lossy(&said).replace(&self.url, &self.redacted_url());
        if status.success() { Ok(()) } else { Err(failure("fetch", said.as_bytes())) }
    }

    fn with_advice(&self, error: GitError) -> GitError {
        let is_abbreviated_commit = |revision: &String| {
            (7..COMMIT_DIGITS).contains(&revision.len())
                && revision.chars().all(|c| c.is_ascii_hexdigit())
        };
        match error {
            GitError::Failed { command, said }
                if self.revision.as_ref().is_some_and(is_abbreviated_commit) =>
            {
                GitError::Failed { command, said: said + "; a commit must be given in full" }
            }
            other => other,
        }
    }
}

/// Waits for a fetch into the repository in `folder`, and fails once it takes too much room or
/// time.
fn wait_within_limits(git: &mut GitProcess, folder: &Path) -> Result<ExitStatus, GitError> {
    let started = Instant::now();
    loop {
        let status = git.0.try_wait()?;
        if bytes_in(&folder.join("objects/pack")) + bytes_in(folder) > limits::REPOSITORY_BYTES {
            let why = format!("is larger than {}", mebibytes(limits::REPOSITORY_BYTES));
            return Err(GitError::PastLimit(why));
        }
        if let Some(status) = status {
            return Ok(status);
        }
        if started.elapsed() > LONGEST_FETCH {
            let why = format!("took more than {} s to fetch", LONGEST_FETCH.as_secs());
            return Err(GitError::PastLimit(why));
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// The total size of the files directly in a folder.
fn bytes_in(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum()
}
