//! A pack's YAML files, as written. The comments here become the JSON Schema's descriptions.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::example::{Examples, Files};
use super::field_check::FieldDefinition;
use crate::finding::Severity;
use crate::format::frontmatter;
use crate::package::{File, Kind, Role};
use crate::text::Encoding;

/// The version of the pack format.
pub(super) const FORMAT: u32 = 1;

/// What can be read from a pack of any format.
#[derive(Deserialize)]
pub(super) struct Header {
    pub(super) format: Option<u32>,
}

/// One YAML file of a soulsieve rule pack.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Section {
    /// The version of the pack format: 1. Only in `pack.yaml`.
    pub(super) format: Option<u32>,
    /// The pack's name. Only in `pack.yaml`.
    pub(super) name: Option<String>,
    /// The pack's semantic version. Only in `pack.yaml`.
    pub(super) version: Option<semver::Version>,
    /// What the pack is for.
    #[allow(dead_code, reason = "it is for the pack's readers")]
    description: Option<String>,
    /// Named term lists. Lists of one name in several files are joined.
    #[serde(default)]
    pub(super) terms: BTreeMap<String, Vec<TermDefinition>>,
    /// Named context checks in Rhai. A file `checks/NAME.rhai` does the same.
    #[serde(default)]
    pub(super) checks: BTreeMap<String, String>,
    /// The files that examples with a `manifest` start from.
    pub(super) example_base: Option<Files>,
    #[serde(default)]
    pub(super) rules: Vec<Arc<RuleDefinition>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a phrase in quotes, or `regex: PATTERN`")]
pub(super) enum TermDefinition {
    /// Words, with `(a|b)`, `stem*`, `optional?`, `<other-list>` and gaps such as `~3`.
    Phrase(String),
    /// A pattern that matches the folded text from the start of a word.
    Regex { regex: String },
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct RuleDefinition {
    /// The code that findings carry. A rule replaces any of the same id in an earlier pack.
    pub(crate) id: String,
    /// The most that a finding may weigh. Context checks may lower it.
    pub(crate) severity: Severity,
    /// What is wrong, in one line.
    pub(crate) title: String,
    /// Why it matters.
    pub(crate) why: String,
    /// How to mend it.
    pub(crate) fix: String,
    /// Labels such as `owasp:LLM01`.
    #[serde(default)]
    pub(crate) tags: Vec<String>,
    /// Where the rule applies. Everywhere, if left out.
    #[serde(default)]
    pub(crate) when: When,
    #[serde(rename = "match")]
    pub(crate) matches: Matches,
    /// The context checks that judge each hit, in order.
    #[serde(default)]
    pub(crate) context: Vec<String>,
    /// Hide what the rule matches (a regex's `value` group) in every report.
    #[serde(default)]
    pub(crate) mask: bool,
    /// Of the rules that share this name, only the gravest and then the first reports a given text.
    pub(crate) exclusive: Option<String>,
    /// Stay silent about text that another rule reports as an error or a warning.
    #[serde(default)]
    pub(crate) fallback: bool,
    #[serde(default)]
    pub(crate) examples: Examples,
}

/// What the rule looks for. Any one pattern is enough.
#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Matches {
    /// Regexes over the text as it was saved.
    #[serde(default)]
    pub(crate) regex: Vec<String>,
    /// Regexes over the folded text: lower case, one line a paragraph, disguise removed.
    #[serde(default)]
    pub(crate) folded_regex: Vec<String>,
    /// Phrases within a sentence. `a & b & !c` needs a and b in any order, and no c.
    #[serde(default)]
    pub(crate) sentence: Vec<String>,
    /// As `sentence`, within a paragraph or list item.
    #[serde(default)]
    pub(crate) paragraph: Vec<String>,
    /// Constraints on fields of the manifest.
    #[serde(default)]
    pub(crate) field: Vec<FieldDefinition>,
    /// Rhai that reports what it finds. With patterns, it runs only if they hit, and gets their `hits`.
    pub(crate) script: Option<String>,
    /// A question for the language model, asked only in a semantic audit. It stands alone.
    pub(crate) semantic: Option<Question>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Question {
    /// What the model is to look for, in a sentence or two.
    pub(crate) looks_for: String,
    /// How many quotes prove a finding: 1, or 2 for the sides of a conflict.
    #[serde(default = "one")]
    pub(crate) quotes: usize,
}

fn one() -> usize {
    1
}

impl Matches {
    pub(crate) fn has_patterns(&self) -> bool {
        [&self.regex, &self.folded_regex, &self.sentence, &self.paragraph]
            .iter()
            .any(|patterns| !patterns.is_empty())
    }
}

/// Every condition that is given must hold, through any one of its values.
#[derive(Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct When {
    /// The kind of package.
    pub(crate) kind: Vec<Kind>,
    /// The manifest has this field.
    pub(crate) field: Vec<String>,
    /// The file's path in the package, in any letter case.
    path: Vec<String>,
    /// The file's name, in any folder and letter case.
    name: Vec<String>,
    /// The file's extension, without the dot.
    extension: Vec<String>,
    /// What the file is for.
    role: Vec<Role>,
    /// What the file holds: `text`, `garbled`, `binary`, `passed-over` or `unread`.
    pub(super) content: Vec<String>,
    /// The file is Markdown with frontmatter.
    frontmatter: bool,
    /// The file's path repeats, differs from another only in case, or leaves the package.
    bad_path: bool,
    /// Patterns run only on payloads that were hidden in this way.
    pub(crate) decoded: Vec<Encoding>,
}

impl When {
    pub(crate) fn names_files(&self) -> bool {
        [&self.path, &self.name, &self.extension, &self.content].iter().any(|list| !list.is_empty())
            || !self.role.is_empty()
            || self.frontmatter
            || self.bad_path
    }

    pub(crate) fn admits(&self, file: &File) -> bool {
        let names = |wanted: &[String], actual: &str| {
            wanted.is_empty() || wanted.iter().any(|one| one.eq_ignore_ascii_case(actual))
        };
        names(&self.path, &file.path)
            && names(&self.name, file.name())
            && names(&self.content, file.content.name())
            && (self.role.is_empty() || self.role.contains(&file.role))
            && names(&self.extension, file.extension())
            && (!self.bad_path || file.fault.is_some())
            && (!self.frontmatter
                || file.is("md")
                    && file.text.as_ref().is_some_and(|text| frontmatter(text.raw()).is_some()))
    }
}

/// Ids and names appear in paths, terminals and other tools' formats.
pub(super) fn is_plain_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}
