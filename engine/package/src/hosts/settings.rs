//! Finds what hosts say of the settings in a file.

use super::{Hosts, SettingKind, Settings};
use crate::Kind;

impl Hosts {
    /// The settings whose globs match this path, wherever the file lies.
    fn settings_named(&self, path: &str) -> impl Iterator<Item = &Settings> {
        self.all
            .iter()
            .flat_map(|host| &host.settings)
            .filter(move |settings| settings.files.iter().any(|glob| glob.matches(path)))
    }

    /// The settings that apply to the file at `path` in a package of this kind.
    pub(crate) fn settings_in_package(&self, kind: Kind, path: &str) -> Vec<&Settings> {
        let is_in_place = || {
            self.project.covers(path)
                || self.manifests.covers(path)
                || kind == Kind::AgentHome
                || kind == Kind::Plugin && path == "settings.json"
        };
        self.settings_named(path).filter(|settings| settings.anywhere || is_in_place()).collect()
    }

    /// The selectors of one kind for a file at this path in a home.
    pub fn selectors(&self, path: &str, kind: SettingKind) -> impl Iterator<Item = &String> {
        self.settings_named(path).flat_map(move |settings| settings.selectors(kind))
    }
}
