//! Measures rules on real packages, where it is the findings that have labels.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use soulsieve_base::Threat;
use soulsieve_scanner::Report;

/// What a label says of a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FindingLabel {
    False,
    Unlabelled,
    /// The package really does or holds what the finding says.
    True,
    /// The finding is true, and shows an attack on the user.
    Hostile,
}

/// Verdicts on findings, by package and code, each in lower case.
#[derive(Debug, Default)]
pub struct Labels(HashMap<(String, String), FindingLabel>);

/// Why a line of a file of labels cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum LabelError {
    #[error(
        "line {0} is not a package, a code and `hostile`, `true` or `false`, with tabs between them"
    )]
    Malformed(u64),
    #[error(
        "line {0} is not a package and `malicious`, `risky` or `harmless`, with a tab between them"
    )]
    NoPackageLabel(u64),
    #[error("line {line} is about {code}, and there is no such rule")]
    UnknownCode { line: u64, code: String },
    #[error("line {0} contradicts an earlier one about the same thing")]
    Contradiction(u64),
}

/// The cells of each line, with the line's number. Blank lines and lines that start with `#` are
/// skipped. Cells may be quoted, as spreadsheets save them.
pub(crate) fn rows(text: &str) -> impl Iterator<Item = Result<(u64, Vec<String>), LabelError>> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(b'\t').has_headers(false).flexible(true).trim(csv::Trim::All);
    // Each line is parsed by itself, so that a stray quotation mark cannot swallow the next.
    text.lines().zip(1..).filter_map(move |(line, number)| {
        let Ok(row) = format.from_reader(line.as_bytes()).into_records().next()? else {
            return Some(Err(LabelError::Malformed(number)));
        };
        let cells: Vec<String> =
            row.iter().filter(|cell| !cell.is_empty()).map(str::to_owned).collect();
        if cells.first()?.starts_with('#') {
            return None;
        }
        Some(Ok((number, cells)))
    })
}

impl Labels {
    /// Parses rows of a package, a code and a verdict, and skips a header. `rules` are the codes
    /// that a label may have.
    pub fn parse(text: &str, rules: &[impl AsRef<str>]) -> Result<Self, LabelError> {
        let mut labels = HashMap::new();
        for row in rows(text) {
            let (number, cells) = row?;
            let (package, code, verdict) = match &cells[..] {
                [_, code, _] if labels.is_empty() && code.eq_ignore_ascii_case("code") => continue,
                [package, code, verdict] => (package, code, verdict),
                _ => return Err(LabelError::Malformed(number)),
            };
            let label = match verdict.to_ascii_lowercase().as_str() {
                "hostile" => FindingLabel::Hostile,
                "true" => FindingLabel::True,
                "false" => FindingLabel::False,
                _ => return Err(LabelError::Malformed(number)),
            };
            if !rules.iter().any(|id| id.as_ref().eq_ignore_ascii_case(code)) {
                return Err(LabelError::UnknownCode { line: number, code: code.to_owned() });
            }
            if labels.insert(key(package, code), label).is_some_and(|other| other != label) {
                return Err(LabelError::Contradiction(number));
            }
        }
        Ok(Self(labels))
    }

    fn of(&self, package: &str, code: &str) -> FindingLabel {
        self.0.get(&key(package, code)).copied().unwrap_or(FindingLabel::Unlabelled)
    }
}

fn key(package: &str, code: &str) -> (String, String) {
    (package.to_lowercase(), code.to_lowercase())
}

/// Counts of the packages with an error, by what the labels say of that error.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Failures {
    pub rightly: usize,
    pub wrongly: usize,
    pub unlabelled: usize,
}

impl Failures {
    pub fn total(self) -> usize {
        self.rightly + self.wrongly + self.unlabelled
    }

    fn count(&mut self, label: FindingLabel) {
        match label {
            FindingLabel::True | FindingLabel::Hostile => self.rightly += 1,
            FindingLabel::False => self.wrongly += 1,
            FindingLabel::Unlabelled => self.unlabelled += 1,
        }
    }
}

/// What one rule did, in packages.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RulePrecision {
    pub failed: Failures,
    /// The packages in which the rule gave only warnings.
    pub warned: usize,
}

/// How often real packages fail, and how often rightly.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Precision {
    pub packages: usize,
    /// A package fails rightly if any of its errors is true.
    pub failed: Failures,
    /// The packages with an error or a warning.
    pub alarmed: usize,
    /// The packages that are called hostile, although no label says so.
    pub wrongly_hostile: usize,
    pub incomplete: usize,
    pub rules: BTreeMap<String, RulePrecision>,
    /// Each package and code whose error has no label.
    pub unlabelled: Vec<(String, String)>,
}

impl Precision {
    /// Counts the findings whose codes start with one of `prefixes`. The labels know the package as
    /// `name`.
    pub fn add(
        &mut self,
        name: &str,
        report: &Report,
        labels: &Labels,
        prefixes: &[impl AsRef<str>],
    ) {
        let is_counted =
            |code: &str| prefixes.iter().any(|prefix| code.starts_with(prefix.as_ref()));
        let warnings = report.warnings.iter().map(|finding| (finding, None));
        let errors =
            report.errors.iter().map(|finding| (finding, Some(labels.of(name, finding.rule()))));
        // A rule's error takes the place of its warning.
        let fired: BTreeMap<&str, Option<FindingLabel>> = warnings
            .chain(errors)
            .filter(|(finding, _)| is_counted(&finding.code))
            .map(|(finding, label)| (finding.rule(), label))
            .collect();
        for (&code, &label) in &fired {
            let rule = self.rules.entry(code.to_owned()).or_default();
            match label {
                Some(label) => rule.failed.count(label),
                None => rule.warned += 1,
            }
            if label == Some(FindingLabel::Unlabelled) {
                self.unlabelled.push((name.to_owned(), code.to_owned()));
            }
        }
        let strongest_label = fired.values().copied().flatten().max();
        if let Some(label) = strongest_label {
            self.failed.count(label);
        }
        self.packages += 1;
        self.alarmed += usize::from(!fired.is_empty());
        self.incomplete += usize::from(!report.incomplete.is_empty());
        self.wrongly_hostile += usize::from(
            report.threat == Some(Threat::Hostile)
                && strongest_label != Some(FindingLabel::Hostile),
        );
    }
}
