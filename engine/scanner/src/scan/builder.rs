//! Chooses the rules of a scanner.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use soulsieve_advisories::{Advisories, Index};
use soulsieve_base::{Severity, Stage};
use soulsieve_matcher::Prefilter;
use soulsieve_package::hosts::Hosts;
use soulsieve_rules::pack::{
    Image, Pack, PackError, PackFiles, Packs, Pin, Policy, Problem, RuleDefinition, RuleSet,
};

use super::images::{self, Shelf};
use super::isolate::Workers;
use super::{Masker, Scanner};
use crate::lock::Lock;

/// Chooses the rules of a [`Scanner`].
#[derive(Debug, Default)]
#[must_use]
pub struct ScannerBuilder {
    packs: Vec<Pack>,
    without_default_rules: bool,
    /// Each rule's new severity, or `None` to turn it off.
    adjusted: BTreeMap<String, Option<Severity>>,
    /// If there are any, all other rules are off.
    only: Vec<String>,
    only_format: bool,
    pins: Vec<Pin>,
    advisories: Advisories,
    policy: Option<Policy>,
    lock: Option<Lock>,
    is_for_comparing: bool,
    starts_a_worker: bool,
    cache: Option<PathBuf>,
    /// A worker leaves the writing of the cache to its parent.
    is_a_worker: bool,
}

/// What a worker needs to build the same scanner. It reads no pack from disk, where that may have changed.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Recipe {
    /// Each with whether it only lends.
    packs: Vec<(Arc<PackFiles>, bool)>,
    without_default_rules: bool,
    adjusted: BTreeMap<String, Option<Severity>>,
    only: Vec<String>,
    only_format: bool,
    is_for_comparing: bool,
    cache: Option<PathBuf>,
    advisory_indexes: Vec<PathBuf>,
}

