//! An organisation's policy, which is a short way to write a pack of `limit` rules.
//!
//! `rules.yaml` has a rule for everything that a policy can limit. The policy's keys say which of
//! those rules run, how severe they are, and what they allow and deny.

mod definition;

use std::path::Path;
use std::sync::Arc;

use definition::{Action, Allowance, FORMAT, UnknownKinds, Unknowns};
pub use definition::{PolicyDefinition, PolicyException};
use soulsieve_base::version::{FormatHeader, check_format};
use soulsieve_base::{Severity, yaml};

use super::{MAIN_FILE, Pack, PackError, PackFiles, Problem, Source};
use crate::definition::{LimitDefinition, Limited, RuleDefinition, Section};

/// What an organisation lets packages do. A scanner with a policy reports everything else as
/// `POLICY` findings.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Policy {
    #[doc(hidden)]
    pub pack: Pack,
    #[doc(hidden)]
    pub exceptions: Vec<PolicyException>,
}

impl Policy {
    /// Loads a policy's YAML file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, PackError> {
        let files = PackFiles::of_policy(path.as_ref())?;
        let exceptions = parse(&files.source(MAIN_FILE)?)?.exceptions;
        Ok(Self { pack: Pack::parse(files)?, exceptions })
    }

    /// Every rule that a policy can turn on.
    #[doc(hidden)]
    pub fn possible_rules() -> Vec<Arc<RuleDefinition>> {
        template().rules
    }
}

fn template() -> Section {
    yaml::without_aliases(include_str!("rules.yaml")).expect("the tests read these rules")
}

/// The rules that a policy stands for.
pub(super) fn as_section(source: &Source) -> Result<Section, Problem> {
    let policy = parse(source)?;
    let mut section = template();
    for exception in &policy.exceptions {
        validate_exception(exception, &section.rules, source)?;
    }
    section.rules.retain_mut(|rule| policy.fill_in(Arc::make_mut(rule)));
    if section.rules.is_empty() {
        return Err(source.problem("the policy limits nothing", &["format"]));
    }
    Ok(section)
}

fn validate_exception(
    exception: &PolicyException,
    rules: &[Arc<RuleDefinition>],
    source: &Source,
) -> Result<(), Problem> {
    let is_unknown = |id: &&String| rules.iter().all(|rule| rule.id != **id);
    if let Some(id) = exception.rules.iter().find(is_unknown) {
        let why = format!("`{id}` is not the code of a policy's finding");
        return Err(source.problem(why, &["exceptions", id]));
    }
    if exception.package.contains('*') {
        let why = "an exception names one package";
        return Err(source.problem(why, &["exceptions", &exception.package]));
    }
    if exception.reason.trim().is_empty() || exception.package.trim().is_empty() {
        let why = "an exception needs a `package` and a `reason`";
        return Err(source.problem(why, &["exceptions", &exception.package]));
    }
    Ok(())
}

fn parse(source: &Source) -> Result<PolicyDefinition, Problem> {
    let header: Option<FormatHeader> =
        yaml::without_aliases(&source.text).map_err(|error| source.yaml_problem(&error))?;
    let format = header.and_then(|header| header.format);
    let format = format.ok_or_else(|| {
        source
            .problem_at(format!("a policy begins with `format: {FORMAT}`"), Some(source.word_at(0)))
    })?;
    check_format(format, FORMAT)
        .map_err(|unknown| source.problem(format!("the policy is {unknown}"), &["format"]))?;
    yaml::without_aliases(&source.text).map_err(|error| source.yaml_problem(&error))
}

impl PolicyDefinition {
    /// Sets the limits and the severity of a template rule. Returns false if the policy has no use
    /// for the rule.
    fn fill_in(&self, rule: &mut RuleDefinition) -> bool {
        let limits = &mut rule.matches.limit;
        limits.retain(|limit| self.action_on(limit.on) != Action::Allow);
        for limit in limits.iter_mut() {
            limit.skip_documents = self.skip_documents;
            if let Some(allowance) = self.allowance_of(limit.on) {
                allowance.fill_in(limit);
            }
        }
        let is_denied = limits.iter().any(|limit| self.action_on(limit.on) == Action::Deny);
        rule.severity = if is_denied { Severity::Error } else { Severity::Warning };
        !limits.is_empty()
    }

