//! Fills an inventory, within the limits, while manifests and commands are read.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use soulsieve_base::limits;
use soulsieve_package::FileId;

use crate::{
    Dependency, Ecosystem, Installer, Inventory, ManifestFault, Place, Registry, Role, Server,
};

/// An inventory under construction, with what the readers of manifests and commands share.
pub(crate) struct Collector<'a> {
    pub(crate) installers: &'a [Arc<Installer>],
    inventory: Inventory,
    /// The file and offset of each entry of a host's install metadata. Such an entry is read as a
    /// manifest, and must not be read again as a command.
    pub(crate) read_already: FxHashSet<(FileId, usize)>,
    /// The paths of further requirements files, which are still to be read.
    pub(crate) lists: Vec<String>,
    /// The packages that the scanned package builds for itself, which are no dependencies.
    pub(crate) built: FxHashSet<(Ecosystem, String)>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(installers: &'a [Arc<Installer>]) -> Self {
        Self {
            installers,
            inventory: Inventory::default(),
            read_already: FxHashSet::default(),
            lists: Vec::new(),
            built: FxHashSet::default(),
        }
    }

    /// Returns the inventory, without what the package builds for itself.
    pub(crate) fn finish(mut self) -> Inventory {
        if !self.built.is_empty() {
            self.inventory.dependencies.retain(|Dependency { spec, .. }| {
                !self.built.contains(&(spec.ecosystem, spec.name.clone()))
            });
        }
        self.inventory
    }

    pub(crate) fn add(&mut self, dependency: Dependency) {
        if self.has_room(self.inventory.dependencies.len(), &dependency.place) {
            self.inventory.dependencies.push(dependency);
        }
    }

    /// Notes a registry, unless it is only a local folder.
    pub(crate) fn registry(&mut self, ecosystem: Ecosystem, url: &str, role: Role, place: &Place) {
        let url = url.trim_start_matches("sparse+");
        if url.contains("://") && self.has_room(self.inventory.registries.len(), place) {
            self.inventory.registries.push(Registry {
                ecosystem,
                url: url.to_owned(),
                role,
                place: place.clone(),
            });
        }
    }

    pub(crate) fn server(&mut self, server: Server) {
        if self.has_room(self.inventory.servers.len(), &server.place) {
            self.inventory.servers.push(server);
        }
    }

    pub(crate) fn fault(&mut self, place: Place, why: &str) {
        if self.inventory.faults.len() < limits::LOCATIONS {
            self.inventory.faults.push(ManifestFault { place, why: why.to_owned() });
        }
    }

    /// Notes that a file lies past a limit, unless that file was the last to be noted.
    pub(crate) fn gap(&mut self, file: FileId, why: String) {
        if self.inventory.gaps.last().is_none_or(|(last, _)| *last != file) {
            self.inventory.gaps.push((file, why));
        }
    }

    /// Whether a list with this many entries may grow. If not, this notes a gap.
    fn has_room(&mut self, entries: usize, place: &Place) -> bool {
        let most = limits::DEPENDENCIES;
        if entries >= most {
            self.gap(place.file, format!("the package names more than {most} dependencies, and this file's were not all checked"));
        }
        entries < most
    }
}
