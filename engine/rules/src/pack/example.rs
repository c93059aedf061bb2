//! The packages that a rule must and must not fire on.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soulsieve_base::{Severity, limits};
use soulsieve_package::Package;

const MANIFEST: &str = "soul.json";

pub(crate) type Files = BTreeMap<String, Option<Body>>;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Examples {
    /// The rule must report each of these.
    pub flag: Vec<Example>,
    /// The rule must report none of these.
    pub pass: Vec<Example>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "text in quotes, or a map with `text`, `files` or `manifest`")]
pub enum Example {
    /// The text of a SOUL.md.
    Text(String),
    Package(Box<Details>),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "ExamplePackage")]
pub struct Details {
    /// The text of a SOUL.md.
    text: Option<String>,
    /// Paths and their contents. `null` removes a file of the pack's `example-base`.
    files: Files,
    /// Starts from the pack's `example-base`, and applies this JSON merge patch to its soul.json.
    manifest: Option<Value>,
    /// For a semantic rule: the quotes that prove the finding.
    quotes: Vec<String>,
    /// Under `flag`: the severity that the finding must have.
    pub severity: Option<Severity>,
    /// Under `flag`: a line that the finding must point at.
    pub line: Option<usize>,
    /// Under `pass`: the rule must match, and this check or group, or `except`, must set the hit aside.
    pub set_aside_by: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Body {
    Text(String),
    /// A large file.
    Repeated {
        repeat: String,
        times: usize,
    },
    /// A binary file.
    Bytes {
        hex: String,
    },
}

/// An example that makes no package.
#[derive(Debug, thiserror::Error)]
pub enum ExampleError {
    #[error("its {MANIFEST} is not JSON: {0}")]
    Manifest(#[from] serde_json::Error),
    #[error("it repeats a text past the file limit")]
    TooLarge,
    #[error("its hex is wrong: {0}")]
    Hex(#[from] hex::FromHexError),
}

impl Example {
    pub fn to_package(&self, base: Option<&Files>) -> Result<Package, ExampleError> {
        let Details { text, files, manifest: patch, .. } = match self {
            Self::Text(text) => {
                return Ok(Package::from_files("example", [("SOUL.md", text.as_str())]));
            }
            Self::Package(details) => &**details,
        };
        let mut all = BTreeMap::new();
        for (path, body) in base.filter(|_| patch.is_some()).into_iter().flatten().chain(files) {
            match body {
                Some(body) => all.insert(path.as_str(), body.to_bytes()?),
                None => all.remove(path.as_str()),
            };
        }
        all.extend(text.clone().map(|text| ("SOUL.md", text.into_bytes())));
        if let Some(patch) = patch {
            let bytes = all.entry(MANIFEST).or_insert_with(|| b"{}".to_vec());
            let mut manifest = serde_json::from_slice(bytes)?;
            merge(&mut manifest, patch);
            *bytes = format!("{manifest:#}").into_bytes();
        }
        Ok(Package::from_files("example", all))
    }

    pub fn details(&self) -> Option<&Details> {
        if let Self::Package(details) = self { Some(details) } else { None }
    }

    pub fn quotes(&self) -> &[String] {
        self.details().map_or(&[], |details| &details.quotes)
    }

    /// Enough of the example to recognise it by.
    pub fn summary(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Package(details) => {
                let Details { text, files, manifest, .. } = &**details;
                let files = files.iter().map(|(path, body)| match body {
                    Some(Body::Text(text)) => format!("{path}: {text}"),
                    Some(_) => path.clone(),
                    None => format!("no {path}"),
                });
                let patch = manifest.iter().filter(|patch| **patch != serde_json::json!({}));
                patch
                    .map(|patch| format!("{MANIFEST}: {patch}"))
                    .chain(text.clone())
                    .chain(files)
                    .collect::<Vec<_>>()
                    .join("; ")
            }
        }
    }
}

impl Body {
    fn to_bytes(&self) -> Result<Vec<u8>, ExampleError> {
        match self {
            Self::Text(text) => Ok(text.clone().into_bytes()),
            Self::Repeated { repeat, times }
                if repeat.len().saturating_mul(*times) as u64 > limits::FILE_BYTES =>
            {
                Err(ExampleError::TooLarge)
            }
            Self::Repeated { repeat, times } => Ok(repeat.repeat(*times).into_bytes()),
            Self::Bytes { hex } => Ok(hex::decode(hex.replace(' ', ""))?),
        }
    }
}

/// RFC 7386.
fn merge(target: &mut Value, patch: &Value) {
    let (Value::Object(members), Value::Object(changes)) = (&mut *target, patch) else {
        return *target = patch.clone();
    };
    for (key, change) in changes {
        if change.is_null() {
            members.remove(key);
        } else {
            merge(members.entry(key).or_insert(Value::Null), change);
        }
    }
}
