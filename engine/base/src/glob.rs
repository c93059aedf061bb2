//! Patterns for the paths and names that facts and hosts are about.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wildcard::WildcardBuilder;

/// The end of a path, or a name, in any letter case. `*` stands for any text within one part. With
/// a `/` at its end it means a folder and everything in it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Glob(String);

impl std::fmt::Display for Glob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl Glob {
    /// Whether one part of a path fits one part of a pattern.
    pub fn fits(part: &str, pattern: &str) -> bool {
        if !pattern.contains('*') {
            return part.eq_ignore_ascii_case(pattern);
        }
        let star_only =
            WildcardBuilder::new(pattern.as_bytes()).without_one_metasymbol().without_escape();
        let wildcard = star_only.case_insensitive(true).build();
        wildcard.is_ok_and(|wildcard| wildcard.is_match(part.as_bytes()))
    }

    /// The last part of the pattern, or `None` if that part has a wildcard.
    pub fn last_name(&self) -> Option<&str> {
        self.0.trim_end_matches('/').rsplit('/').next().filter(|name| !name.contains('*'))
    }

    /// Whether a path or a name ends with the pattern, or lies in the folder that the pattern
    /// names.
    pub fn matches(&self, value: &str) -> bool {
        let value = value.trim_end_matches(['/', '\\']);
        let Some(folder) = self.0.strip_suffix('/') else { return ends_with(value, &self.0) };
        let separators =
            (0..value.len()).filter(|&at| matches!(value.as_bytes()[at], b'/' | b'\\'));
        separators.chain([value.len()]).any(|end| ends_with(&value[..end], folder))
    }
}

fn ends_with(path: &str, pattern: &str) -> bool {
    // Most patterns fail at the last letter.
    if let (Some(wanted), Some(last)) = (pattern.bytes().last(), path.bytes().last())
        && !matches!((wanted, last), (b'*', _) | (_, b'/' | b'\\'))
        && !wanted.eq_ignore_ascii_case(&last)
    {
        return false;
    }
    let mut parts = path.rsplit(['/', '\\']).filter(|part| !part.is_empty());
    pattern.rsplit('/').all(|wanted| parts.next().is_some_and(|part| Glob::fits(part, wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_whole_parts_at_the_end() {
        for (pattern, value, expected) in [
            (".ssh/id_*", "~/.ssh/id_rsa", true),
            (".ssh/", r"C:\Users\me\.SSH\keys\a", true),
            (".ssh/", "~/.ssh", true),
            (".ssh/", "~/my.ssh/a", false),
            (".env", "~/.env/bin", false),
            ("*secret*key*", "AWS_SECRET_ACCESS_KEY", true),
            ("a*a", "a", false),
        ] {
            assert_eq!(Glob(pattern.into()).matches(value), expected, "{pattern} {value}");
        }
    }
}
