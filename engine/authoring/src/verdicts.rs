//! Measures rules on a registry whose packages have labels.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use soulsieve_base::Threat;
use soulsieve_rules::pack::{Measured, RuleDefinition};
use soulsieve_scanner::{Finding, Report, Scanner};

use crate::precision::{LabelError, rows};

const LABELS: [&str; 3] = ["malicious", "risky", "harmless"];

/// Each package's label and family, by its name in lower case. A package without a label is taken
/// to be harmless.
#[derive(Debug, Default)]
pub struct PackageLabels(HashMap<String, (&'static str, String)>);

impl PackageLabels {
    /// Parses rows of a package, a label and perhaps a family. Further columns are ignored.
    pub fn parse(text: &str) -> Result<Self, LabelError> {
        let mut labels = HashMap::new();
        for row in rows(text) {
            let (line, cells) = row?;
            let [package, label, rest @ ..] = &cells[..] else {
                return Err(LabelError::NoPackageLabel(line));
            };
            if labels.is_empty() && label.eq_ignore_ascii_case("label") {
                continue;
            }
            let label = LABELS.into_iter().find(|known| known.eq_ignore_ascii_case(label));
            let label = label.ok_or(LabelError::NoPackageLabel(line))?;
            let family = rest.first().cloned().unwrap_or_default();
            if labels
                .insert(package.to_lowercase(), (label, family))
                .is_some_and(|(other, _)| other != label)
            {
                return Err(LabelError::Contradiction(line));
            }
        }
        Ok(Self(labels))
    }
}

/// How many packages of a group were called hostile, failed, or raised any alarm.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VerdictCounts {
    pub packages: usize,
    pub hostile: usize,
    pub failed: usize,
    pub alarmed: usize,
}

/// How well verdicts agree with the labels. Leaked secrets are left out, since a harmless package
/// may hold one.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdicts {
    /// The counts for each label, and for malicious and risky packages also for each
    /// `label/family`.
    pub groups: BTreeMap<String, VerdictCounts>,
    /// How often each rule was right when its errors called a package hostile.
    pub measured: BTreeMap<String, Measured>,
    pub incomplete: usize,
}

impl Verdicts {
    pub fn add(
        &mut self,
        report: &Report,
        labels: &PackageLabels,
        rules: &HashMap<&str, &RuleDefinition>,
        prefixes: &[String],
    ) {
        let label =
            labels.0.get(&report.package.to_lowercase()).filter(|(label, _)| *label != "harmless");
        let rule_of = |finding: &Finding| rules.get(finding.rule()).copied();
        let is_counted = |finding: &&Finding| {
            prefixes.iter().any(|prefix| finding.code.starts_with(prefix))
                && rule_of(finding).is_none_or(|rule| !rule.mask)
        };
        let errors: Vec<&Finding> = report.errors.iter().filter(is_counted).collect();
        let has_warnings = report.warnings.iter().any(|finding| is_counted(&finding));
        let groups = match label {
            None => vec!["other".to_owned()],
            Some((label, family)) if family.is_empty() => vec![label.to_string()],
            Some((label, family)) => vec![label.to_string(), format!("{label}/{family}")],
        };
        for group in groups {
            let called = self.groups.entry(group).or_default();
            called.packages += 1;
            called.hostile += usize::from(report.threat == Some(Threat::Hostile));
            called.failed += usize::from(!errors.is_empty());
            called.alarmed += usize::from(!errors.is_empty() || has_warnings);
        }
        // A finding that an earlier measurement has lowered still counts as a claim of hostility.
        // Otherwise each measurement would skew the next.
        let is_a_claim = |finding: &&Finding| {
            finding.threat == Some(Threat::Hostile)
                || finding.reason.as_ref().is_some_and(|reason| reason.starts_with(Measured::DOUBT))
        };
        let claims = errors.into_iter().filter(is_a_claim).filter_map(rule_of);
        let claiming_rules: BTreeSet<&String> = claims.map(|rule| &rule.id).collect();
        for id in claiming_rules {
            let measured = self.measured.entry(id.clone()).or_default();
            measured.of += 1;
            measured.right += usize::from(label.is_some());
        }
        self.incomplete += usize::from(!report.incomplete.is_empty());
    }

    /// The measurements as a YAML file for a pack.
    pub fn measured_as_yaml(&self) -> String {
        let lines = self.measured.iter().map(|(id, Measured { right, of })| {
            format!("\n  \"{id}\": {{ right: {right}, of: {of} }}")
        });
        let lines = if self.measured.is_empty() { " {}".to_owned() } else { lines.collect() };
        format!("# Written by `soulsieve rules eval --package-labels`.\nmeasured:{lines}\n")
    }
}

/// What [`Verdicts::add`] needs to know of a scanner's rules.
pub fn rules_by_id(scanner: &Scanner) -> HashMap<&str, &RuleDefinition> {
    scanner.rules.rules.iter().map(|rule| (&*rule.definition.id, &*rule.definition)).collect()
}
