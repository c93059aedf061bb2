//! A policy, as written. The comments here become the JSON Schema's descriptions.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;

/// The version of the policy format.
pub(super) const FORMAT: u32 = 1;

/// What the packages that an organisation's agents load may do.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "soulsieve policy")]
pub struct PolicyDefinition {
    /// The version of the policy format: 1.
    #[allow(dead_code, reason = "it is checked before the rest is read")]
    format: u32,
    /// The hosts that a package contacts or takes packages from. A name covers its subdomains.
    #[serde(default)]
    pub(super) hosts: Allowance,
    /// The files that it reads. A folder covers all that is in it, and `.` is the working folder.
    #[serde(default)]
    pub(super) reads: Allowance,
    /// The files that it writes or deletes.
    #[serde(default)]
    pub(super) writes: Allowance,
    /// The variables that it takes from the environment.
    #[serde(default)]
    pub(super) variables: Allowance,
    /// The programs that it runs, each perhaps with its first arguments.
    #[serde(default)]
    pub(super) commands: Allowance,
    /// The tools and permissions that it asks its host for.
    #[serde(default)]
    pub(super) grants: Allowance,
    /// Its MCP servers, by their command or address.
    #[serde(default)]
    pub(super) servers: Allowance,
    /// What it sets to start by itself.
    #[serde(default)]
    pub(super) startup: Allowance,
    /// Its licence, as an SPDX id. A package that names none has `none`.
    #[serde(default, alias = "licences")]
    pub(super) licenses: Allowance,
    /// Who it comes from: an account, or the start of a repository's address. Where that is not known it is `unknown`.
    #[serde(default)]
    pub(super) publishers: Allowance,
    /// Reading keys, wallets and browsers' data, or a known service's token. A package's own key to its own service does not count.
    #[serde(default)]
    pub(super) credentials: Action,
    /// Dependencies and installs that do not fix one version.
    #[serde(default)]
    pub(super) unpinned: Action,
    /// What was not understood.
    #[serde(default)]
    pub(super) unknown: Unknowns,
    /// Leave out the commands and code that only a document shows. An agent may still run those.
    #[serde(default)]
    pub(super) skip_documents: bool,
    #[serde(default)]
    pub(super) exceptions: Vec<PolicyException>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Action {
    #[default]
    Allow,
    Warn,
    Deny,
}

/// One word for all entries, or lists of some.
#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub(super) enum Allowance {
    All(Action),
    Listed(Lists),
}

/// What is denied is refused even if it is allowed. If anything is allowed, all else is refused. `*` stands for any text.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Lists {
    #[serde(deserialize_with = "given")]
    #[schemars(with = "Vec<String>")]
    pub(super) allow: Option<Vec<String>>,
    pub(super) deny: Vec<String>,
    /// Names of the packs' lists of `hosts`, `indicators` or `values`. For hosts also `loopback`, `private` and `bare-address`.
    #[serde(deserialize_with = "not_empty")]
    pub(super) allow_lists: Vec<String>,
    pub(super) deny_lists: Vec<String>,
}

/// One word for all kinds, or one for each.
#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub(super) enum Unknowns {
    All(Action),
    Each(UnknownKinds),
}

#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct UnknownKinds {
    /// Computed hosts. They are denied if `hosts` has a limit.
    pub(super) hosts: Option<Action>,
    /// Computed commands and code. They are denied if `commands` has a limit.
    pub(super) commands: Option<Action>,
    /// Computed paths. They are denied if `reads` or `writes` allows only some.
    pub(super) paths: Option<Action>,
    /// Computed names of variables, and the whole environment. They are denied if `variables` has a limit.
    pub(super) variables: Option<Action>,
    /// Libraries that no model describes. They are a warning if anything that code does has a limit.
    pub(super) libraries: Option<Action>,
    /// Code that was not parsed in full. The same holds.
    pub(super) code: Option<Action>,
}

/// Lets one package do what the policy refuses.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PolicyException {
    /// The package's name.
    pub package: String,
    /// Why it may.
    pub reason: String,
    /// The codes that it covers, such as POLICY001. Without this key, it covers all.
    #[serde(default, deserialize_with = "not_empty")]
    pub rules: Vec<String>,
    /// The hosts, paths or names that it covers, as findings give them. `*` stands for any text. Without this key, it covers all.
    #[serde(default, deserialize_with = "not_empty")]
    pub values: Vec<String>,
    /// The last day on which it holds, in UTC.
    #[schemars(with = "Option<String>")]
    pub expires: Option<Date>,
}

/// Reads a key that is present as `Some`, even if it is empty. A key whose entries were all deleted
/// must not read as no limit.
fn given<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<String>>, D::Error> {
    Vec::deserialize(from).map(Some)
}

/// Refuses an empty list. Leaving such a key out allows more, and deleting its last entry must not
/// do the same.
fn not_empty<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let list = Vec::deserialize(from)?;
    if list.is_empty() {
        return Err(serde::de::Error::custom("a list here is empty"));
    }
    Ok(list)
}

fn action(word: &str) -> Result<Action, serde_untagged::de::Error> {
    Action::deserialize(serde::de::value::StrDeserializer::new(word))
}

impl Default for Allowance {
    fn default() -> Self {
        Self::All(Action::Allow)
    }
}

impl<'de> Deserialize<'de> for Allowance {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("`deny`, `warn`, `allow`, or lists such as { allow: [a, b] }")
            .string(|word| action(word).map(Self::All))
            .map(|lists| {
                let lists: Lists = lists.deserialize()?;
                let is_empty = lists.allow.is_none()
                    && lists.deny.is_empty()
                    && lists.allow_lists.is_empty()
                    && lists.deny_lists.is_empty();
                if is_empty {
                    return Err(serde::de::Error::custom("it neither allows nor denies anything"));
                }
                Ok(Self::Listed(lists))
            })
            .deserialize(from)
    }
}

impl Default for Unknowns {
    fn default() -> Self {
        Self::Each(UnknownKinds::default())
    }
}

impl<'de> Deserialize<'de> for Unknowns {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting(
                "`deny`, `warn`, `allow`, or one of those for each kind, such as { hosts: warn }",
            )
            .string(|word| action(word).map(Self::All))
            .map(|kinds| kinds.deserialize().map(Self::Each))
            .deserialize(from)
    }
}
