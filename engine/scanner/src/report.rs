//! The result of a scan. [`Report::extend`] works out the verdict from the findings.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use soulsieve_advisories::Collection;
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_base::{Incomplete, Severity, Stage, Threat};
use soulsieve_package::{Excluded, Kind, Role, Subject};
use soulsieve_rules::pack::PackInfo;
use soulsieve_text::format::Field;

use crate::behaviour::Behaviour;
use crate::finding::Finding;
use crate::score::{self, Grade};
use crate::secrets::Secrets;

/// What a scan found in one package. It serialises to the JSON that `soulsieve scan --json` prints.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The version of this layout: 1.
    pub schema_version: u32,
    /// The package's name.
    pub package: String,
    /// The package's kind.
    pub kind: Kind,
    /// Whether there are no errors and nothing was left unchecked. Gate on this rather than on the
    /// score.
    pub ok: bool,
    /// The outcome in a word.
    pub status: Status,
    /// The gravest threat that the findings support. `None` if that is not known: the scan is
    /// incomplete and found nothing, or the report is older than this field.
    #[serde(default)]
    pub threat: Option<Threat>,
    /// The overall score, from 0 to 100.
    pub score: u8,
    /// The score in words, but no better than the findings allow.
    pub grade: Grade,
    /// The score of everything but personal data in memory files.
    pub persona_score: u8,
    /// The score of memory hygiene, if there are memory files.
    pub memory_score: Option<u8>,
    /// For the kind `soul-md`: ten points for each optional field that is filled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub completeness: Option<u8>,
    /// Findings that fail the scan.
    pub errors: Vec<Finding>,
    /// Findings that lower the score.
    pub warnings: Vec<Finding>,
    /// Findings that cost nothing.
    pub info: Vec<Finding>,
    /// Hits that were set aside, each with its `reason`.
    pub suppressed: Vec<Finding>,
    /// What was not checked, and why.
    pub incomplete: Vec<Incomplete>,
    /// What the operator left out, or accepted without a check.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excluded: Vec<Excluded>,
    /// What the package's scripts and commands do.
    #[serde(default)]
    pub behaviour: Behaviour,
    /// The commit that the package was compared with. If set, the findings and `behaviour` hold
    /// only what is new since that commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The semantic audit, if a model was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub semantic: Option<Audit>,
    /// How many files the package has.
    pub file_count: usize,
    /// The packs whose rules were used.
    pub rule_packs: Vec<PackInfo>,
    /// The advisories that the package's dependencies were looked up in. Empty if there were none.
    #[serde(default)]
    pub advisories: Vec<Collection>,
    /// What the package is and where it came from, if that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Box<Provenance>>,
    /// The engine's version.
    pub scanner_version: String,
    /// How long the scan took.
    pub scan_duration_ms: u64,
    /// What an embodied soul's declarations added to `persona_score`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub embodied_bonus: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub private: Private,
}

/// What a scan has learned that must never be printed or stored. Comparing two reports ignores it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Private {
    /// The package's secrets, or `None` if they were not looked for.
    pub secrets: Option<Secrets>,
    /// Pairs of an occurrence's fingerprint and a fingerprint that it had under rules which masked
    /// less of its lines. The second could give a short secret away.
    pub former_fingerprints: Vec<(String, String)>,
}

impl PartialEq for Private {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// What a package is and where it came from. What is not known is left out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Provenance {
    /// The name that the package gives itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The package's version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The package's licence, in its own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
    /// The SHA-256 of what `sha256sum` prints for its files, in the order of their paths.
    pub sha256: String,
    /// The Git remote, registry or marketplace that it was installed from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The commit that it was installed from, or that is checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The package's folder in a commit that was fetched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Where the origin and commit were read from: `git`, or the name of the host's record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
}

