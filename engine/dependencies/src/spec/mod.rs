//! One wanted package, as manifests and commands write it.

mod npm;
mod python;

use crate::Ecosystem;

/// npm's limit, and the longest of any ecosystem.
const LONGEST_NAME: usize = 214;
/// The parsers are not made for longer texts, and no real spec comes near.
const LONGEST_SPEC: usize = 2_000;
const ARCHIVE_ENDINGS: [&str; 7] = [".tgz", ".tar.gz", ".tar", ".tar.bz2", ".zip", ".whl", ".gem"];
/// An operand with one of these endings is a local file. `.py` is missing, since `discord.py` is a
/// package.
const FILE_ENDINGS: [&str; 7] = [".txt", ".toml", ".deb", ".rpm", ".apk", ".md", ".sh"];
const COMMIT_DIGITS: usize = 40;

/// A package's name with a version, a range or an address.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Spec {
    pub ecosystem: Ecosystem,
    /// The name of the package itself, as written. For an address without a name, this is the
    /// address's last part.
    pub name: String,
    /// The name under which it is installed, if that is another.
    pub alias: Option<String>,
    pub version: Option<String>,
    pub range: Option<String>,
    pub source: Source,
    /// A hash fixes its content.
    pub has_hash: bool,
}

/// Where a package is fetched from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Source {
    /// The registry that the user has configured.
    Registry,
    OtherRegistry(String),
    Url(String),
    Git(String),
    Path(String),
}

impl Source {
    /// The source that an address names. Returns `None` for a text that is no address.
    pub(crate) fn at(address: &str) -> Option<Self> {
        if address.starts_with("git@") {
            return Some(Self::Git(address.to_owned()));
        }
        let (scheme, rest) = address.split_once("://").unwrap_or_default();
        let path = rest.split(['#', '?']).next().unwrap_or_default();
        let is_a_repository =
            !is_an_archive(path) && (path.ends_with(".git") || path.starts_with("github.com/"));
        Some(match scheme {
            "file" | "git+file" => Self::Path(rest.to_owned()),
            "http" | "https" | "ftp" if !is_a_repository => Self::Url(address.to_owned()),
            "http" | "https" | "git" | "ssh" => Self::Git(address.to_owned()),
            _ if scheme.starts_with("git+") && !scheme.contains(' ') => {
                Self::Git(address.to_owned())
            }
            _ => return None,
        })
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Registry | Self::OtherRegistry(_) => "registry",
            Self::Url(_) => "url",
            Self::Git(_) => "git",
            Self::Path(_) => "path",
        }
    }

    pub fn is_a_registry(&self) -> bool {
        matches!(self, Self::Registry | Self::OtherRegistry(_))
    }

    pub fn url(&self) -> Option<&str> {
        match self {
            Self::OtherRegistry(url) | Self::Url(url) | Self::Git(url) => {
                Some(url.trim_start_matches("git+"))
            }
            Self::Registry | Self::Path(_) => None,
        }
    }

    pub fn text_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::OtherRegistry(text) | Self::Url(text) | Self::Git(text) | Self::Path(text) => {
                Some(text)
            }
            Self::Registry => None,
        }
    }
}

