//! Holds a scanned package against the lock, and writes what differs as findings.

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
        let now = self.contents_of(package, report, origin);
        let is_in_a_tree = origin.divides_packages();
        let Some(approved) =
            lock.approved(&origin.names_in_a_lock(&package.name), &now, is_in_a_tree)
        else {
            return vec![not_listed(lock, package, &now)];
        };
        let comparison = approved.compare(&now, &report.behaviour);
        let mut findings = self.growth(package, report, &comparison);
        if !comparison.more.cut_short.is_empty() {
            let lists = comparison.more.cut_short.join(", ");
            findings.push(finding(
                DOES_MORE,
                format!("It has changed, and has more {lists} than can be compared"),
            ));
        }
        if findings.is_empty() {
            findings.extend(change(&comparison, lock.is_strict));
        }
        findings
    }

    /// One finding for each file in which something is new.
    fn growth(&self, package: &Package, report: &Report, comparison: &Comparison) -> Vec<Finding> {
        let mut by_file: BTreeMap<String, Vec<(Capability, Action)>> = BTreeMap::new();
        for (capability, action) in comparison.more.capabilities_with_places() {
            by_file.entry(action.file.clone()).or_default().push((capability, action));
        }
        let masks = LazyLock::new(|| match report.private.secrets.clone() {
            Some(secrets) => Masks::new(self.masker.clone(), secrets),
            None => self.masks_for(package),
        });
        let in_file =
            |(file, capabilities): (String, Vec<(Capability, Action)>)| {
                let text = package.find(&file).map_or("", |id| package.files[id].raw());
                let mut by_line: BTreeMap<usize, Vec<&Capability>> = BTreeMap::new();
                capabilities.iter().for_each(|(capability, action)| {
                    by_line.entry(action.line).or_default().push(capability)
                });
                let quoted = masks.quote_lines(text, by_line.keys().copied());
                let locations =
                    Vec::from_iter(by_line.iter().zip(quoted).map(
                        |((&number, capabilities), line)| location(capabilities, number, line),
                    ));
                Finding {
                    file: Some(file),
                    line: locations.first().map(|first| first.line),
                    column: Some(1),
                    occurrences: locations.len(),
                    locations,
                    ..finding(
                        DOES_MORE,
                        format!(
                            "Now also {}",
                            some_of(capabilities.iter().map(|(capability, _)| capability))
                        ),
                    )
                }
            };
        by_file.into_iter().map(in_file).collect()
    }
}

fn location(capabilities: &[&Capability], number: usize, line: String) -> Location {
    let at = |column| Position { line: number, column };
    let code = line.trim_start();
    let excerpt =
        Excerpt::new(line[..line.len() - code.len()].to_owned(), code.to_owned(), String::new());
    let mut location = Location::new(at(1), at(line.chars().count() + 1), excerpt);
    location.severity = Some(Severity::Error);
    let detail = format!("Now also {}", some_of(capabilities));
    location.fingerprint = Some(fingerprint([DOES_MORE, &detail]));
    location.detail = Some(detail);
    location
}

fn not_listed(lock: &Lock, package: &Package, now: &Record) -> Finding {
    let same = lock.packages.iter().find(|(_, record)| record.sha256 == now.sha256);
    let hint = same.map(|(name, _)| format!("; the lock has the same files as `{}`, which was moved, copied or locked from another folder", escape(name)));
    let file = Subject::new(package)
        .main_file()
        .map(|file| escape(&package.files[file].path).into_owned());
    Finding {
        file,
        ..finding(NOT_LISTED, format!("It is not in the lock{}", hint.unwrap_or_default()))
    }
}

/// `None` if nothing differs.
fn change(
    Comparison { changed_files, less, newly_seen, .. }: &Comparison,
    is_strict: bool,
) -> Option<Finding> {
    let has_changed = !changed_files.is_empty();
    let parts = [
        has_changed.then(|| {
            format!(
                "It has changed, and does no more: {}",
                some_of(changed_files.iter().map(|path| escape(path)))
            )
        }),
        (has_changed && !less.is_empty()).then(|| {
            format!(
                "It no longer {}",
                some_of(less.iter().map(|capability| escape(&capability.to_string()).into_owned()))
            )
        }),
        (!newly_seen.is_empty()).then(|| {
            format!("The lock does not list that, in unchanged files, it {}", some_of(newly_seen))
        }),
    ];
    let mut finding =
        finding(CHANGED, parts.into_iter().flatten().reduce(|all, next| format!("{all}. {next}"))?);
    if is_strict && has_changed {
        finding.severity = Severity::Error;
    }
    Some(finding)
}

fn some_of<T: ToString>(all: impl IntoIterator<Item = T>) -> String {
    let mut all = all.into_iter();
    let named = Vec::from_iter(all.by_ref().take(NAMED).map(|one| one.to_string())).join("; ");
    match all.count() {
        0 => named,
        more => format!("{named}; and {more} more"),
    }
}

fn finding(code: &str, message: String) -> Finding {
    let rule = rules().iter().find(|rule| rule.id == code).expect("each code has its rule");
    Finding { fix: Some(rule.fix.clone()), ..Finding::new(code, rule.severity, message) }
}
