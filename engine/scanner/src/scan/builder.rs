//! Chooses the rules of a scanner.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use soulsieve_advisories::{Advisories, Index};
use soulsieve_base::{Severity, Stage};
use soulsieve_matcher::Prefilter;
use soulsieve_package::hosts::Hosts;
use soulsieve_rules::pack::{
    Image, Pack, PackError, Packs, Pin, Policy, Problem, RuleDefinition, RuleSet,
};

use super::images::{self, CachedImage};
use super::isolate::WorkerPool;
use super::protocol::{Settings, WorkerConfig};
use super::{Masker, Scanner};
use crate::lock::Lock;

/// Chooses the rules of a [`Scanner`].
#[derive(Debug, Default)]
#[must_use]
pub struct ScannerBuilder {
    packs: Vec<Pack>,
    settings: Settings,
    pins: Vec<Pin>,
    advisories: Advisories,
    policy: Option<Policy>,
    lock: Option<Lock>,
    starts_a_worker: bool,
    /// A worker leaves the writing of the cache to its parent.
    is_a_worker: bool,
}

impl ScannerBuilder {
    /// Adds a pack. Its rules replace earlier ones of the same id, and it replaces an earlier pack
    /// of the same name.
    pub fn pack(mut self, pack: Pack) -> Self {
        self.packs.retain(|earlier| earlier.info.name != pack.info.name);
        self.packs.push(pack);
        self
    }

    /// Whether the built-in rules run, as they do by default. Other packs can use the built-in
    /// term lists and context checks either way.
    pub fn default_rules(mut self, yes: bool) -> Self {
        self.settings.without_default_rules = !yes;
        self
    }

    /// Turns a rule off.
    pub fn disable(mut self, id: impl Into<String>) -> Self {
        self.settings.adjusted.insert(id.into(), None);
        self
    }

    /// Runs only this rule, and the rules that other calls of this method name. A policy still
    /// holds.
    pub fn only(mut self, id: impl Into<String>) -> Self {
        self.settings.only.push(id.into());
        self
    }

    /// Gives a rule another severity, unless it is turned off. Context checks may still lower it.
    pub fn regrade(mut self, id: impl Into<String>, severity: Severity) -> Self {
        if let Some(earlier) = self.settings.adjusted.entry(id.into()).or_insert(Some(severity)) {
            *earlier = severity;
        }
        self
    }

    /// Refuses to build unless the pack that the pin names is in use, and is what the pin says.
    pub fn pin(mut self, pin: Pin) -> Self {
        self.pins.push(pin);
        self
    }

