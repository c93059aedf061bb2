//! What a scan has to say about a package.

use serde::{Deserialize, Serialize};
use soulsieve_base::{Confidence, Location, Severity, Stage, Step, Threat};

/// Everything that one rule found in one file.
///
/// Text taken from the package is safe to print: secrets and personal data are masked, and hidden
/// characters are escaped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id, such as `SEC001`.
    pub code: String,
    /// For the code `SEMANTIC`, the id of the check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// What is wrong.
    pub message: String,
    /// The severity of the gravest occurrence.
    pub severity: Severity,
    /// How likely it is to be true. Findings about form and quality have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Confidence>,
    /// What it says of the package. Findings about form and quality say nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threat: Option<Threat>,
    /// How far a model believes it, from 0 to 100, if one was asked. It is for ranking, and changes no verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub triage: Option<u8>,
    /// The file, relative to the package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line of the first location, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The column of the first location, in characters from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// How often the rule fired in this file.
    pub occurrences: usize,
    /// Where it fired: the gravest occurrences first, then in the order of the file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locations: Vec<Location>,
    /// For a flow, the way to the first location.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// Why the finding was set aside, or is milder than its rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For a deprecated rule, the id of its successor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced_by: Option<String>,
    /// How to mend it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// The rule's tags, such as `owasp:LLM01`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

impl Finding {
    /// One about the whole package.
    pub(crate) fn new(code: &str, severity: Severity, message: String) -> Self {
        Self {
            code: code.to_owned(),
            category: None,
            message,
            severity,
            confidence: None,
            threat: None,
            triage: None,
            file: None,
            line: None,
            column: None,
            occurrences: 1,
            locations: Vec::new(),
            steps: Vec::new(),
            reason: None,
            replaced_by: None,
            fix: None,
            tags: Vec::new(),
        }
    }

    /// The id of its rule, which for a model's finding is not its code.
    pub fn rule(&self) -> &str {
        self.category.as_ref().unwrap_or(&self.code)
    }

    /// Each listed occurrence. A finding about a whole file or package has one, without a location.
    pub fn each_occurrence(&self) -> impl Iterator<Item = Occurrence<'_>> {
        let whole = self.locations.is_empty().then(|| Occurrence {
            location: None,
            severity: self.severity,
            message: &self.message,
            fingerprint: fingerprint([self.rule(), &self.message]),
        });
        whole.into_iter().chain(self.locations.iter().map(|location| Occurrence {
            location: Some(location),
            severity: location.severity.unwrap_or(self.severity),
            message: location.detail.as_ref().unwrap_or(&self.message),
            fingerprint: location.fingerprint.clone().unwrap_or_default(),
        }))
    }

    /// Its threat, as far as its severity bears that out. Without one, its code decides.
    pub fn supported_threat(&self) -> Threat {
        let claimed = self.threat.unwrap_or(match self.stage() {
            _ if self.category.is_some() => Threat::Suspicious,
            Stage::Security => Threat::Suspicious,
            Stage::Memory => Threat::Careless,
            _ => Threat::None,
        });
        match self.severity {
            Severity::Error => claimed,
            Severity::Warning => claimed.min(Threat::Suspicious),
            _ => Threat::None,
        }
    }

    /// Reports that were stored hold only the code, so it is worked out from that.
    #[doc(hidden)]
    pub fn stage(&self) -> Stage {
        Stage::of(&self.code)
    }
}

/// One of the places that a finding is about.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Occurrence<'a> {
    /// Where it is, unless it is about a whole file or package.
    pub location: Option<&'a Location>,
    /// How much it weighs.
    pub severity: Severity,
    /// What is wrong here.
    pub message: &'a str,
    /// What a waiver knows it by.
    pub fingerprint: String,
}

/// Waivers that users have stored hold these, so this never changes. 128 bits are too many to
/// forge a text for.
pub fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}
