//! Files as CI systems want them named.

use std::path::{Component, Path, PathBuf};

use soulsieve_engine::Origin;
use soulsieve_engine::marker_in;
use soulsieve_engine::{Finding, Occurrence, Report};

#[derive(Clone)]
pub struct Place {
    /// Relative to the repository, with `/`.
    pub path: String,
    /// False where `path` stands in for the finding's file, so that its lines do not apply.
    pub is_exact: bool,
}

impl Place {
    pub fn of(origin: &Origin, report: &Report, file: Option<&str>) -> Self {
        let Some(package) = origin.path_of(&report.package) else {
            let path =
                file.map_or(report.package.clone(), |file| format!("{}/{file}", report.package));
            return Self { path, is_exact: file.is_some() };
        };
        let is_soul_md =
            origin.is_tree() && report.package.to_ascii_lowercase().ends_with(".soul.md");
        let exact = match file {
            Some(file) if package.is_dir() => Some(package.join(file)),
            Some(file) if is_soul_md => Some(package.with_file_name(file)),
            Some(file) if package.ends_with(file) => Some(package.clone()),
            // The whole package, or a file inside an archive.
            _ => None,
        };
        let exact = exact.map(|path| without_parents(&path));
        let archive =
            exact.iter().flat_map(|path| path.ancestors().skip(1)).find(|path| path.is_file());
        let archive = archive.map(Path::to_owned);
        let is_exact = exact.is_some() && archive.is_none();
        let path = archive.or(exact).or_else(|| marker_in(&package)).unwrap_or(package);
        Self { path: origin.relative(&path), is_exact }
    }

    /// An occurrence's message, with its own file and line if this place cannot show them.
    pub fn message(&self, finding: &Finding, one: &Occurrence<'_>) -> String {
        let line = one.location.map(|at| format!(":{}", at.line)).unwrap_or_default();
        let inner = finding.file.as_ref().filter(|_| !self.is_exact);
        inner.map_or(one.message.to_owned(), |file| format!("{file}{line}: {}", one.message))
    }
}

/// A file that a package refers to is named from that package, as in `../../scripts/a.py`.
fn without_parents(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !plain.pop() {
            plain.push(part);
        }
    }
    plain
}
