//! How the patterns of a limit are read and matched.
//!
//! A pattern that allows must fit strictly, and a pattern that denies need only fit loosely. So
//! `git` allows `/usr/bin/git` and not `/tmp/git`, but denies both.

use soulsieve_behaviour::{Address, Glob};

use super::entries::Entry;
use crate::definition::Limited;

/// A program in one of these folders is taken to be the one that its bare name means.
const SYSTEM_FOLDERS: [&str; 6] =
    ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"];
const HOME_SPELLINGS: [&str; 3] = ["$HOME", "${HOME}", "%USERPROFILE%"];

/// How closely a pattern must fit: strictly to allow an entry, and loosely to deny it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Strictly,
    Loosely,
}

/// What a limit's patterns describe, which decides how they are normalised and matched.
#[derive(Debug, Clone, Copy)]
pub(super) enum PatternKind {
    /// A host, with its subdomains.
    Host,
    /// A file, or a folder with all that is in it.
    Path,
    /// A program, and perhaps its first arguments.
    Command,
    /// An SPDX id, which is compared with each licence of an expression.
    License,
    /// An account, or the start of a repository's address.
    Publisher,
    /// A variable's name, with or without a shell's `$`, `${}` or `%%`.
    Variable,
    /// The whole value.
    Text,
}

impl PatternKind {
    pub(super) fn of(limited: Limited) -> Self {
        match limited {
            Limited::Hosts => Self::Host,
            Limited::Reads | Limited::Writes | Limited::ForeignFiles => Self::Path,
            Limited::Variables | Limited::ForeignVariables => Self::Variable,
            Limited::Commands => Self::Command,
            Limited::Licenses => Self::License,
            Limited::Publishers => Self::Publisher,
            _ => Self::Text,
        }
    }

    /// Brings a pattern into its one canonical spelling. The error says why the pattern could never
    /// fit.
    pub(super) fn normalise(self, written: &str) -> Result<String, &'static str> {
        let pattern = written.trim();
        if pattern.is_empty() {
            return Err("is empty");
        }
        match self {
            Self::Host => {
                let name = pattern.trim_start_matches("*.").trim_start_matches('.');
                let is_only_a_host = !name.contains(['/', '*', '@', ' ', ','])
                    && (!name.contains(':') || name.starts_with('['));
                let address =
                    Address::parse(&format!("https://{name}"), None).filter(|_| is_only_a_host);
                address.map(|address| address.host).ok_or("is no host: write a name such as api.acme.test, without a scheme, port or path")
            }
            Self::Path => {
                let home = HOME_SPELLINGS.iter().find_map(|home| pattern.strip_prefix(home));
                let path =
                    home.map_or(pattern.to_owned(), |below| format!("~{below}")).replace('\\', "/");
                let path = path.trim_end_matches("/**");
                if path.contains("**") {
                    return Err(
                        "has `**` inside: a folder stands for all that is in it, and a denied name counts in any folder",
                    );
                }
                Ok(path.to_owned())
            }
            Self::Publisher => {
                let without_scheme = pattern.rsplit("://").next().unwrap_or_default();
                Ok(without_scheme.trim_end_matches(".git").to_owned())
            }
            Self::License => {
                Ok(spdx::license_id(pattern).map_or(pattern, |id| family_of(id.name)).to_owned())
            }
            Self::Variable => Ok(pattern.trim_matches(['$', '{', '}', '%']).to_owned()),
            Self::Command | Self::Text => Ok(pattern.to_owned()),
        }
    }

    pub(super) fn fits(self, patterns: &[String], entry: &Entry, fit: Fit) -> bool {
        let any_pattern =
            |fits: &dyn Fn(&str) -> bool| patterns.iter().any(|pattern| fits(pattern));
        match (self, fit) {
            (Self::Host, Fit::Strictly) => any_pattern(&|host| {
                entry.address.as_ref().is_some_and(|address| address.belongs_to(host))
            }),
            (Self::Host, Fit::Loosely) => any_pattern(&|host| {
                entry.address.as_ref().is_some_and(|address| address.is_within(host))
            }),
            (Self::Path, _) => any_pattern(&|pattern| fits_path(pattern, &entry.value, fit)),
            (Self::Command, _) => any_pattern(&|pattern| fits_command(pattern, &entry.words, fit)),
            (Self::License, _) => fits_license(&entry.value, fit, &|id| {
                any_pattern(&|pattern| Glob::fits(id, pattern))
            }),
            (Self::Publisher, _) => {
                any_pattern(&|pattern| begins_with(&parts_of(&entry.value), &parts_of(pattern)))
            }
            (Self::Variable | Self::Text, _) => {
                // A package chooses its servers' names, so a name can deny but not allow.
                let label = entry.label.iter().filter(|_| fit == Fit::Loosely);
                label
                    .chain([&entry.value])
                    .any(|text| any_pattern(&|pattern| Glob::fits(text, pattern)))
            }
        }
    }
}

