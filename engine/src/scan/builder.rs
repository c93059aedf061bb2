//! Chooses the rules of a scanner.

use super::{Masker, Scanner};
use crate::matcher::Prefilter;
use crate::pack::{Pack, PackError, Pin, RuleSet};

/// Chooses the rules of a [`Scanner`].
#[derive(Debug, Default)]
#[must_use]
pub struct ScannerBuilder {
    packs: Vec<Pack>,
    without_default_rules: bool,
    disabled: Vec<String>,
    pins: Vec<Pin>,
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
        self.disabled.push(id.into());
        self
    }

    /// Refuses to build unless the pack that the pin names is in use, and is what the pin says.
    pub fn pin(mut self, pin: Pin) -> Self {
        self.pins.push(pin);
        self
    }

    /// Compiles the rules.
    pub fn build(self) -> Result<Scanner, PackError> {
        let mut packs = Pack::built_in();
        for built_in in &mut packs {
            let is_replaced = self.packs.iter().any(|pack| pack.info.name == built_in.info.name);
            built_in.only_lends = self.without_default_rules || is_replaced;
        }
        packs.extend(self.packs);
        let in_use = || packs.iter().filter(|pack| !pack.only_lends);
        for pin in &self.pins {
            pin.check(in_use().map(Pack::info))?;
        }
        let mut rules = RuleSet::compile(&packs, &self.disabled)?;
        Ok(Scanner {
            masker: Masker::new(std::mem::take(&mut rules.masks)),
            rules,
            packs: in_use().map(|pack| (pack.info.clone(), pack.is_static())).collect(),
            prefilter: Prefilter::On,
        })
    }
}
