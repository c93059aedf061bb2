//! Paths inside a package, which always have `/` between their parts.

/// Joins `path` to `folder`, and resolves its `.` and `..` without looking at any file. `folder` is
/// kept as it is, since one outside the package begins with `..`.
pub fn resolve_path(folder: &str, path: &str) -> String {
    let mut parts: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop();
            }
            name => parts.push(name),
        }
    }
    parts.join("/")
}

/// Whether the file at `path` belongs to a library that a package manager installed.
pub fn is_in_a_dependency(path: &str) -> bool {
    path.split('/').any(|folder| folder == "node_modules")
}
