//! What a waiver knows an occurrence by.
//!
//! The *fingerprint* is of the flagged lines. `bash install.sh` reads the same wherever that file was
//! downloaded from, so an occurrence that rests on what code does also has a *basis*: a hash of where
//! its data comes from and goes to.

use std::collections::BTreeSet;

use soulsieve_behaviour::{Fact, FactId};
use soulsieve_rules::hit::file_of;
use soulsieve_text::line_around;
use soulsieve_text::span::slice;

use super::Scan;
use super::judge::Judged;
use crate::fingerprint;

/// How much of a source's line counts, on each side of it.
const REACH: usize = 400;

impl Scan<'_> {
    /// `None` if the flagged lines are all that it rests on.
    pub(super) fn basis_of(&self, one: &Judged) -> Option<String> {
        let analysis = &self.scene.analysis;
        let ends = one.evidence.iter().flat_map(|evidence| {
            let source = evidence.flow.map(|flow| analysis.flows[flow].from);
            source.map(|source| (source, true)).into_iter().chain([(evidence.fact, false)])
        });
        let ends: BTreeSet<(FactId, bool)> = ends.collect();
        let mut parts: BTreeSet<String> = ends
            .into_iter()
            .map(|(id, is_source)| self.describe_end(&analysis.facts[id], is_source))
            .collect();
        if let Some((file, span)) = &one.hit.related {
            let text = slice(self.scene.subject.file(*file).raw(), span.clone());
            parts.insert(self.without_secrets(text));
        }
        (!parts.is_empty()).then(|| fingerprint(parts.iter().map(String::as_str)))
    }

    /// A value may be computed, and then only its line tells one source from another.
    fn describe_end(&self, fact: &Fact, is_source: bool) -> String {
        let text = self.scene.subject.file(file_of(fact.site.file)).raw();
        let end = text.ceil_char_boundary(fact.site.span.end);
        let lines =
            line_around(text, &(text.floor_char_boundary(fact.site.span.start)..end), REACH);
        let lines = if is_source { &text[lines] } else { "" };
        format!(
            "{} {} {}",
            fact.kind.name(),
            self.without_secrets(&fact.value),
            self.without_secrets(lines)
        )
    }

    /// A hash of a short secret could be reversed by trying them all.
    fn without_secrets(&self, text: &str) -> String {
        let masked = self.quoter(text, Vec::new()).masked(0..text.len());
        masked.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
