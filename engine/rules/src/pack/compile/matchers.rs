//! What takes longest to compile, and can be stored: the lexicon and the sets of regexes.

use std::sync::Arc;
use std::thread;

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};
use soulsieve_matcher::{Lexicon, RuleId};

use super::patterns::Patterns;
use super::terms;
use crate::pack::{LocatedRule, PackId, Packs, Problem};
use crate::terms::TermListIds;

/// The matchers of all rules, which are what an [`Image`] holds.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(super) struct Matchers {
    pub(super) lexicon: Arc<Lexicon>,
    pub(super) lists: IndexVec<PackId, TermListIds>,
    pub(super) patterns: Patterns,
}

/// Whether compiling reads the matchers from stored bytes, writes them to such bytes, or does
/// neither.
#[derive(Debug)]
pub enum Image<'a> {
    /// The matchers that this same build of the program made from these same packs. The bytes are
    /// used in place.
    Stored(&'static [u8]),
    /// The matchers are compiled, and then serialised into this buffer.
    Wanted(&'a mut Vec<u8>),
    /// The matchers are compiled, and not serialised.
    Unwanted,
}

impl Matchers {
    /// Returns `None` only after adding to `problems`.
    pub(super) fn load_or_compile(
        image: Image<'_>,
        packs: &Packs,
        selected: &[LocatedRule<'_>],
        in_use: &IndexVec<RuleId, &LocatedRule<'_>>,
        problems: &mut Vec<Problem>,
    ) -> Option<Self> {
        if let Image::Stored(bytes) = image
            && let Ok(mut matchers) = postcard::from_bytes::<Self>(bytes)
        {
            // A policy comes last and has no patterns, so an image of the packs before it fits.
            matchers.lists.resize_with(packs.len(), TermListIds::default);
            return Some(matchers);
        }
        let compile_patterns = || {
            let mut problems = Vec::new();
            (Patterns::compile(packs, selected, &mut problems), problems)
        };
        // Terms and regexes take about equally long to compile, so each gets a thread.
        let (terms, (patterns, pattern_problems)) = thread::scope(|threads| {
            let helper = thread::Builder::new().spawn_scoped(threads, compile_patterns);
            let terms = terms::compile(packs, selected, in_use, problems);
            // If the thread could not start or has panicked, this thread does its work.
            let patterns = helper.ok().and_then(|helper| helper.join().ok());
            (terms, patterns.unwrap_or_else(compile_patterns))
        });
        problems.extend(pattern_problems);
        let (lexicon, lists) = terms?;
        let matchers = Self { lexicon, lists, patterns };
        if let Image::Wanted(bytes) = image {
            *bytes = postcard::to_stdvec(&matchers).unwrap_or_default();
        }
        Some(matchers)
    }
}