impl Spec {
    /// Any version of a package from the usual registry. Returns `None` for a text that cannot be a
    /// name.
    pub(crate) fn named(ecosystem: Ecosystem, name: &str) -> Option<Self> {
        let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || "-_./@+~:".contains(c);
        let is_a_name = name.len() <= LONGEST_NAME
            && name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '@')
            && name.ends_with(|c: char| c.is_ascii_alphanumeric() || "+_".contains(c))
            && name.chars().all(is_in_a_name);
        is_a_name.then(|| Self {
            ecosystem,
            name: name.to_owned(),
            alias: None,
            version: None,
            range: None,
            source: Source::Registry,
            has_hash: false,
        })
    }

    /// Reads a word of a command line. Returns `None` for a local file, and for a word that is not
    /// constant.
    pub(crate) fn of_word(ecosystem: Ecosystem, word: &str) -> Option<Self> {
        let is_local_file = word.starts_with(['.', '/', '~'])
            || !word.contains("://")
                && (is_an_archive(word) || FILE_ENDINGS.iter().any(|end| word.ends_with(end)));
        if is_local_file || word.len() > LONGEST_SPEC {
            return None;
        }
        let split_at_version = |marks: &[char]| {
            let (name, version) = word.split_once(marks).unwrap_or((word, ""));
            Some(Self::named(ecosystem, name)?.with_version(version.trim_start_matches('=')))
        };
        match ecosystem {
            Ecosystem::Pypi => Self::of_python_word(word),
            Ecosystem::Npm if word.starts_with("http") && Source::at(word).is_some() => {
                Self::of_npm(&Self::at(ecosystem, word)?.name, word)
            }
            _ if Source::at(word).is_some() => Self::at(ecosystem, word),
            // OpenClaw's plugins come from ClawHub or from npm.
            Ecosystem::Npm => match word.strip_prefix("clawhub:") {
                Some(name) => Self::of_word(Ecosystem::Skill, name),
                None => Self::of_npm_word(word.strip_prefix("npm:").unwrap_or(word)),
            },
            Ecosystem::Docker => Self::of_image(word),
            // A formula's `@` is part of its name, and a plugin's names its marketplace.
            Ecosystem::Brew => Self::named(ecosystem, word),
            Ecosystem::Skill
                if !word.contains('@') || !word.ends_with(|c: char| c.is_ascii_digit()) =>
            {
                Self::named(ecosystem, word.trim_end_matches("@latest"))
            }
            Ecosystem::Golang if !word.contains('/') => None,
            Ecosystem::Golang => {
                let (path, version) = word.split_once('@').unwrap_or((word, ""));
                Some(Self::named(ecosystem, path.trim_end_matches("/..."))?.with_version(version))
            }
            Ecosystem::Skill | Ecosystem::Cargo => {
                let (name, version) = word.rsplit_once('@').unwrap_or((word, ""));
                Some(Self::named(ecosystem, name)?.with_version(version))
            }
            Ecosystem::Gem => split_at_version(&[':']),
            Ecosystem::Conda | Ecosystem::System => split_at_version(&['=', '@']),
        }
    }

    /// A package that is known only by its address.
    pub(crate) fn at(ecosystem: Ecosystem, address: &str) -> Option<Self> {
        let source = Source::at(address).filter(|_| address.contains(['.', '[']))?;
        let path = address.split(['#', '?']).next()?.trim_end_matches('/');
        let path = path.split("/archive/").next()?;
        let last = path.rsplit(['/', ':']).next()?.split('@').next()?;
        let stem = ARCHIVE_ENDINGS.iter().chain(&[".git"]).find_map(|end| last.strip_suffix(end));
        let stem = stem.unwrap_or(last);
        let mut hyphens = stem.match_indices('-').map(|(at, _)| at);
        let version_at =
            hyphens.find(|at| stem[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
        let name = &stem[..version_at.filter(|_| is_an_archive(last)).unwrap_or(stem.len())];
        // The source must be reported even if the address gives no valid name.
        let named = Self::named(ecosystem, name).or_else(|| Self::named(ecosystem, "unnamed"))?;
        Some(named.with_source(source))
    }

    /// `name:tag@digest`. A tag can be moved, so only a digest pins an image.
    pub(crate) fn of_image(image: &str) -> Option<Self> {
        let (tagged, digest) = image.split_once('@').unwrap_or((image, ""));
        let (name, tag) =
            tagged.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((tagged, ""));
        let mut spec = Self::named(Ecosystem::Docker, name)?;
        spec.has_hash = !digest.is_empty();
        spec = spec.with_version(if digest.is_empty() { tag } else { digest });
        Some(spec)
    }

    /// Sets the version if the text is an exact version, and otherwise the range.
    pub(crate) fn with_version(mut self, wanted: &str) -> Self {
        let wanted = wanted.trim();
        let numbers = wanted.trim_start_matches(['=', 'v']);
        let is_exact = match self.ecosystem {
            Ecosystem::Docker => true,
            Ecosystem::Npm | Ecosystem::Cargo | Ecosystem::Golang => {
                semver::Version::parse(numbers).is_ok()
            }
            _ => {
                numbers.starts_with(|c: char| c.is_ascii_digit())
                    && !numbers.contains(['*', ',', ' '])
            }
        };
        let keeps_prefix = matches!(self.ecosystem, Ecosystem::Golang | Ecosystem::Docker);
        let text = if is_exact && !keeps_prefix { numbers } else { wanted };
        // `{}` stands for a part of a command that is not constant, and so allows any version too.
        let allows_any = matches!(text, "" | "*" | "latest") || text.contains("{}");
        let text = (!allows_any).then(|| text.to_owned());
        if is_exact {
            self.version = text;
        } else {
            self.range = text;
        }
        self
    }

    pub(crate) fn with_source(mut self, source: Source) -> Self {
        self.has_hash |= matches!(&source, Source::Url(url) if url.contains("#sha256="));
        Self { source, ..self }
    }

    pub(crate) fn with_source_if_any(self, source: Option<Source>) -> Self {
        match source {
            Some(source) => self.with_source(source),
            None => self,
        }
    }

    /// The package's own name, in its canonical spelling.
    pub fn key(&self) -> String {
        self.ecosystem.normalise(&self.name)
    }

    /// The name under which the package is installed, in its canonical spelling.
    pub fn own_key(&self) -> String {
        self.ecosystem.normalise(self.alias.as_ref().unwrap_or(&self.name))
    }

    /// Whether every install gets the same content.
    pub fn is_pinned(&self) -> bool {
        match &self.source {
            Source::Git(url) => url.split(['#', '@', '=', '&']).any(is_a_commit),
            Source::Url(_) => self.has_hash,
            Source::Path(_) => false,
            _ if self.ecosystem == Ecosystem::Docker => self.has_hash,
            _ => self.version.is_some(),
        }
    }
}

pub(crate) fn is_a_commit(word: &str) -> bool {
    word.len() == COMMIT_DIGITS && word.chars().all(|c| c.is_ascii_hexdigit())
}

fn is_an_archive(path: &str) -> bool {
    ARCHIVE_ENDINGS.iter().any(|end| path.ends_with(end))
}
