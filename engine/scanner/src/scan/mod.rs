//! The scanner: package in, report out.
//!
//! A scan finds hits in every text, lets scripts and field checks add theirs, has context checks
//! judge them, and writes what is left as findings.

mod apart;
mod builder;
mod consult;
mod deeds;
mod describe;
mod excerpt;
mod findings;
mod inspect;
mod judge;
mod listed;
mod measure;
mod memo;
mod proof;
mod quota;
mod search;
mod trace;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

pub use builder::ScannerBuilder;
pub use consult::{Briefing, Opinion, Signal};
use deeds::Narrator;
pub use describe::RuleInfo;
use excerpt::{Masker, Quoter};
use index_vec::IndexVec;
pub use measure::Cost;
pub use memo::Memo;
use quota::Quota;
use soulsieve_base::allowance::{self, Allowance, Shortage};
use soulsieve_base::{Incomplete, limits};
use soulsieve_behaviour::{Analysis, SourceFile};
use soulsieve_matcher::{Prefilter, RuleId};
use soulsieve_package::{FileId, Package, Subject};
use soulsieve_rules::hit::{Hit, Scene, file_of};
use soulsieve_rules::pack::{PackInfo, Question, Rule, RuleDefinition, RuleSet, Rules};
use soulsieve_text::escape;
use soulsieve_text::span::Span;

pub use trace::{Decision, Step as TraceStep, Trace, TracedFile, TracedHit};

use crate::report::Report;

/// Compiled rules. Build one and share it: it is immutable, `Send` and `Sync`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scanner {
    #[doc(hidden)]
    pub rules: RuleSet,
    /// Each pack, and whether it has a part in a scan without a model.
    packs: Vec<(PackInfo, bool)>,
    /// Everything but the package that a report depends on.
    #[doc(hidden)]
    pub setup: String,
    masker: Masker,
    prefilter: Prefilter,
    /// Whether the files of a large package are searched on rayon's threads.
    #[doc(hidden)]
    pub uses_every_core: bool,
    #[doc(hidden)]
    pub memo: Option<Memo>,
}

impl Default for Scanner {
    fn default() -> Self {
        Self::new()
    }
}

impl Scanner {
    /// A scanner with the built-in rules.
    pub fn new() -> Self {
        Self::builder().build_built_in()
    }

    /// Starts a scanner with other rules.
    pub fn builder() -> ScannerBuilder {
        ScannerBuilder::default()
    }

    /// From now on, a file that was searched before is not searched again.
    #[doc(hidden)]
    pub fn remember_files(&mut self) {
        self.memo = Some(Memo::new(&self.rules.rules));
    }

    /// The packs whose rules run without a model.
    pub fn packs(&self) -> Vec<PackInfo> {
        self.packs_in_use(false)
    }

    #[doc(hidden)]
    pub fn packs_in_use(&self, with_model: bool) -> Vec<PackInfo> {
        self.packs
            .iter()
            .filter(|(_, is_static)| with_model || *is_static)
            .map(|(info, _)| info.clone())
            .collect()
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
        self.rules
            .rules
            .iter()
            .find(|rule| rule.definition.id == id)
            .map(|rule| &*rule.definition.title)
    }

    /// A package's text as it may be shown: secrets and personal data masked, and hidden characters
    /// escaped.
    pub fn redact(&self, text: &str) -> String {
        self.masker.quoter(text, Vec::new()).whole()
    }

    /// Parts of a text as they may be shown, each cut short. The whole text decides what is masked.
    #[doc(hidden)]
    pub fn quote(&self, text: &str, parts: impl Iterator<Item = Span>) -> Vec<String> {
        let quoter = std::cell::LazyCell::new(|| self.masker.quoter(text, Vec::new()));
        parts.map(|part| escape(&quoter.clipped(part)).into_owned()).collect()
    }

    /// A file's name without vendors' tokens. What only resembles personal data, such as `logo@2x.png`,
    /// stays: the name has to lead to the file.
    fn without_tokens(&self, path: &str) -> String {
        self.masker.without_tokens(path, &self.rules.patterns.raw)
    }

    /// Scans a package. Whatever cannot be checked is listed in the report's `incomplete`.
    pub fn scan(&self, package: &Package) -> Report {
        self.scan_with(package, |_| None)
    }

