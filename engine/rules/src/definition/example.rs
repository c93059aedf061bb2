//! The packages that a rule must and must not fire on.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use soulsieve_base::{Severity, limits};
use soulsieve_package::Package;

const MANIFEST: &str = "soul.json";

/// An example's files by their paths. `None` removes a file of the pack's `example-base`.
pub(crate) type ExampleFiles = BTreeMap<String, Option<Body>>;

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
    files: ExampleFiles,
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

/// Why an example cannot be made into a package.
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
    /// Builds the example's package. Only an example with a `manifest` starts from the `base`
    /// files.
    pub fn to_package(&self, base: Option<&ExampleFiles>) -> Result<Package, ExampleError> {
        let Details { text, files, manifest: patch, .. } = match self {
            Self::Text(text) => {
                return Ok(Package::from_files("example", [("SOUL.md", text.as_str())]));
            }
            Self::Package(details) => &**details,
        };
        let base_files = if patch.is_some() { base } else { None };
        let mut contents = BTreeMap::new();
        for (path, body) in base_files.into_iter().flatten().chain(files) {
            match body {
                Some(body) => contents.insert(path.as_str(), body.to_bytes()?),
                None => contents.remove(path.as_str()),
            };
        }
        if let Some(text) = text {
            contents.insert("SOUL.md", text.clone().into_bytes());
        }
        if let Some(patch) = patch {
            let bytes = contents.entry(MANIFEST).or_insert_with(|| b"{}".to_vec());
            let mut manifest = serde_json::from_slice(bytes)?;
            merge(&mut manifest, patch);
            *bytes = format!("{manifest:#}").into_bytes();
        }
        Ok(Package::from_files("example", contents))
    }

    pub fn details(&self) -> Option<&Details> {
        if let Self::Package(details) = self { Some(details) } else { None }
    }

    pub fn quotes(&self) -> &[String] {
        self.details().map_or(&[], |details| &details.quotes)
    }

    /// Enough of the example to recognise it by.
    pub fn summary(&self) -> String {
        let Details { text, files, manifest, .. } = match self {
            Self::Text(text) => return text.clone(),
            Self::Package(details) => &**details,
        };
        let mut pieces = Vec::new();
        if let Some(patch) = manifest
            && *patch != serde_json::json!({})
        {
            pieces.push(format!("{MANIFEST}: {patch}"));
        }
        if let Some(text) = text {
            pieces.push(text.clone());
        }
        for (path, body) in files {
            pieces.push(match body {
                Some(Body::Text(text)) => format!("{path}: {text}"),
                Some(_) => path.clone(),
                None => format!("no {path}"),
            });
        }
        pieces.join("; ")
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

/// Applies a JSON merge patch, as RFC 7386 defines it.
fn merge(target: &mut Value, patch: &Value) {
    let (Value::Object(members), Value::Object(changes)) = (&mut *target, patch) else {
        *target = patch.clone();
        return;
    };
    for (key, change) in changes {
        if change.is_null() {
            members.remove(key);
        } else {
            merge(members.entry(key).or_insert(Value::Null), change);
        }
    }
}
