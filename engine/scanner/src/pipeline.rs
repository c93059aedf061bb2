//! The one way from a package to the report that an operator sees.

use std::path::Path;

use soulsieve_package::{Exclusions, Kind, LoadError, Package};

use crate::{Base, Baseline, Origin, Report, Scanner, Status, Waivers, approval};

/// A scanner, with what its operator leaves out and what they accept.
///
/// [`Scanner::scan`] looks only at a package's content, so that its result can be reused for every
/// copy. What depends on a package's name or origin happens here, before and after the scan.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pipeline {
    /// The scanner, which has the rules and any policy or lock.
    pub scanner: Scanner,
    /// What is not read.
    pub exclusions: Exclusions,
    /// Single findings that someone has accepted.
    pub waivers: Waivers,
    /// The findings of an earlier report.
    pub baseline: Baseline,
    /// The same packages at an earlier revision.
    pub base: Option<Base>,
}

impl From<Scanner> for Pipeline {
    /// A pipeline that leaves nothing out and accepts nothing.
    fn from(scanner: Scanner) -> Self {
        Self {
            scanner,
            exclusions: Exclusions::default(),
            waivers: Waivers::default(),
            baseline: Baseline::default(),
            base: None,
        }
    }
}

impl Pipeline {
    /// Loads a package as [`Package::load`] does, but does not read what is excluded.
    pub fn load(&self, path: impl AsRef<Path>, kind: Option<Kind>) -> Result<Package, LoadError> {
        Package::load_without(path.as_ref(), kind, &self.exclusions)
    }

    /// Drops the package's excluded files, scans the rest, and [finishes](Self::finish) the report.
    pub fn scan(&self, package: &mut Package, origin: &Origin) -> Report {
        self.scan_with(package, origin, |package| self.scanner.scan(package))
    }

    /// Like [`Self::scan`], but with another way to `scan`, such as an audit by a model.
    pub fn scan_with(
        &self,
        package: &mut Package,
        origin: &Origin,
        scan: impl FnOnce(&Package) -> Report,
    ) -> Report {
        package.exclude(&self.exclusions);
        self.name_publisher(package, origin);
        let mut report = scan(package);
        self.finish(package, &mut report, origin, |_| false);
        report
    }

    /// Sets the package's publisher, if a policy asks for it. This must come before the package's
    /// scan.
    pub fn name_publisher(&self, package: &mut Package, origin: &Origin) {
        approval::name_publisher(&self.scanner, package, origin);
    }

    /// Sets aside what is waived, what was there before and what the policy excepts, and adds the
    /// findings of the lock.
    ///
    /// `is_gone` says whether the input has no package of some name any more. That is how a
    /// baseline tells a package that was renamed from a copy.
    pub fn finish(
        &self,
        package: &Package,
        report: &mut Report,
        origin: &Origin,
        is_gone: impl Fn(&str) -> bool,
    ) {
        if report.status != Status::Pass {
            self.waive(report, origin);
            self.baseline.apply(report, &is_gone);
            if let Some(base) = &self.base {
                base.findings.apply(report, &is_gone);
            }
        }
        approval::apply(&self.scanner, package, report, origin);
    }

    /// Sets aside only what is waived.
    pub fn waive(&self, report: &mut Report, origin: &Origin) {
        self.waivers.apply(report, &origin.aliases(report));
    }
}
