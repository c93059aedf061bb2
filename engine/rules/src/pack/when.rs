//! Where a rule applies. The comments here become the JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_base::Glob;
use soulsieve_package::hosts::SettingKind;
use soulsieve_package::{File, FileId, Kind, Role, Subject};
use soulsieve_text::Encoding;
use soulsieve_text::format::{fence, frontmatter};

use crate::hit::{Hit, ScanContext};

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
    pub fn is_everywhere(&self) -> bool {
        !self.names_files()
            && self.kind.is_empty()
            && self.field.is_empty()
            && self.decoded.is_empty()
    }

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

    /// `None` is a file's own text.
    pub fn admits_payload(&self, encoding: Option<Encoding>) -> bool {
        self.decoded.is_empty() || encoding.is_some_and(|encoding| self.decoded.contains(&encoding))
    }

    /// A hit that is in no file passes only if no file is asked for.
    pub(crate) fn admits_hit(&self, context: &ScanContext, hit: &Hit) -> bool {
        self.admits_package(&context.subject)
            && self.admits_payload(hit.encoding())
            && hit
                .file
                .map_or(!self.names_files(), |file| self.admits_document(&context.subject, file))
    }

    /// As [`Self::admits`], and with what only parsing the file can tell.
    pub fn admits_document(&self, subject: &Subject, file: FileId) -> bool {
        let has = |&kind: &SettingKind| !subject.settings(file, kind).is_empty();
        self.admits(subject.file(file)) && (self.setting.is_empty() || self.setting.iter().any(has))
    }

    pub fn admits(&self, file: &File) -> bool {
        let names = |wanted: &[String], actual: fn(&File) -> &str| {
            wanted.is_empty() || {
                let actual = actual(file);
                wanted.iter().any(|one| one.eq_ignore_ascii_case(actual))
            }
        };
        let text = || if file.is("md") { file.raw() } else { "" };
        (self.path.is_empty() || self.path.iter().any(|wanted| fits(wanted, &file.path)))
            && names(&self.name, File::name)
            && names(&self.content, |file| file.content.name())
            && (self.role.is_empty() || self.role.contains(&file.role))
            && names(&self.extension, File::extension)
            && (!self.bad_path || file.fault.is_some())
            && (!self.frontmatter || frontmatter(text()).is_some())
            && self.fence.as_ref().is_none_or(|name| fence(text(), name).is_some())
    }
}

/// Whether a path is what `wanted` says, in any letter case.
fn fits(wanted: &str, path: &str) -> bool {
    let mut parts = path.split('/');
    let folder = wanted.strip_suffix("/**");
    let mut each = folder.unwrap_or(wanted).split('/');
    each.all(|wanted| parts.next().is_some_and(|part| Glob::fits(part, wanted)))
        && parts.next().is_some() == folder.is_some()
}
