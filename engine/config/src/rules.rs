//! Which packs are loaded and trusted, given the configuration and the flags.

use std::path::PathBuf;

use soulsieve_rules::pack::{KeyError, Pack, PackError, Pin, Policy, TrustedKey};

use super::Config;
use soulsieve_scanner::{Scanner, ScannerBuilder};

/// What one command adds to the configuration's choice of rules. It can take nothing away.
#[derive(Debug)]
pub struct RuleChoice<'a> {
    /// The folders or files of packs to load after the configured packs.
    pub packs: &'a [PathBuf],
    /// Whether the built-in rules are left out.
    pub without_default_rules: bool,
    /// The ids of further rules to turn off.
    pub disabled: &'a [String],
    /// The ids of the only rules to run. If this is empty, every rule runs.
    pub only: &'a [String],
    /// Further keys that a pack may be signed with.
    pub trusted_keys: &'a [TrustedKey],
    /// Further versions or digests that the packs must have.
    pub pins: &'a [Pin],
    /// The policy to check packages against.
    pub policy: Option<Policy>,
}

/// Why the chosen rules cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RuleChoiceError {
    /// A trusted key of the configuration cannot be read.
    #[error("the trusted key {key}")]
    Key {
        /// The key, or the name of its file, as the configuration gives it.
        key: String,
        /// Why the key cannot be used.
        source: KeyError,
    },
    /// A pin of the configuration is malformed.
    #[error("the pin {pin}: {expected}")]
    Pin {
        /// The pin as the configuration gives it.
        pin: String,
        /// What a pin should look like.
        expected: String,
    },
    /// The built-in rules are off, and there is neither a pack nor a policy.
    #[error("there are no rules to scan with: without the built-in ones, give --rules")]
    NoRules,
    /// A pack cannot be loaded.
    #[error(transparent)]
    Pack(#[from] PackError),
}

impl RuleChoice<'_> {
    /// Loads the packs of `config` and of this choice, and returns a builder with all of their
    /// settings.
    pub fn builder(self, config: &Config) -> Result<ScannerBuilder, RuleChoiceError> {
        let keys = self.keys(config)?;
        let configured = config.rules.iter().map(|path| config.folder.join(path));
        let packs: Vec<PathBuf> = configured.chain(self.packs.iter().cloned()).collect();
        let with_defaults = !self.without_default_rules && config.default_rules != Some(false);
        if !with_defaults && packs.is_empty() && self.policy.is_none() {
            return Err(RuleChoiceError::NoRules);
        }
        let mut builder = Scanner::builder().default_rules(with_defaults);
        for path in packs {
            builder = builder.pack(Pack::load_trusting(&path, &keys)?);
        }
        for pin in &config.pins {
            let malformed = |expected| RuleChoiceError::Pin { pin: pin.clone(), expected };
            builder = builder.pin(pin.parse().map_err(malformed)?);
        }
        for pin in self.pins {
            builder = builder.pin(pin.clone());
        }
        for (id, &severity) in &config.severity {
            builder = builder.regrade(id, severity);
        }
        for id in self.disabled.iter().chain(&config.disable) {
            builder = builder.disable(id);
        }
        if let Some(policy) = self.policy {
            builder = builder.policy(policy);
        }
        for id in self.only {
            builder = builder.only(id);
        }
        Ok(builder)
    }

    fn keys(&self, config: &Config) -> Result<Vec<TrustedKey>, RuleChoiceError> {
        let mut keys = self.trusted_keys.to_vec();
        for key in &config.trusted_keys {
            let found = TrustedKey::given_or_named(key, &config.folder);
            keys.push(found.map_err(|source| RuleChoiceError::Key { key: key.clone(), source })?);
        }
        Ok(keys)
    }
}
