//! Package URLs, by which other tools know a dependency.

use std::fmt;
use std::str::FromStr;

use packageurl::PackageUrl;

use crate::version::admits;
use crate::{Ecosystem, Source, Spec, Version};

/// A package URL, such as `pkg:npm/lodash@4.17.21`.
#[derive(Debug, Clone)]
pub struct Purl(PackageUrl<'static>);

impl Purl {
    /// The package URL of a spec. Returns `None` for a name that no package URL can hold.
    pub fn of(spec: &Spec) -> Option<Self> {
        let (kind, path) = match spec.ecosystem {
            Ecosystem::Pypi => ("pypi", spec.key()),
            // These have no type of their own.
            own @ (Ecosystem::System | Ecosystem::Skill) => {
                ("generic", format!("{}/{}", own.name(), spec.name))
            }
            other => (other.name(), spec.name.clone()),
        };
        let (namespace, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let mut purl = PackageUrl::new(kind, name.to_owned()).ok()?;
        if !namespace.is_empty() {
            purl.with_namespace(namespace.to_owned()).ok()?;
        }
        if let Some(version) = &spec.version {
            purl.with_version(version.clone()).ok()?;
        }
        let qualifier = match &spec.source {
            Source::Url(url) => Some(("download_url", url)),
            Source::Git(url) => Some(("vcs_url", url)),
            // Most lock files name the usual registry, and other tools know a package only without
            // it.
            Source::Registry | Source::OtherRegistry(_) | Source::Path(_) => None,
        };
        if let Some((key, url)) = qualifier {
            purl.add_qualifier(key, url.clone()).ok()?;
        }
        Some(Self(purl))
    }

    /// Whether both URLs name the same package, and an install of `other`, within `range`, may get
    /// this URL's version. A URL without a version covers every version.
    pub fn covers(&self, Self(other): &Self, range: Option<&str>) -> bool {
        let known = Ecosystem::IN_OSV.into_iter().find(|(known, _)| known.name() == other.ty());
        let ecosystem = known.map_or(Ecosystem::System, |(ecosystem, _)| ecosystem);
        let is_same = |a, b| {
            a == b
                || Version::parse(ecosystem, a)
                    .is_some_and(|a| Some(a) == Version::parse(ecosystem, b))
        };
        let may_get = |wanted| match other.version() {
            Some(version) => is_same(version, wanted),
            None => admits(ecosystem, range, wanted),
        };
        (self.0.ty(), self.0.namespace()) == (other.ty(), other.namespace())
            && ecosystem.normalise(self.0.name()) == ecosystem.normalise(other.name())
            && self.0.version().is_none_or(may_get)
    }
}

impl FromStr for Purl {
    type Err = packageurl::Error;

    /// People leave the `@` of a scope unescaped.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.replacen("/@", "/%40", 1).parse().map(Self)
    }
}

impl fmt::Display for Purl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