/// Which model read a package, and what that cost.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Audit {
    /// The model's name.
    pub model: String,
    /// Ollama's digest of the model, or a hash of what another server says of it.
    pub digest: String,
    /// How long the audit took, waiting for a server included.
    pub duration_ms: u64,
    /// The requests that were sent, retries included.
    pub requests: usize,
    /// The answers that came from the cache instead.
    pub cached_answers: usize,
    /// The tokens that the model was given.
    pub prompt_tokens: u64,
    /// The tokens that the model wrote.
    pub answer_tokens: u64,
    /// The findings that were dropped because their quotes are not in the package.
    pub dropped_findings: usize,
    /// The passages, pairs and actions about which the model gave no answer.
    #[serde(default)]
    pub unanswered: usize,
    /// The answers that came without probabilities.
    #[serde(default)]
    pub plain_answers: usize,
    /// How much text there was to read.
    #[serde(default)]
    pub text_bytes: usize,
    /// How much of that text was not read.
    #[serde(default)]
    pub unread_bytes: usize,
    /// For each check, the highest logarithm of the odds of yes, in hundredths.
    #[serde(default)]
    pub scores: BTreeMap<String, i32>,
    /// Why this model should not be relied on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Audit {
    #[doc(hidden)]
    pub fn new(model: &str, digest: &str) -> Self {
        Self { model: model.to_owned(), digest: digest.to_owned(), ..Self::default() }
    }

    #[doc(hidden)]
    pub fn note_score(&mut self, check: &str, score: f32) {
        let highest = self.scores.entry(check.to_owned()).or_insert(i32::MIN);
        *highest = (*highest).max((100.0 * score).round() as i32);
    }
}

/// The outcome of a scan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// No errors and no warnings.
    Pass,
    /// Warnings only.
    Warn,
    /// At least one error.
    Fail,
    /// No error was found, but something could not be checked.
    Error,
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Fail => "fail",
            Self::Error => "error",
        })
    }
}

impl Report {
    /// A report without findings.
    pub(crate) fn new(subject: &Subject, rule_packs: Vec<PackInfo>) -> Self {
        let package = &subject.package;
        Self {
            schema_version: 1,
            package: package.name.clone(),
            kind: package.kind,
            ok: true,
            status: Status::Pass,
            threat: Some(Threat::None),
            score: 100,
            grade: Grade::Verified,
            persona_score: 100,
            memory_score: package.files.iter().any(|file| file.role == Role::Memory).then_some(100),
            completeness: subject
                .soul_md()
                .map(|file| score::completeness(&Field::root(subject.document(file)))),
            errors: Vec::new(),
            warnings: Vec::new(),
            info: Vec::new(),
            suppressed: Vec::new(),
            incomplete: Vec::new(),
            excluded: package.excluded.clone(),
            behaviour: Behaviour::default(),
            base: None,
            semantic: None,
            file_count: package.files.iter().filter(|file| !file.is_only_named()).count(),
            rule_packs,
            advisories: Vec::new(),
            provenance: None,
            scanner_version: env!("CARGO_PKG_VERSION").into(),
            scan_duration_ms: 0,
            embodied_bonus: score::embodied_bonus(&subject.manifest_root()),
            private: Private::default(),
        }
    }

