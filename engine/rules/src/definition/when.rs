//! A rule's `when`: the packages, files and payloads that it applies to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_base::Glob;
use soulsieve_package::hosts::SettingKind;
use soulsieve_package::{File, FileId, Kind, Role, Subject};
use soulsieve_text::Encoding;
use soulsieve_text::format::{fence, frontmatter};

/// Every condition that is given must hold, through any one of its values.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct When {
    /// The kind of package.
    pub kind: Vec<Kind>,
    /// The manifest has this field.
    pub field: Vec<String>,
    /// The file's path in the package, in any letter case. Each part may hold one `*`, and a final `/**` takes all below.
    pub path: Vec<String>,
    /// The file's name, in any folder and letter case.
    pub name: Vec<String>,
    /// The file's extension, without the dot.
    pub extension: Vec<String>,
    /// What the file is for.
    pub role: Vec<Role>,
    /// What the file holds: `text`, `garbled`, `binary`, `document`, `passed-over` or `unread`.
    pub content: Vec<String>,
    /// The file is Markdown with frontmatter.
    pub frontmatter: bool,
    /// The file is Markdown with a code fence of this name. Field checks read the JSON in it.
    pub fence: Option<String>,
    /// The file's path repeats, differs from another only in case, or leaves the package.
    pub bad_path: bool,
    /// For scripts and field checks: the file has a host's setting that does this.
    pub setting: Vec<SettingKind>,
    /// Patterns run only on payloads that were hidden in this way.
    pub decoded: Vec<Encoding>,
}

impl When {
    /// Whether no condition is given.
    pub fn is_everywhere(&self) -> bool {
        !self.names_files()
            && self.kind.is_empty()
            && self.field.is_empty()
            && self.decoded.is_empty()
    }

    /// Whether any condition is about the file.
    pub fn names_files(&self) -> bool {
        [&self.path, &self.name, &self.extension, &self.content].iter().any(|list| !list.is_empty())
            || !self.role.is_empty()
            || self.frontmatter
            || self.fence.is_some()
            || self.bad_path
            || !self.setting.is_empty()
    }

    pub fn admits_package(&self, subject: &Subject) -> bool {
        let has_field = |path: &String| {
            let manifest = subject.manifest_root();
            manifest.node.is_some() && manifest.get(path).node.is_some()
        };
        (self.kind.is_empty() || self.kind.contains(&subject.package.kind))
            && (self.field.is_empty() || self.field.iter().any(has_field))
    }

    /// Whether text of this encoding meets `decoded`. `None` stands for a file's own text.
    pub fn admits_payload(&self, encoding: Option<Encoding>) -> bool {
        self.decoded.is_empty() || encoding.is_some_and(|encoding| self.decoded.contains(&encoding))
    }

    /// Whether the file passes [`Self::admits`] and also meets `setting`, for which it has to be
    /// parsed.
    pub fn admits_document(&self, subject: &Subject, file: FileId) -> bool {
        let has = |&kind: &SettingKind| !subject.settings(file, kind).is_empty();
        self.admits(subject.file(file)) && (self.setting.is_empty() || self.setting.iter().any(has))
    }

    /// Whether the file meets the conditions on files, other than `setting`.
    pub fn admits(&self, file: &File) -> bool {
        // Each property is worked out only if the rule asks for it.
        let is_listed = |wanted: &[String], property: fn(&File) -> &str| {
            if wanted.is_empty() {
                return true;
            }
            let actual = property(file);
            wanted.iter().any(|value| value.eq_ignore_ascii_case(actual))
        };
        let markdown = || if file.is("md") { file.raw() } else { "" };
        (self.path.is_empty() || self.path.iter().any(|wanted| path_matches(wanted, &file.path)))
            && is_listed(&self.name, File::name)
            && is_listed(&self.content, |file| file.content.name())
            && (self.role.is_empty() || self.role.contains(&file.role))
            && is_listed(&self.extension, File::extension)
            && (!self.bad_path || file.fault.is_some())
            && (!self.frontmatter || frontmatter(markdown()).is_some())
            && self.fence.as_ref().is_none_or(|name| fence(markdown(), name).is_some())
    }
}

/// Whether `path` matches a pattern of `when.path`, in any letter case.
fn path_matches(pattern: &str, path: &str) -> bool {
    let folder = pattern.strip_suffix("/**");
    let mut parts = path.split('/');
    for glob in folder.unwrap_or(pattern).split('/') {
        if !parts.next().is_some_and(|part| Glob::fits(part, glob)) {
            return false;
        }
    }
    // A pattern for a folder needs something below it, and any other pattern allows nothing more.
    parts.next().is_some() == folder.is_some()
}
