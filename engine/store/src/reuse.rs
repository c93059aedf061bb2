//! Spares a scan where an earlier run saw the same content with the same rules.

use rusqlite::{Connection, params};
use soulsieve_package::Package;
use soulsieve_scanner::Report;

use crate::entry::{Digest, Entry, Source, Stored, shorten};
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
    keys: Keys,
    source: Source,
    new_features: Option<Features>,
    original: Stored,
    is_reused: bool,
}

#[derive(Debug, Clone, Copy)]
struct Keys {
    content: Digest,
    reuse: Digest,
    /// It differs from the key of earlier formats, whose features hold less.
    features: Digest,
}

impl Keys {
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
        let keys = Keys::of(package);
        self.find(package, keys).unwrap_or_else(|| self.scanned(package, keys, scan()))
    }

    /// The same for several. `scan` is given those that have no stored report.
    pub fn reuse_or_all(
        &self,
        packages: &[Package],
        scan: impl FnOnce(&[&Package]) -> Vec<Report>,
    ) -> Vec<Examined> {
        let look_up = |package| {
            let keys = Keys::of(package);
            (package, keys, self.find(package, keys))
        };
        let all: Vec<_> = packages.iter().map(look_up).collect();
        let new = all.iter().filter(|(.., found)| found.is_none()).map(|&(package, ..)| package);
        let mut reports = scan(&Vec::from_iter(new)).into_iter();
        let examine = |(package, keys, found): (_, _, Option<Examined>)| {
            found.or_else(|| Some(self.scanned(package, keys, reports.next()?)))
        };
        all.into_iter().filter_map(examine).collect()
    }

    fn scanned(&self, package: &Package, keys: Keys, mut report: Report) -> Examined {
        let stored = Stored::of(&mut report);
        self.examined(package, keys, report, stored)
    }

    /// The stored report on a package of this content.
    pub fn reuse(&self, package: &Package) -> Option<Examined> {
        self.find(package, Keys::of(package))
    }

    fn examined(
        &self,
        package: &Package,
        keys: Keys,
        mut report: Report,
        original: Stored,
    ) -> Examined {
        let features = features::find(&self.store.lock(), &keys.features).ok().flatten();
        let new_features = features.is_none().then(|| {
            let search = || Some(self.plan.masker.as_ref()?.secrets_of(package));
            Features::of(
                package,
                &report.private.secrets.take().or_else(search).unwrap_or_default(),
            )
        });
        Examined {
            report,
            keys,
            source: Source {
                content: Some(keys.content),
                features,
                listing: package.listing.clone(),
            },
            new_features,
            original,
            is_reused: false,
        }
    }

    /// A result that cannot be read costs only a scan.
    fn find(&self, package: &Package, keys: Keys) -> Option<Examined> {
        let find = |connection: &Connection| {
            let mut query = connection.prepare_cached(
                "SELECT report, digest, status, score, grade FROM reusable JOIN results ON id = result
                WHERE setup = ? AND content = ?",
            )?;
            query.query_row(params![self.plan.setup, keys.reuse], |row| {
                let (json, digest, status, score, grade) = row.try_into()?;
                Ok(Stored { json, digest, status, score, grade })
            })
        };
        let original = find(&self.store.lock()).ok()?;
        let report = self.plan.restore(&original.json, package.name.clone(), 0).ok()?;
        Some(Examined { is_reused: true, ..self.examined(package, keys, report, original) })
    }
}

impl Examined {
    /// Prepares the report for [`Recorder::record`](crate::Recorder::record). This is work for a worker's thread.
    pub fn into_entry(mut self) -> Entry {
        // Former fingerprints are not stored, and a waiver may need one.
        let is_reusable = !self.is_reused
            && self.report.incomplete.is_empty()
            && self.report.private.former_fingerprints.is_empty();
        Entry {
            result: Stored::of(&mut self.report),
            package: self.report.package,
            source: self.source,
            new_features: self
                .new_features
                .map(|features| Box::new((self.keys.features, features))),
            duration_ms: self.report.scan_duration_ms,
            reusable: is_reusable.then_some((self.keys.reuse, self.original)),
            is_reused: self.is_reused,
        }
    }
}
