//! The scanner: package in, report out.
//!
//! [`Scanner::judge_all`] runs the first four stages of a scan, and [`Scanner::report`] the last
//! two:
//!
//! 1. [`Scan::new`] analyses the package's code, and takes its `inventory`.
//! 2. [`Scan::find_hits`] matches the rules against both, and has `search` read every text.
//! 3. `inspect` adds the hits of field checks and scripts.
//! 4. `judge` gives each hit a severity, a confidence and a threat, or sets it aside.
//! 5. `findings` turns the judged hits into findings, and `gaps` lists what was not checked.
//! 6. [`Report::extend`] works out the scores and the verdict.

mod actions;
mod addresses;
mod audit;
mod basis;
mod builder;
mod comparison;
mod describe;
mod excerpt;
mod file_cache;
mod findings;
mod gaps;
mod images;
mod indicators;
mod input;
mod inspect;
mod inventory;
mod isolate;
mod judge;
mod masks;
mod measure;
mod protocol;
mod quota;
mod redaction;
mod search;
mod serve;
mod standalone;
mod trace;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use actions::BehaviourWriter;
pub use audit::{AuditResults, Signal, StaticResults};
pub use builder::ScannerBuilder;
pub use describe::RuleInfo;
pub(crate) use excerpt::MASK;
use file_cache::FileCache;
use gaps::Gap;
use index_vec::IndexVec;
use input::ScanInput;
use isolate::WorkerPool;
use judge::JudgedHit;
pub use masks::{Masker, Masks};
pub use measure::Cost;
pub use protocol::SCAN_ROLE;
use quota::Quota;
use redaction::MaskMatches;
pub use serve::serve_scans;
use soulsieve_advisories::Advisories;
use soulsieve_base::progress::{self, Task};
use soulsieve_behaviour::{Analysis, Models, SourceFile, SourceId};
use soulsieve_matcher::{Prefilter, RuleId};
use soulsieve_package::{Package, Subject};
use soulsieve_rules::hit::{Hit, ScanContext, source_of};
use soulsieve_rules::pack::{PackInfo, PolicyException, Question, RuleDefinition, RuleSet, Rules};

pub use trace::{Decision, Trace, TraceNode, TracedFile, TracedHit};

use crate::AdvisoryCollection;
use crate::lock::Lock;
use crate::report::Report;

/// Compiled rules. Build one and share it: it is immutable, `Send` and `Sync`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scanner {
    #[doc(hidden)]
    pub rules: RuleSet,
    /// Each pack, with whether it has rules that run without a model.
    packs: Vec<(PackInfo, bool)>,
    known_ids: Vec<String>,
    /// Everything but the package that a report depends on.
    #[doc(hidden)]
    pub setup: String,
    #[doc(hidden)]
    pub masker: Arc<Masker>,
    advisories: Advisories,
    pub(crate) exceptions: Vec<PolicyException>,
    /// The ids of the policy's rules.
    pub(crate) policy_codes: Vec<String>,
    pub(crate) lock: Option<Lock>,
    /// Whether reports hold all that it takes to compare two versions of a package.
    is_for_comparing: bool,
    prefilter: Prefilter,
    /// A package with at least this many bytes of text has its files searched on rayon's threads.
    uses_every_core_from: Option<usize>,
    file_cache: Option<FileCache>,
    /// Absent in a program that cannot be started as a worker.
    workers: Option<WorkerPool>,
}

impl Default for Scanner {
    fn default() -> Self {
        Self::new()
    }
}

impl Scanner {
    /// A scanner with the built-in rules.
    pub fn new() -> Self {
        Self::builder().build().expect("the tests build the built-in packs")
    }

    /// Starts to build a scanner with other rules.
    pub fn builder() -> ScannerBuilder {
        ScannerBuilder::default()
    }

    /// Searches the files of a package in parallel if it has this many bytes of text, and if memory
    /// allows more than one worker.
    pub fn use_every_core_from(&mut self, bytes: usize) {
        self.uses_every_core_from = (soulsieve_worker::workers_that_fit() > 1).then_some(bytes);
    }

    /// Turns on a cache, so that a file that was searched before is not searched again.
    pub fn remember_files(&mut self) {
        self.file_cache.get_or_insert_with(|| FileCache::new(&self.rules.rules));
    }

