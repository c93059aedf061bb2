//! What code was found to do. The comments on the enums become the JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{Address, HostKind, Site};

index_vec::define_index_type! {
    /// The index of a fact in its analysis.
    pub struct FactId = u32;
}

index_vec::define_index_type! {
    /// The index of a flow in its analysis.
    pub struct FlowId = u32;
}

/// One thing that code does. A fact can be a source of taint, a sink, or both.
#[derive(Debug, Clone)]
pub struct Fact {
    /// What the code does.
    pub kind: FactKind,
    /// A path, name, address or command line, with `{}` for each part that is not constant.
    pub value: String,
    /// The address of a `contacts` fact, if its host is constant.
    pub address: Option<Address>,
    /// Where the code does it.
    pub site: Site,
    /// How the code does it.
    pub traits: Traits,
    /// The words of a `runs` fact, if they cannot be recovered from its value. For a `writes` fact,
    /// the constant texts that contain an address.
    pub parts: Vec<String>,
}

impl Fact {
    /// The program and the arguments of a `runs` fact.
    pub fn words(&self) -> Vec<&str> {
        if self.parts.is_empty() {
            self.value.split(' ').collect()
        } else {
            self.parts.iter().map(String::as_str).collect()
        }
    }

    /// The part of the value that identifies the fact: a host rather than each of its URLs, and a
    /// program rather than its arguments.
    pub fn gist(&self) -> &str {
        const COMPUTED: &str = "{}";
        match self.kind {
            FactKind::Contacts => self.address.as_ref().map_or(COMPUTED, |address| &address.host),
            FactKind::Runs => self.program_and_subcommand(),
            FactKind::Evaluates => COMPUTED,
            _ if !self.value.contains(|c: char| c.is_alphanumeric() || "*~.".contains(c)) => {
                COMPUTED
            }
            _ => &self.value,
        }
    }

    /// The kind of host that the fact contacts. Without an address, that is `Unknown`.
    pub fn host_kind(&self) -> HostKind {
        self.address.as_ref().map_or(HostKind::Unknown, |address| address.kind)
    }

    fn program_and_subcommand(&self) -> &str {
        /// A longer word after a program is no subcommand.
        const LONGEST_SUBCOMMAND: usize = 16;
        let line = &self.value;
        // A program's path may hold spaces, and then only `parts` tells where it ends.
        let spaced = self.parts.first().filter(|program| line.starts_with(*program));
        let end = spaced.map(String::len).or_else(|| line.find(' ')).unwrap_or(line.len());
        let is_a_subcommand = |word: &str| {
            (2..=LONGEST_SUBCOMMAND).contains(&word.len())
                && word.starts_with(|c: char| c.is_ascii_lowercase())
                && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        };
        match line[end..].strip_prefix(' ').and_then(|rest| rest.split(' ').next()) {
            Some(word) if is_a_subcommand(word) => &line[..end + 1 + word.len()],
            _ => &line[..end],
        }
    }
}

/// What code does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FactKind {
    /// Reads a file or folder, or a store such as `<page cookies>`.
    Reads,
    /// Writes a file.
    Writes,
    /// Deletes a file or folder.
    Deletes,
    /// Takes a variable from the environment, or with `*` all of them.
    Environment,
    /// Contacts an address. Data flows to it as the request, and from it as the answer.
    Contacts,
    /// Starts a program. Data flows to it if that is the program's own file.
    Runs,
    /// Runs text as code.
    Evaluates,
    /// Decodes base64, hex or the like.
    Decodes,
    /// Installs a package.
    Installs,
    /// Sets something to start by itself.
    Starts,
    /// Calls a library that no model describes. Data flows to it if it is handed to that library, to a
    /// program without a model, or to a function that could not be told.
    Escapes,
    /// Takes input from outside, such as a tool's parameter or a request.
    Receives,
    /// Puts data into the text of a command or of code, where it can become more than a value.
    Splices,
    /// Loads data with a loader that can run code.
    Deserialises,
}

