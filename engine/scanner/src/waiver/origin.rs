//! Where scanned packages lie on disk, which reports do not say, and so what waivers know them by.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use soulsieve_package::{Archive, Kind};

use crate::Report;

pub struct Origin {
    /// Absent for JSON lines.
    root: Option<PathBuf>,
    /// Whether packages are named by their paths below the root. If not, the root is the package.
    is_tree: bool,
    checkout: OnceLock<Option<PathBuf>>,
}

impl Origin {
    pub fn of_package(path: &Path) -> Self {
        Self { root: path.canonicalize().ok(), is_tree: false, checkout: OnceLock::new() }
    }

    pub fn of_input(input: &Path) -> Self {
        // An archive is named as it would be in its folder.
        let is_archive = input.is_file() && Archive::named(&input.to_string_lossy()).is_some();
        let folder = if is_archive { input.with_file_name(".") } else { input.to_owned() };
        Self {
            root: folder.canonicalize().ok().filter(|root| root.is_dir()),
            is_tree: true,
            checkout: OnceLock::new(),
        }
    }

    /// Whether the input is a tree of packages.
    pub fn is_tree(&self) -> bool {
        self.is_tree
    }

    /// The package's folder or file, unless it came as a JSON line.
    pub fn package_path(&self, report: &Report) -> Option<PathBuf> {
        let root = self.root.as_ref()?;
        Some(if self.is_tree && report.package != "." {
            // With several inputs, a name may have `..` in it.
            let path = root.join(&report.package);
            if report.package.contains("..") { path.canonicalize().unwrap_or(path) } else { path }
        } else {
            root.clone()
        })
    }

    /// The Git checkout that holds the packages.
    fn checkout(&self) -> Option<&Path> {
        let find = || {
            Some(
                self.root
                    .as_ref()?
                    .ancestors()
                    .find(|folder| folder.join(".git").exists())?
                    .to_owned(),
            )
        };
        self.checkout.get_or_init(find).as_deref()
    }

    /// From the checkout, or else from the current folder.
    pub fn relative(&self, path: &Path) -> String {
        let current =
            || std::env::current_dir().and_then(std::fs::canonicalize).unwrap_or_default();
        let base = self.checkout().map_or_else(current, Path::to_owned);
        slashed(path.strip_prefix(base).unwrap_or(path))
    }

    /// A name that no other package of the checkout can be laid out to have.
    fn anchored(&self, path: &Path) -> Option<String> {
        Some(format!("./{}", slashed(path.strip_prefix(self.checkout()?).ok()?)))
    }

    /// What waivers may call the package. In a tree no end of its path counts that is shorter than
    /// its name, or `evil/acme/fern` would get the waivers of `acme/fern`.
    pub fn aliases(&self, report: &Report) -> Vec<String> {
        let Some(path) = self
            .package_path(report)
            .filter(|_| !report.errors.is_empty() || !report.warnings.is_empty() || !self.is_tree)
        else {
            return Vec::new();
        };
        let parts: Vec<Component<'_>> = path.components().collect();
        let shortest = if self.is_tree { report.package.split('/').count() } else { 1 };
        (shortest..=parts.len())
            .map(|length| slashed(&PathBuf::from_iter(&parts[parts.len() - length..])))
            .chain(self.anchored(&path))
            .collect()
    }

    /// The alias that holds in `scan` and `bulk` from any folder, and in a checkout also in its clones.
    pub fn lasting_name(&self, report: &Report) -> String {
        let Some(path) = self.package_path(report) else { return report.package.clone() };
        self.anchored(&path).unwrap_or_else(|| slashed(&path))
    }
}

/// The file that makes a folder a package.
pub fn marker_in(folder: &Path) -> Option<PathBuf> {
    let entries = folder.read_dir().ok()?.flatten();
    let markers = entries
        .filter_map(|entry| Some((Kind::marked_by(entry.file_name().to_str())?, entry.path())));
    markers.min().map(|(_, path)| path)
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
