//! The scanner: package in, report out.
//!
//! A scan finds hits in every text, lets scripts and field checks add theirs, has context checks
//! judge them, and writes what is left as findings.

mod actions;
mod addresses;
mod apart;
mod builder;
mod compared;
mod consult;
mod describe;
mod excerpt;
mod findings;
mod identity;
mod images;
mod inspect;
mod isolate;
mod judge;
mod listed;
mod masks;
mod measure;
mod memo;
mod quota;
mod search;
mod secrets;
mod shown;
mod supplies;
mod trace;

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use actions::Narrator;
pub use builder::ScannerBuilder;
pub use consult::{AuditResults, Signal, StaticResults};
pub use describe::RuleInfo;
pub(crate) use excerpt::MASK;
use index_vec::IndexVec;
pub use isolate::{SCAN_ROLE, serve_scans};
use isolate::{Trimmed, Workers};
use judge::Judged;
pub use masks::{Masker, Masks};
pub use measure::Cost;
use memo::Memo;
use quota::Quota;
pub use secrets::Secrets;
use shown::{Gap, Matched};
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
    /// Each pack, and whether it has a part in a scan without a model.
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
    /// Its reports have all that it takes to compare two versions.
    is_for_comparing: bool,
    prefilter: Prefilter,
    /// The files of a package of this many bytes of text are searched on rayon's threads.
    uses_every_core_from: Option<usize>,
    memo: Option<Memo>,
    /// Absent in a program that cannot be started as a worker.
    workers: Option<Workers>,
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

    /// Starts a scanner with other rules.
    pub fn builder() -> ScannerBuilder {
        ScannerBuilder::default()
    }

    /// Searches the files of a package in parallel if it has this many bytes of text, and if memory
    /// allows more than one worker.
    pub fn use_every_core_from(&mut self, bytes: usize) {
        self.uses_every_core_from = (soulsieve_worker::workers_that_fit() > 1).then_some(bytes);
    }

    /// From now on, a file that was searched before is not searched again.
    pub fn remember_files(&mut self) {
        self.memo.get_or_insert_with(|| Memo::new(&self.rules.rules));
    }

    /// Takes what [`Self::quiet_files`] gave in an earlier run with the same rules.
    #[doc(hidden)]
    pub fn recall_quiet_files(&mut self, records: Vec<u8>) {
        match (&self.memo, &mut self.workers) {
            (Some(_), Some(workers)) => workers.recall_quiet_files(records),
            (Some(memo), None) => memo.add_quiet_files(&records),
            (None, _) => {}
        }
    }

    /// Hashes of the files in which no rule has found anything.
    #[doc(hidden)]
    pub fn quiet_files(&self) -> Vec<u8> {
        let Some(memo) = &self.memo else { return Vec::new() };
        let of_workers = self.workers.iter().flat_map(Workers::quiet_files);
        of_workers.for_each(|records| memo.add_quiet_files(&records));
        memo.quiet_files()
    }

    /// Ends the idle workers, for a scanner that will never be dropped.
    pub fn stop_workers(&self) {
        self.workers.iter().for_each(Workers::stop);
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

    /// Whether its packs have the models that it takes to tell what code does.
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
        self.lock.iter().flat_map(|_| crate::lock::rules())
    }

    /// A package's text as it may be shown: secrets and personal data masked, and hidden characters
    /// escaped.
    pub fn redact(&self, text: &str) -> String {
        self.masks_of([text]).redact(text)
    }

    /// For showing any part of texts that belong together, with their secrets masked.
    pub fn masks_of<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Masks {
        Masks::new(self.masker.clone(), self.masker.secrets_in(texts))
    }

    /// For showing any part of a package with its secrets masked.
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

    /// `consult` may ask a model.
    #[doc(hidden)]
    pub fn scan_with(
        &self,
        package: &Package,
        consult: impl FnOnce(&StaticResults<'_>) -> Option<AuditResults>,
    ) -> Report {
        self.scan_here(&self.rehearse(package), consult)
    }

    fn scan_here(
        &self,
        trimmed: &Trimmed<'_>,
        consult: impl FnOnce(&StaticResults<'_>) -> Option<AuditResults>,
    ) -> Report {
        let judged = self.judge_all(std::slice::from_ref(trimmed)).remove(0);
        self.report(judged, consult)
    }

    /// All take each stage before any takes the next. One stage's tables fit into the processor's cache, and those
    /// of all stages do not.
    fn judge_all(&self, batch: &[Trimmed<'_>]) -> Vec<Timed<(Scan<'_>, Vec<Judged>)>> {
        let begun = Vec::from_iter(
            batch.iter().map(|trimmed| Timed { state: trimmed, spent: Duration::ZERO }),
        );
        let analysed = each(begun, |trimmed| Scan::new(self, trimmed));
        let searched = each(analysed, |mut scan| (scan.find_hits(), scan));
        let inspected = each(searched, |(mut hits, mut scan)| {
            scan.run_package_rules(&mut hits);
            (hits, scan)
        });
        each(inspected, |(hits, mut scan)| {
            let judged = scan.judge(hits);
            (scan, judged)
        })
    }

    fn report(
        &self,
        judged: Timed<(Scan<'_>, Vec<Judged>)>,
        consult: impl FnOnce(&StaticResults<'_>) -> Option<AuditResults>,
    ) -> Report {
        let started = Instant::now();
        let Timed { state: (mut scan, mut judged), spent } = judged;
        scan.confirm_secrets(&judged);

        let questions: Vec<RuleId> =
            self.questions().map(|(rule, ..)| rule).filter(|&rule| scan.applies[rule]).collect();
        let behaviour = Narrator::new(&scan).behaviour();
        let opinion = consult(&StaticResults {
            subject: &scan.context.subject,
            rules: &questions,
            behaviour: &behaviour,
            scan: &scan,
            judged: &judged,
        });
        let mut report = Report::new(&scan.context.subject, self.packs_in_use(opinion.is_some()));
        match opinion {
            Some(opinion) => report.semantic = scan.weigh(opinion, &mut judged),
            None if self.rule_count() == 0 => {
                scan.give_up(None, None, "there are no rules to check it with")
            }
            None => {}
        }

        report.behaviour = behaviour;
        report.advisories = self.advisories.collections();
        let written = findings::write(&scan, judged);
        report.suppressed = written.set_aside;
        report.private.former_fingerprints = written.former_fingerprints;
        scan.note_gaps();
        let incomplete = scan.write_gaps(&mut report.excluded);
        report.extend(written.standing, incomplete);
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

fn each<A, B>(packages: Vec<Timed<A>>, stage: impl Fn(A) -> B) -> Vec<Timed<B>> {
    let take = |Timed { state, spent }| {
        let started = Instant::now();
        Timed { state: stage(state), spent: spent + started.elapsed() }
    };
    packages.into_iter().map(take).collect()
}

/// The state of one package's scan.
struct Scan<'a> {
    scanner: &'a Scanner,
    rules: &'a Rules,
    context: Arc<ScanContext>,
    /// The hosts that code contacts, sorted. They are evidence, and not personal data.
    contacted: Vec<String>,
    /// For each rule, whether it applies to this package.
    applies: IndexVec<RuleId, bool>,
    /// A classifier's sentence is a hit from this margin on.
    least_margin: f32,
    /// How many hits context checks have been asked about.
    hits_judged: usize,
    /// For a trace: the rule whose hits are put to every check, and are kept when they yield to another.
    explained: Option<RuleId>,
    repeats: judge::Repeats,
    quota: Quota,
    /// The files that have been searched already, if any were.
    ahead: apart::Ahead,
    matched: Matched,
    /// Made on first use, once the search has ended.
    masks: OnceCell<Masks>,
    /// A hash of the hosts that the package names, made on first use.
    addresses: OnceCell<String>,
    /// Empty, unless this is a profile.
    costs: IndexVec<RuleId, Cost>,
    gaps: Vec<Gap>,
}

/// A hit, with its rule.
type RuleHit = (RuleId, Hit);

impl<'a> Scan<'a> {
    fn new(scanner: &'a Scanner, trimmed: &Trimmed<'_>) -> Self {
        let memo = scanner.memo.as_ref().map(|memo| &memo.analyses);
        Self::analysed_by(
            |files, models| Analysis::remembered_in(memo, files, models),
            scanner,
            trimmed,
        )
    }

    fn analysed_by(
        analyse: impl FnOnce(&IndexVec<SourceId, SourceFile<'_>>, &Models) -> Analysis,
        scanner: &'a Scanner,
        trimmed: &Trimmed<'_>,
    ) -> Self {
        let files = trimmed.package.files.iter();
        let sources = files.map(|file| SourceFile { path: &file.path, text: file.raw() });
        let mut sources: IndexVec<_, _> = sources.collect();
        for &file in &trimmed.code {
            sources[source_of(file)].text = "";
        }
        let analyse = || analyse(&sources, &scanner.rules.models);
        let (analysis, ahead) = scanner.analyse_and_search_ahead(trimmed, analyse);
        progress::begin(Task::Package);
        Self { ahead, ..Self::with_analysis(scanner, trimmed, analysis) }
    }

    fn with_analysis(scanner: &'a Scanner, trimmed: &Trimmed<'_>, analysis: Analysis) -> Self {
        let subject = Subject::new(&trimmed.package);
        let inventory = scanner.take_inventory(&subject, &analysis);
        let addresses = analysis.facts.iter().filter_map(|fact| fact.address.as_ref());
        let hosts =
            addresses.map(|address| address.host.clone()).chain(supplies::hosts_in(&inventory));
        // A single word is no one's address, and may be what a URL's parser has left of a password.
        let contacted =
            std::collections::BTreeSet::from_iter(hosts.filter(|host| host.contains(['.', ':'])));
        let contacted = Vec::from_iter(contacted);
        let rules = &scanner.rules.rules;
        let mut applies: IndexVec<RuleId, bool> =
            rules.iter().map(|rule| rule.definition.when.admits_package(&subject)).collect();
        trimmed.rules.iter().for_each(|&rule| applies[rule] = false);
        Self {
            contacted,
            ..Self::within_context(
                scanner,
                Arc::new(ScanContext { subject, analysis, inventory }),
                applies,
            )
        }
    }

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
            ahead: IndexVec::new(),
            matched: Matched::default(),
            masks: OnceCell::new(),
            addresses: OnceCell::new(),
            applies,
            least_margin: 0.0,
            hits_judged: 0,
            explained: None,
            repeats: judge::Repeats::default(),
            quota: Quota::default(),
            costs: IndexVec::new(),
            gaps: Vec::new(),
        }
    }

    /// A hit with a flow comes first, so that it is the one to stay where a pattern says the same.
    fn find_hits(&mut self) -> Vec<RuleHit> {
        let mut hits = self.match_behaviour();
        self.match_inventory(&mut hits);
        self.match_limits(&mut hits);
        let mut in_text = self.search_texts();
        progress::begin(Task::Package);
        self.note_masked_hits(&in_text);
        hits.append(&mut in_text);
        self.match_indicators(&mut hits);
        hits
    }
}

#[cfg(test)]
mod tests;
