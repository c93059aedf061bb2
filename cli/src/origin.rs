//! Where scanned packages lie on disk, which reports do not say.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use soulsieve_engine::{Finding, Kind, Occurrence, Report};

pub struct Origin {
    /// Absent for JSON lines.
    root: Option<PathBuf>,
    /// Whether packages are named by their paths below the root. If not, the root is the package.
    is_tree: bool,
    checkout: OnceLock<Option<PathBuf>>,
}

/// A file as CI systems want it named.
pub struct Place {
    /// Relative to the repository, with `/`.
    pub path: String,
    /// False where `path` stands in for the finding's file, so that its lines do not apply.
    pub is_exact: bool,
}

impl Place {
    /// An occurrence's message, with its own file and line if this place cannot show them.
    pub fn message(&self, finding: &Finding, one: &Occurrence<'_>) -> String {
        let line = one.location.map(|at| format!(":{}", at.line)).unwrap_or_default();
        let inner = finding.file.as_ref().filter(|_| !self.is_exact);
        inner.map_or(one.message.to_owned(), |file| format!("{file}{line}: {}", one.message))
    }
}

impl Origin {
    pub fn of_package(path: &Path) -> Self {
        Self { root: path.canonicalize().ok(), is_tree: false, checkout: OnceLock::new() }
    }

    pub fn of_input(input: &Path) -> Self {
        Self {
            root: input.canonicalize().ok().filter(|root| root.is_dir()),
            is_tree: true,
            checkout: OnceLock::new(),
        }
    }

    fn package_path(&self, report: &Report) -> Option<PathBuf> {
        let root = self.root.as_ref()?;
        Some(if self.is_tree && report.package != "." {
            root.join(&report.package)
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
    fn relative(&self, path: &Path) -> String {
        let current =
            || std::env::current_dir().and_then(std::fs::canonicalize).unwrap_or_default();
        let base = self.checkout().map_or_else(current, Path::to_owned);
        slashed(path.strip_prefix(base).unwrap_or(path))
    }

    /// A name that no other package of the checkout can be laid out to have.
    fn anchored(&self, path: &Path) -> Option<String> {
        Some(format!("./{}", slashed(path.strip_prefix(self.checkout()?).ok()?)))
    }

    pub fn place(&self, report: &Report, file: Option<&str>) -> Place {
        let Some(package) = self.package_path(report) else {
            let path =
                file.map_or(report.package.clone(), |file| format!("{}/{file}", report.package));
            return Place { path, is_exact: file.is_some() };
        };
        let is_soul_md = self.is_tree && report.package.to_ascii_lowercase().ends_with(".soul.md");
        let exact = file.and_then(|file| match package.is_dir() {
            true => Some(package.join(file)),
            false if is_soul_md => Some(package.with_file_name(file)),
            // Anything else is inside an archive.
            false => package.ends_with(file).then(|| package.clone()),
        });
        Place {
            is_exact: exact.is_some(),
            path: self.relative(&exact.or_else(|| marker_in(&package)).unwrap_or(package.clone())),
        }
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

    /// The alias that holds in both `scan` and `bulk`, and in another clone.
    pub fn lasting_name(&self, report: &Report) -> String {
        let Some(path) = self.package_path(report) else { return report.package.clone() };
        let from_here =
            Some(self.relative(&path)).filter(|name| !name.is_empty() && !name.starts_with('/'));
        let aliases = self.aliases(report);
        self.anchored(&path)
            .or(from_here.filter(|name| aliases.contains(name)))
            .or(aliases.into_iter().next())
            .unwrap_or(report.package.clone())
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
