//! Who published a package, and when.

use std::str::FromStr;

use crate::Case;

const PLACEHOLDER: &str = "{publisher}";
/// Folders that sort packages by kind, and not by publisher.
const CATEGORY_FOLDERS: [&str; 6] =
    ["skills", "souls", "plugins", "agents", "packages", "personas"];

/// The start of packages' names, such as `skills/{publisher}/*`.
#[derive(Debug, Clone)]
pub struct PublisherPattern(Vec<String>);

impl FromStr for PublisherPattern {
    type Err = &'static str;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        if pattern.matches(PLACEHOLDER).count() != 1 {
            return Err("expected a path with one {publisher}, such as skills/{publisher}/*");
        }
        let parts = pattern.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        Ok(Self(parts.map(String::from).collect()))
    }
}

impl std::fmt::Display for PublisherPattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.join("/"))
    }
}

impl PublisherPattern {
    /// The publisher in a package's name, if the name fits the pattern.
    pub fn publisher_in<'a>(&self, package: &'a str) -> Option<&'a str> {
        let mut parts = package.split('/');
        let mut publisher = None;
        for wanted in &self.0 {
            let part = parts.next()?;
            match wanted.split_once(PLACEHOLDER) {
                Some((before, after)) => {
                    let rest = part.strip_prefix(before)?;
                    publisher = Some(match after.strip_suffix('*') {
                        Some(separator) if !separator.is_empty() => rest.split_once(separator)?.0,
                        Some(_) => rest,
                        None => rest.strip_suffix(after)?,
                    });
                }
                None if wanted == "*" || wanted == part => {}
                None => return None,
            }
        }
        publisher
    }
}

/// What the operator says of where publishers and dates come from.
#[derive(Debug, Clone, Copy)]
pub struct Provenance<'a> {
    pub pattern: Option<&'a PublisherPattern>,
    /// Whether the dates in a package's own files count. A package that may write its own date can
    /// pose as the original of what it copied.
    pub trusts_dates_in_packages: bool,
}

impl Provenance<'_> {
    /// Fills in a case's publisher and date.
    pub(crate) fn complete(self, case: &mut Case) {
        case.publisher = publisher_of(case, self.pattern);
        if self.trusts_dates_in_packages
            && let Some(features) = &case.features
        {
            case.published = case.published.or(features.published);
        }
    }
}

/// A package's own files are asked last, since a copy brings its original's files along.
fn publisher_of(case: &Case, pattern: Option<&PublisherPattern>) -> Option<String> {
    let folder = case.package.rsplit('/').nth(1).filter(|folder| {
        pattern.is_none()
            && !folder.starts_with('.')
            && !CATEGORY_FOLDERS.iter().any(|category| folder.ends_with(category))
    });
    let by_pattern = pattern.and_then(|pattern| pattern.publisher_in(&case.package));
    let claimed = case.features.as_ref().and_then(|features| features.owner.as_deref());
    by_pattern.or(case.publisher.as_deref()).or(folder).or(claimed).map(String::from)
}

/// Parses a date, a time in RFC 3339, or seconds or milliseconds since 1970, into milliseconds
/// since 1970.
pub(crate) fn milliseconds(written: &str) -> Option<i64> {
    const FIRST_IN_MILLISECONDS: i64 = 100_000_000_000;
    if let Ok(number) = written.parse::<i64>() {
        return Some(if number < FIRST_IN_MILLISECONDS {
            number.saturating_mul(1_000)
        } else {
            number
        });
    }
    let time = written.parse::<jiff::Timestamp>().or_else(|_| format!("{written}T00:00Z").parse());
    time.ok().map(jiff::Timestamp::as_millisecond)
}