impl Recipe {
    pub(super) fn build(self) -> Result<Scanner, PackError> {
        let Self {
            packs,
            without_default_rules,
            adjusted,
            only,
            only_format,
            is_for_comparing,
            cache,
            advisory_indexes,
        } = self;
        let open = |path: &PathBuf| {
            Index::open(path).map_err(|error| Problem::in_file(path, error.to_string()))
        };
        let advisories = Advisories(advisory_indexes.iter().map(open).collect::<Result<_, _>>()?);
        let parse = |(files, only_lends)| {
            let mut pack = Pack::parse(Arc::unwrap_or_clone(files))?;
            pack.only_lends = only_lends;
            Ok(pack)
        };
        let packs = packs.into_iter().map(parse).collect::<Result<_, PackError>>()?;
        ScannerBuilder {
            packs,
            without_default_rules,
            adjusted,
            only,
            only_format,
            is_for_comparing,
            cache,
            advisories,
            is_a_worker: true,
            ..Default::default()
        }
        .build()
    }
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
        self.without_default_rules = !yes;
        self
    }

    /// Turns a rule off.
    pub fn disable(mut self, id: impl Into<String>) -> Self {
        self.adjusted.insert(id.into(), None);
        self
    }

    /// Turns off every rule that is not named by a call of this. A policy still holds.
    pub fn only(mut self, id: impl Into<String>) -> Self {
        self.only.push(id.into());
        self
    }

    /// Gives a rule another severity, unless it is turned off. Context checks may still lower it.
    pub fn regrade(mut self, id: impl Into<String>, severity: Severity) -> Self {
        if let Some(earlier) = self.adjusted.entry(id.into()).or_insert(Some(severity)) {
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

    /// Makes reports that have all it takes to compare two versions, such as longer lists of behaviour.
    pub fn for_comparing(self) -> Self {
        Self { is_for_comparing: true, ..self }
    }

    /// The ids of the added packs' rules that are not about format.
    pub fn rules_beyond_format(&self) -> Vec<String> {
        let rules = self.packs.iter().flat_map(|pack| pack.sections.rules());
        rules.filter(|rule| !is_about_format(rule)).map(|rule| rule.id.clone()).collect()
    }

    /// Leaves only the rules about format and structure.
    pub fn only_format(mut self) -> Self {
        self.only_format = true;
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

    /// Keeps what it compiles in this folder, for the next scanner with the same rules.
    pub fn caching_in(mut self, folder: Option<PathBuf>) -> Self {
        // The path has to reach a worker as text.
        self.cache = folder.filter(|folder| folder.to_str().is_some());
        self
    }

    fn recipe(&self) -> Recipe {
        Recipe {
            packs: self.packs.iter().map(|pack| (pack.files.clone(), pack.only_lends)).collect(),
            without_default_rules: self.without_default_rules,
            adjusted: self.adjusted.clone(),
            only: self.only.clone(),
            only_format: self.only_format,
            is_for_comparing: self.is_for_comparing,
            cache: self.cache.clone(),
            advisory_indexes: self.advisories.index_files(),
        }
    }

    /// Compiles the rules. The agent hosts that its packs add are known from now on wherever a package is loaded.
    pub fn build(mut self) -> Result<Scanner, PackError> {
        let policy = self.policy.take();
        let policy_codes: Vec<String> = policy
            .iter()
            .flat_map(|it| it.pack.sections.rules())
            .map(|rule| rule.id.clone())
            .collect();
        // It comes last, so that it can name the lists of every pack, and no pack can replace its rules.
        self.packs.extend(policy.as_ref().map(|policy| policy.pack.clone()));
        let workers = Workers::new(|| self.recipe());
        workers.iter().filter(|_| self.starts_a_worker).for_each(Workers::start_one);
        Hosts::add(self.packs.iter().flat_map(|pack| pack.sections.agents()));
        let mut packs = Packs::from_vec(Pack::built_in());
        for built_in in &mut packs {
            let is_replaced = self.packs.iter().any(|pack| pack.info.name == built_in.info.name);
            built_in.only_lends = self.without_default_rules || is_replaced;
        }
        let are_built_in =
            self.packs.iter().all(|pack| pack.files.is_a_policy()) && !self.without_default_rules;
        packs.extend(self.packs);
        let in_use = || packs.iter().filter(|pack| !pack.only_lends);
        for pin in &self.pins {
            pin.check(in_use())?;
        }
        let rules = || in_use().flat_map(|pack| pack.sections.rules());
        if let Some(id) =
            self.only.iter().find(|id| !rules().any(|rule| rule.id.eq_ignore_ascii_case(id)))
        {
            return Err(
                Problem::in_file(id.as_ref(), format!("there is no rule {id} to run")).into()
            );
        }
        let of_policy = Vec::from_iter(
            packs
                .iter()
                .filter(|pack| pack.files.is_a_policy())
                .flat_map(|pack| pack.sections.rules()),
        );
        let is_of_the_policy =
            |rule: &RuleDefinition| of_policy.iter().any(|own| own.id == rule.id);
        let is_wanted = |rule: &RuleDefinition| {
            let is_named = |id: &String| rule.id.eq_ignore_ascii_case(id);
            (self.only.is_empty() || self.only.iter().any(is_named) || is_of_the_policy(rule))
                && (!self.only_format || is_about_format(rule))
        };
        // A later rule of an id replaces an earlier one.
        let latest: BTreeMap<_, _> = rules().map(|rule| (&rule.id, rule)).collect();
        let unwanted = latest.into_values().filter(|rule| !is_wanted(rule));
        self.adjusted.extend(unwanted.map(|rule| (rule.id.clone(), None)));
        let setup = describe_setup(&packs, &self.adjusted);
        let compile = |image: Image<'_>| RuleSet::compile(&packs, &self.adjusted, image);
        let mut rules = if are_built_in && self.adjusted.values().all(Option::is_some) {
            compile(Image::Stored(images::BUILT_IN))?
        } else {
            let shelf = self.cache.and_then(|folder| Shelf::new(&folder, &setup));
            match (shelf.as_ref().and_then(Shelf::take), shelf.filter(|_| !self.is_a_worker)) {
                (Some(image), _) => compile(Image::Stored(image))?,
                (None, None) => compile(Image::Unwanted)?,
                (None, Some(shelf)) => {
                    let mut image = Vec::new();
                    let rules = compile(Image::Wanted(&mut image))?;
                    // A cache that cannot be written only costs the next run some time.
                    let _ = shelf.put(&image);
                    rules
                }
            }
        };
        rules.models.parses_every_fence =
            self.is_for_comparing || rules.rules.iter().any(|rule| !rule.limits.is_empty());
        if self.is_for_comparing && rules.models.is_empty() {
            let why = "these rules follow no code, so behaviour cannot be compared";
            return Err(Problem::in_file("--no-default-rules".as_ref(), why).into());
        }
        let setup = if self.is_for_comparing { setup + "for comparing" } else { setup };
        Ok(Scanner {
            exceptions: policy.map(|policy| policy.exceptions).unwrap_or_default(),
            policy_codes,
            lock: self.lock,
            is_for_comparing: self.is_for_comparing,
            known_ids: packs
                .iter()
                .flat_map(|pack| pack.sections.rules())
                .map(|rule| rule.id.clone())
                .collect(),
            setup: self
                .advisories
                .collections()
                .iter()
                .fold(setup, |setup, one| format!("{setup}{one:?}")),
            advisories: self.advisories,
            masker: Arc::new(Masker::new(&rules)),
            rules,
            packs: in_use().map(|pack| (pack.info.clone(), pack.sections.is_static())).collect(),
            prefilter: Prefilter::On,
            uses_every_core_from: None,
            memo: None,
            workers,
        })
    }
}

/// An author's own id says nothing, so then a tag does, or that the rule constrains fields.
fn is_about_format(rule: &RuleDefinition) -> bool {
    match Stage::of(&rule.id) {
        _ if rule.tags.iter().any(|tag| tag == "format") => true,
        Stage::Custom => !rule.matches.field.is_empty() && rule.threat.is_none(),
        stage => stage.is_about_format(),
    }
}

/// Stored runs compare this to tell whether the rules have changed.
fn describe_setup(packs: &Packs, adjusted: &BTreeMap<String, Option<Severity>>) -> String {
    let digests: Vec<_> = packs.iter().map(|pack| (&pack.info.digest, pack.only_lends)).collect();
    serde_json::json!([env!("CARGO_PKG_VERSION"), digests, adjusted]).to_string()
}
