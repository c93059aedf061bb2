//! Paths inside a package, which always have `/` between their parts.

/// Resolves `.` and `..` without looking at any file. A `..` at the package's root stays there.
pub fn normalise_path(path: &str) -> String {
    let mut parts = Vec::new();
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
