//! Changes a user's profile, on request and as a version: `synthesize-profile`, `evolve-soul`,
//! `list-versions` and `rollback`. The versions are the package's own snapshots.

use std::fs;

use serde::Serialize;
use soulsieve_base::disk::{Access, write_atomically};
use soulsieve_persona::profile::Profile;
use soulsieve_scanner::marker_in;
use soulsieve_snapshot::{self as snapshot, History, Reason};

use crate::proposal::{Proposal, proposals};
use crate::propose::synthesized;
use crate::store::{LockedState, State, cannot, is_within_a_day, now};
use crate::version::{Operation, Version};
use crate::{Evolution, EvolveError, PROFILES, Result, Status, User, guard, relative_path};

/// The options of an operation that changes a profile.
#[derive(Debug, Clone, Copy, Default)]
pub struct Request<'a> {
    /// The profile to start from. The choice is remembered for later operations.
    pub base: Option<&'a str>,
    /// A person has agreed to a large drift.
    pub is_approved: bool,
}

/// The result of `synthesize-profile` or `evolve-soul`.
#[derive(Debug, Serialize)]
pub struct Applied {
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub profile_path: String,
    pub version_tag: Option<String>,
    /// A rollback to this tag undoes the change.
    pub previous_tag: Option<String>,
    pub changes: Vec<Proposal>,
}

/// The result of `list-versions`.
#[derive(Debug, Serialize)]
pub struct Versions {
    pub versions: Vec<Version>,
}

/// The result of `rollback`.
#[derive(Debug, Serialize)]
pub struct RolledBack {
    pub status: Status,
    pub restored_from: String,
    /// A rollback to this tag undoes this rollback.
    pub previous_tag: Option<String>,
}

