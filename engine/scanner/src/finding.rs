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
    /// How likely the finding is to be true. Findings about form and quality have no confidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Confidence>,
    /// What the finding says about the package. Findings about form and quality have no threat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threat: Option<Threat>,
    /// How far a model believes the finding, from 0 to 100, if a model was asked. This is for
    /// ranking, and changes no verdict.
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
    /// Where the rule fired: the gravest occurrences first, then in the order of the file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub locations: Vec<Location>,
    /// For a flow, the steps from its source to the first location.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// Why the finding was set aside, or is milder than its rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For a deprecated rule, the id of its successor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced_by: Option<String>,
    /// How to mend the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// The rule's tags, such as `owasp:LLM01`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

impl Finding {
    /// A finding about the whole package.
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

    /// The id of the finding's rule. For a model's finding, this differs from the code.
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

    /// The finding's threat, capped by its severity: a warning is at most suspicious, and info is
    /// no threat. For a finding without a threat of its own, the code decides.
    pub fn supported_threat(&self) -> Threat {
        let claimed = self.threat.unwrap_or_else(|| self.default_threat());
        match self.severity {
            Severity::Error => claimed,
            Severity::Warning => claimed.min(Threat::Suspicious),
            _ => Threat::None,
        }
    }

    fn default_threat(&self) -> Threat {
        let is_semantic = self.category.is_some();
        if is_semantic {
            return Threat::Suspicious;
        }
        match self.stage() {
            Stage::Security => Threat::Suspicious,
            Stage::Memory => Threat::Careless,
            _ => Threat::None,
        }
    }

    /// The stage is worked out from the code, because stored reports hold nothing else.
    #[doc(hidden)]
    pub fn stage(&self) -> Stage {
        Stage::of(&self.code)
    }
}

/// One of the places that a finding is about.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Occurrence<'a> {
    /// Where the occurrence is, unless it is about a whole file or package.
    pub location: Option<&'a Location>,
    /// The severity of this occurrence.
    pub severity: Severity,
    /// What is wrong here.
    pub message: &'a str,
    /// The hash by which a waiver identifies this occurrence.
    pub fingerprint: String,
}

/// Hashes the parts into a fingerprint. Users' waivers hold fingerprints, so this function must
/// never change. With 128 bits, nobody can forge a text for a given fingerprint.
pub fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}