    /// Fills the cache with what [`Self::quiet_files`] returned in an earlier run with the same
    /// rules.
    #[doc(hidden)]
    pub fn recall_quiet_files(&mut self, records: Vec<u8>) {
        match (&self.file_cache, &mut self.workers) {
            (Some(_), Some(workers)) => workers.recall_quiet_files(records),
            (Some(file_cache), None) => file_cache.add_quiet_files(&records),
            (None, _) => {}
        }
    }

    /// The hashes of the *quiet* files, in which no rule has found anything.
    #[doc(hidden)]
    pub fn quiet_files(&self) -> Vec<u8> {
        let Some(file_cache) = &self.file_cache else { return Vec::new() };
        if let Some(workers) = &self.workers {
            for records in workers.quiet_files() {
                file_cache.add_quiet_files(&records);
            }
        }
        file_cache.quiet_files()
    }

    /// Ends the idle workers, for a scanner that will never be dropped.
    pub fn stop_workers(&self) {
        if let Some(workers) = &self.workers {
            workers.stop();
        }
    }

    /// The packs whose rules run without a model.
    pub fn packs(&self) -> Vec<PackInfo> {
        self.packs_in_use(false)
    }

    /// The packs whose rules run in a scan with a model, or in one without.
    pub fn packs_in_use(&self, with_model: bool) -> Vec<PackInfo> {
        self.packs
            .iter()
            .filter(|(_, is_static)| with_model || *is_static)
            .map(|(info, _)| info.clone())
            .collect()
    }

    /// The id of every rule in every pack, also of those that are off.
    pub fn known_ids(&self) -> &[String] {
        &self.known_ids
    }

    /// The sets of advisories that dependencies are looked up in.
    pub fn advisories(&self) -> Vec<AdvisoryCollection> {
        self.advisories.collections()
    }

    /// Whether the packs have the API models that it takes to tell what code does.
    pub fn follows_code(&self) -> bool {
        !self.rules.models.is_empty()
    }

    /// How many rules run without a model.
    pub fn rule_count(&self) -> usize {
        self.rules.rules.len() - self.questions().count()
    }

    /// The semantic rules.
    #[doc(hidden)]
    pub fn questions(&self) -> impl Iterator<Item = (RuleId, &RuleDefinition, &Question)> {
        let rules = self.rules.rules.iter_enumerated().map(|(id, rule)| (id, &*rule.definition));
        rules.filter_map(|(index, rule)| Some((index, rule, rule.matches.semantic.as_ref()?)))
    }

    /// The title of the rule with this id.
    pub fn rule_title(&self, id: &str) -> Option<&str> {
        let in_packs = self.rules.rules.iter().map(|rule| &*rule.definition);
        in_packs.chain(self.rules_of_lock()).find(|rule| rule.id == id).map(|rule| &*rule.title)
    }

    fn rules_of_lock(&self) -> impl Iterator<Item = &RuleDefinition> {
        let rules = if self.lock.is_some() { crate::lock::rules() } else { &[] };
        rules.iter()
    }

    /// A package's text as it may be shown: secrets and personal data masked, and hidden characters
    /// escaped.
    pub fn redact(&self, text: &str) -> String {
        self.masks_of([text]).redact(text)
    }

    /// The masks that hide the secrets of texts that belong together, in any part of those texts.
    pub fn masks_of<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Masks {
        Masks::new(self.masker.clone(), self.masker.secrets_in(texts))
    }

    /// The masks that hide a package's secrets in any part of it.
    pub fn masks_for(&self, package: &Package) -> Masks {
        Masks::new(self.masker.clone(), self.masker.secrets_of(package))
    }

    /// Scans a package. Whatever cannot be checked is listed in the report's `incomplete`.
    ///
    /// In a program that has called `workers::enlist`, this happens in a worker process.
    pub fn scan(&self, package: &Package) -> Report {
        match &self.workers {
            Some(workers) => self.scan_in_worker(workers, package).0,
            None => self.scan_here(&package.into(), |_| None),
        }
    }

