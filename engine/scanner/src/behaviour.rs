//! What a package's code does, as reports give it.

use serde::{Deserialize, Serialize};

use crate::{Dependency, McpServer};

/// What a package's scripts and commands do. `{}` in a value is a part that is not constant.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Behaviour {
    /// The hosts that the package contacts.
    pub hosts: Vec<Action>,
    /// The files that it reads.
    pub reads: Vec<Action>,
    /// The files that it writes.
    pub writes: Vec<Action>,
    /// The files and folders that it deletes.
    pub deletes: Vec<Action>,
    /// The variables that it takes from the environment, or `*` for all.
    pub environment: Vec<Action>,
    /// The programs that it runs, or `{}` for a command or code that is not constant.
    pub commands: Vec<Action>,
    /// The packages that it installs.
    pub installs: Vec<Action>,
    /// What it sets to start by itself.
    pub startup: Vec<Action>,
    /// The tools and permissions that it asks its host for.
    pub grants: Vec<Action>,
    /// The packages that it pulls in.
    pub dependencies: Vec<Dependency>,
    /// The MCP servers that it sets up.
    pub servers: Vec<McpServer>,
    /// What was not understood, so that the other lists may lack something: libraries without a
    /// model, languages that are not parsed, scripts that do not parse, and hosts and commands that
    /// are computed.
    pub unknown: Vec<Action>,
    /// What the package sends where, and from where it takes code to run. Only a scanner that
    /// compares versions lists these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flows: Vec<Action>,
    /// What tells one version of the `unknown` from another. Only a scanner that compares versions
    /// lists these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<Action>,
    /// The names of the lists that have more entries than they show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cut_short: Vec<String>,
    /// Whether the code was not analysed, so that the lists say nothing. That happens if the
    /// built-in rules are off and no other rule reads behaviour.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub not_followed: bool,
}

/// One entry of a [`Behaviour`], where it is first seen. Scripts come before documents.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// The host, path, name or program.
    pub value: String,
    /// For a host: `loopback`, `private`, `bare-address`, `named`, `unknown`, or the name of a
    /// pack's list that holds it, such as `paste-sites`. For what is unknown: `library`,
    /// `language`, `syntax`, `entangled`, `host` or `command`. For a flow: `sends` or `runs`. For a
    /// clue: `call`, `host` or `content`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The file, relative to the package.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// Whether only a document shows the action, in a fence or an inline command, and no script
    /// does it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub documented: bool,
}

impl Behaviour {
    /// What this version does and an `earlier` version did not. If a script does what only a
    /// document showed before, that counts as new.
    #[must_use]
    pub fn since(&self, earlier: &Self) -> Self {
        let approved = earlier.capabilities();
        self.filtered(|capability, action| !approved.covers(capability, action.documented))
    }

    /// Whether no list has an entry.
    pub fn is_empty(&self) -> bool {
        self.lists().all(|(_, actions)| actions.is_empty())
            && self.dependencies.is_empty()
            && self.servers.is_empty()
            && self.flows.is_empty()
            && self.clues.is_empty()
    }

    /// Cuts each list of actions to `most` entries, and notes which lists were cut.
    pub(crate) fn cut_to(&mut self, most: usize) {
        let lists = [
            ("hosts", &mut self.hosts),
            ("reads", &mut self.reads),
            ("writes", &mut self.writes),
            ("deletes", &mut self.deletes),
            ("environment", &mut self.environment),
            ("commands", &mut self.commands),
            ("installs", &mut self.installs),
            ("startup", &mut self.startup),
            ("grants", &mut self.grants),
            ("unknown", &mut self.unknown),
            ("flows", &mut self.flows),
            ("clues", &mut self.clues),
        ];
        for (name, list) in lists.into_iter().filter(|(_, list)| list.len() > most) {
            list.truncate(most);
            self.cut_short.push(name.to_owned());
        }
    }

    /// How many things in its scripts were not understood.
    pub fn unknown_in_scripts(&self) -> usize {
        self.unknown.iter().filter(|action| !action.documented).count()
    }

    /// Each list of actions with its name.
    pub fn lists(&self) -> impl Iterator<Item = (&'static str, &[Action])> {
        let lists = [
            ("hosts", &self.hosts),
            ("reads", &self.reads),
            ("writes", &self.writes),
            ("deletes", &self.deletes),
            ("environment", &self.environment),
            ("commands", &self.commands),
            ("installs", &self.installs),
            ("startup", &self.startup),
            ("grants", &self.grants),
            ("unknown", &self.unknown),
        ];
        lists.into_iter().map(|(name, actions)| (name, &actions[..]))
    }
}

impl Dependency {
    /// The dependency as an entry of a list that a person reads.
    pub fn as_action(&self) -> Action {
        let origin = match &self.url {
            Some(url) if self.source != "registry" => format!(" from {url}"),
            _ => String::new(),
        };
        Action {
            value: format!("{}{origin}", self.value),
            kind: None,
            file: self.file.clone(),
            line: self.line,
            documented: self.documented,
        }
    }
}

impl McpServer {
    /// The server as an entry of a list that a person reads.
    pub fn as_action(&self) -> Action {
        let target = self.url.as_deref().or(self.command.as_deref()).unwrap_or_default();
        Action {
            value: format!("{}: {target}", self.value),
            kind: None,
            file: self.file.clone(),
            line: self.line,
            documented: self.documented,
        }
    }
}
