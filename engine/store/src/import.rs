//! Merges the outputs of shards into one run.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;

use rusqlite::Connection;
use soulsieve_package::jsonl_lines;
use soulsieve_scanner::Report;

use crate::entry::{Source, Stored};
use crate::error::ShardFault;
use crate::record::finish;
use crate::{Entry, Fallible, Fault, Plan, Run, Store, StoreError, features, file, read};
use soulsieve_input::Shard;

/// The most shards that are looked for when JSON lines do not fit their number of files.
const MOST_GUESSED: u32 = 4_096;
/// Names that share a shard against these odds do not do so by chance.
const CERTAIN_ODDS: f64 = 1e6;
/// A shard is not empty by chance if the others have this many packages each.
const NEVER_EMPTY_FROM: usize = 20;

/// What is known of one file once it has been read.
struct Part<'a> {
    path: &'a Path,
    /// The shards that it may be.
    candidates: Vec<Shard>,
    /// Whether it is JSON lines without a line.
    is_blank: bool,
}

struct Merger<'a> {
    connection: &'a Connection,
    /// The run's id and plan, from the first report on.
    run: Option<(i64, Plan)>,
    packages: usize,
    unclaimed_files: usize,
}

impl Store {
    /// Adds one run made of every shard's output: its database, of which the latest run counts, or
    /// its JSON lines. Nothing is added if a shard is missing or repeated, or used other rules.
    ///
    /// `shards` is their number, if it is known.
    pub fn import(
        &self,
        outputs: &[impl AsRef<Path>],
        shards: Option<u32>,
    ) -> Result<Run, StoreError> {
        let connection = self.lock();
        let mut merger =
            Merger { connection: &connection, run: None, packages: 0, unclaimed_files: 0 };
        let here = |fault: Fault| fault.at(&self.path);
        connection.execute_batch("BEGIN").map_err(|error| here(error.into()))?;
        let counts =
            shards.map_or(1..=MOST_GUESSED.max(outputs.len() as u32), |count| count..=count);
        let parts = outputs.iter().map(AsRef::as_ref).map(|path| {
            if file::is_database(path) {
                merger.add_database(path, shards)
            } else {
                merger.add_lines(path, counts.clone()).map_err(|fault| fault.at(path))
            }
        });
        let merged = parts
            .collect::<Result<Vec<_>, _>>()
            .and_then(|parts| merger.finish(&parts).map_err(here));
        if merged.is_err() {
            let _ = connection.execute_batch("ROLLBACK");
        }
        merged
    }
}

