//! npm's specs, which Yarn, pnpm and Bun share.

use super::{LONGEST_SPEC, Source, Spec};
use crate::Ecosystem::Npm;

const FORGES: [(&str, &str); 4] = [
    ("github:", "github.com"),
    ("gitlab:", "gitlab.com"),
    ("bitbucket:", "bitbucket.org"),
    ("gist:", "gist.github.com"),
];
const PATH_MARKS: [&str; 7] = ["file:", "link:", "workspace:", "portal:", ".", "/", "~/"];

impl Spec {
    /// An entry of `dependencies`.
    pub(crate) fn of_npm(name: &str, wanted: &str) -> Option<Self> {
        let spec = Self::named(Npm, name).filter(|_| wanted.len() <= LONGEST_SPEC)?;
        let wanted = wanted.trim();
        Some(match wanted.strip_prefix("npm:").map(split_name) {
            // Yarn puts `npm:` before every range.
            Some((range, ""))
                if nodejs_semver::Range::parse(range).is_ok()
                    && !range.starts_with(char::is_alphabetic) =>
            {
                spec.with_version(range)
            }
            Some((real, range)) => Self {
                alias: (real != name).then_some(spec.name),
                ..Self::named(Npm, real)?.with_version(range)
            },
            None => match source_of(wanted) {
                Some(source) => {
                    Self { version: version_in(wanted, name), ..spec }.with_source(source)
                }
                None => spec.with_version(wanted),
            },
        })
    }

    /// `name@range`, as commands and lock files have it.
    pub(crate) fn of_npm_word(word: &str) -> Option<Self> {
        match split_name(word) {
            (name, _) if !name.starts_with('@') && name.contains(['/', ':']) => {
                let source = source_of(word)?;
                Self::at(Npm, source.url()?).map(|spec| spec.with_source(source))
            }
            (name, wanted) => Self::of_npm(name, wanted),
        }
    }

    /// Sets the source from the address that a lock file has resolved. A registry serves a package
    /// under its name and version, so any other address may hold anything.
    pub(crate) fn resolved_to(self, address: &str) -> Self {
        let Self { name, version, .. } = &self;
        let decoded = address.replace("%2f", "/").replace("%2F", "/").replace("%40", "@");
        let layouts =
            [format!("/{name}/-/"), format!("/{name}/download/"), format!("/download/{name}/")];
        let source = match layouts.iter().find_map(|layout| decoded.split_once(layout)) {
            Some((registry, file)) if is_registry_file(registry, file, version.as_deref()) => {
                Some(Source::OtherRegistry(registry.to_owned()))
            }
            _ => source_of(address),
        };
        self.with_source_if_any(source)
    }
}

/// Whether an address really leads to this version of a package. `registry` and `file` are the
/// parts of the address before and after the package's name.
fn is_registry_file(registry: &str, file: &str, version: Option<&str>) -> bool {
    let is_of_another_scope = registry.rsplit('/').next().is_some_and(|part| part.starts_with('@'));
    !is_of_another_scope
        && !registry.contains(['?', '#'])
        && !file.contains("..")
        && version.is_some_and(|version| file.contains(version))
}

/// The version of a tarball that lies where a registry keeps the package of this name.
fn version_in(address: &str, name: &str) -> Option<String> {
    let (_, file) = address.split_once(&format!("/{name}/-/{}-", name.rsplit('/').next()?))?;
    file.strip_suffix(".tgz").map(str::to_owned)
}

fn split_name(word: &str) -> (&str, &str) {
    let at = word.match_indices('@').find(|(at, _)| *at > 0);
    at.map_or((word, ""), |(at, _)| (&word[..at], &word[at + 1..]))
}

fn source_of(wanted: &str) -> Option<Source> {
    let at_forge = |(mark, host): &(&str, &str)| {
        Some(format!("https://{host}/{}", wanted.strip_prefix(mark)?))
    };
    let is_shorthand = wanted.contains('/') && !wanted.contains([':', ' ', '@']);
    if let Some(source) = Source::at(wanted) {
        Some(source)
    } else if PATH_MARKS.iter().any(|mark| wanted.starts_with(mark)) {
        Some(Source::Path(wanted.to_owned()))
    } else if is_shorthand {
        Some(Source::Git(format!("https://github.com/{wanted}")))
    } else {
        FORGES.iter().find_map(at_forge).map(Source::Git)
    }
}