    /// Scans a package in this process. `consult` sees the static results, and may ask a model.
    #[doc(hidden)]
    pub fn scan_with(
        &self,
        package: &Package,
        consult: impl FnOnce(&StaticResults<'_>) -> Option<AuditResults>,
    ) -> Report {
        self.scan_here(&self.dry_run(package), consult)
    }

    fn scan_here(
        &self,
        input: &ScanInput<'_>,
        consult: impl FnOnce(&StaticResults<'_>) -> Option<AuditResults>,
    ) -> Report {
        let judged_scan = self.judge_all(std::slice::from_ref(input)).remove(0);
        self.report(judged_scan, consult)
    }

    /// Finds and judges the hits of a batch of packages.
    ///
    /// All packages go through one stage before any begins the next. One stage's tables fit into
    /// the processor's cache, and the tables of all stages do not.
    fn judge_all(&self, batch: &[ScanInput<'_>]) -> Vec<Timed<(Scan<'_>, Vec<JudgedHit>)>> {
        let inputs = batch.iter().map(|input| Timed { state: input, spent: Duration::ZERO });
        let analysed = run_stage(inputs.collect(), |input| Scan::new(self, input));
        let searched = run_stage(analysed, |mut scan| {
            let hits = scan.find_hits();
            (scan, hits)
        });
        let inspected = run_stage(searched, |(mut scan, mut hits)| {
            scan.run_package_rules(&mut hits);
            (scan, hits)
        });
        run_stage(inspected, |(mut scan, hits)| {
            let judged_hits = scan.judge(hits);
            (scan, judged_hits)
        })
    }

    /// Writes the report on a package whose hits have been judged. `consult` may add a model's
    /// hits.
    fn report(
        &self,
        judged_scan: Timed<(Scan<'_>, Vec<JudgedHit>)>,
        consult: impl FnOnce(&StaticResults<'_>) -> Option<AuditResults>,
    ) -> Report {
        let started = Instant::now();
        let Timed { state: (mut scan, mut judged_hits), spent } = judged_scan;
        // Nothing may be quoted before the package's secrets are known.
        scan.confirm_secrets(&judged_hits);
        let behaviour = BehaviourWriter::new(&scan).behaviour();

        let semantic_rules: Vec<RuleId> =
            self.questions().map(|(rule, ..)| rule).filter(|&rule| scan.applies[rule]).collect();
        let audit_results = consult(&StaticResults {
            subject: &scan.context.subject,
            rules: &semantic_rules,
            behaviour: &behaviour,
            scan: &scan,
            judged_hits: &judged_hits,
        });
        let packs = self.packs_in_use(audit_results.is_some());
        let mut report = Report::new(&scan.context.subject, packs);
        if let Some(results) = audit_results {
            report.semantic = scan.merge_audit(results, &mut judged_hits);
        } else if self.rule_count() == 0 {
            scan.give_up(None, None, "there are no rules to check it with");
        }
        report.behaviour = behaviour;
        report.advisories = self.advisories.collections();

        let findings = findings::write(&scan, judged_hits);
        report.suppressed = findings.suppressed;
        report.private.former_fingerprints = findings.former_fingerprints;
        scan.collect_gaps();
        let incomplete = scan.write_gaps(&mut report.excluded);
        report.extend(findings.active, incomplete);

        report.private.secrets = scan.into_secrets();
        report.scan_duration_ms = (spent + started.elapsed()).as_millis() as u64;
        report
    }
}

/// A package between two stages, with the time that it has taken.
struct Timed<T> {
    state: T,
    spent: Duration,
}

fn run_stage<A, B>(packages: Vec<Timed<A>>, stage: impl Fn(A) -> B) -> Vec<Timed<B>> {
    let run = |Timed { state, spent }| {
        let started = Instant::now();
        Timed { state: stage(state), spent: spent + started.elapsed() }
    };
    packages.into_iter().map(run).collect()
}

/// The state of one package's scan.
struct Scan<'a> {
    scanner: &'a Scanner,
    rules: &'a Rules,
    context: Arc<ScanContext>,
    /// The hosts that code contacts, sorted. They are evidence and not personal data, so they are
    /// left unmasked.
    contacted: Vec<String>,
    /// For each rule, whether it applies to this package.
    applies: IndexVec<RuleId, bool>,
    /// A sentence is a hit if a classifier scores it at least this far above the threshold.
    least_margin: f32,
    /// How many hits context checks have been asked about.
    hits_judged: usize,
    /// The rule that is being traced. Its hits go through every check, and are kept even if they
    /// are duplicates.
    traced_rule: Option<RuleId>,
    log_cache: judge::LogCache,
    quota: Quota,
    /// The hits of the files that other threads have searched already. Empty if none were.
    searched_ahead: standalone::HitsByFile,
    mask_matches: MaskMatches,
    /// Made on first use, once the search has ended.
    masks: OnceCell<Masks>,
    /// A hash of the hosts that the package names, made on first use.
    hosts_hash: OnceCell<String>,
    /// What each rule has cost. Empty unless the scan is being profiled.
    costs: IndexVec<RuleId, Cost>,
    gaps: Vec<Gap>,
}

/// A hit, with its rule.
type RuleHit = (RuleId, Hit);

impl<'a> Scan<'a> {
    fn new(scanner: &'a Scanner, input: &ScanInput<'_>) -> Self {
        let analyses = scanner.file_cache.as_ref().map(|cache| &cache.analyses);
        Self::analysed_by(
            |files, models| Analysis::cached_in(analyses, files, models),
            scanner,
            input,
        )
    }

    /// Starts a scan, with `analyse` as the way to analyse the package's code.
    fn analysed_by(
        analyse: impl FnOnce(&IndexVec<SourceId, SourceFile<'_>>, &Models) -> Analysis,
        scanner: &'a Scanner,
        input: &ScanInput<'_>,
    ) -> Self {
        let files = input.package.files.iter();
        let sources = files.map(|file| SourceFile { path: &file.path, text: file.raw() });
        let mut sources: IndexVec<_, _> = sources.collect();
        for &file in &input.skipped_code {
            sources[source_of(file)].text = "";
        }
        let analyse = || analyse(&sources, &scanner.rules.models);
        let (analysis, searched_ahead) = scanner.analyse_and_search_ahead(input, analyse);
        progress::begin(Task::Package);
        Self { searched_ahead, ..Self::with_analysis(scanner, input, analysis) }
    }

    /// Starts a scan of a package whose code has been analysed.
    fn with_analysis(scanner: &'a Scanner, input: &ScanInput<'_>, analysis: Analysis) -> Self {
        let subject = Subject::new(&input.package);
        let inventory = scanner.take_inventory(&subject, &analysis);
        let addresses = analysis.facts.iter().filter_map(|fact| fact.address.as_ref());
        let hosts =
            addresses.map(|address| address.host.clone()).chain(inventory::hosts_in(&inventory));
        // A single word is no one's address, and may be what a URL's parser has left of a password.
        let contacted: BTreeSet<_> = hosts.filter(|host| host.contains(['.', ':'])).collect();
        let rules = &scanner.rules.rules;
        let mut applies: IndexVec<RuleId, bool> =
            rules.iter().map(|rule| rule.definition.when.admits_package(&subject)).collect();
        for &rule in &input.skipped_rules {
            applies[rule] = false;
        }
        let context = Arc::new(ScanContext { subject, analysis, inventory });
        Self {
            contacted: contacted.into_iter().collect(),
            ..Self::within_context(scanner, context, applies)
        }
    }

    /// A scan that has found nothing yet. Scans of one package can share its `context`.
    fn within_context(
        scanner: &'a Scanner,
        context: Arc<ScanContext>,
        applies: IndexVec<RuleId, bool>,
    ) -> Self {
        Self {
            scanner,
            rules: &scanner.rules.rules,
            context,
            contacted: Vec::new(),
            searched_ahead: IndexVec::new(),
            mask_matches: MaskMatches::default(),
            masks: OnceCell::new(),
            hosts_hash: OnceCell::new(),
            applies,
            least_margin: 0.0,
            hits_judged: 0,
            traced_rule: None,
            log_cache: judge::LogCache::default(),
            quota: Quota::default(),
            costs: IndexVec::new(),
            gaps: Vec::new(),
        }
    }

    /// Finds the hits of every rule but those with field checks or scripts.
    ///
    /// Hits on behaviour come first, so that a hit with a flow is the one to stay where a pattern
    /// reports the same text.
    fn find_hits(&mut self) -> Vec<RuleHit> {
        let mut hits = self.match_behaviour();
        self.match_inventory(&mut hits);
        self.match_limits(&mut hits);
        let mut text_hits = self.search_texts();
        progress::begin(Task::Package);
        self.note_masked_hits(&text_hits);
        hits.append(&mut text_hits);
        self.match_indicators(&mut hits);
        hits
    }
}

#[cfg(test)]
mod tests;
