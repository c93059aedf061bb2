//! Compares a scanned package with the lock, and writes the differences as findings.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use soulsieve_base::{Excerpt, Location, Position, Severity};
use soulsieve_package::{Package, Subject};
use soulsieve_rules::pack::RuleDefinition;
use soulsieve_text::escape;

use super::{Capability, Comparison, Lock, Record};
use crate::{Action, Finding, Masks, Origin, Report, Scanner, fingerprint};

const DOES_MORE: &str = "LOCK001";
const NOT_LISTED: &str = "LOCK002";
/// The code of the finding that a package differs from its record, but does nothing more.
pub const CHANGED: &str = "LOCK003";
/// How many things a message names before it counts the rest.
const NAMED: usize = 5;

pub(crate) fn rules() -> &'static [RuleDefinition] {
    static RULES: LazyLock<Vec<RuleDefinition>> = LazyLock::new(|| {
        soulsieve_base::yaml::without_aliases(include_str!("rules.yaml"))
            .expect("the tests read these rules")
    });
    &RULES
}

impl Scanner {
    pub(crate) fn findings_of_lock(
        &self,
        lock: &Lock,
        package: &Package,
        report: &Report,
        origin: &Origin,
    ) -> Vec<Finding> {
        let current = self.contents_of(package, report, origin);
        let is_in_a_tree = origin.divides_packages();
        let Some(approved) =
            lock.approved(&origin.names_in_a_lock(&package.name), &current, is_in_a_tree)
        else {
            return vec![not_listed(lock, package, &current)];
        };
        let comparison = approved.compare(&current, &report.behaviour);
        let mut findings = self.new_capability_findings(package, report, &comparison);
        if !comparison.more.cut_short.is_empty() {
            let lists = comparison.more.cut_short.join(", ");
            findings.push(finding(
                DOES_MORE,
                format!("It has changed, and has more {lists} than can be compared"),
            ));
        }
        if findings.is_empty() {
            findings.extend(change_finding(&comparison, lock.is_strict));
        }
        findings
    }

    /// One finding for each file in which the package does something new.
    fn new_capability_findings(
        &self,
        package: &Package,
        report: &Report,
        comparison: &Comparison,
    ) -> Vec<Finding> {
        let mut by_file: BTreeMap<String, Vec<(Capability, Action)>> = BTreeMap::new();
        for (capability, action) in comparison.more.capabilities_with_places() {
            by_file.entry(action.file.clone()).or_default().push((capability, action));
        }
        if by_file.is_empty() {
            return Vec::new();
        }
        let masks = match report.private.secrets.clone() {
            Some(secrets) => Masks::new(self.masker.clone(), secrets),
            None => self.masks_for(package),
        };
        by_file
            .into_iter()
            .map(|(file, capabilities)| does_more(package, &masks, file, &capabilities))
            .collect()
    }
}

/// The finding that a file has these new capabilities, with a location for each line.
fn does_more(
    package: &Package,
    masks: &Masks,
    file: String,
    capabilities: &[(Capability, Action)],
) -> Finding {
    let mut by_line: BTreeMap<usize, Vec<&Capability>> = BTreeMap::new();
    for (capability, action) in capabilities {
        by_line.entry(action.line).or_default().push(capability);
    }
    let text = package.find(&file).map_or("", |id| package.files[id].raw());
    let quoted_lines = masks.quote_lines(text, by_line.keys().copied());
    let locations: Vec<_> = by_line
        .iter()
        .zip(quoted_lines)
        .map(|((&number, capabilities), line)| location(capabilities, number, line))
        .collect();
    let message = format!(
        "Now also {}",
        abridged_list(capabilities.iter().map(|(capability, _)| capability))
    );
    Finding {
        file: Some(file),
        line: locations.first().map(|first| first.line),
        column: Some(1),
        occurrences: locations.len(),
        locations,
        ..finding(DOES_MORE, message)
    }
}

fn location(capabilities: &[&Capability], number: usize, line: String) -> Location {
    let at = |column| Position { line: number, column };
    let code = line.trim_start();
    let excerpt =
        Excerpt::new(line[..line.len() - code.len()].to_owned(), code.to_owned(), String::new());
    let mut location = Location::new(at(1), at(line.chars().count() + 1), excerpt);
    location.severity = Some(Severity::Error);
    let detail = format!("Now also {}", abridged_list(capabilities));
    location.fingerprint = Some(fingerprint([DOES_MORE, &detail]));
    location.detail = Some(detail);
    location
}

fn not_listed(lock: &Lock, package: &Package, current: &Record) -> Finding {
    let same = lock.packages.iter().find(|(_, record)| record.sha256 == current.sha256);
    let hint = same.map(|(name, _)| format!("; the lock has the same files as `{}`, which was moved, copied or locked from another folder", escape(name)));
    let file = Subject::new(package)
        .main_file()
        .map(|file| escape(&package.files[file].path).into_owned());
    Finding {
        file,
        ..finding(NOT_LISTED, format!("It is not in the lock{}", hint.unwrap_or_default()))
    }
}

/// The finding on a package that does nothing new. Returns `None` if nothing differs.
fn change_finding(comparison: &Comparison, is_strict: bool) -> Option<Finding> {
    let Comparison { changed_files, less, newly_seen, .. } = comparison;
    let has_changed = !changed_files.is_empty();
    let mut sentences = Vec::new();
    if has_changed {
        let paths = changed_files.iter().map(|path| escape(path));
        sentences.push(format!("It has changed, and does no more: {}", abridged_list(paths)));
    }
    if has_changed && !less.is_empty() {
        let lost = less.iter().map(|capability| escape(&capability.to_string()).into_owned());
        sentences.push(format!("It no longer {}", abridged_list(lost)));
    }
    if !newly_seen.is_empty() {
        let seen = abridged_list(newly_seen);
        sentences.push(format!("The lock does not list that, in unchanged files, it {seen}"));
    }
    if sentences.is_empty() {
        return None;
    }
    let mut finding = finding(CHANGED, sentences.join(". "));
    if is_strict && has_changed {
        finding.severity = Severity::Error;
    }
    Some(finding)
}

/// Names the first few items, and counts the rest.
fn abridged_list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let first: Vec<String> = items.by_ref().take(NAMED).map(|item| item.to_string()).collect();
    let named = first.join("; ");
    match items.count() {
        0 => named,
        more => format!("{named}; and {more} more"),
    }
}

fn finding(code: &str, message: String) -> Finding {
    let rule = rules().iter().find(|rule| rule.id == code).expect("each code has its rule");
    Finding { fix: Some(rule.fix.clone()), ..Finding::new(code, rule.severity, message) }
}