impl Merger<'_> {
    fn add_database<'p>(
        &mut self,
        path: &'p Path,
        shards: Option<u32>,
    ) -> Result<Part<'p>, StoreError> {
        let source = Store::open(path)?;
        let run = source.runs()?.pop().filter(|run| run.finished.is_some());
        source.with(|connection| {
            let run = run.ok_or(Fault::LatestUnfinished)?;
            self.unclaimed_files = run.unclaimed_files;
            read::for_each_entry(connection, &run, |report, mut source| {
                let features =
                    source.features.map(|id| features::read(connection, id)).transpose()?;
                let copied = features
                    .map(|(key, features)| features::insert(self.connection, &key, &features));
                source.features = copied.transpose()?;
                self.add(report, source, &run.plan).map(ControlFlow::Continue)
            })?;
            let shard = Some(run.plan.shard.unwrap_or(Shard::WHOLE));
            let candidates =
                shard.filter(|shard| shards.is_none_or(|count| count == shard.count()));
            Ok(Part { path, candidates: Vec::from_iter(candidates), is_blank: false })
        })
    }

    /// Reports do not name their shard, so it is worked out from the packages' names.
    fn add_lines<'p>(
        &mut self,
        path: &'p Path,
        counts: impl Iterator<Item = u32> + Clone,
    ) -> Fallible<Part<'p>> {
        let mut part = Part { path, candidates: Vec::new(), is_blank: true };
        for line in jsonl_lines(File::open(path)?) {
            let report: Report =
                line.parse().map_err(|cause| Fault::NotAReport { line: line.number, cause })?;
            if std::mem::take(&mut part.is_blank) {
                part.candidates =
                    counts.clone().map(|count| Shard::of(&report.package, count)).collect();
            }
            part.candidates.retain(|shard| shard.holds(&report.package));
            let plan = Plan {
                input: "imported".into(),
                shard: None,
                setup: String::new(),
                scanner_version: report.scanner_version.clone(),
                rule_packs: report.rule_packs.clone(),
                rule_titles: BTreeMap::new(),
                rule_reasons: BTreeMap::new(),
                model: report.semantic.as_ref().map(|audit| audit.model.clone()),
                masker: None,
            };
            self.add(report, Source::default(), &plan)?;
        }
        Ok(part)
    }

    fn add(&mut self, mut report: Report, source: Source, plan: &Plan) -> Fallible<()> {
        let (run, first) = match &self.run {
            Some(begun) => begun,
            None => {
                let plan = Plan { shard: None, ..plan.clone() };
                self.run.insert((plan.insert(self.connection)?, plan))
            }
        };
        let are_known = !first.setup.is_empty() && !plan.setup.is_empty();
        if (&first.rule_packs, &first.scanner_version) != (&plan.rule_packs, &plan.scanner_version)
            || are_known && first.setup != plan.setup
        {
            return Err(Fault::OtherSetup);
        }
        self.packages += 1;
        // Waivers may have been applied, and a file from elsewhere must not decide later runs.
        let entry = Entry {
            result: Stored::of(&mut report),
            package: report.package,
            source: Source { content: source.content.filter(|_| are_known), ..source },
            new_features: None,
            duration_ms: report.scan_duration_ms,
            reusable: None,
            is_reused: false,
        };
        entry.insert(self.connection, *run, &first.setup, || 0)
    }

    fn finish(&self, parts: &[Part<'_>]) -> Fallible<Run> {
        let (run, _) = self.run.as_ref().ok_or(Fault::NoReports)?;
        check_shards(parts, self.packages)?;
        finish(self.connection, *run, 0, self.unclaimed_files)
    }
}

fn check_shards(parts: &[Part<'_>], packages: usize) -> Result<(), ShardFault> {
    let (blank, filled): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.is_blank);
    let shard = |part: &Part<'_>, count| {
        part.candidates.iter().copied().find(|shard| shard.count() == count)
    };
    let fits = |count: &u32| filled.iter().all(|part| shard(part, *count).is_some());
    let counts =
        filled.first().into_iter().flat_map(|part| &part.candidates).map(|shard| shard.count());
    // Any names fit 1/1, and a few fit some other count by chance. So one file is a whole run, unless
    // chance is out of the question.
    let is_by_chance =
        |count: &u32| f64::from(*count).powi(packages.min(64) as i32 - 1) < CERTAIN_ODDS;
    let is_unlikely = |count: &u32| parts.len() == 1 && *count > 1 && is_by_chance(count);
    let likeliest =
        |count: &u32| (is_unlikely(count), *count == 1, *count as usize != parts.len(), *count);
    let count = counts.filter(fits).min_by_key(likeliest).ok_or(ShardFault::Unrelated)?;

    let mut seen = BTreeMap::new();
    for part in &filled {
        let Some(shard) = shard(part, count) else { continue };
        if let Some(earlier) = seen.insert(shard.index(), part.path) {
            return Err(match count {
                1 => ShardFault::Unrelated,
                _ => {
                    ShardFault::Repeated { first: earlier.into(), second: part.path.into(), shard }
                }
            });
        }
    }
    let missing = count as usize - seen.len();
    let may_be_empty = packages < NEVER_EMPTY_FROM * seen.len();
    if missing == blank.len() && (missing == 0 || may_be_empty) {
        return Ok(());
    } else if missing == 0 {
        return Err(ShardFault::Blank(blank[0].path.into()));
    }
    let absent = (1..=count).filter(|index| !seen.contains_key(index));
    let named: Vec<String> = absent.take(10).map(|index| format!("{index}/{count}")).collect();
    Err(ShardFault::Missing {
        missing,
        count,
        named: named.join(", "),
        count_is_doubtful: may_be_empty,
    })
}
