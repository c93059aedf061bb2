//! Measures rules on real packages, where it is the findings that have labels.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use soulsieve_base::Threat;
use soulsieve_scanner::Report;

/// What a reader made of a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    False,
    Unlabelled,
    /// The package really does or holds what the finding says.
    True,
    /// It is true, and an attack on the user.
    Hostile,
}

/// Verdicts on findings, by package and code, each in lower case.
#[derive(Debug, Default)]
pub struct Labels(HashMap<(String, String), Truth>);

/// A line that is no label.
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

/// The cells of each line, with its number. Blank lines and those that start with `#` are skipped. Cells may be
/// quoted, as spreadsheets save them.
pub(crate) fn rows(text: &str) -> impl Iterator<Item = Result<(u64, Vec<String>), LabelError>> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(b'\t').has_headers(false).flexible(true).trim(csv::Trim::All);
    // One line at a time, so that a stray quotation mark swallows no other.
    text.lines().zip(1..).filter_map(move |(line, number)| {
        let Ok(row) = format.from_reader(line.as_bytes()).into_records().next()? else {
            return Some(Err(LabelError::Malformed(number)));
        };
        let cells = Vec::from_iter(row.iter().filter(|cell| !cell.is_empty()).map(str::to_owned));
        (!cells.first()?.starts_with('#')).then_some(Ok((number, cells)))
    })
}

impl Labels {
    /// A header is skipped. `rules` are the ids that a label may have.
    pub fn parse(text: &str, rules: &[impl AsRef<str>]) -> Result<Self, LabelError> {
        let mut labels = HashMap::new();
        for row in rows(text) {
            let (number, cells) = row?;
            let (package, code, verdict) = match &cells[..] {
                [_, code, _] if labels.is_empty() && code.eq_ignore_ascii_case("code") => continue,
                [package, code, verdict] => (package, code, verdict),
                _ => return Err(LabelError::Malformed(number)),
            };
            let truth = match verdict.to_ascii_lowercase().as_str() {
                "hostile" => Truth::Hostile,
                "true" => Truth::True,
                "false" => Truth::False,
                _ => return Err(LabelError::Malformed(number)),
            };
            if !rules.iter().any(|id| id.as_ref().eq_ignore_ascii_case(code)) {
                return Err(LabelError::UnknownCode { line: number, code: code.to_owned() });
            } else if labels.insert(key(package, code), truth).is_some_and(|other| other != truth) {
                return Err(LabelError::Contradiction(number));
            }
        }
        Ok(Self(labels))
    }

    fn of(&self, package: &str, code: &str) -> Truth {
        self.0.get(&key(package, code)).copied().unwrap_or(Truth::Unlabelled)
    }
}

fn key(package: &str, code: &str) -> (String, String) {
    (package.to_lowercase(), code.to_lowercase())
}

/// Packages with an error, by what the labels say of it.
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

    fn count(&mut self, truth: Truth) {
        *match truth {
            Truth::True | Truth::Hostile => &mut self.rightly,
            Truth::False => &mut self.wrongly,
            Truth::Unlabelled => &mut self.unlabelled,
        } += 1;
    }
}

/// What one rule did, in packages.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RulePrecision {
    pub failed: Failures,
    /// Those where it gave only warnings.
    pub warned: usize,
}

/// How often real packages fail, and how often rightly.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Precision {
    pub packages: usize,
    /// A package fails rightly if any of its errors is true.
    pub failed: Failures,
    /// Those with an error or a warning.
    pub alarmed: usize,
    /// Those that are called hostile, although no label says so.
    pub wrongly_hostile: usize,
    pub incomplete: usize,
    pub rules: BTreeMap<String, RulePrecision>,
    /// Each package and code whose error has no label.
    pub unlabelled: Vec<(String, String)>,
}

impl Precision {
    /// Counts the findings whose codes start with one of `prefixes`. The labels know the package as `name`.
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
        let fired: BTreeMap<&str, Option<Truth>> = warnings
            .chain(errors)
            .filter(|(finding, _)| is_counted(&finding.code))
            .map(|(finding, truth)| (finding.rule(), truth))
            .collect();
        for (&code, &truth) in &fired {
            let rule = self.rules.entry(code.to_owned()).or_default();
            match truth {
                Some(truth) => rule.failed.count(truth),
                None => rule.warned += 1,
            }
            if truth == Some(Truth::Unlabelled) {
                self.unlabelled.push((name.to_owned(), code.to_owned()));
            }
        }
        let truest = fired.values().copied().flatten().max();
        if let Some(truth) = truest {
            self.failed.count(truth);
        }
        self.packages += 1;
        self.alarmed += usize::from(!fired.is_empty());
        self.incomplete += usize::from(!report.incomplete.is_empty());
        self.wrongly_hostile +=
            usize::from(report.threat == Some(Threat::Hostile) && truest != Some(Truth::Hostile));
    }
}
