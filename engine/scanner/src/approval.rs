//! The part of a policy and a lock that depends on which package it is, and not on what that holds.
//!
//! A scan knows only a package's content, so that its result can be reused for every copy.

use soulsieve_base::{Glob, Location};
use soulsieve_package::Package;
use soulsieve_rules::pack::{Limited, PolicyException};
use soulsieve_text::escape;

use crate::waiver::{has_passed, split};
use crate::{Finding, Origin, Report, Scanner};

/// What a package's own files or a checkout around it say could be forged, and so does not count.
pub(crate) fn name_publisher(scanner: &Scanner, package: &mut Package, origin: &Origin) {
    let mut limits = scanner.rules.rules.iter().flat_map(|rule| &rule.definition.matches.limit);
    if limits.any(|limit| limit.on == Limited::Publishers) {
        let given = origin.publisher().map(str::to_owned).or(package.listing.publisher.clone());
        let publisher = given.or_else(|| scanner.locked_origin(package, origin));
        package.publisher = publisher.as_deref().map(without_protocol);
    }
}

/// Sets aside what the policy's exceptions allow, and adds the lock's findings. This comes last, so
/// that no waiver or baseline covers those.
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
        let expired = self.exceptions.iter().filter(|one| one.expires.is_some_and(has_passed));
        expired.map(|exception| exception.package.as_str())
    }

    fn apply_exceptions(&self, report: &mut Report, names: &[String]) {
        let holds = |one: &&PolicyException| {
            let package = one.package.trim().trim_end_matches('/');
            names.iter().any(|name| name == package) && !one.expires.is_some_and(has_passed)
        };
        let exceptions = Vec::from_iter(self.exceptions.iter().filter(holds));
        if exceptions.is_empty() {
            return;
        }
        let mut standing = Vec::new();
        for finding in
            [std::mem::take(&mut report.errors), std::mem::take(&mut report.warnings)].concat()
        {
            let reason = |at: Option<&Location>| {
                let exception = exceptions.iter().find(|one| self.covers(one, &finding, at))?;
                Some(format!("an exception to the policy: {}", escape(exception.reason.trim())))
            };
            let reasons = finding.each_occurrence().map(|one| reason(one.location)).collect();
            let (kept, excepted) = split(finding, reasons);
            standing.extend(kept);
            report.suppressed.extend(excepted);
        }
        report.extend(standing, Vec::new());
    }

    fn covers(
        &self,
        exception: &PolicyException,
        finding: &Finding,
        at: Option<&Location>,
    ) -> bool {
        let value = at.and_then(|at| at.value.as_deref());
        let fits = |pattern: &String| value.is_some_and(|value| Glob::fits(value, pattern));
        self.policy_codes.contains(&finding.code)
            && (exception.rules.is_empty() || exception.rules.contains(&finding.code))
            && (exception.values.is_empty() || exception.values.iter().any(fits))
    }
}

/// `https://forge.test/acme/skills.git` and `git@forge.test:acme/skills` are both `forge.test/acme/skills`.
fn without_protocol(source: &str) -> String {
    let place = match (source.split_once("://"), source.split_once('@')) {
        (Some((_, rest)), _) => rest.to_owned(),
        (None, Some((_, rest))) if rest.contains(':') => rest.replacen(':', "/", 1),
        _ => source.to_owned(),
    };
    place.trim_end_matches('/').trim_end_matches(".git").to_owned()
}

/// `weather` of `.claude/skills/weather`, which is what it was called when it was added.
fn name_among_a_hosts_skills(package: &str) -> Option<&str> {
    let (home, name) = package.split_once("/skills/")?;
    (home.starts_with('.') && !home.contains('/') && !name.contains('/')).then_some(name)
}
