//! Where scanned packages lie and came from. Their content does not say that, but waivers,
//! exceptions and locks know packages by it.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use soulsieve_package::{Archive, Kind};

use crate::Report;

/// Where the packages of one input lie and came from. The default suits packages that are not on
/// disk.
#[derive(Default)]
pub struct Origin {
    /// The input's path. Absent for JSON lines.
    root: Option<PathBuf>,
    /// Whether packages are named by their paths below the root. If not, the root is the package.
    is_tree: bool,
    /// Whether a package inside another counts as a package of its own, as in `bulk`.
    divides_packages: bool,
    checkout: OnceLock<Option<PathBuf>>,
    revision: Option<Revision>,
    /// What the host that asks about a package calls it.
    given_name: Option<String>,
    /// Who that host says has published it.
    given_publisher: Option<String>,
}

/// A commit that was fetched, and written out below `top`.
pub struct Revision {
    /// The repository's URL, without a login.
    pub url: String,
    /// The commit's hash.
    pub commit: String,
    /// The folder that the commit's files were written to.
    pub top: PathBuf,
}

impl Origin {
    /// The origin of a single package, which lies at `path`.
    pub fn of_package(path: &Path) -> Self {
        Self { root: path.canonicalize().ok(), ..Self::default() }
    }

    /// The origin of packages that are each scanned whole, and named by their paths from the
    /// current folder.
    pub fn of_packages() -> Self {
        Self { divides_packages: false, ..Self::of_input(Path::new(".")) }
    }

    /// The origin of a tree of packages, which are named by their paths below `input`.
    pub fn of_input(input: &Path) -> Self {
        // An archive is named as it would be in its folder.
        let is_archive = input.is_file() && Archive::named(&input.to_string_lossy()).is_some();
        let folder = if is_archive { input.with_file_name(".") } else { input.to_owned() };
        let root = folder.canonicalize().ok().filter(|root| root.is_dir());
        Self { root, is_tree: true, divides_packages: true, ..Self::default() }
    }

    /// Notes that the packages come from a commit that was fetched.
    #[must_use]
    pub fn fetched(self, revision: Revision) -> Self {
        Self { checkout: Some(revision.top.clone()).into(), revision: Some(revision), ..self }
    }

    /// Notes the name and the publisher that a host gives for a package which it has staged under a
    /// name of its own making.
    #[must_use]
    pub fn told_by_host(self, name: Option<String>, publisher: Option<String>) -> Self {
        Self { given_name: name, given_publisher: publisher, ..self }
    }

    /// Whether the input is a tree of packages.
    pub fn is_tree(&self) -> bool {
        self.is_tree
    }

    pub(crate) fn divides_packages(&self) -> bool {
        self.divides_packages
    }

    pub(crate) fn revision(&self) -> Option<&Revision> {
        self.revision.as_ref()
    }

    pub(crate) fn publisher(&self) -> Option<&str> {
        self.revision.as_ref().map(|revision| &*revision.url).or(self.given_publisher.as_deref())
    }

    /// The folder or file of the package of this name, unless it came as a JSON line.
    pub fn path_of(&self, package: &str) -> Option<PathBuf> {
        let root = self.root.as_ref()?;
        if !self.is_tree || package == "." {
            return Some(root.clone());
        }
        let path = root.join(package);
        // With several inputs, a name may have `..` in it.
        Some(if package.contains("..") { path.canonicalize().unwrap_or(path) } else { path })
    }

    /// The Git checkout that holds the packages.
    fn checkout(&self) -> Option<&Path> {
        let find = || {
            let mut folders = self.root.as_ref()?.ancestors();
            folders.find(|folder| folder.join(".git").exists()).map(Path::to_owned)
        };
        self.checkout.get_or_init(find).as_deref()
    }

    /// The path relative to the checkout, or else to the current folder.
    pub fn relative(&self, path: &Path) -> String {
        let current =
            || std::env::current_dir().and_then(std::fs::canonicalize).unwrap_or_default();
        let base = self.checkout().map_or_else(current, Path::to_owned);
        with_slashes(path.strip_prefix(base).unwrap_or(path))
    }

    /// The path from the top of the checkout, as `./PATH`. No other package of the checkout can be
    /// laid out to have this name.
    fn anchored(&self, path: &Path) -> Option<String> {
        let checkout = self.checkout().filter(|_| self.revision.is_none())?;
        Some(format!("./{}", with_slashes(path.strip_prefix(checkout).ok()?)))
    }

    /// The names by which waivers may refer to the package. In a tree, a package with nothing to
    /// waive gets none.
    pub fn aliases(&self, report: &Report) -> Vec<String> {
        let is_wanted = !report.errors.is_empty() || !report.warnings.is_empty() || !self.is_tree;
        if is_wanted { self.names_of(&report.package) } else { Vec::new() }
    }

    /// The package's name, and the suffixes of its path. In a tree, no suffix counts that is
    /// shorter than the name, or `evil/acme/fern` would get the waivers of `acme/fern`.
    pub(crate) fn names_of(&self, package: &str) -> Vec<String> {
        self.names_from(package, if self.is_tree { package.split('/').count() } else { 1 })
    }

    /// The names under which a lock may list the package. For a package that is scanned whole,
    /// every suffix of its path counts.
    pub(crate) fn names_in_a_lock(&self, package: &str) -> Vec<String> {
        if self.divides_packages {
            return self.names_of(package);
        }
        let mut names = self.names_from(package, 1);
        // The package may have been the whole input when it was locked.
        names.push(".".to_owned());
        names
    }

    fn names_from(&self, package: &str, fewest_parts: usize) -> Vec<String> {
        let mut names = vec![package.to_owned()];
        names.extend(self.given_name.clone());
        if let Some(path) = self.path_of(package) {
            let parts: Vec<Component<'_>> = path.components().collect();
            let suffix = |length| with_slashes(&PathBuf::from_iter(&parts[parts.len() - length..]));
            names
                .extend((fewest_parts..=parts.len()).rev().map(suffix).chain(self.anchored(&path)));
        }
        names
    }

    /// The alias that holds in `scan` and `bulk` from any folder, and in a checkout also in its
    /// clones.
    pub fn lasting_name(&self, report: &Report) -> String {
        let Some(path) = self.path_of(&report.package) else { return report.package.clone() };
        self.anchored(&path).unwrap_or_else(|| with_slashes(&path))
    }
}

/// The file that makes a folder a package.
pub fn marker_in(folder: &Path) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.flatten();
    let markers = entries
        .filter_map(|entry| Some((Kind::marked_by(entry.file_name().to_str())?, entry.path())));
    markers.min().map(|(_, path)| path)
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
