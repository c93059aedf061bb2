//! The term lists that a pack can name.

use std::collections::BTreeMap;
use std::sync::Arc;

use soulsieve_matcher::{Lexicon, ListId};

/// The ids of term lists in the lexicon, by the names that one pack knows them by.
pub(crate) type TermListIds = BTreeMap<String, ListId>;

/// The lexicon that all packs share, with one pack's names for its lists.
#[derive(Debug, Clone)]
pub(crate) struct Terms {
    pub(crate) lexicon: Arc<Lexicon>,
    pub(crate) names: Arc<TermListIds>,
}
