//! The result of this crate's work.

use soulsieve_package::FileId;

use crate::{Dependency, ManifestFault, Place, Registry};

/// Everything that a package pulls in.
#[derive(Debug, Default)]
pub struct Inventory {
    /// Every mention of a dependency. A dependency that is named twice has two entries.
    pub dependencies: Vec<Dependency>,
    pub registries: Vec<Registry>,
    pub servers: Vec<Server>,
    pub faults: Vec<ManifestFault>,
    /// The files that lie past a limit, each with the reason.
    pub gaps: Vec<(FileId, String)>,
}

/// An MCP server.
#[derive(Debug, Clone)]
pub struct Server {
    pub name: String,
    /// The command line that starts it, or its address.
    pub target: String,
    pub is_remote: bool,
    pub place: Place,
}

impl Server {
    pub(crate) fn new(name: &str, target: &[&str], place: Place) -> Self {
        let is_remote = target.first().is_some_and(|word| word.contains("://"));
        let target = if is_remote { &target[..1] } else { target }.join(" ");
        Self { name: name.to_owned(), target, is_remote, place }
    }
}
