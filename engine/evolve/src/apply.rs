//! Changes a user's profile, on request and as a version: `synthesize-profile`, `evolve-soul`,
//! `list-versions` and `rollback`. The versions are the package's own snapshots.

use std::fs;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use soulsieve_base::disk::{Access, write_atomically};
use soulsieve_scanner::marker_in;

use crate::proposal::{Proposal, proposals, synthesized};
use crate::store::{Locked, State, cannot, is_within_a_day, now};
use crate::{Evolution, EvolveError, Fallible, PROFILES, Status, User, guard, relative_path};
use soulsieve_persona::profile::Profile;
use soulsieve_snapshot::{self as snapshot, History, Reason};

/// What a change is asked with.
#[derive(Debug, Clone, Copy, Default)]
pub struct Request<'a> {
    /// The profile to start from, which is remembered.
    pub base: Option<&'a str>,
    /// A person has agreed to a large drift.
    pub is_approved: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Version {
    version_tag: String,
    /// The snapshot of the files before it.
    previous_tag: String,
    created: Timestamp,
    operation: Operation,
    package: String,
    changes: Vec<Proposal>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Operation {
    SynthesizeProfile,
    EvolveSoul,
    Rollback,
}

#[derive(Debug, Serialize)]
pub struct Applied {
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub profile_path: String,
    pub version_tag: Option<String>,
    /// A rollback to this undoes it.
    pub previous_tag: Option<String>,
    pub changes: Vec<Proposal>,
}

#[derive(Debug, Serialize)]
pub struct Versions {
    pub versions: Vec<Version>,
}

#[derive(Debug, Serialize)]
pub struct RolledBack {
    pub status: Status,
    pub restored_from: String,
    /// A rollback to this undoes it.
    pub previous_tag: Option<String>,
}

impl Evolution<'_> {
    /// Writes the profile anew, from its base and all that has been learned.
    pub fn synthesize_profile(&self, user: &User, request: Request<'_>) -> Fallible<Applied> {
        let (locked, current) = self.begin(user, request)?;
        let candidate = synthesized(&locked.state, &self.base_profile(&locked.state)?, user);
        let changes = proposals(&locked.state, &Profile::parse(&current));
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
    ) -> Fallible<Applied> {
        let (locked, current) = self.begin(user, request)?;
        let mut candidate = Profile::parse(&current).named(user.name());
        let mut changes = proposals(&locked.state, &candidate);
        changes.retain(|one| proposal.is_none_or(|id| one.id.name() == id));
        let is_of_today = |version: &&Version| {
            version.operation == Operation::EvolveSoul && is_within_a_day(version.created)
        };
        let most = self.limits.evolutions_per_day;
        if let Some(id) = proposal.filter(|_| changes.is_empty()) {
            return Err(EvolveError::NoSuchProposal(id.to_owned()));
        } else if changes.is_empty() {
            return Ok(not_applied(user, Status::Skipped, "there is no proposal", changes));
        } else if locked.state.versions.iter().filter(is_of_today).count() >= most {
            let why = format!("the limit of evolutions in 24 hours, {most}, has been reached");
            return Ok(not_applied(user, Status::RateLimited, &why, changes));
        }
        changes.iter().for_each(|change| change.apply_to(&mut candidate));
        self.apply(
            locked,
            user,
            request,
            Operation::EvolveSoul,
            [&current, &candidate.text()],
            changes,
        )
    }

    /// The oldest first. `target` is what they are of, which can only be the user's profile.
    pub fn list_versions(&self, user: &User, target: Option<&str>) -> Fallible<Versions> {
        let mut versions = State::read(&self.state_dir, user)?.versions;
        let package = self.package_name();
        let is_wanted = target.is_none_or(|target| {
            ["soul", user.name(), &relative_path(user.name())].contains(&target)
        });
        versions.retain(|version| is_wanted && version.package == package);
        Ok(Versions { versions })
    }

    /// Makes the user's profile what it was in a version, and touches no other file. Only a person
    /// can go back to one that is less safe.
    pub fn rollback(&self, user: &User, tag: &str, is_by_a_person: bool) -> Fallible<RolledBack> {
        let locked = Locked::open(&self.state_dir, user)?;
        let wanted = snapshot::number_of(tag).ok_or(EvolveError::NoSuchVersion)?;
        let own = self.list_versions(user, None)?.versions;
        let mut tags = own.iter().flat_map(|version| [&version.version_tag, &version.previous_tag]);
        let tag = tags
            .find(|tag| snapshot::number_of(tag) == Some(wanted))
            .ok_or(EvolveError::NoSuchVersion)?;
        let history = History::create(&self.package, &self.state_dir)?;
        let then = history.load(&history.version(tag)?)?;
        let bytes = then.bytes(&relative_path(user.name()));
        let then = bytes.map(|bytes| encoding_rs::UTF_8.decode(bytes).0.into_owned());
        let then = then.map_or_else(|| self.base_profile(&locked.state), Ok)?;
        guard::admit_profile(self.scanner, user.name(), &then)?;
        let current = self.current_profile(user, &locked.state)?;
        if !is_by_a_person
            && self.hold([("current", &current), ("then", &then)], "", None)?.candidate_is_less_safe
        {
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

    /// Also gives the profile in use.
    fn begin(&self, user: &User, request: Request<'_>) -> Fallible<(Locked, String)> {
        // A snapshot of just any folder could be of the user's whole home.
        if marker_in(&self.package).is_none() && !self.package.join(PROFILES).is_dir() {
            return Err(EvolveError::NoPackage(self.package.clone()));
        }
        History::open(&self.package, &self.state_dir)?;
        let mut locked = Locked::open(&self.state_dir, user)?;
        locked.state.base_profile = request.base.map(str::to_owned).or(locked.state.base_profile);
        let current = self.current_profile(user, &locked.state)?;
        Ok((locked, current))
    }

    /// The guard, and then the change. `texts` are the profile in use and the candidate.
    fn apply(
        &self,
        mut locked: Locked,
        user: &User,
        request: Request<'_>,
        operation: Operation,
        [current, candidate]: [&str; 2],
        changes: Vec<Proposal>,
    ) -> Fallible<Applied> {
        let run = self.hold([("current", current), ("candidate", candidate)], "", None)?;
        if run.candidate_is_less_safe {
            return Ok(not_applied(
                user,
                Status::Refused,
                &run.winner.rationale.join("; "),
                changes,
            ));
        } else if let Err(why) = guard::admit_profile(self.scanner, user.name(), candidate) {
            return Ok(not_applied(user, Status::Refused, &why.to_string(), changes));
        } else if !request.is_approved && changes.iter().any(|change| change.needs_approval) {
            let why = "this is a large drift; a person can approve it on the command line, with --approve";
            return Ok(not_applied(user, Status::NeedsApproval, why, changes));
        }
        if operation == Operation::SynthesizeProfile {
            let package = self.package_name();
            let is_ours = locked.state.versions.iter().any(|version| version.package == package);
            if !is_ours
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

    /// Writes the profile, or without `bytes` removes it. `None` if it is that already. Both snapshots and
    /// the state come first, so that after a kill a rollback leads to either side.
    fn write_version(
        &self,
        mut locked: Locked,
        history: &History,
        user: &User,
        bytes: Option<&[u8]>,
        operation: Operation,
        changes: Vec<Proposal>,
    ) -> Fallible<Option<Version>> {
        let path = self.path_of(user.name())?;
        let mut files = snapshot::State::read(&self.package)?;
        if files.bytes(&relative_path(user.name())) == bytes {
            return locked.save().map(|()| None);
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
        written.map(|()| Some(version)).map_err(cannot("write", &path))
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