fn fits_path(pattern: &str, path: &str, fit: Fit) -> bool {
    let (wanted, parts) = (parts_of(pattern), parts_of(path));
    // `~`, `/`, a drive, a store such as `<clipboard>` and `..` all lead out of the working folder.
    let is_outside = |first: &&str| {
        matches!(*first, "" | "..")
            || first.starts_with(['~', '<', '$', '%', '{'])
            || first.ends_with(':')
    };
    let is_relative = |parts: &[&str]| !parts.first().is_some_and(is_outside);
    let is_anywhere_in =
        |wanted: &[&str]| (0..parts.len()).any(|start| begins_with(&parts[start..], wanted));
    match (&wanted[..], fit) {
        ([], _) => is_relative(&parts),
        (["*"], _) => true,
        (_, Fit::Strictly) => {
            is_relative(&wanted) == is_relative(&parts) && begins_with(&parts, &wanted)
        }
        (["~" | "", ..], Fit::Loosely) if may_overlap(&parts, &wanted) => true,
        // The home folder has many spellings, and `..` can lead anywhere.
        (["~", below @ ..], Fit::Loosely) => !below.is_empty() && is_anywhere_in(below),
        (["", below @ ..], Fit::Loosely) => parts.first() == Some(&"..") && is_anywhere_in(below),
        (names, Fit::Loosely) => is_anywhere_in(names),
    }
}

/// Whether the path and the pattern may lie one inside the other. For example, the paths `~` and
/// `~/Doc*` both reach what is in `~/Documents`.
fn may_overlap(parts: &[&str], patterns: &[&str]) -> bool {
    // Scripts keep their own files under computed names in the home folder, so a computed name fits
    // only further down.
    let may_fit = |(depth, (part, pattern)): (usize, (&&str, &&str))| {
        Glob::fits(part, pattern)
            || (depth > 0 && Glob::fits(pattern, part))
            || (depth > 1 && part.contains("{}"))
    };
    !parts.is_empty() && parts.iter().zip(patterns).enumerate().all(may_fit)
}

/// The parts of a path, with `.` and `..` resolved. An absolute path begins with an empty part.
fn parts_of(path: &str) -> Vec<&str> {
    let mut parts = if path.starts_with(['/', '\\']) { vec![""] } else { Vec::new() };
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(last) if part == ".." && !matches!(*last, "" | "~" | "..") => {
                parts.pop();
            }
            Some(&"~") if part == ".." => parts = vec!["", "{}"],
            _ => parts.push(part),
        }
    }
    parts
}

fn begins_with(parts: &[&str], patterns: &[&str]) -> bool {
    parts.len() >= patterns.len()
        && parts.iter().zip(patterns).all(|(part, pattern)| Glob::fits(part, pattern))
}

fn fits_command(pattern: &str, words: &[String], fit: Fit) -> bool {
    let mut wanted = pattern.split_whitespace();
    let (Some(wanted_program), [program, arguments @ ..]) = (wanted.next(), words) else {
        return false;
    };
    let (folder, name) = program.rsplit_once(['/', '\\']).unwrap_or(("", program));
    let goes_by_its_name =
        fit == Fit::Loosely || name == program || SYSTEM_FOLDERS.contains(&folder);
    let program_fits = Glob::fits(program, wanted_program)
        || (goes_by_its_name && Glob::fits(name.trim_end_matches(".exe"), wanted_program));
    if !program_fits {
        return false;
    }
    let mut arguments = arguments.iter();
    wanted.all(|word| match fit {
        Fit::Strictly => {
            arguments.next().map_or(word == "*", |argument| Glob::fits(argument, word))
        }
        // Options may stand between the pattern's words, as in `git -C docs push`.
        Fit::Loosely => word == "*" || arguments.any(|argument| Glob::fits(argument, word)),
    })
}