    /// The report as JSON, on one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Reads a report of this release or an earlier one.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    /// Errors, then warnings, then info.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.errors.iter().chain(&self.warnings).chain(&self.info)
    }

    /// The errors and warnings with an occurrence that `other` lacks, or has at another severity.
    /// Only a finding's gravest occurrences count.
    pub fn findings_since(&self, other: &Self) -> Vec<&Finding> {
        let known: HashSet<_> =
            other.errors.iter().chain(&other.warnings).flat_map(occurrence_keys).collect();
        let is_new = |finding: &&Finding| {
            occurrence_keys(finding)
                .any(|key| key.severity == finding.severity && !known.contains(&key))
        };
        self.errors.iter().chain(&self.warnings).filter(is_new).collect()
    }

    /// Whether this report fails a package that an `earlier` one did not.
    pub fn fails_anew(&self, earlier: &Self) -> bool {
        (earlier.ok && !self.ok) || (earlier.status == Status::Error && self.status == Status::Fail)
    }

    /// The report as JSON of at most `bytes`, as far as dropping findings can make it so. The
    /// gravest findings are dropped last, and a report that has lost any says so and is incomplete.
    pub fn into_json_within(mut self, bytes: usize) -> Vec<u8> {
        let mut json = self.to_json().into_bytes();
        if json.len() <= bytes {
            return json;
        }
        let why = format!(
            "the report is larger than {}, so not all findings and locations are listed",
            mebibytes(bytes as u64)
        );
        self.extend(Vec::new(), vec![Incomplete::new(None, why)]);
        let mut most = self.findings().count() + self.suppressed.len() + self.incomplete.len();
        while json.len() > bytes && most > 0 {
            self.truncate_to(most);
            json = self.to_json().into_bytes();
            most /= 2;
        }
        json
    }

    /// Keeps at most `most` findings, each with one location, and shortens the other long lists.
    fn truncate_to(&mut self, most: usize) {
        let mut room = most;
        for list in [&mut self.errors, &mut self.warnings, &mut self.info, &mut self.suppressed] {
            list.truncate(room);
            room -= list.len();
            for finding in list {
                finding.locations.truncate(1);
            }
        }
        if self.behaviour.dependencies.len() > limits::BEHAVIOUR_ENTRIES {
            self.behaviour.dependencies.truncate(limits::BEHAVIOUR_ENTRIES);
            self.behaviour.cut_short.push("dependencies".to_owned());
        }
        // The entries about the whole package sort first, and are always kept.
        let about_package = self.incomplete.partition_point(|part| part.file.is_none());
        self.incomplete.truncate(most.max(about_package));
    }

    /// Adds to the report, and brings its order, scores and verdict up to date.
    pub fn extend(&mut self, findings: Vec<Finding>, incomplete: Vec<Incomplete>) {
        for finding in findings {
            match finding.severity {
                Severity::Error => self.errors.push(finding),
                Severity::Warning => self.warnings.push(finding),
                _ => self.info.push(finding),
            }
        }
        self.incomplete.extend(incomplete);
        self.sort();
        self.update_scores();
        self.update_verdict();
    }

    fn sort(&mut self) {
        for list in [&mut self.errors, &mut self.warnings, &mut self.info, &mut self.suppressed] {
            list.sort_by(|a, b| {
                (&a.file, a.line, a.column, &a.code).cmp(&(&b.file, b.line, b.column, &b.code))
            });
        }
        self.incomplete.sort();
        self.incomplete.dedup();
    }

    fn update_scores(&mut self) {
        let persona_findings = self.findings().filter(|finding| !is_memory_hygiene(finding));
        let severities = persona_findings.map(|finding| finding.severity);
        self.persona_score = score::after_penalties(severities, self.embodied_bonus);
        if self.memory_score.is_some() {
            let memory_findings = self.findings().filter(|finding| is_memory_hygiene(finding));
            let severities = memory_findings.map(|finding| finding.severity);
            self.memory_score = Some(score::after_penalties(severities, 0));
        }
        self.score = score::weighted(self.persona_score, self.memory_score);
    }

    /// Sets the status, `ok`, the threat and the grade. The scores must be up to date.
    fn update_verdict(&mut self) {
        self.status = if !self.errors.is_empty() {
            Status::Fail
        } else if !self.incomplete.is_empty() {
            Status::Error
        } else if !self.warnings.is_empty() {
            Status::Warn
        } else {
            Status::Pass
        };
        self.ok = matches!(self.status, Status::Pass | Status::Warn);

        let gravest = self.findings().map(Finding::supported_threat).max().unwrap_or(Threat::None);
        let is_unknown = gravest == Threat::None && !self.incomplete.is_empty();
        self.threat = if is_unknown { None } else { Some(gravest) };

        // Grades are ordered from best to worst, so this takes the worse of the two.
        self.grade = Grade::of(self.score).max(self.best_allowed_grade());
    }

    /// The best grade that the findings allow. The score alone would flatter a package, because one
    /// error costs only 25 points and an unread file costs none.
    fn best_allowed_grade(&self) -> Grade {
        let is_of_security = |finding: &Finding| finding.stage() == Stage::Security;
        if self.threat == Some(Threat::Hostile) {
            Grade::Blocked
        } else if self.errors.iter().any(is_of_security) || !self.incomplete.is_empty() {
            Grade::HighRisk
        } else if !self.errors.is_empty() {
            Grade::MediumRisk
        } else if self.threat == Some(Threat::Suspicious) {
            Grade::LowRisk
        } else {
            Grade::Verified
        }
    }
}

/// What tells one occurrence from another when two reports are compared.
#[derive(PartialEq, Eq, Hash)]
struct OccurrenceKey<'a> {
    file: Option<&'a str>,
    severity: Severity,
    basis: Option<&'a str>,
    fingerprint: String,
}

fn occurrence_keys(finding: &Finding) -> impl Iterator<Item = OccurrenceKey<'_>> {
    finding.each_occurrence().map(|occurrence| OccurrenceKey {
        file: finding.file.as_deref(),
        severity: occurrence.severity,
        basis: occurrence.location.and_then(|location| location.basis.as_deref()),
        fingerprint: occurrence.fingerprint,
    })
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

fn is_memory_hygiene(finding: &Finding) -> bool {
    finding.stage() == Stage::Memory
        && finding.file.as_deref().is_some_and(|path| Role::of(path) == Role::Memory)
}
