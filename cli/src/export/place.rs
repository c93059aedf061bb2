//! Files as CI systems want them named.

use std::path::{Component, Path, PathBuf};

use soulsieve_engine::{Finding, Occurrence, Origin, Report, marker_in};

/// The file of the repository that a CI system attaches a finding to.
#[derive(Clone)]
pub struct Place {
    /// The path from the top of the repository, with `/` as its separator.
    pub path: String,
    /// False if `path` only stands in for the finding's file, so that the finding's lines do not
    /// apply.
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
            // The finding is about the whole package, or about a file inside an archive.
            _ => None,
        };
        let exact = exact.map(|path| resolve_parent_dirs(&path));
        let archive =
            exact.iter().flat_map(|path| path.ancestors().skip(1)).find(|path| path.is_file());
        let archive = archive.map(Path::to_owned);
        let is_exact = exact.is_some() && archive.is_none();
        let path = archive.or(exact).or_else(|| marker_in(&package)).unwrap_or(package);
        Self { path: origin.relative(&path), is_exact }
    }

    /// An occurrence's message, with its own file and line if this place cannot show them.
    pub fn message(&self, finding: &Finding, occurrence: &Occurrence<'_>) -> String {
        let line =
            occurrence.location.map(|location| format!(":{}", location.line)).unwrap_or_default();
        match &finding.file {
            Some(file) if !self.is_exact => format!("{file}{line}: {}", occurrence.message),
            _ => occurrence.message.to_owned(),
        }
    }
}

/// Resolves each `..` in `path`. A file that a package refers to is named relative to that package,
/// as in `../../scripts/a.py`.
fn resolve_parent_dirs(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !resolved.pop() {
            resolved.push(part);
        }
    }
    resolved
}