    /// `consult` may ask a model.
    #[doc(hidden)]
    pub fn scan_with(
        &self,
        package: &Package,
        consult: impl FnOnce(&Briefing<'_>) -> Option<Opinion>,
    ) -> Report {
        let started = Instant::now();
        let ((mut scan, mut judged), _) = Allowance::of_time(limits::SCAN_TIME).grant(|| {
            let mut scan = Scan::new(self, package);
            let mut hits = scan.within(limits::FOR_SEARCH, "searched", Scan::find_hits);
            let judged = scan.within(limits::FOR_CHECKS, "checked", |scan| {
                scan.run_package_rules(&mut hits);
                scan.judge(hits)
            });
            (scan, judged)
        });

        let questions: Vec<RuleId> =
            self.questions().map(|(rule, ..)| rule).filter(|&rule| scan.applies[rule]).collect();
        let behaviour = Narrator::new(&scan).behaviour();
        let opinion = consult(&Briefing {
            subject: &scan.scene.subject,
            rules: &questions,
            behaviour: &behaviour,
            scanner: self,
            judged: &judged,
        });
        let mut report = Report::new(&scan.scene.subject, self.packs_in_use(opinion.is_some()));
        match opinion {
            Some(opinion) => report.semantic = scan.weigh(opinion, &mut judged),
            None if self.rule_count() == 0 => {
                scan.give_up(None, None, "there are no rules to check it with")
            }
            None => {}
        }

        report.behaviour = behaviour;
        let (findings, suppressed) =
            scan.within(limits::FOR_FINDINGS, "reported", |scan| findings::write(scan, judged));
        report.suppressed = suppressed;
        scan.note_gaps();
        let mut unread = package.unread.clone();
        for path in unread.iter_mut().filter_map(|part| part.file.as_mut()) {
            *path = self.without_tokens(path);
        }
        report.extend(findings, [scan.incomplete, unread].concat());
        report.scan_duration_ms = started.elapsed().as_millis() as u64;
        report
    }
}

/// The state of one package's scan.
struct Scan<'a> {
    scanner: &'a Scanner,
    rules: &'a Rules,
    scene: Arc<Scene>,
    /// The hosts that code contacts, sorted. They are evidence, and not personal data.
    contacted: Vec<String>,
    /// For each rule, whether it applies to this package.
    applies: IndexVec<RuleId, bool>,
    /// A classifier's sentence is a hit from this margin on.
    least_margin: f32,
    /// How many hits context checks have been asked about.
    hits_judged: usize,
    quota: Quota,
    /// The files that have been searched already, if any were.
    ahead: apart::Ahead,
    /// What the masking rules matched in each file's own text, if the search was whole.
    secrets: Option<HashMap<FileId, Vec<Span>>>,
    /// Empty, unless this is a profile.
    costs: IndexVec<RuleId, Cost>,
    incomplete: Vec<Incomplete>,
}

/// A hit, with its rule.
type RuleHit = (RuleId, Hit);

impl<'a> Scan<'a> {
    fn new(scanner: &'a Scanner, package: &Package) -> Self {
        let sources =
            package.files.iter().map(|file| SourceFile { path: &file.path, text: file.raw() });
        let analyse = || Analysis::of(&sources.collect(), &scanner.rules.models);
        let (analysis, ahead) = scanner.analyse_and_search_ahead(package, analyse);
        Self { ahead, ..Self::with_analysis(scanner, package, analysis) }
    }

    fn with_analysis(scanner: &'a Scanner, package: &Package, analysis: Analysis) -> Self {
        let subject = Subject::new(package);
        let addresses = analysis.facts.iter().filter_map(|fact| fact.address.as_ref());
        let contacted =
            std::collections::BTreeSet::from_iter(addresses.map(|address| &address.host));
        let contacted = contacted.into_iter().cloned().collect();
        let rules = &scanner.rules.rules;
        let applies =
            rules.iter().map(|rule| rule.definition.when.admits_package(&subject)).collect();
        Self {
            contacted,
            ..Self::within_scene(scanner, Arc::new(Scene { subject, analysis }), applies)
        }
    }

    fn within_scene(
        scanner: &'a Scanner,
        scene: Arc<Scene>,
        applies: IndexVec<RuleId, bool>,
    ) -> Self {
        Self {
            scanner,
            rules: &scanner.rules.rules,
            scene,
            contacted: Vec::new(),
            ahead: IndexVec::new(),
            secrets: None,
            applies,
            least_margin: 0.0,
            hits_judged: 0,
            quota: Quota::default(),
            costs: IndexVec::new(),
            incomplete: Vec::new(),
        }
    }

