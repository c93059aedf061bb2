//! How a package uses a link or a file. A download that the reader is sent to ties a package to
//! others far more than a link in a licence does.

use std::collections::BTreeSet;

use soulsieve_base::is_in_a_dependency;
use soulsieve_package::{File, Package, Role};
use soulsieve_scanner::{Link, Report, Scanner, Secrets};
use soulsieve_text::line_around;

const PROGRAM_ENDINGS: [&str; 16] = [
    ".zip", ".7z", ".rar", ".gz", ".tgz", ".exe", ".msi", ".dmg", ".pkg", ".deb", ".apk", ".jar",
    ".bin", ".sh", ".ps1", ".bat",
];
const WORDS_OF_FETCHING: [&str; 15] = [
    "download", "install", "setup", "set up", "fetch", "get it", "get the", "need the", "required",
    "wget", "| sh", "|sh", "| bash", "|bash", "下载",
];
/// How far from a link, in bytes, such a word still speaks of it.
const REACH: usize = 120;
/// The names of files that any package may have, without their endings.
const INCIDENTAL_NAMES: [&str; 8] = [
    "license",
    "licence",
    "license-mit",
    "license-apache",
    "copying",
    "notice",
    "gitignore",
    "gitattributes",
];
const LOCK_FILE_ENDINGS: [&str; 3] = [".lock", "-lock.json", "-lock.yaml"];

/// How a package uses a link or a file, from the weakest tie to the strongest. Databases hold these
/// numbers, so they never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// It stands in a licence, a lock file or other data.
    Incidental = 0,
    /// The package only names or has it.
    Mention = 1,
    /// The package's code contacts it.
    Contact = 2,
    /// The reader is sent to it for something to run.
    Download = 3,
}

impl Usage {
    pub(crate) fn from_stored(number: u8) -> Self {
        match number {
            0 => Self::Incidental,
            2 => Self::Contact,
            3 => Self::Download,
            _ => Self::Mention,
        }
    }

    fn of(link: &Link, file: &File) -> Self {
        let text = file.raw();
        let path = text[link.span.clone()]
            .split_once('/')
            .map_or("", |(_, path)| path)
            .to_ascii_lowercase();
        let is_a_program = PROGRAM_ENDINGS.iter().any(|ending| path.ends_with(ending));
        let is_said_to_be_fetched = || {
            let line = text[line_around(text, &link.span, REACH)].to_ascii_lowercase();
            WORDS_OF_FETCHING.iter().any(|word| line.contains(word))
        };
        if is_a_program || is_said_to_be_fetched() { Self::Download } else { Self::Mention }
    }

    /// A file that any package may gain, such as a licence or a lock file, is incidental.
    pub(crate) fn of_file(file: &File) -> Self {
        let name = file.name().to_ascii_lowercase();
        let is_incidental = LOCK_FILE_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || name
                .split('.')
                .find(|part| !part.is_empty())
                .is_some_and(|stem| INCIDENTAL_NAMES.contains(&stem))
            || is_in_a_dependency(&file.path);
        if is_incidental { Self::Incidental } else { Self::Mention }
    }
}

/// Each link in a package's files, without its secrets.
pub(crate) fn links_of(
    package: &Package,
    secrets: &Secrets,
) -> impl Iterator<Item = (Link, Usage)> {
    let files = package.files.iter().filter(|file| file.is_read());
    files.flat_map(move |file| {
        // Links in data are incidental, because the hosts that settings contact are in the
        // behaviour.
        let is_incidental = file.role == Role::Data || Usage::of_file(file) == Usage::Incidental;
        Link::all_in(file.raw()).filter_map(move |link| {
            let usage = if is_incidental { Usage::Incidental } else { Usage::of(&link, file) };
            Some((link.without_secrets(secrets)?, usage))
        })
    })
}

/// The public hosts that a package's files link to. `report` is the scanner's report on it.
pub fn hosts_linked_by(package: &Package, report: &Report, scanner: &Scanner) -> BTreeSet<String> {
    let secrets =
        report.private.secrets.clone().unwrap_or_else(|| scanner.masker.secrets_of(package));
    links_of(package, &secrets).map(|(link, _)| link.host).collect()
}