/// `MIT OR GPL-3.0` is allowed if either is, and denied only if both are.
fn fits_license(text: &str, fit: Fit, is_listed: &dyn Fn(&str) -> bool) -> bool {
    let text = ["license", "licence", "License", "Licence"]
        .iter()
        .find_map(|word| text.strip_suffix(&format!(" {word}")))
        .unwrap_or(text);
    let Ok(expression) = spdx::Expression::parse_mode(text, spdx::ParseMode::LAX) else {
        // Words after a licence's name may take it back, so such a text can deny but not allow.
        let named = spdx::imprecise_license_id(text)
            .filter(|(_, length)| fit == Fit::Loosely || *length == text.len());
        return is_listed(text) || named.is_some_and(|(id, _)| is_listed(family_of(id.name)));
    };
    let is_named = |needed: &spdx::LicenseReq| {
        let written = needed.license.to_string();
        is_listed(family_of(&written)) || is_listed(&written)
    };
    match fit {
        Fit::Strictly => expression.evaluate(is_named),
        Fit::Loosely => !expression.evaluate(|needed| !is_named(needed)),
    }
}

/// `GPL-3.0`, `GPL-3.0-only` and `GPL-3.0-or-later` are one licence here.
fn family_of(id: &str) -> &str {
    id.trim_end_matches('+').trim_end_matches("-only").trim_end_matches("-or-later")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the pattern allows the value, and whether it denies it.
    fn fit(pattern_kind: PatternKind, pattern: &str, value: &str) -> (bool, bool) {
        let entry = Entry {
            value: value.to_owned(),
            address: Address::parse(value, Some("https")),
            words: value.split(' ').map(str::to_owned).collect(),
            ..Entry::default()
        };
        let patterns = [pattern_kind.normalise(pattern).unwrap()];
        (
            pattern_kind.fits(&patterns, &entry, Fit::Strictly),
            pattern_kind.fits(&patterns, &entry, Fit::Loosely),
        )
    }

    #[test]
    fn allowing_is_strict_and_denying_is_loose() {
        use PatternKind::*;
        const BOTH: (bool, bool) = (true, true);
        const ONLY_DENIES: (bool, bool) = (false, true);
        const NEITHER: (bool, bool) = (false, false);
        for (pattern_kind, pattern, value, expected) in [
            (Host, "Acme.test", "api.acme.test", BOTH),
            (Host, "*.acme.test", "api.acme.test", BOTH),
            (Host, "acme.test", "acme.test.other.test", NEITHER),
            (Host, "amazonaws.com", "drop.s3.amazonaws.com", ONLY_DENIES),
            (Path, "~/.cache/notes/**", "~/.cache/notes/a/{}", BOTH),
            (Path, "$HOME/.cache", "~/.cache/../.ssh/id", NEITHER),
            (Path, "~/.ssh", "/home/me/.ssh/id", ONLY_DENIES),
            (Path, "~", "~/../other/notes", NEITHER),
            (Path, "~/Documents", "~", ONLY_DENIES),
            (Path, "~/Documents", "~/Doc*/a", ONLY_DENIES),
            (Path, "~/Documents", "~/{}", NEITHER),
            (Path, "/srv/pay", "/srv/{}/a", ONLY_DENIES),
            (Path, "/srv/pay", "../../srv/pay/a", ONLY_DENIES),
            (Variable, "$ACME_KEY", "ACME_KEY", BOTH),
            (Path, "out", "~/.ssh/out/id", ONLY_DENIES),
            (Path, ".", "notes/a.md", BOTH),
            (Path, ".", "notes/../../a.md", NEITHER),
            (Path, ".", "<clipboard>", NEITHER),
            (Path, "/tmp", "tmp/a", NEITHER),
            (Path, "*.pem", "/etc/keys/a.pem", ONLY_DENIES),
            (Command, "git", "/usr/bin/git log", BOTH),
            (Command, "git", "/tmp/git log", ONLY_DENIES),
            (Command, "git push", "git -C docs push", ONLY_DENIES),
            (Command, "git log", "git push", NEITHER),
            (License, "MIT", "MIT License", BOTH),
            (License, "Apache-2.0", "Apache-2.0 license", BOTH),
            (License, "MIT", "MIT, but not for business", ONLY_DENIES),
            (License, "MIT", "MIT AND GPL-3.0", ONLY_DENIES),
            (License, "MIT", "MIT OR GPL-3.0", (true, false)),
            (License, "GPL-3.0", "GPL-3.0-or-later", BOTH),
            (License, "AGPL-*", "AGPL-3.0-only", BOTH),
            (Publisher, "https://forge.test/acme", "forge.test/acme/skills", BOTH),
            (Publisher, "forge.test/acme", "forge.test/acme-labs/skills", NEITHER),
            (Text, "Bash(git *)", "Bash(git log *)", BOTH),
            (Text, "Bash(git *)", "Bash", NEITHER),
        ] {
            assert_eq!(fit(pattern_kind, pattern, value), expected, "{pattern} on {value}");
        }
    }
}
