//! `--policy` and `--lock`. Both files belong to the operator, so neither is ever looked for in
//! what is scanned.

use std::path::{Path, PathBuf};

use soulsieve_engine::lock::Lock;
use soulsieve_engine::{Policy, Scanner};

use crate::config::Config;
use crate::terminal;

/// What a scanner checks packages against, besides its rules.
#[derive(Default)]
pub struct Approvals {
    pub policy: Option<Policy>,
    pub lock: Option<Lock>,
    /// Whether the scanner will compare two versions of a package.
    pub compares: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Approval")]
pub struct PolicyOption {
    /// Report what this policy does not allow
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ApprovalOptions {
    #[command(flatten)]
    policy: PolicyOption,
    /// Fail a package that does more than this lock records, or is not in it
    #[arg(long, value_name = "FILE", help_heading = "Approval")]
    lock: Option<PathBuf>,
    /// Also fail one with any changed byte
    #[arg(long, requires = "lock", help_heading = "Approval")]
    strict_lock: bool,
}

impl PolicyOption {
    pub fn load(&self, config: &Config) -> anyhow::Result<Approvals> {
        let configured = || Some(config.folder.join(config.policy.as_ref()?));
        let policy = self.policy.clone().or_else(configured).map(Policy::load).transpose()?;
        Ok(Approvals { policy, ..Approvals::default() })
    }
}

impl ApprovalOptions {
    /// The policy file and the lock file, where the flags name them.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.policy.policy.as_deref().into_iter().chain(self.lock.as_deref())
    }

    pub fn load(&self, config: &Config) -> anyhow::Result<Approvals> {
        let mut lock = self.lock.as_deref().map(Lock::load).transpose()?;
        if let Some(lock) = &mut lock {
            lock.is_strict = self.strict_lock;
        }
        Ok(Approvals { lock, ..self.policy.load(config)? })
    }
}

pub fn print_expired_exceptions(scanner: &Scanner) {
    for package in scanner.expired_exceptions() {
        terminal::print_note(&format!("the policy's exception for {package} has expired"));
    }
}
