//! Spares a scan where an earlier run saw the same content with the same rules.

use rusqlite::{Connection, params};
use soulsieve_package::Package;
use soulsieve_scanner::Report;

use crate::digest::{Digest, shorten};
use crate::entry::{Entry, EntryMetadata, StoredReport};
use crate::{Plan, Store, features};
use soulsieve_similarity::Features;

/// The results that a run may reuse. Workers share it.
#[derive(Debug, Clone)]
pub struct Results<'a> {
    pub(crate) store: &'a Store,
    pub(crate) plan: Plan,
}

/// A package's report, stored or new.
#[derive(Debug)]
pub struct Examined {
    /// The report. Changes to it, such as waivers, are recorded for this run and never reused.
    pub report: Report,
    keys: PackageKeys,
    metadata: EntryMetadata,
    new_features: Option<Features>,
    /// The report as the scan made it, before any changes.
    original: StoredReport,
    is_reused: bool,
}

/// The keys under which a package's content, reusable result and features are stored.
#[derive(Debug, Clone, Copy)]
struct PackageKeys {
    content: Digest,
    reuse: Digest,
    /// This differs from the key of earlier formats, whose features hold less.
    features: Digest,
}

impl PackageKeys {
    fn of(package: &Package) -> Self {
        let digest = package.digest();
        let reuse = package.digest_for_reuse(digest);
        let features = blake3::keyed_hash(reuse.as_bytes(), b"dossier 3");
        Self { content: shorten(digest), reuse: shorten(reuse), features: shorten(features) }
    }
}

impl Results<'_> {
    /// The stored report on a package of this content, or else the one that `scan` makes.
    pub fn reuse_or(&self, package: &Package, scan: impl FnOnce() -> Report) -> Examined {
        let keys = PackageKeys::of(package);
        self.find(package, keys).unwrap_or_else(|| self.scanned(package, keys, scan()))
    }

    /// Like [`Self::reuse_or`], for several packages. `scan` is given the packages that have no
    /// stored report.
    pub fn reuse_or_all(
        &self,
        packages: &[Package],
        scan: impl FnOnce(&[&Package]) -> Vec<Report>,
    ) -> Vec<Examined> {
        let look_up = |package| {
            let keys = PackageKeys::of(package);
            (package, keys, self.find(package, keys))
        };
        let lookups: Vec<_> = packages.iter().map(look_up).collect();
        let missing = lookups.iter().filter(|(.., found)| found.is_none());
        let to_scan: Vec<&Package> = missing.map(|&(package, ..)| package).collect();
        let mut reports = scan(&to_scan).into_iter();
        let mut results = Vec::with_capacity(lookups.len());
        for (package, keys, found) in lookups {
            if let Some(reused) = found {
                results.push(reused);
            } else if let Some(report) = reports.next() {
                results.push(self.scanned(package, keys, report));
            }
        }
        results
    }

    fn scanned(&self, package: &Package, keys: PackageKeys, mut report: Report) -> Examined {
        let stored = StoredReport::of(&mut report);
        self.examined(package, keys, report, stored)
    }

    /// The stored report on a package of this content.
    pub fn reuse(&self, package: &Package) -> Option<Examined> {
        self.find(package, PackageKeys::of(package))
    }

    fn examined(
        &self,
        package: &Package,
        keys: PackageKeys,
        mut report: Report,
        original: StoredReport,
    ) -> Examined {
        let features = features::find(&self.store.lock(), &keys.features).ok().flatten();
        let new_features = features.is_none().then(|| {
            let search = || Some(self.plan.masker.as_ref()?.secrets_of(package));
            let secrets = report.private.secrets.take().or_else(search).unwrap_or_default();
            Features::of(package, &secrets)
        });
        Examined {
            report,
            keys,
            metadata: EntryMetadata {
                content: Some(keys.content),
                features,
                listing: package.listing.clone(),
            },
            new_features,
            original,
            is_reused: false,
        }
    }

    /// A stored result that cannot be read counts as missing, which costs only a scan.
    fn find(&self, package: &Package, keys: PackageKeys) -> Option<Examined> {
        let find = |connection: &Connection| {
            let mut query = connection.prepare_cached(
                "SELECT report, digest, status, score, grade FROM reusable JOIN results ON id = result
                WHERE setup = ? AND content = ?",
            )?;
            query.query_row(params![self.plan.setup, keys.reuse], |row| {
                let (json, digest, status, score, grade) = row.try_into()?;
                Ok(StoredReport { json, digest, status, score, grade })
            })
        };
        let original = find(&self.store.lock()).ok()?;
        let report = self.plan.restore(&original.json, package.name.clone(), 0).ok()?;
        Some(Examined { is_reused: true, ..self.examined(package, keys, report, original) })
    }
}

impl Examined {
    /// Prepares the report for [`Recorder::record`](crate::Recorder::record). This is work for a
    /// worker's thread.
    pub fn into_entry(mut self) -> Entry {
        // A report with former fingerprints is not reused: they are not stored, and a waiver may
        // need them.
        let is_reusable = !self.is_reused
            && self.report.incomplete.is_empty()
            && self.report.private.former_fingerprints.is_empty();
        Entry {
            result: StoredReport::of(&mut self.report),
            package: self.report.package,
            metadata: self.metadata,
            new_features: self
                .new_features
                .map(|features| Box::new((self.keys.features, features))),
            duration_ms: self.report.scan_duration_ms,
            reusable: is_reusable.then_some((self.keys.reuse, self.original)),
            is_reused: self.is_reused,
        }
    }
}
