//! A scanner with a model behind it.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Instant;

use reqwest::Url;
use soulsieve_base::Severity;
use soulsieve_package::{Package, Subject};
use soulsieve_scanner::{AuditResults, Report, Scanner};

use crate::audit::{AuditContext, PackageAudit};
use crate::check::Check;
use crate::error::{NoAnswer, SetupError, SetupFault};
use crate::protocol::FIRST_WITH_LOGPROBS;
use crate::semaphore::Semaphore;
use crate::server::Model;
use crate::thresholds::{Fingerprints, Saved, SelfCheck};
use crate::{Connection, LocalModel, Options, Progress, Thresholds, triage};

/// A scanner with a model behind it. It is `Send` and `Sync`. Its calls block, so an async program
/// makes them from a blocking thread.
pub struct Auditor<'a> {
    /// The scanner whose static rules and questions are used.
    #[doc(hidden)]
    pub scanner: &'a Scanner,
    pub(crate) options: Options,
    /// The checks of each pack.
    packs: Vec<Vec<Check<'a>>>,
    /// The model, or the reason why none can be used, which every report then gives.
    model: Result<LocalModel, NoAnswer>,
    notes: Vec<String>,
    /// The thresholds that the user has saved, and the shipped thresholds for the other checks.
    calibrated: Thresholds,
    /// The user has saved thresholds for this model, but none for the current questions.
    has_outdated_thresholds: bool,
    /// The thresholds were measured only on other quantisations of this model.
    has_borrowed_thresholds: bool,
    /// The result of the self-check, merged with the calibrated thresholds. A self-check that fails
    /// is run again for the next package.
    self_check: OnceLock<SelfCheck>,
    audits_at_once: Semaphore,
    progress: Progress,
}

