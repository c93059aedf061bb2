//! A scanner with a model behind it.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Instant;

use reqwest::Url;
use soulsieve_base::Severity;
use soulsieve_package::{Package, Subject};
use soulsieve_scanner::{AuditResults, Report, Scanner};

use crate::audit::PackageAudit;
use crate::check::Check;
use crate::error::{NoAnswer, SetupError, SetupFault};
use crate::semaphore::Semaphore;
use crate::server::{FIRST_WITH_LOGPROBS, Model};
use crate::thresholds::{Fingerprints, Saved, SelfCheck};
use crate::{Connection, LocalModel, Options, Progress, Thresholds, triage};

/// A scanner with a model behind it. It is `Send` and `Sync`. Its calls block, so an async program
/// makes them from a blocking thread.
pub struct Auditor<'a> {
    #[doc(hidden)]
    pub scanner: &'a Scanner,
    pub(crate) options: Options,
    /// The checks of each pack.
    pub(crate) packs: Vec<Vec<Check<'a>>>,
    /// Or why no model can be used, which every report then says.
    model: Result<LocalModel, NoAnswer>,
    notes: Vec<String>,
    /// Those that the user has saved, and for the other checks those that are shipped.
    calibrated: Thresholds,
    /// The user has saved thresholds for this model, but none for today's questions.
    has_outdated_thresholds: bool,
    /// It holds the calibrated thresholds too. One that has failed is tried again for the next package.
    self_check: OnceLock<SelfCheck>,
    audits_at_once: Semaphore,
    pub(crate) progress: Progress,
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
            let mut thresholds = shipped.for_any_build(model, &questions).unwrap_or_default();
            thresholds.0.extend(saved.for_weights(model, &questions).unwrap_or_default().0);
            thresholds
        };
        let has_thresholds = |model: &Model| !thresholds_of(model).0.is_empty();
        let Connection { model, notes } =
            LocalModel::connect_preferring(&options, &has_thresholds)?;
        let chosen = model.as_ref().ok().map(|local| &local.model);
        let saved_for_it = chosen.and_then(|model| saved.for_weights(model, &questions));
        Ok(Self {
            calibrated: chosen.map(thresholds_of).unwrap_or_default(),
            has_outdated_thresholds: saved_for_it.is_some_and(|holding| holding.0.is_empty()),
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

    /// Why each server that was left out was left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// On how many examples the model must be tried before its first audit. With thresholds for
    /// every check, that is none.
    pub fn self_check_size(&self) -> usize {
        let is_needed = self.model.is_ok() && self.options.read_text;
        if is_needed { self.uncalibrated().map(|check| check.trials.len()).sum() } else { 0 }
    }

    /// Whether answers are kept on disk, so that a later run does not ask for them again.
    pub fn keeps_answers(&self) -> bool {
        self.options.cache_folder.is_some()
    }

    /// What the user should know before relying on this model. The first call runs the
    /// [self-check](Self::self_check_size).
    pub fn warnings(&self) -> Vec<String> {
        self.warnings_given(false)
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
            self.examine(package, |model| Ok(Some(&self.self_check(model)?.thresholds)));
        if let (Ok(model), true) = (&self.model, self.options.triage_findings) {
            let _permit = self.audits_at_once.acquire();
            triage::triage(model, &Subject::new(package), &mut report, &self.progress);
        }
        if let Some(audit) = &mut report.semantic {
            audit.warnings = self.warnings_given(audit.plain_answers > 0);
        }
        report
    }

    /// A report whose audit has the highest score for each check, and no findings.
    pub fn score(&self, package: &Package) -> Report {
        self.examine(package, |_| Ok(None))
    }

    /// Adds this model's thresholds to the file.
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

    fn warnings_given(&self, has_plain_answers: bool) -> Vec<String> {
        let Ok(model) = &self.model else { return Vec::new() };
        let self_check = self.options.read_text.then(|| self.self_check(model).ok()).flatten();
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
        warnings.extend(self_check.and_then(|check| check.warning(model.name())));
        warnings
    }

    fn examine<'t>(
        &self,
        package: &Package,
        thresholds: impl FnOnce(&LocalModel) -> Result<Option<&'t Thresholds>, NoAnswer>,
    ) -> Report {
        let at_most = if self.options.allow_errors { Severity::Error } else { Severity::Warning };
        self.scanner.scan_with(package, |static_results| {
            let host = |server: &String| Some(Url::parse(server).ok()?.host_str()?.to_owned());
            let servers = self.options.servers.iter().filter_map(host).collect();
            let mut opinion = AuditResults {
                at_most,
                hits: Vec::new(),
                unread: Vec::new(),
                audit: None,
                servers,
            };
            let ready = match &self.model {
                Ok(_) if !self.options.read_text => return Some(opinion),
                Ok(model) => thresholds(model).map(|thresholds| (model, thresholds)),
                Err(why) => Err(why.clone()),
            };
            match ready {
                Ok((model, thresholds)) => {
                    let _permit = self.audits_at_once.acquire();
                    let started = Instant::now();
                    let mut audit =
                        PackageAudit::run(self, model, thresholds, static_results, &mut opinion);
                    audit.duration_ms = started.elapsed().as_millis() as u64;
                    opinion.audit = Some(audit);
                }
                Err(why) => opinion.unread.push((None, why.to_string())),
            }
            Some(opinion)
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
        let mut done = SelfCheck::run(model, &Vec::from_iter(self.uncalibrated()), &self.progress)?;
        done.thresholds.0.extend(self.calibrated.0.clone());
        Ok(self.self_check.get_or_init(|| done))
    }
}

fn fingerprints(packs: &[Vec<Check<'_>>]) -> Fingerprints {
    packs.iter().flatten().map(|check| (check.rule.id.clone(), check.fingerprint())).collect()
}