    /// Reports what the policy does not allow, in place of any earlier policy.
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy: Some(policy), ..self }
    }

    /// Has a [`Pipeline`](crate::Pipeline) fail the packages that do more than the lock records.
    pub fn lock(self, lock: Lock) -> Self {
        Self { lock: Some(lock), ..self.for_comparing() }
    }

    /// Makes reports that have all it takes to compare two versions, such as longer lists of
    /// behaviour.
    pub fn for_comparing(mut self) -> Self {
        self.settings.is_for_comparing = true;
        self
    }

    /// The ids of the added packs' rules that are not about format.
    pub fn rules_beyond_format(&self) -> Vec<String> {
        let rules = self.packs.iter().flat_map(|pack| pack.sections.rules());
        rules.filter(|rule| !is_about_format(rule)).map(|rule| rule.id.clone()).collect()
    }

    /// Leaves only the rules about format and structure.
    pub fn only_format(mut self) -> Self {
        self.settings.only_format = true;
        self
    }

    /// Looks dependencies up in these advisories.
    pub fn advisories(self, advisories: Advisories) -> Self {
        Self { advisories, ..self }
    }

    /// Starts a worker process while the rules compile, so that the first scan waits less.
    pub fn starting_a_worker(mut self) -> Self {
        self.starts_a_worker = true;
        self
    }

    /// Keeps the compiled matchers in this folder, for the next scanner with the same rules.
    pub fn caching_in(mut self, folder: Option<PathBuf>) -> Self {
        // The path has to reach a worker as text.
        self.settings.cache = folder.filter(|folder| folder.to_str().is_some());
        self
    }

    /// A builder with the settings that a worker has received from its parent.
    pub(super) fn for_worker(config: WorkerConfig) -> Result<Self, PackError> {
        let WorkerConfig { packs: pack_files, settings, advisory_indexes } = config;
        let open = |path: &PathBuf| {
            Index::open(path).map_err(|error| Problem::in_file(path, error.to_string()))
        };
        let advisories = Advisories(advisory_indexes.iter().map(open).collect::<Result<_, _>>()?);
        let mut packs = Vec::new();
        for (files, is_library_only) in pack_files {
            let mut pack = Pack::parse(Arc::unwrap_or_clone(files))?;
            pack.is_library_only = is_library_only;
            packs.push(pack);
        }
        Ok(Self { packs, settings, advisories, is_a_worker: true, ..Self::default() })
    }

    fn worker_config(&self) -> WorkerConfig {
        WorkerConfig {
            packs: self
                .packs
                .iter()
                .map(|pack| (pack.files.clone(), pack.is_library_only))
                .collect(),
            settings: self.settings.clone(),
            advisory_indexes: self.advisories.index_files(),
        }
    }

    /// Compiles the rules. From then on, the agent hosts that the packs add are known wherever a
    /// package is loaded.
    pub fn build(mut self) -> Result<Scanner, PackError> {
        let mut policy_codes = Vec::new();
        let mut exceptions = Vec::new();
        if let Some(policy) = self.policy.take() {
            policy_codes.extend(policy.pack.sections.rules().map(|rule| rule.id.clone()));
            exceptions = policy.exceptions;
            // The policy comes last, so that it can name the lists of every pack, and no pack can
            // replace its rules.
            self.packs.push(policy.pack);
        }
        let workers = WorkerPool::new(|| self.worker_config());
        if self.starts_a_worker
            && let Some(workers) = &workers
        {
            workers.start_one();
        }
        Hosts::add(self.packs.iter().flat_map(|pack| pack.sections.agents()));

        let uses_built_in_packs_only = self.packs.iter().all(|pack| pack.files.is_a_policy())
            && !self.settings.without_default_rules;
        let packs = self.take_packs();
        for pin in &self.pins {
            pin.check(packs_in_use(&packs))?;
        }
        self.turn_off_unselected_rules(&packs)?;

        let mut setup = describe_setup(&packs, &self.settings.adjusted);
        let mut rules =
            if uses_built_in_packs_only && self.settings.adjusted.values().all(Option::is_some) {
                RuleSet::compile(&packs, &self.settings.adjusted, Image::Stored(images::BUILT_IN))?
            } else {
                self.compile_with_cache(&packs, &setup)?
            };
        rules.models.parses_every_fence = self.settings.is_for_comparing
            || rules.rules.iter().any(|rule| !rule.limits.is_empty());
        if self.settings.is_for_comparing {
            if rules.models.is_empty() {
                let why = "these rules follow no code, so behaviour cannot be compared";
                return Err(Problem::in_file("--no-default-rules".as_ref(), why).into());
            }
            setup.push_str("for comparing");
        }
        for collection in self.advisories.collections() {
            setup.push_str(&format!("{collection:?}"));
        }

        let known_rules = packs.iter().flat_map(|pack| pack.sections.rules());
        Ok(Scanner {
            exceptions,
            policy_codes,
            lock: self.lock,
            is_for_comparing: self.settings.is_for_comparing,
            known_ids: known_rules.map(|rule| rule.id.clone()).collect(),
            setup,
            advisories: self.advisories,
            masker: Arc::new(Masker::new(&rules)),
            rules,
            packs: packs_in_use(&packs)
                .map(|pack| (pack.info.clone(), pack.sections.is_static()))
                .collect(),
            prefilter: Prefilter::On,
            uses_every_core_from: None,
            file_cache: None,
            workers,
        })
    }

    /// The built-in packs, followed by the added packs, which are moved out of the builder.
    fn take_packs(&mut self) -> Packs {
        let mut packs = Packs::from_vec(Pack::built_in());
        for built_in in &mut packs {
            let is_replaced = self.packs.iter().any(|pack| pack.info.name == built_in.info.name);
            built_in.is_library_only = self.settings.without_default_rules || is_replaced;
        }
        packs.extend(std::mem::take(&mut self.packs));
        packs
    }

    /// Applies [`Self::only`] and [`Self::only_format`]. Fails if `only` names an unknown rule.
    fn turn_off_unselected_rules(&mut self, packs: &Packs) -> Result<(), PackError> {
        let rules = || packs_in_use(packs).flat_map(|pack| pack.sections.rules());
        for id in &self.settings.only {
            if !rules().any(|rule| rule.id.eq_ignore_ascii_case(id)) {
                let why = format!("there is no rule {id} to run");
                return Err(Problem::in_file(id.as_ref(), why).into());
            }
        }
        let policies = packs.iter().filter(|pack| pack.files.is_a_policy());
        let policy_rules: Vec<_> = policies.flat_map(|pack| pack.sections.rules()).collect();
        // A later rule of an id replaces an earlier one.
        let latest: BTreeMap<_, _> = rules().map(|rule| (&rule.id, rule)).collect();
        for rule in latest.into_values() {
            let is_selected = self.settings.only.is_empty()
                || self.settings.only.iter().any(|id| rule.id.eq_ignore_ascii_case(id))
                || policy_rules.iter().any(|policy_rule| policy_rule.id == rule.id);
            if !is_selected || (self.settings.only_format && !is_about_format(rule)) {
                self.settings.adjusted.insert(rule.id.clone(), None);
            }
        }
        Ok(())
    }

    /// Compiles the rules, with the matchers from the cache folder if it has them.
    fn compile_with_cache(&self, packs: &Packs, setup: &str) -> Result<RuleSet, PackError> {
        let compile = |image: Image<'_>| RuleSet::compile(packs, &self.settings.adjusted, image);
        let Some(cached) =
            self.settings.cache.as_deref().and_then(|folder| CachedImage::new(folder, setup))
        else {
            return compile(Image::Unwanted);
        };
        if let Some(image) = cached.load() {
            return compile(Image::Stored(image));
        }
        if self.is_a_worker {
            return compile(Image::Unwanted);
        }
        let mut image = Vec::new();
        let rules = compile(Image::Wanted(&mut image))?;
        // A cache that cannot be written only costs the next run some time.
        let _ = cached.store(&image);
        Ok(rules)
    }
}

/// The packs whose own rules run.
fn packs_in_use(packs: &Packs) -> impl Iterator<Item = &Pack> + Clone {
    packs.iter().filter(|pack| !pack.is_library_only)
}

/// The tag `format` or a built-in id says so. A custom id says nothing, so a custom rule counts if
/// it constrains fields and names no threat.
fn is_about_format(rule: &RuleDefinition) -> bool {
    if rule.tags.iter().any(|tag| tag == "format") {
        return true;
    }
    match Stage::of(&rule.id) {
        Stage::Custom => !rule.matches.field.is_empty() && rule.threat.is_none(),
        stage => stage.is_about_format(),
    }
}

/// Stored runs compare this to tell whether the rules have changed.
fn describe_setup(packs: &Packs, adjusted: &BTreeMap<String, Option<Severity>>) -> String {
    let digests: Vec<_> =
        packs.iter().map(|pack| (&pack.info.digest, pack.is_library_only)).collect();
    serde_json::json!([env!("CARGO_PKG_VERSION"), digests, adjusted]).to_string()
}
