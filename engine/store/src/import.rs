//! Merges the outputs of shards into one run.

use std::collections::BTreeMap;
use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;

use rusqlite::Connection;
use soulsieve_package::jsonl_lines;
use soulsieve_scanner::Report;

use crate::entry::{EntryMetadata, StoredReport};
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
struct ShardFile<'a> {
    path: &'a Path,
    /// The shards that the file may be.
    candidates: Vec<Shard>,
    /// Whether the file is JSON lines without a single line.
    is_blank: bool,
}

/// Copies the reports of several files into one new run.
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
        let with_path = |fault: Fault| fault.at(&self.path);
        connection.execute_batch("BEGIN").map_err(|error| with_path(error.into()))?;
        let possible_counts =
            shards.map_or(1..=MOST_GUESSED.max(outputs.len() as u32), |count| count..=count);
        let files = outputs.iter().map(AsRef::as_ref).map(|path| {
            if file::is_database(path) {
                merger.add_database(path, shards)
            } else {
                merger.add_lines(path, possible_counts.clone()).map_err(|fault| fault.at(path))
            }
        });
        let merged = files
            .collect::<Result<Vec<_>, _>>()
            .and_then(|files| merger.finish(&files).map_err(with_path));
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
    ) -> Result<ShardFile<'p>, StoreError> {
        let shard_store = Store::open(path)?;
        let run = shard_store.runs()?.pop().filter(|run| run.finished.is_some());
        shard_store.with(|connection| {
            let run = run.ok_or(Fault::LatestUnfinished)?;
            self.unclaimed_files = run.unclaimed_files;
            read::for_each_entry(connection, &run, |report, mut metadata| {
                if let Some(id) = metadata.features {
                    let (key, features) = features::read(connection, id)?;
                    metadata.features = Some(features::insert(self.connection, &key, &features)?);
                }
                self.add(report, metadata, &run.plan).map(ControlFlow::Continue)
            })?;
            let shard = run.plan.shard.unwrap_or(Shard::WHOLE);
            let has_expected_count = shards.is_none_or(|count| count == shard.count());
            let candidates = if has_expected_count { vec![shard] } else { Vec::new() };
            Ok(ShardFile { path, candidates, is_blank: false })
        })
    }

    /// Reports do not name their shard, so it is worked out from the packages' names.
    fn add_lines<'p>(
        &mut self,
        path: &'p Path,
        counts: impl Iterator<Item = u32> + Clone,
    ) -> Fallible<ShardFile<'p>> {
        let mut file = ShardFile { path, candidates: Vec::new(), is_blank: true };
        for line in jsonl_lines(File::open(path)?) {
            let report: Report =
                line.parse().map_err(|cause| Fault::NotAReport { line: line.number, cause })?;
            if file.is_blank {
                file.is_blank = false;
                file.candidates =
                    counts.clone().map(|count| Shard::of(&report.package, count)).collect();
            }
            file.candidates.retain(|shard| shard.holds(&report.package));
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
            self.add(report, EntryMetadata::default(), &plan)?;
        }
        Ok(file)
    }

    fn add(&mut self, mut report: Report, metadata: EntryMetadata, plan: &Plan) -> Fallible<()> {
        let (run, first_plan) = match &self.run {
            Some(begun) => begun,
            None => {
                let plan = Plan { shard: None, ..plan.clone() };
                self.run.insert((plan.insert(self.connection)?, plan))
            }
        };
        let are_setups_known = !first_plan.setup.is_empty() && !plan.setup.is_empty();
        if (&first_plan.rule_packs, &first_plan.scanner_version)
            != (&plan.rule_packs, &plan.scanner_version)
            || (are_setups_known && first_plan.setup != plan.setup)
        {
            return Err(Fault::OtherSetup);
        }
        self.packages += 1;
        // An imported result is never reused: waivers may have been applied to it, and a file from
        // elsewhere must not decide later runs.
        let entry = Entry {
            result: StoredReport::of(&mut report),
            package: report.package,
            metadata: EntryMetadata {
                content: metadata.content.filter(|_| are_setups_known),
                ..metadata
            },
            new_features: None,
            duration_ms: report.scan_duration_ms,
            reusable: None,
            is_reused: false,
        };
        entry.insert(self.connection, *run, &first_plan.setup, || 0)
    }

    fn finish(&self, files: &[ShardFile<'_>]) -> Fallible<Run> {
        let (run, _) = self.run.as_ref().ok_or(Fault::NoReports)?;
        check_shards(files, self.packages)?;
        finish(self.connection, *run, 0, self.unclaimed_files)
    }
}

impl ShardFile<'_> {
    /// Which shard the file is if the input was split into `count` shards.
    fn shard_among(&self, count: u32) -> Option<Shard> {
        self.candidates.iter().copied().find(|shard| shard.count() == count)
    }
}

/// The likeliest number of shards that fits all `filled` files, which are those with reports.
fn guess_shard_count(filled: &[&ShardFile<'_>], file_count: usize, packages: usize) -> Option<u32> {
    let counts = filled.first()?.candidates.iter().map(|shard| shard.count());
    let fitting =
        counts.filter(|&count| filled.iter().all(|file| file.shard_among(count).is_some()));
    fitting.min_by_key(|&count| {
        // Any names fit 1/1, and a few names fit some other count by chance. So a single file is
        // taken for a whole run, unless chance is out of the question.
        let may_be_chance = f64::from(count).powi(packages.min(64) as i32 - 1) < CERTAIN_ODDS;
        let is_unlikely = file_count == 1 && count > 1 && may_be_chance;
        (is_unlikely, count == 1, count as usize != file_count, count)
    })
}

/// Fails unless the files hold every shard of one split exactly once.
fn check_shards(files: &[ShardFile<'_>], packages: usize) -> Result<(), ShardFault> {
    let (blank, filled): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_blank);
    let count = guess_shard_count(&filled, files.len(), packages).ok_or(ShardFault::Unrelated)?;

    let mut seen = BTreeMap::new();
    for file in &filled {
        let Some(shard) = file.shard_among(count) else { continue };
        if let Some(earlier) = seen.insert(shard.index(), file.path) {
            return Err(match count {
                1 => ShardFault::Unrelated,
                _ => {
                    ShardFault::Repeated { first: earlier.into(), second: file.path.into(), shard }
                }
            });
        }
    }
    let missing = count as usize - seen.len();
    let may_be_empty = packages < NEVER_EMPTY_FROM * seen.len();
    if missing == blank.len() && (missing == 0 || may_be_empty) {
        return Ok(());
    }
    if missing == 0 {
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
