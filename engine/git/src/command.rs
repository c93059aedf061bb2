//! Starts `git` so that no repository can make it run anything, or reach for what was not asked.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::GitError;

/// These variables are removed, since in a hook they point at the user's own repository.
const REPOSITORY_VARIABLES: [&str; 9] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_SHALLOW_FILE",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
];
const SETTINGS: [&str; 6] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "protocol.ext.allow=never",
    "gc.auto=0",
    "maintenance.auto=false",
    // One pack is quicker to write and to measure than many files.
    "fetch.unpackLimit=1",
];
/// How many of Git's last lines an error quotes. A remote can write any number.
const LINES_QUOTED: usize = 3;

/// A checkout, or a bare repository.
pub(crate) struct Repository<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) is_bare: bool,
}

impl Repository<'_> {
    pub(crate) fn command(&self, name: &str) -> Command {
        let mut git = Command::new("git");
        git.current_dir(self.folder).stdin(Stdio::null());
        git.args(["--no-replace-objects", "--literal-pathspecs"]);
        if self.is_bare {
            git.arg("--git-dir=.");
        }
        git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).arg(name);
        for variable in REPOSITORY_VARIABLES {
            git.env_remove(variable);
        }
        // A partial clone would otherwise fetch what it lacks, and a small pack can unfold to any
        // size.
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOC_LIMIT", "1g");
        if !io::stdin().is_terminal() {
            git.env("GIT_TERMINAL_PROMPT", "0");
        }
        git
    }

    /// Runs a command to its end, and gives what it printed.
    pub(crate) fn output(
        &self,
        name: &'static str,
        arguments: &[&str],
    ) -> Result<Vec<u8>, GitError> {
        let output = self.command(name).args(arguments).output().map_err(GitError::NotStarted)?;
        if output.status.success() { Ok(output.stdout) } else { Err(failure(name, &output.stderr)) }
    }

    /// Runs a command that prints one line, and returns that line without its line break.
    pub(crate) fn line(&self, name: &'static str, arguments: &[&str]) -> Result<String, GitError> {
        let output = self.output(name, arguments)?;
        Ok(String::from_utf8_lossy(&output).trim_end_matches(['\n', '\r']).to_owned())
    }

    pub(crate) fn commit_of(&self, revision: &str) -> Result<String, GitError> {
        self.line("rev-parse", &["--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
    }
}

/// The error for a failed command, which quotes the last lines that give a cause.
pub(crate) fn failure(command: &'static str, stderr: &[u8]) -> GitError {
    let text = String::from_utf8_lossy(stderr);
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    // Advice often follows the cause, and would crowd it out.
    let is_a_cause = |line: &&str| line.starts_with("fatal:") || line.starts_with("error:");
    if lines.iter().any(is_a_cause) {
        lines.retain(is_a_cause);
    }
    let last_lines = &lines[lines.len().saturating_sub(LINES_QUOTED)..];
    let quoted: Vec<String> = last_lines
        .iter()
        .map(|line| format!("{:.300}", line.trim_start_matches("fatal: ")))
        .collect();
    GitError::Failed { command, said: quoted.join("; ") }
}

/// A `git` process, which is killed when this is dropped.
pub(crate) struct GitProcess(pub(crate) Child);

impl GitProcess {
    pub(crate) fn start(command: &mut Command) -> Result<Self, GitError> {
        command.spawn().map(Self).map_err(GitError::NotStarted)
    }
}

impl Drop for GitProcess {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