impl FactKind {
    /// The name that rules use for this kind of fact.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reads => "reads",
            Self::Writes => "writes",
            Self::Deletes => "deletes",
            Self::Environment => "environment",
            Self::Contacts => "contacts",
            Self::Runs => "runs",
            Self::Evaluates => "evaluates",
            Self::Decodes => "decodes",
            Self::Installs => "installs",
            Self::Starts => "starts",
            Self::Escapes => "escapes",
            Self::Receives => "receives",
            Self::Splices => "splices",
            Self::Deserialises => "deserialises",
        }
    }
}

/// How something is done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    /// The code stands in a Markdown fence or an inline command, and not in a script.
    Documented,
    /// The code, or the address, was decoded from a constant.
    Encoded,
    /// The code is set to run by itself.
    Unasked,
    /// It runs detached or without a window.
    Detached,
    /// The code is a shell command.
    Shell,
    /// The request is made by a service's client library or command.
    Client,
    /// The address or the code is one of several, among which the code chooses in a way that is not followed.
    Chosen,
    /// What data escapes to is a library that the code imports.
    Imported,
    /// It is a hook's own command or request.
    Hook,
    /// It starts an MCP server, or is the request to a remote one.
    Server,
}

impl Trait {
    /// Every trait.
    pub const ALL: [Self; 10] = [
        Self::Documented,
        Self::Encoded,
        Self::Unasked,
        Self::Detached,
        Self::Shell,
        Self::Client,
        Self::Chosen,
        Self::Imported,
        Self::Hook,
        Self::Server,
    ];

    /// The name that rules use for this trait.
    pub fn name(self) -> &'static str {
        match self {
            Self::Documented => "documented",
            Self::Encoded => "encoded",
            Self::Unasked => "unasked",
            Self::Detached => "detached",
            Self::Shell => "shell",
            Self::Client => "client",
            Self::Chosen => "chosen",
            Self::Imported => "imported",
            Self::Hook => "hook",
            Self::Server => "server",
        }
    }
}

/// A set of [`Trait`]s.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Traits(u16);

impl Traits {
    /// Whether the set contains the trait.
    pub fn has(self, wanted: Trait) -> bool {
        self.0 & (1 << wanted as u16) != 0
    }

    #[must_use]
    pub(crate) fn with(self, added: Trait) -> Self {
        Self(self.0 | (1 << added as u16))
    }

    #[must_use]
    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A taint flow: data from one fact, the source, reaches another, the sink.
#[derive(Debug, Clone)]
pub struct Flow {
    /// The source.
    pub from: FactId,
    /// The sink.
    pub to: FactId,
    /// False if only a field, a line or a match of the data reaches the sink.
    pub is_whole: bool,
    /// The path from the source to the sink, in order. A long path is truncated.
    pub hops: Vec<PathStep>,
}

/// One step on the path of a flow.
#[derive(Debug, Clone)]
pub struct PathStep {
    /// How the data moves.
    pub kind: PathStepKind,
    /// The name of the variable, function or file.
    pub name: SmolStr,
    /// Where the data moves.
    pub site: Site,
}

/// How data moves in a [`PathStep`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathStepKind {
    /// The data is assigned to a variable or a member.
    Assigned,
    /// The data is passed to a function.
    Passed,
    /// The data is written to a file.
    Saved,
}

/// A call past which a source's taint does not propagate. CodeQL calls this a barrier.
#[derive(Debug, Clone)]
pub struct Barrier {
    /// The source.
    pub from: FactId,
    /// Why the taint stops.
    pub kind: BarrierKind,
    /// The name of the function or the program.
    pub name: SmolStr,
    /// Where the call is.
    pub site: Site,
}

/// Why taint does not propagate through a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BarrierKind {
    /// A model says that the call's result holds nothing of its arguments.
    Ends,
    /// The callee has no model. It is assumed to use a single key or setting, and not to return it.
    Used,
}