impl<'a> Auditor<'a> {
    /// Asks the servers which model they can run. If none can, that is no error here: every scan
    /// then keeps its static findings, and is incomplete with the reason.
    pub fn new(scanner: &'a Scanner, options: Options) -> Result<Self, SetupError> {
        let packs = Check::by_pack(scanner);
        if packs.is_empty() && options.read_text {
            return Err(SetupFault::NoQuestions.into());
        }
        let questions = fingerprints(&packs);
        let saved = Saved::read(options.thresholds_file.as_deref())?;
        let shipped = Saved::shipped()?;
        let thresholds_of = |model: &Model| {
            let mut thresholds = shipped.for_any_build(model, &questions);
            thresholds.0.extend(saved.for_weights(model, &questions).unwrap_or_default().0);
            thresholds
        };
        let has_thresholds = |model: &Model| !thresholds_of(model).0.is_empty();
        let Connection { model, notes } =
            LocalModel::connect_preferring(&options, &has_thresholds)?;
        let chosen = model.as_ref().ok().map(|local| &local.model);
        let saved_for_chosen = chosen.and_then(|model| saved.for_weights(model, &questions));
        let has_valid_saved = saved_for_chosen.as_ref().is_some_and(|valid| !valid.0.is_empty());
        let is_unmeasured_build =
            chosen.is_some_and(|model| shipped.has_only_other_builds_of(model));
        Ok(Self {
            calibrated: chosen.map(thresholds_of).unwrap_or_default(),
            has_outdated_thresholds: saved_for_chosen.is_some() && !has_valid_saved,
            has_borrowed_thresholds: is_unmeasured_build && !has_valid_saved,
            audits_at_once: Semaphore::new(options.capacity()),
            scanner,
            options,
            packs,
            model,
            notes,
            self_check: OnceLock::new(),
            progress: Progress::default(),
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
        serde_json::json!([self.scanner.setup, model, self.calibrated, choices]).to_string()
    }

    /// One message for each server that cannot be used, which says why.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The number of examples that the model must be tried on before its first audit. It is 0 if
    /// every check has a threshold.
    pub fn self_check_size(&self) -> usize {
        let is_needed = self.model.is_ok() && self.options.read_text;
        if is_needed { self.uncalibrated().map(|check| check.held_out.len()).sum() } else { 0 }
    }

    /// Whether answers are kept on disk, so that a later run does not ask for them again.
    pub fn keeps_answers(&self) -> bool {
        self.options.cache_folder.is_some()
    }

    /// What the user should know before relying on this model. The first call runs the
    /// [self-check](Self::self_check_size).
    pub fn warnings(&self) -> Vec<String> {
        self.collect_warnings(false)
    }

    /// How many requests can run at once, over all servers.
    pub fn capacity(&self) -> usize {
        self.options.capacity()
    }

    /// How many questions are planned and how many are answered. Another thread may watch it.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Scans a package with the static rules and with the model.
    pub fn scan(&self, package: &Package) -> Report {
        let mut report =
            self.scan_and_audit(package, |model| Ok(Some(&self.self_check(model)?.thresholds)));
        if self.options.triage_findings
            && let Ok(model) = &self.model
        {
            let _permit = self.audits_at_once.acquire();
            triage::triage(model, &Subject::new(package), &mut report, &self.progress);
        }
        if let Some(audit) = &mut report.semantic {
            audit.warnings = self.collect_warnings(audit.plain_answers > 0);
        }
        report
    }

    /// Returns a report whose audit holds each check's highest score. The model adds no findings.
    pub fn score(&self, package: &Package) -> Report {
        self.scan_and_audit(package, |_| Ok(None))
    }

    /// Adds this model's thresholds to the file at `path`.
    pub fn save(&self, path: &Path, thresholds: Thresholds) -> Result<(), SetupError> {
        if let Ok(local) = &self.model {
            Saved::add(path, &local.model, self.fingerprints(), thresholds)?;
        }
        Ok(())
    }

    pub(crate) fn digest(&self) -> Option<&str> {
        self.model.as_ref().ok().map(|local| local.model.digest.as_str())
    }

    pub(crate) fn fingerprints(&self) -> Fingerprints {
        fingerprints(&self.packs)
    }

    fn collect_warnings(&self, has_plain_answers: bool) -> Vec<String> {
        let Ok(model) = &self.model else { return Vec::new() };
        let self_check = if self.options.read_text { self.self_check(model).ok() } else { None };
        let has_plain_answers =
            has_plain_answers || self_check.is_some_and(|check| check.has_plain_answers);
        let plain = "so the model's plain answer is used, which raises more false alarms";
        let mut warnings = Vec::new();
        if let Some(version) = &model.model.ollama_without_logprobs {
            warnings.push(format!(
                "Ollama {version} gives no probabilities, {plain}; upgrade to {FIRST_WITH_LOGPROBS} or later"
            ));
        } else if has_plain_answers {
            warnings.push(format!("the server gives no probabilities, {plain}"));
        }
        if self.has_outdated_thresholds && self.options.read_text {
            warnings.push(format!(
                "the thresholds that you saved for {} were chosen for other questions, and are not used; save new ones with `rules eval --semantic --save`",
                model.name()
            ));
        }
        if self.has_borrowed_thresholds && self.options.read_text {
            warnings.push(format!(
                "{} was measured only in other quantisations, so the strictest of their thresholds are used; save its own with `rules eval --semantic --save`",
                model.name()
            ));
        }
        warnings.extend(self_check.and_then(|check| check.warning(model.name())));
        warnings
    }

    /// Scans a package, and audits it with the thresholds that the closure gives for the model.
    fn scan_and_audit<'t>(
        &self,
        package: &Package,
        thresholds: impl FnOnce(&LocalModel) -> Result<Option<&'t Thresholds>, NoAnswer>,
    ) -> Report {
        let at_most = if self.options.allow_errors { Severity::Error } else { Severity::Warning };
        self.scanner.scan_with(package, |static_results| {
            let servers = self.options.servers.iter().filter_map(|url| host_of(url)).collect();
            let mut results = AuditResults {
                at_most,
                hits: Vec::new(),
                unread: Vec::new(),
                audit: None,
                servers,
            };
            let ready = match &self.model {
                Ok(_) if !self.options.read_text => return Some(results),
                Ok(model) => thresholds(model).map(|thresholds| (model, thresholds)),
                Err(why) => Err(why.clone()),
            };
            match ready {
                Ok((model, thresholds)) => {
                    let _permit = self.audits_at_once.acquire();
                    let started = Instant::now();
                    let context = AuditContext {
                        packs: &self.packs,
                        model,
                        thresholds,
                        max_passages: self.options.max_passages,
                        progress: &self.progress,
                    };
                    let mut audit = PackageAudit::run(context, static_results, &mut results);
                    audit.duration_ms = started.elapsed().as_millis() as u64;
                    results.audit = Some(audit);
                }
                Err(why) => results.unread.push((None, why.to_string())),
            }
            Some(results)
        })
    }

    fn uncalibrated(&self) -> impl Iterator<Item = &Check<'a>> {
        let checks = self.packs.iter().flatten();
        checks.filter(|check| !self.calibrated.0.contains_key(&check.rule.id))
    }

    fn self_check(&self, model: &LocalModel) -> Result<&SelfCheck, NoAnswer> {
        if let Some(done) = self.self_check.get() {
            return Ok(done);
        }
        let checks: Vec<_> = self.uncalibrated().collect();
        let mut done = SelfCheck::run(model, &checks, &self.progress)?;
        done.thresholds.0.extend(self.calibrated.0.clone());
        Ok(self.self_check.get_or_init(|| done))
    }
}

fn fingerprints(packs: &[Vec<Check<'_>>]) -> Fingerprints {
    packs.iter().flatten().map(|check| (check.rule.id.clone(), check.fingerprint())).collect()
}

fn host_of(url: &str) -> Option<String> {
    Some(Url::parse(url).ok()?.host_str()?.to_owned())
}
