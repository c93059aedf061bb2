//! An organisation's policy, which is a short way to write a pack of `limit` rules.
//!
//! `rules.yaml` has a rule for everything that a policy can limit. The policy's keys say which of those run, how grave
//! they are, and what they allow and deny.

mod definition;

use std::path::Path;
use std::sync::Arc;

use definition::{Action, Allowance, FORMAT, UnknownKinds, Unknowns};
pub use definition::{PolicyDefinition, PolicyException};
use soulsieve_base::version::{FormatHeader, check_format};
use soulsieve_base::{Severity, yaml};

use super::limit::{LimitDefinition, Limited};
use super::{MAIN_FILE, Pack, PackError, PackFiles, Problem, RuleDefinition, Section, Source};

/// What an organisation lets packages do. A scanner that has one reports all else as `POLICY` findings.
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
        let is_unknown = |id: &&String| section.rules.iter().all(|rule| rule.id != **id);
        if let Some(id) = exception.rules.iter().find(is_unknown) {
            return Err(source.problem(
                format!("`{id}` is not the code of a policy's finding"),
                &["exceptions", id],
            ));
        } else if exception.package.contains('*') {
            return Err(source
                .problem("an exception names one package", &["exceptions", &exception.package]));
        } else if exception.reason.trim().is_empty() || exception.package.trim().is_empty() {
            let why = "an exception needs a `package` and a `reason`";
            return Err(source.problem(why, &["exceptions", &exception.package]));
        }
    }
    section.rules.retain_mut(|rule| policy.fill_in(Arc::make_mut(rule)));
    match section.rules.is_empty() {
        true => Err(source.problem("the policy limits nothing", &["format"])),
        false => Ok(section),
    }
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
    /// False if the policy has no use for the rule.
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
            // Most scripts open a path that they are given, so a few denied ones do not refuse that.
            _ if allowance.only_denies() => unknown.paths.unwrap_or(Action::Allow),
            action => unknown.paths.unwrap_or(action),
        };
        let of_code = [
            &self.hosts,
            &self.reads,
            &self.writes,
            &self.variables,
            &self.commands,
            &self.startup,
        ];
        let limits_code = of_code
            .map(Allowance::action)
            .into_iter()
            .chain([self.credentials])
            .any(|it| it != Action::Allow);
        let usual_on_code = if limits_code { Action::Warn } else { Action::Allow };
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
            Limited::UnknownLibraries => unknown.libraries.unwrap_or(usual_on_code),
            Limited::UnknownCode => unknown.code.unwrap_or(usual_on_code),
            listed => self.allowance_of(listed).map_or(Action::Allow, Allowance::action),
        }
    }
}

impl UnknownKinds {
    fn all(action: Action) -> Self {
        let all = Some(action);
        Self { hosts: all, commands: all, paths: all, variables: all, libraries: all, code: all }
    }
}

impl Allowance {
    /// What happens to an entry that it does not allow.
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
