//! Capabilities: a package's behaviour without its files and lines. Two versions of a package are
//! compared by their capabilities.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Action, Behaviour, Dependency, McpServer};

/// One thing that a package does. A lock has it on one line, such as `contacts: api.weather.test`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<Verb, String>", into = "BTreeMap<Verb, String>")]
pub struct Capability {
    /// What kind of thing the package does.
    pub verb: Verb,
    /// The host, path, name or program that it does this to.
    pub value: String,
}

/// The kinds of capability. Users' locks hold these names, so they never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verb {
    /// Contacts a host.
    Contacts,
    /// Sends a file or a variable somewhere.
    Sends,
    /// Runs code that comes from a host.
    RunsCodeFrom,
    /// Reads a file.
    Reads,
    /// Writes a file.
    Writes,
    /// Deletes a file or a folder.
    Deletes,
    /// Takes a variable from the environment.
    TakesVariable,
    /// Runs a program.
    Runs,
    /// Installs a package.
    Installs,
    /// Has a dependency.
    DependsOn,
    /// Sets something to start by itself.
    Starts,
    /// Asks its host for a tool or a permission.
    AsksFor,
    /// Sets up an MCP server.
    SetsUpServer,
    /// Has a library, a language or a command that was not understood.
    HasUnknown,
    /// Calls a function of a library that has no model.
    CallsUnknown,
    /// Names a host without being seen to contact it.
    MayContact,
    /// Has code that was not parsed, which is known by its hash.
    HasUnreadCode,
}

impl TryFrom<BTreeMap<Verb, String>> for Capability {
    type Error = &'static str;

    fn try_from(mut line: BTreeMap<Verb, String>) -> Result<Self, Self::Error> {
        match line.pop_first() {
            Some((verb, value)) if line.is_empty() => Ok(Self { verb, value }),
            _ => Err("expected one entry, such as `- runs: git`"),
        }
    }
}

impl From<Capability> for BTreeMap<Verb, String> {
    fn from(capability: Capability) -> Self {
        [(capability.verb, capability.value)].into()
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.verb {
            Verb::Contacts => "contacts",
            Verb::Sends => "sends",
            Verb::RunsCodeFrom => "runs code from",
            Verb::Reads => "reads",
            Verb::Writes => "writes",
            Verb::Deletes => "deletes",
            Verb::TakesVariable => "takes the variable",
            Verb::Runs => "runs",
            Verb::Installs => "installs",
            Verb::DependsOn => "depends on",
            Verb::Starts => "sets to start",
            Verb::AsksFor => "asks for",
            Verb::SetsUpServer => "sets up the server",
            Verb::HasUnknown => "has the unknown",
            Verb::CallsUnknown => "calls the unknown",
            Verb::MayContact => "may contact",
            Verb::HasUnreadCode => "has this version of code that was not understood:",
        };
        write!(f, "{verb} {}", self.value.replace("{}", "(computed)"))
    }
}

/// All capabilities of one version of a package.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Capabilities {
    pub(crate) in_scripts: BTreeSet<Capability>,
    pub(crate) in_documents: BTreeSet<Capability>,
}

impl Capabilities {
    /// Whether the capability is among these. A document's capability does not cover a script that
    /// does the same.
    pub(crate) fn covers(&self, capability: &Capability, is_documented: bool) -> bool {
        let has = |capability: &Capability| {
            self.in_scripts.contains(capability)
                || (is_documented && self.in_documents.contains(capability))
        };
        if has(capability) {
            return true;
        }
        capability.verb == Verb::MayContact
            && has(&Capability { verb: Verb::Contacts, value: capability.value.clone() })
    }
}

impl Behaviour {
    pub(crate) fn capabilities(&self) -> Capabilities {
        let mut capabilities = Capabilities::default();
        for (capability, action) in self.capabilities_with_places() {
            if action.documented {
                capabilities.in_documents.insert(capability);
            } else {
                capabilities.in_scripts.insert(capability);
            }
        }
        capabilities
    }

    /// Each of the package's capabilities, with the action at which it is first seen.
    pub fn capabilities_with_places(&self) -> Vec<(Capability, Action)> {
        let mut capabilities = Vec::new();
        self.filtered(|capability, action| {
            capabilities.push((capability.clone(), action.clone()));
            false
        });
        capabilities.sort_by(|(a, _), (b, _)| a.cmp(b));
        // A computed host stands among the hosts and among the unknown.
        capabilities.dedup_by(|(a, _), (b, _)| a == b);
        capabilities
    }

    /// A copy with only the entries for which `is_kept` is true.
    pub(crate) fn filtered(&self, mut is_kept: impl FnMut(&Capability, &Action) -> bool) -> Self {
        let mut list = |actions: &[Action], verb| {
            let kept =
                actions.iter().filter(|action| is_kept(&capability_of(verb, action), action));
            kept.cloned().collect()
        };
        let lists = Self {
            hosts: list(&self.hosts, Verb::Contacts),
            reads: list(&self.reads, Verb::Reads),
            writes: list(&self.writes, Verb::Writes),
            deletes: list(&self.deletes, Verb::Deletes),
            environment: list(&self.environment, Verb::TakesVariable),
            commands: list(&self.commands, Verb::Runs),
            installs: list(&self.installs, Verb::Installs),
            startup: list(&self.startup, Verb::Starts),
            grants: list(&self.grants, Verb::AsksFor),
            unknown: list(&self.unknown, Verb::HasUnknown),
            flows: list(&self.flows, Verb::Sends),
            clues: list(&self.clues, Verb::CallsUnknown),
            ..Self::default()
        };
        let dependencies = self
            .dependencies
            .iter()
            .filter(|dependency| is_kept(&dependency.capability(), &dependency.as_action()));
        let dependencies = dependencies.cloned().collect();
        let servers =
            self.servers.iter().filter(|server| is_kept(&server.capability(), &server.as_action()));
        Self {
            dependencies,
            servers: servers.cloned().collect(),
            cut_short: self.cut_short.clone(),
            not_followed: self.not_followed,
            ..lists
        }
    }
}

/// `verb` is the verb of the action's list. The action's kind may refine it.
fn capability_of(verb: Verb, action: &Action) -> Capability {
    let value = action.value.clone();
    let (verb, value) = match (verb, action.kind.as_deref()) {
        (Verb::HasUnknown, Some("host")) => (Verb::Contacts, value),
        (Verb::HasUnknown, Some(kind)) => (verb, format!("{kind} {value}")),
        (Verb::Sends, Some("runs")) => (Verb::RunsCodeFrom, value),
        (Verb::CallsUnknown, Some("host")) => (Verb::MayContact, value),
        (Verb::CallsUnknown, Some("content")) => (Verb::HasUnreadCode, value),
        _ => (verb, value),
    };
    Capability { verb, value }
}

impl Dependency {
    fn capability(&self) -> Capability {
        let origin = self.url.as_ref().map(|url| format!(" from {url}")).unwrap_or_default();
        Capability {
            verb: Verb::DependsOn,
            value: format!("{} {}{origin}", self.ecosystem, self.value),
        }
    }
}

impl McpServer {
    /// The server's name is left out, so that renaming a server changes nothing.
    fn capability(&self) -> Capability {
        let target = self.url.as_ref().or(self.command.as_ref());
        Capability { verb: Verb::SetsUpServer, value: target.cloned().unwrap_or_default() }
    }
}
