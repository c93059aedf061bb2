//! Finds what a package pulls in: its dependencies, the registries that they come from, and its MCP
//! servers.
//!
//! ```text
//! manifests, lock files, settings  ->  `manifest`  \
//!                                                   ->  `Inventory`
//! the commands that its code runs  ->  `command`   /
//! ```
//!
//! A *spec* is a name with a version, a range or an address, as one ecosystem writes it. Which
//! command installs what is told by *installers*, which are data in a pack. This crate reaches no
//! network, and never says that anything is bad.

#![warn(unreachable_pub)]

mod collector;
mod command;
mod dependency;
mod ecosystem;
mod extract;
mod hints;
mod installer;
mod inventory;
mod manifest;
mod purl;
mod reconcile;
mod redact;
mod spec;
mod typosquat;
mod version;

pub use dependency::{Advisory, Declared, Dependency, ManifestFault, Place, Registry, Role};
pub use ecosystem::Ecosystem;
pub use installer::Installer;
pub use inventory::{Inventory, Server};
pub use manifest::is_lock_file;
pub use purl::Purl;
pub use redact::{command_without_keys, url_without_keys};
pub use spec::{Source, Spec};
pub use typosquat::{Popular, is_typo_of};
pub use version::Version;