    /// A hit with a flow comes first, so that it is the one to stay where a pattern says the same.
    fn find_hits(&mut self) -> Vec<RuleHit> {
        let mut hits = self.match_behaviour();
        let mut in_text = self.search_texts();
        self.note_secrets(&in_text);
        hits.append(&mut in_text);
        self.match_indicators(&mut hits);
        hits
    }

    /// Does one part of the scan. `done` says what then has not been done to the package in full.
    fn within<T>(&mut self, limit: Allowance, done: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let (result, shortage) = limit.grant(|| work(self));
        self.note_shortage(shortage, done);
        result
    }

    fn note_shortage(&mut self, shortage: Option<Shortage>, done: &str) {
        let why = |what| format!("the package takes too much {what}, and was not {done} in full");
        self.incomplete.extend(shortage.map(|what| Incomplete::new(None, why(what))));
    }

    /// Names what lay past a limit.
    fn note_gaps(&mut self) {
        let scene = self.scene.clone();
        self.note_shortage(scene.analysis.shortage, "analysed");
        for gap in &scene.analysis.gaps {
            self.give_up(None, Some(file_of(gap.file)), &gap.limit.to_string());
        }
        for (file, why) in scene.subject.refusals() {
            self.give_up(None, Some(file), &why.to_string());
        }
        for rule in std::mem::take(&mut self.quota.exceeded) {
            self.give_up(Some(rule), None, "it has too many hits, and the rest were dropped");
        }
    }

    /// Prepares a package's text for quoting. `also` are further spans to mask.
    fn quoter<'t>(&'t self, text: &'t str, also: Vec<Span>) -> Quoter<'t> {
        self.scanner.masker.quoter(text, also).sparing(&self.contacted)
    }

    /// The same for a file. The masks are what the search found, unless that left a masking rule out.
    fn quoter_of_file(&self, id: FileId, mut also: Vec<Span>) -> Quoter<'_> {
        let file = self.scene.subject.file(id);
        let was_searched = |(id, rule): (RuleId, &Rule)| {
            let when = &rule.definition.when;
            !rule.definition.mask
                || self.applies[id] && when.admits(file) && when.admits_payload(None)
        };
        match self.secrets.as_ref().filter(|_| self.rules.iter_enumerated().all(was_searched)) {
            Some(secrets) => {
                also.extend(secrets.get(&id).into_iter().flatten().cloned());
                Quoter::with_masks(file.raw(), also).sparing(&self.contacted)
            }
            None => self.quoter(file.raw(), also),
        }
    }

    fn note_secrets(&mut self, hits: &[RuleHit]) {
        let is_whole = self.incomplete.is_empty()
            && self.quota.exceeded.is_empty()
            && !allowance::has_run_out();
        if is_whole
            && self.scanner.masker.uses_the_scanners_patterns()
            && self.scanner.prefilter == Prefilter::On
        {
            let secrets = self.secrets.insert(HashMap::new());
            for (_, hit) in hits.iter().filter(|(rule, _)| self.rules[*rule].definition.mask) {
                let is_in_own_text = hit
                    .passage
                    .as_ref()
                    .is_some_and(|passage| passage.encoding.is_none() && !passage.folded);
                if let Some(file) = hit.file.filter(|_| is_in_own_text) {
                    secrets.entry(file).or_default().extend(hit.span.clone());
                }
            }
        }
    }

    /// A one-line message that may hold text from a package.
    fn safe_message(&self, message: &str) -> String {
        escape(&self.quoter(message, Vec::new()).clipped(0..message.len())).into_owned()
    }

    fn shown_path(&self, file: FileId) -> String {
        escape(&self.scanner.without_tokens(&self.scene.subject.file(file).path)).into_owned()
    }

    fn give_up(&mut self, rule: Option<RuleId>, file: Option<FileId>, why: &str) {
        // That is the cause, and is named once for all that it stops.
        if allowance::has_run_out() {
            return;
        }
        let rule = rule.map(|index| self.rules[index].definition.id.clone());
        let why = self.safe_message(why);
        let file = file.map(|index| self.shown_path(index));
        let mut part = match &rule {
            Some(id) => Incomplete::new(file, format!("rule {id} could not finish: {why}")),
            None => Incomplete::new(file, why),
        };
        part.rule = rule;
        if self.incomplete.last() != Some(&part) {
            allowance::take(size_of::<Incomplete>() + part.message.len() + limits::PATH_BYTES / 16);
            self.incomplete.push(part);
        }
    }
}

#[cfg(test)]
mod tests;
