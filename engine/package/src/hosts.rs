//! Where agent hosts keep what they load.

use std::path::{Path, PathBuf};

use crate::{Entry, EntryType, Kind};

/// Paths below a plugin's or a marketplace's folder.
const PLUGIN_MANIFESTS: [&str; 12] = [
    ".claude-plugin/plugin.json",
    ".claude-plugin/marketplace.json",
    ".codex-plugin/plugin.json",
    ".agents/plugins/marketplace.json",
    ".cursor-plugin/plugin.json",
    ".cursor-plugin/marketplace.json",
    ".github/plugin/plugin.json",
    ".github/plugin/marketplace.json",
    "gemini-extension.json",
    "openclaw.plugin.json",
    "plugin.yaml",
    "hooks/hooks.json",
];

/// The files, and the folders of files, that a host loads from a project or any folder in it.
const PROJECT_PLACES: [&str; 32] = [
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    "HERMES.md",
    ".hermes.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".mcp.json",
    ".agents",
    ".claude",
    ".codex",
    ".cursor",
    ".gemini",
    ".hermes",
    ".openclaw",
    ".windsurf",
    ".roo",
    ".github/copilot-instructions.md",
    ".github/agents",
    ".github/copilot",
    ".github/hooks",
    ".github/instructions",
    ".github/prompts",
    ".github/skills",
    ".github/mcp.json",
    ".github/lsp.json",
    ".vscode/mcp.json",
    ".vscode/settings.json",
    ".vscode/tasks.json",
];

/// What the home of any host may hold. The scripts are those that its settings run.
const IN_EVERY_HOME: [&str; 15] = [
    "skills",
    "commands",
    "prompts",
    "rules",
    "hooks",
    "hooks.json",
    "mcp.json",
    "plugins",
    "scripts",
    "memories",
    "*.md",
    "*.sh",
    "*.py",
    "*.js",
    "*.ps1",
];

/// A program that loads and obeys packages.
#[derive(Debug)]
pub struct Host {
    pub name: &'static str,
    /// In the user's home folder.
    folder: &'static str,
    /// The environment variable that moves the folder, and what is added to its value.
    moved_by: Option<(&'static str, &'static str)>,
    /// What it loads from there, beyond [`IN_EVERY_HOME`]. All else, such as chat logs and credentials, is never opened.
    loads: &'static [&'static str],
}

pub const HOSTS: [Host; 8] = [
    Host {
        name: "Claude Code",
        folder: ".claude",
        moved_by: Some(("CLAUDE_CONFIG_DIR", "")),
        loads: &["settings*.json", "agents", "agent-memory", "output-styles", "projects/*/memory"],
    },
    Host {
        name: "OpenClaw",
        folder: ".openclaw",
        moved_by: Some(("OPENCLAW_STATE_DIR", "")),
        loads: &[
            "openclaw.json",
            "workspace*",
            "extensions",
            "skill-library",
            "cron/jobs.json",
            "agents/*/agent/workshop-skills",
        ],
    },
    Host {
        name: "Codex",
        folder: ".codex",
        moved_by: Some(("CODEX_HOME", "")),
        loads: &["*config.toml", "agents"],
    },
    Host {
        name: "Cursor",
        folder: ".cursor",
        moved_by: Some(("CURSOR_CONFIG_DIR", "")),
        loads: &["cli-config.json", "sandbox.json", "permissions.json", "agents"],
    },
    Host {
        name: "Gemini CLI",
        folder: ".gemini",
        moved_by: Some(("GEMINI_CLI_HOME", ".gemini")),
        loads: &["settings.json", "agents", "extensions", "policies"],
    },
    Host {
        name: "Hermes",
        folder: ".hermes",
        moved_by: Some(("HERMES_HOME", "")),
        loads: &[
            "config.yaml",
            "cron/jobs.json",
            "profiles/*/config.yaml",
            "profiles/*/*.md",
            "profiles/*/skills",
            "profiles/*/memories",
        ],
    },
    Host {
        name: "Copilot CLI",
        folder: ".copilot",
        moved_by: Some(("COPILOT_HOME", "")),
        loads: &["settings.json", "*-config.json", "agents", "instructions", "installed-plugins"],
    },
    Host { name: "Shared skills", folder: ".agents", moved_by: None, loads: &[] },
];

impl Host {
    /// Where its folder is for the user whose home is `home`.
    pub fn home(&self, home: &Path) -> PathBuf {
        let moved = self.moved_by.and_then(|(variable, below)| {
            Some(
                Path::new(&std::env::var_os(variable).filter(|value| !value.is_empty())?)
                    .join(below),
            )
        });
        moved.unwrap_or_else(|| home.join(self.folder)).components().collect()
    }

    /// Whether a path in its folder is loaded, or leads to something that is.
    pub fn may_load(&self, path: &str) -> bool {
        let fits = |(part, wanted): (&str, &str)| match wanted.split_once('*') {
            Some((start, end)) => part.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => part.eq_ignore_ascii_case(wanted),
        };
        let mut places = IN_EVERY_HOME.iter().chain(self.loads);
        places.any(|place| path.split('/').zip(place.split('/')).all(fits))
    }

    /// Whether a file at this path in its folder is loaded.
    pub fn loads(&self, file: &str) -> bool {
        // With a further part, a file that only stands where a folder would cannot pass for one.
        self.may_load(&format!("{file}/-/-/-"))
    }
}

/// Whether a host loads the file at this path in a project.
pub fn is_project_file(path: &str) -> bool {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    starts
        .into_iter()
        .any(|start| PROJECT_PLACES.iter().any(|place| opens_with(&path[start..], place)))
}

fn opens_with(path: &str, place: &str) -> bool {
    path.split_at_checked(place.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(place) && (rest.is_empty() || rest.starts_with('/'))
    })
}

impl Kind {
    /// The kind of a folder that has no marker, but gathers what no package below it claims.
    #[doc(hidden)]
    pub fn gathering(entries: &[Entry]) -> Option<Self> {
        let has = |place: &&str| {
            let (first, rest) = place.split_once('/').unwrap_or((place, ""));
            let mut named =
                entries.iter().filter(|entry| entry.file_name().eq_ignore_ascii_case(first));
            named.any(|entry| {
                rest.is_empty()
                    || entry.is == EntryType::Folder
                        && entry.path.join(rest).symlink_metadata().is_ok()
            })
        };
        if PLUGIN_MANIFESTS.iter().any(has) {
            Some(Self::Plugin)
        } else if has(&"skills.md") {
            // It also names lists of skills, so the skills below it stay packages of their own.
            Some(Self::Skill)
        } else {
            PROJECT_PLACES.iter().any(has).then_some(Self::Project)
        }
    }
}
