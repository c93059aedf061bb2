//! A scanner with a model behind it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use reqwest::Url;
use soulsieve_base::Severity;
use soulsieve_package::{Package, Subject};
use soulsieve_scanner::{Opinion, Report, Scanner};

use crate::audit::Sitting;
use crate::cache::key_of;
use crate::check::Check;
use crate::error::{NoAnswer, SetupError, SetupFault};
use crate::prompt::Prompt;
use crate::seats::Seats;
use crate::thresholds::{Saved, SelfCheck};
use crate::{Connection, LocalModel, Options, Thresholds, triage};

/// A scanner with a model behind it. It is `Send` and `Sync`. Its calls block, so an async program
/// makes them from a blocking thread.
pub struct Auditor<'a> {
    #[doc(hidden)]
    pub scanner: &'a Scanner,
    pub(crate) options: Options,
    pub(crate) checks: Vec<Check<'a>>,
    pub(crate) prompt: Prompt,
    /// Or why no model can be used, which every report then says.
    model: Result<LocalModel, NoAnswer>,
    notes: Vec<String>,
    saved: Thresholds,
    /// It holds the saved thresholds too. One that has failed is tried again for the next package.
    self_check: OnceLock<SelfCheck>,
    seats: Seats,
    /// Passages, pairs, deeds and trials.
    pub(crate) planned: AtomicUsize,
    pub(crate) done: AtomicUsize,
}

impl<'a> Auditor<'a> {
    /// Asks the servers which model they can run. If none can, that is no error here: every scan
    /// then keeps its static findings, and is incomplete with the reason.
    pub fn new(scanner: &'a Scanner, options: Options) -> Result<Self, SetupError> {
        let checks = Check::all(scanner);
        if checks.is_empty() && options.read_text {
            return Err(SetupFault::NoQuestions.into());
        }
        let saved = options.thresholds_file.as_deref().map(Saved::read).transpose()?;
        let Connection { model, notes } = LocalModel::connect(&options)?;
        let saved = saved.zip(model.as_ref().ok());
        Ok(Self {
            saved: saved.map_or_else(Thresholds::default, |(saved, model)| {
                saved.take(&model.model.digest, &questions(&checks))
            }),
            prompt: Prompt::new(checks.iter().flat_map(|check| check.worked.iter().cloned())),
            seats: Seats::new(options.capacity()),
            scanner,
            options,
            checks,
            model,
            notes,
            self_check: OnceLock::new(),
            planned: AtomicUsize::new(0),
            done: AtomicUsize::new(0),
        })
    }

    /// The model's name, if one can be used.
    pub fn model(&self) -> Option<&str> {
        self.model.as_ref().ok().map(LocalModel::name)
    }

    /// Everything but the package that a report depends on.
    #[doc(hidden)]
    pub fn setup(&self) -> String {
        let model = self.model.as_ref().ok().map(|model| &model.model);
        let Options { allow_errors, max_passages, read_text, triage_findings, .. } = self.options;
        let choices = (allow_errors, max_passages, read_text, triage_findings);
        serde_json::json!([self.scanner.setup, model, self.saved, choices]).to_string()
    }

    /// Why each server that was left out was left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// What the user should know before relying on this model. The first call runs a short
    /// self-check, unless thresholds are saved for every check.
    pub fn warnings(&self) -> Vec<String> {
        let model = self.model.as_ref().ok().filter(|_| self.options.read_text);
        let Some((model, check)) =
            model.and_then(|model| Some((model, self.self_check(model).ok()?)))
        else {
            return Vec::new();
        };
        let plain = "the server gives no probabilities, so the model's plain yes or no is used, which raises more false alarms";
        check
            .has_plain_answers
            .then(|| plain.to_owned())
            .into_iter()
            .chain(check.warning(model.name()))
            .collect()
    }

    /// How many requests can run at once, over all servers.
    pub fn capacity(&self) -> usize {
        self.options.capacity()
    }

    /// How many pieces of work are done, and how many are known of so far.
    #[doc(hidden)]
    pub fn progress(&self) -> [usize; 2] {
        [&self.done, &self.planned].map(|count| count.load(Ordering::Relaxed))
    }

    /// Scans a package with the static rules and with the model.
    pub fn scan(&self, package: &Package) -> Report {
        let mut report =
            self.examine(package, |model| Ok(Some(&self.self_check(model)?.thresholds)));
        if let Some(audit) = &mut report.semantic {
            audit.warnings = self.warnings();
        }
        if let (Ok(model), true) = (&self.model, self.options.triage_findings) {
            let _seat = self.seats.wait_for_one();
            triage::triage(model, &self.prompt, &Subject::new(package), &mut report);
        }
        report
    }

    /// A report whose audit has the highest score for each check, and no findings.
    #[doc(hidden)]
    pub fn score(&self, package: &Package) -> Report {
        self.examine(package, |_| Ok(None))
    }

    /// Adds this model's thresholds to the file.
    #[doc(hidden)]
    pub fn save(&self, path: &Path, thresholds: Thresholds) -> Result<(), SetupError> {
        let save = |model: &LocalModel| {
            Saved::add(path, &model.model, questions(&self.checks), thresholds)
        };
        Ok(self.model.as_ref().map_or(Ok(()), save)?)
    }

    fn examine<'t>(
        &self,
        package: &Package,
        thresholds: impl FnOnce(&LocalModel) -> Result<Option<&'t Thresholds>, NoAnswer>,
    ) -> Report {
        let at_most = if self.options.allow_errors { Severity::Error } else { Severity::Warning };
        self.scanner.scan_with(package, |briefing| {
            let host = |server: &String| Some(Url::parse(server).ok()?.host_str()?.to_owned());
            let servers = self.options.servers.iter().filter_map(host).collect();
            let mut opinion =
                Opinion { at_most, hits: Vec::new(), unread: Vec::new(), audit: None, servers };
            let ready = match &self.model {
                Ok(_) if !self.options.read_text => return Some(opinion),
                Ok(model) => thresholds(model).map(|thresholds| (model, thresholds)),
                Err(why) => Err(why.clone()),
            };
            match ready {
                Ok((model, thresholds)) => {
                    let _seat = self.seats.wait_for_one();
                    let started = Instant::now();
                    let mut audit = Sitting::hold(self, model, thresholds, briefing, &mut opinion);
                    audit.duration_ms = started.elapsed().as_millis() as u64;
                    opinion.audit = Some(audit);
                }
                Err(why) => opinion.unread.push((None, why.to_string())),
            }
            Some(opinion)
        })
    }

    fn self_check(&self, model: &LocalModel) -> Result<&SelfCheck, NoAnswer> {
        if let Some(done) = self.self_check.get() {
            return Ok(done);
        }
        let unsaved = self.checks.iter().filter(|check| !self.saved.0.contains_key(&check.rule.id));
        let mut done = SelfCheck::run(self, model, &Vec::from_iter(unsaved))?;
        done.thresholds.0.extend(self.saved.0.clone());
        Ok(self.self_check.get_or_init(|| done))
    }
}

/// A hash of what each check asks, and of the examples that it shows.
fn questions(checks: &[Check<'_>]) -> BTreeMap<String, String> {
    let hash =
        |check: &Check<'_>| key_of(&(check.question, &check.worked)).to_hex()[..16].to_owned();
    checks.iter().map(|check| (check.rule.id.clone(), hash(check))).collect()
}
