//! The `field` rule kind, as written: constraints on the values of a document.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A field that is absent meets every constraint but `required`, and one of another type than a
/// constraint is about meets that constraint.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct FieldDefinition {
    /// Keys joined by dots. `*` stands for every item or member.
    pub path: String,
    /// It must be there, and not be blank.
    #[serde(default)]
    pub(crate) required: bool,
    /// It must not be there.
    #[serde(default)]
    pub(crate) forbidden: bool,
    /// The types that it may have.
    #[serde(default, rename = "type")]
    pub(crate) types: Vec<Type>,
    /// The strings that it may be.
    #[serde(default)]
    pub(crate) one_of: Vec<String>,
    /// A regex that a string must match.
    pub(crate) pattern: Option<String>,
    pub(crate) format: Option<Format>,
    /// The least a number may be, or the fewest characters or items.
    pub(crate) min: Option<f64>,
    /// The most a number may be, or the most characters or items.
    pub(crate) max: Option<f64>,
    /// Said after the field's name, in place of the usual words.
    pub(crate) message: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Type {
    String,
    Number,
    Integer,
    Boolean,
    Array,
    Object,
    Null,
}

/// The form that a string must have.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    /// Such as `1.2.3`.
    Semver,
    /// Such as `>=1.2 <2`, in npm's notation.
    SemverRange,
    /// A valid BCP 47 tag, such as `zh-Hant-TW`.
    LanguageTag,
}
