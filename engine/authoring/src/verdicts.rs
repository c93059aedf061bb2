//! Measures rules on a registry whose packages have labels.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use soulsieve_base::Threat;
use soulsieve_rules::pack::{Measured, RuleDefinition};
use soulsieve_scanner::{Finding, Report, Scanner};

use crate::precision::{LabelError, rows};

const LABELS: [&str; 3] = ["malicious", "risky", "harmless"];

/// Each package's label and family, by its name in lower case. One without a label is taken to be harmless.
#[derive(Debug, Default)]
pub struct PackageLabels(HashMap<String, (&'static str, String)>);

impl PackageLabels {
    /// Columns after the third are ignored.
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

/// What some packages were called.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Called {
    pub packages: usize,
    pub hostile: usize,
    pub failed: usize,
    pub alarmed: usize,
}

/// How well verdicts agree with the labels. Leaked secrets are left out, since a harmless package may hold one.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdicts {
    /// By label, and for malicious and risky packages also by `label/family`.
    pub groups: BTreeMap<String, Called>,
    /// Each rule whose errors call a package hostile.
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
        let errors = Vec::from_iter(report.errors.iter().filter(is_counted));
        let has_warnings = report.warnings.iter().any(|finding| is_counted(&finding));
        let family = label
            .filter(|(_, family)| !family.is_empty())
            .map(|(label, family)| format!("{label}/{family}"));
        for group in
            [label.map_or("other", |(label, _)| label).to_owned()].into_iter().chain(family)
        {
            let called = self.groups.entry(group).or_default();
            called.packages += 1;
            called.hostile += usize::from(report.threat == Some(Threat::Hostile));
            called.failed += usize::from(!errors.is_empty());
            called.alarmed += usize::from(!errors.is_empty() || has_warnings);
        }
        // An earlier measurement must not feed on itself, so a claim that it has lowered still counts.
        let is_a_claim = |finding: &&Finding| {
            finding.threat == Some(Threat::Hostile)
                || finding.reason.as_ref().is_some_and(|reason| reason.starts_with(Measured::DOUBT))
        };
        let claims = errors.into_iter().filter(is_a_claim).filter_map(rule_of);
        for id in BTreeSet::from_iter(claims.map(|rule| &rule.id)) {
            let measured = self.measured.entry(id.clone()).or_default();
            measured.of += 1;
            measured.right += usize::from(label.is_some());
        }
        self.incomplete += usize::from(!report.incomplete.is_empty());
    }

    /// As a file of a pack.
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
