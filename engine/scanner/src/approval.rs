//! Applies the parts of a policy and a lock that depend on a package's name or origin, and not on
//! its content.
//!
//! A scan knows only a package's content, so that its result can be reused for every copy.

use soulsieve_base::{Glob, Location};
use soulsieve_package::Package;
use soulsieve_rules::pack::{Limited, PolicyException};
use soulsieve_text::escape;

use crate::waiver::{has_passed, split, take_errors_and_warnings};
use crate::{Finding, Origin, Report, Scanner};

/// Sets the package's publisher, if the policy limits publishers. The package's own files and any
/// checkout around it are not consulted, because they could be forged.
pub(crate) fn name_publisher(scanner: &Scanner, package: &mut Package, origin: &Origin) {
    let mut limits = scanner.rules.rules.iter().flat_map(|rule| &rule.definition.matches.limit);
    if limits.any(|limit| limit.on == Limited::Publishers) {
        let given = origin.publisher().map(str::to_owned).or(package.listing.publisher.clone());
        let publisher = given.or_else(|| scanner.locked_origin(package, origin));
        package.publisher = publisher.as_deref().map(without_protocol);
    }
}

/// Sets aside what the policy's exceptions allow, and adds the lock's findings. This comes last, so
/// that no waiver or baseline covers the lock's findings.
pub(crate) fn apply(scanner: &Scanner, package: &Package, report: &mut Report, origin: &Origin) {
    if !scanner.exceptions.is_empty() {
        let mut names = origin.names_of(&package.name);
        names.extend(name_among_a_hosts_skills(&package.name).map(str::to_owned));
        scanner.apply_exceptions(report, &names);
    }
    if let Some(lock) = &scanner.lock {
        report.extend(scanner.findings_of_lock(lock, package, report, origin), Vec::new());
    }
}

impl Scanner {
    /// The packages whose exceptions to the policy have passed their last day.
    pub fn expired_exceptions(&self) -> impl Iterator<Item = &str> {
        let expired =
            self.exceptions.iter().filter(|exception| exception.expires.is_some_and(has_passed));
        expired.map(|exception| exception.package.as_str())
    }

    fn apply_exceptions(&self, report: &mut Report, names: &[String]) {
        let is_in_force = |exception: &&PolicyException| {
            let package = exception.package.trim().trim_end_matches('/');
            names.iter().any(|name| name == package) && !exception.expires.is_some_and(has_passed)
        };
        let exceptions: Vec<_> = self.exceptions.iter().filter(is_in_force).collect();
        if exceptions.is_empty() {
            return;
        }
        let mut remaining = Vec::new();
        for finding in take_errors_and_warnings(report) {
            let reason_for = |location: Option<&Location>| {
                let exception = exceptions
                    .iter()
                    .find(|exception| self.covers(exception, &finding, location))?;
                Some(format!("an exception to the policy: {}", escape(exception.reason.trim())))
            };
            let reasons = finding
                .each_occurrence()
                .map(|occurrence| reason_for(occurrence.location))
                .collect();
            let (kept, excepted) = split(finding, reasons);
            remaining.extend(kept);
            report.suppressed.extend(excepted);
        }
        report.extend(remaining, Vec::new());
    }

    fn covers(
        &self,
        exception: &PolicyException,
        finding: &Finding,
        location: Option<&Location>,
    ) -> bool {
        let value = location.and_then(|location| location.value.as_deref());
        let fits = |pattern: &String| value.is_some_and(|value| Glob::fits(value, pattern));
        self.policy_codes.contains(&finding.code)
            && (exception.rules.is_empty() || exception.rules.contains(&finding.code))
            && (exception.values.is_empty() || exception.values.iter().any(fits))
    }
}

/// `https://forge.test/acme/skills.git` and `git@forge.test:acme/skills` are both
/// `forge.test/acme/skills`.
fn without_protocol(source: &str) -> String {
    let place = match (source.split_once("://"), source.split_once('@')) {
        (Some((_, rest)), _) => rest.to_owned(),
        (None, Some((_, rest))) if rest.contains(':') => rest.replacen(':', "/", 1),
        _ => source.to_owned(),
    };
    place.trim_end_matches('/').trim_end_matches(".git").to_owned()
}

/// Takes `weather` from `.claude/skills/weather`. That is what the skill was called when it was
/// added.
fn name_among_a_hosts_skills(package: &str) -> Option<&str> {
    let (home, name) = package.split_once("/skills/")?;
    (home.starts_with('.') && !home.contains('/') && !name.contains('/')).then_some(name)
}