    fn allowance_of(&self, limited: Limited) -> Option<&Allowance> {
        Some(match limited {
            Limited::Hosts => &self.hosts,
            Limited::Reads => &self.reads,
            Limited::Writes => &self.writes,
            Limited::Variables => &self.variables,
            Limited::Commands => &self.commands,
            Limited::Grants => &self.grants,
            Limited::Servers => &self.servers,
            Limited::Startup => &self.startup,
            Limited::Licenses => &self.licenses,
            Limited::Publishers => &self.publishers,
            _ => return None,
        })
    }

    fn action_on(&self, limited: Limited) -> Action {
        let unknown = match self.unknown {
            Unknowns::Each(kinds) => kinds,
            Unknowns::All(action) => UnknownKinds::all(action),
        };
        let on_paths = |allowance: &Allowance| match allowance.action() {
            Action::Allow => Action::Allow,
            // Most scripts open a path that they are given, so a policy that only denies some paths
            // does not refuse computed ones.
            _ if allowance.only_denies() => unknown.paths.unwrap_or(Action::Allow),
            action => unknown.paths.unwrap_or(action),
        };
        let default_for_code = if self.limits_code() { Action::Warn } else { Action::Allow };
        let has_no_limit_on_paths =
            self.reads.action() == Action::Allow && self.writes.action() == Action::Allow;
        match limited {
            Limited::Unpinned => self.unpinned,
            Limited::ForeignFiles | Limited::ForeignVariables => self.credentials,
            Limited::ComputedHosts => unknown.hosts.unwrap_or(self.hosts.action()),
            Limited::ComputedCommands => unknown.commands.unwrap_or(self.commands.action()),
            Limited::ComputedVariables => unknown.variables.unwrap_or(self.variables.action()),
            Limited::ComputedReads | Limited::ComputedWrites if has_no_limit_on_paths => {
                unknown.paths.unwrap_or_default()
            }
            Limited::ComputedReads => on_paths(&self.reads),
            Limited::ComputedWrites => on_paths(&self.writes),
            Limited::UnknownLibraries => unknown.libraries.unwrap_or(default_for_code),
            Limited::UnknownCode => unknown.code.unwrap_or(default_for_code),
            listed => self.allowance_of(listed).map_or(Action::Allow, Allowance::action),
        }
    }

    /// Whether the policy limits anything that a package's code does.
    fn limits_code(&self) -> bool {
        let allowances = [
            &self.hosts,
            &self.reads,
            &self.writes,
            &self.variables,
            &self.commands,
            &self.startup,
        ];
        allowances.iter().any(|allowance| allowance.action() != Action::Allow)
            || self.credentials != Action::Allow
    }
}

impl UnknownKinds {
    fn all(action: Action) -> Self {
        let all = Some(action);
        Self { hosts: all, commands: all, paths: all, variables: all, libraries: all, code: all }
    }
}

impl Allowance {
    /// What happens to an entry that the allowance does not allow.
    fn action(&self) -> Action {
        match self {
            Self::All(action) => *action,
            Self::Listed(_) => Action::Deny,
        }
    }

    fn only_denies(&self) -> bool {
        matches!(self, Self::Listed(lists) if lists.allow.is_none() && lists.allow_lists.is_empty())
    }

    fn fill_in(&self, limit: &mut LimitDefinition) {
        let Self::Listed(lists) = self else { return };
        // `allow: []` refuses everything, as a limit without lists does.
        if lists.allow.as_ref().is_some_and(Vec::is_empty) && lists.allow_lists.is_empty() {
            return;
        }
        limit.allow = lists.allow.clone().unwrap_or_default();
        limit.deny.clone_from(&lists.deny);
        limit.allow_lists.clone_from(&lists.allow_lists);
        limit.deny_lists.clone_from(&lists.deny_lists);
    }
}