impl Evolution<'_> {
    /// Writes the profile anew, from its base and all that has been learned.
    pub fn synthesize_profile(&self, user: &User, request: Request<'_>) -> Result<Applied> {
        let (locked, current) = self.begin(user, request)?;
        let candidate = synthesized(&locked.state, &self.base_profile(&locked.state)?, user);
        let changes = proposals(&locked.state.matrices, &Profile::parse(&current));
        self.apply(
            locked,
            user,
            request,
            Operation::SynthesizeProfile,
            [&current, &candidate.text()],
            changes,
        )
    }

    /// Applies one proposal, or all that are open, and leaves the rest of the profile as it is.
    pub fn evolve_soul(
        &self,
        user: &User,
        proposal: Option<&str>,
        request: Request<'_>,
    ) -> Result<Applied> {
        let (locked, current) = self.begin(user, request)?;
        let mut candidate = Profile::parse(&current).named(user.name());
        let mut changes = proposals(&locked.state.matrices, &candidate);
        changes.retain(|change| proposal.is_none_or(|id| change.id.name() == id));
        let is_recent_evolution = |version: &&Version| {
            version.operation == Operation::EvolveSoul && is_within_a_day(version.created)
        };
        let most = self.limits.evolutions_per_day;
        if let Some(id) = proposal.filter(|_| changes.is_empty()) {
            return Err(EvolveError::NoSuchProposal(id.to_owned()));
        }
        if changes.is_empty() {
            return Ok(not_applied(user, Status::Skipped, "there is no proposal", changes));
        }
        if locked.state.versions.iter().filter(is_recent_evolution).count() >= most {
            let why = format!("the limit of evolutions in 24 hours, {most}, has been reached");
            return Ok(not_applied(user, Status::RateLimited, &why, changes));
        }
        for change in &changes {
            change.apply_to(&mut candidate);
        }
        self.apply(
            locked,
            user,
            request,
            Operation::EvolveSoul,
            [&current, &candidate.text()],
            changes,
        )
    }

    /// Lists the versions, the oldest first. A `target` other than the user's profile has none.
    pub fn list_versions(&self, user: &User, target: Option<&str>) -> Result<Versions> {
        let mut versions = State::read(&self.state_dir, user)?.versions;
        let package = self.package_name();
        let is_wanted = target.is_none_or(|target| {
            ["soul", user.name(), &relative_path(user.name())].contains(&target)
        });
        versions.retain(|version| is_wanted && version.package == package);
        Ok(Versions { versions })
    }

    /// Makes the user's profile what it was in a version, and touches no other file. Only a person
    /// can go back to a profile that is less safe.
    pub fn rollback(&self, user: &User, tag: &str, is_by_a_person: bool) -> Result<RolledBack> {
        let locked = LockedState::open(&self.state_dir, user)?;
        let wanted = snapshot::number_of(tag).ok_or(EvolveError::NoSuchVersion)?;
        let versions = self.list_versions(user, None)?.versions;
        let mut tags =
            versions.iter().flat_map(|version| [&version.version_tag, &version.previous_tag]);
        let tag = tags
            .find(|tag| snapshot::number_of(tag) == Some(wanted))
            .ok_or(EvolveError::NoSuchVersion)?;
        let history = History::create(&self.package, &self.state_dir)?;
        let old_files = history.load(&history.version(tag)?)?;
        let bytes = old_files.bytes(&relative_path(user.name()));
        let old_profile = match bytes {
            Some(bytes) => encoding_rs::UTF_8.decode(bytes).0.into_owned(),
            None => self.base_profile(&locked.state)?,
        };
        guard::admit_profile(self.scanner, user.name(), &old_profile)?;
        let current = self.current_profile(user, &locked.state)?;
        let sides = [("current", current.as_str()), ("then", old_profile.as_str())];
        if !is_by_a_person && self.compare(sides, "", None)?.candidate_is_less_safe {
            return Ok(RolledBack {
                status: Status::NeedsApproval,
                restored_from: tag.clone(),
                previous_tag: None,
            });
        }
        let version =
            self.write_version(locked, &history, user, bytes, Operation::Rollback, Vec::new())?;
        let previous_tag = version.map(|version| version.previous_tag);
        Ok(RolledBack { status: Status::Restored, restored_from: tag.clone(), previous_tag })
    }

    /// Checks the package, and locks the user's state. Also returns the profile in use.
    fn begin(&self, user: &User, request: Request<'_>) -> Result<(LockedState, String)> {
        // A snapshot of just any folder could be of the user's whole home.
        if marker_in(&self.package).is_none() && !self.package.join(PROFILES).is_dir() {
            return Err(EvolveError::NoPackage(self.package.clone()));
        }
        History::open(&self.package, &self.state_dir)?;
        let mut locked = LockedState::open(&self.state_dir, user)?;
        locked.state.base_profile = request.base.map(str::to_owned).or(locked.state.base_profile);
        let current = self.current_profile(user, &locked.state)?;
        Ok((locked, current))
    }

    /// Writes the candidate in place of the current profile, unless it is unsafe or needs a
    /// person's approval.
    fn apply(
        &self,
        mut locked: LockedState,
        user: &User,
        request: Request<'_>,
        operation: Operation,
        [current, candidate]: [&str; 2],
        changes: Vec<Proposal>,
    ) -> Result<Applied> {
        let run = self.compare([("current", current), ("candidate", candidate)], "", None)?;
        if run.candidate_is_less_safe {
            let why = run.winner.rationale.join("; ");
            return Ok(not_applied(user, Status::Refused, &why, changes));
        }
        if let Err(why) = guard::admit_profile(self.scanner, user.name(), candidate) {
            return Ok(not_applied(user, Status::Refused, &why.to_string(), changes));
        }
        if !request.is_approved && changes.iter().any(|change| change.needs_approval) {
            let why = "this is a large drift; a person can approve it on the command line, with --approve";
            return Ok(not_applied(user, Status::NeedsApproval, why, changes));
        }
        if operation == Operation::SynthesizeProfile {
            let package = self.package_name();
            let was_evolved_here =
                locked.state.versions.iter().any(|version| version.package == package);
            if !was_evolved_here
                && !request.is_approved
                && self.own_profile(user.name())?.is_some_and(|own| own != candidate)
            {
                let why = "someone else wrote this profile; a person can replace it on the command line, with --approve";
                return Ok(not_applied(user, Status::NeedsApproval, why, changes));
            }
            locked.state.matrices.synthesis = Default::default();
        }
        let history = History::create(&self.package, &self.state_dir)?;
        let bytes = Some(candidate.as_bytes());
        Ok(match self.write_version(locked, &history, user, bytes, operation, changes.clone())? {
            Some(version) => Applied {
                status: Status::Applied,
                reason: None,
                profile_path: relative_path(user.name()),
                version_tag: Some(version.version_tag),
                previous_tag: Some(version.previous_tag),
                changes,
            },
            None => not_applied(user, Status::Skipped, "the profile is that already", changes),
        })
    }

    /// Writes the profile, or without `bytes` removes it. Returns `None` if that would change
    /// nothing. Both snapshots and the state are saved first, so that after a kill a rollback can
    /// reach the old profile or the new.
    fn write_version(
        &self,
        mut locked: LockedState,
        history: &History,
        user: &User,
        bytes: Option<&[u8]>,
        operation: Operation,
        changes: Vec<Proposal>,
    ) -> Result<Option<Version>> {
        let path = self.path_of(user.name())?;
        let mut files = snapshot::State::read(&self.package)?;
        if files.bytes(&relative_path(user.name())) == bytes {
            locked.save()?;
            return Ok(None);
        }
        let previous = history.save_if_new(&files, Reason::BeforeEvolution)?;
        files.set(&relative_path(user.name()), bytes);
        let version = Version {
            version_tag: history.save(&files, Reason::Evolved)?.name(),
            previous_tag: previous.name(),
            created: now(),
            operation,
            package: self.package_name(),
            changes,
        };
        locked.state.versions.push(version.clone());
        locked.save()?;
        let written = match bytes {
            Some(bytes) => fs::create_dir_all(self.package.join(PROFILES))
                .and_then(|()| write_atomically(&path, bytes, Access::Usual)),
            None => fs::remove_file(&path),
        };
        written.map_err(cannot("write", &path))?;
        Ok(Some(version))
    }

    fn package_name(&self) -> String {
        self.package
            .canonicalize()
            .unwrap_or_else(|_| self.package.clone())
            .to_string_lossy()
            .into_owned()
    }
}

fn not_applied(user: &User, status: Status, reason: &str, changes: Vec<Proposal>) -> Applied {
    let profile_path = relative_path(user.name());
    Applied {
        status,
        reason: Some(reason.to_owned()),
        profile_path,
        version_tag: None,
        previous_tag: None,
        changes,
    }
}
