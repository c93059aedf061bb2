//! Gathers a package's secrets during its scan, and makes its text and paths safe to show.

use std::cell::OnceCell;
use std::collections::HashMap;

use index_vec::IndexVec;
use soulsieve_base::Severity;
use soulsieve_matcher::{Prefilter, RuleId};
use soulsieve_package::FileId;
use soulsieve_rules::hit::Hit;
use soulsieve_rules::pack::Rule;
use soulsieve_text::escape;
use soulsieve_text::span::{Span, slice};

use super::excerpt::Quoter;
use super::judge::JudgedHit;
use super::{Masks, RuleHit, Scan};
use crate::secrets::Secrets;

/// What the masking rules have matched in a package.
#[derive(Default)]
pub(super) struct MaskMatches {
    /// The matches in each file's own text. `None` if the main search may have missed some.
    in_files: Option<HashMap<FileId, Vec<Span>>>,
    secrets: Secrets,
    /// Without `in_files`, a second search finds the matches, but only once something is to be
    /// shown.
    searched_later: OnceCell<IndexVec<FileId, Vec<Span>>>,
}

impl Scan<'_> {
    /// Whether the main search has found every match of every masking rule.
    fn has_found_all_mask_matches(&self) -> bool {
        let was_not_left_out = |(id, rule): (RuleId, &Rule)| {
            // A semantic rule has no patterns that a second search could find.
            let masks_by_pattern =
                rule.definition.mask && rule.definition.matches.semantic.is_none();
            !masks_by_pattern || (self.applies[id] && rule.definition.when.is_everywhere())
        };
        self.gaps.is_empty()
            && self.quota.exceeded.is_empty()
            && self.scanner.masker.uses_the_scanners_patterns()
            && self.scanner.prefilter == Prefilter::On
            && self.rules.iter_enumerated().all(was_not_left_out)
    }

    /// Notes what the masking rules have matched among the hits in text.
    pub(super) fn note_masked_hits(&mut self, hits: &[RuleHit]) {
        let mut in_files: HashMap<_, Vec<_>> = HashMap::new();
        for (_, hit) in hits.iter().filter(|(rule, _)| self.rules[*rule].definition.mask) {
            let Some(passage) = &hit.passage else { continue };
            self.mask_matches.secrets.add_unconfirmed(passage.text.raw(), passage.focus.clone());
            if let Some(file) = hit.file
                && passage.encoding.is_none()
                && !passage.folded
            {
                in_files.entry(file).or_default().extend(hit.span.clone());
            }
        }
        self.mask_matches.in_files = self.has_found_all_mask_matches().then_some(in_files);
    }

    /// Confirms the values of the masking rules' errors and warnings as secrets.
    pub(super) fn confirm_secrets(&mut self, judged_hits: &[JudgedHit]) {
        for judged in judged_hits {
            if judged.severity >= Some(Severity::Warning) && self.rules[judged.rule].definition.mask
            {
                self.confirm_secret(&judged.hit);
            }
        }
        // Any masks that were made earlier lack these secrets.
        self.masks.take();
    }

    fn confirm_secret(&mut self, hit: &Hit) {
        let context = self.context.clone();
        let value = match (&hit.passage, hit.file.zip(hit.span.clone())) {
            (Some(passage), _) => passage.raw(&passage.focus),
            (None, Some((file, span))) => slice(context.subject.file(file).raw(), span),
            (None, None) => return,
        };
        self.mask_matches.secrets.add_confirmed(value);
    }

    pub(super) fn masks(&self) -> &Masks {
        self.masks.get_or_init(|| {
            let masker = self.scanner.masker.clone();
            let mut secrets = self.mask_matches.secrets.clone();
            if self.mask_matches.in_files.is_none() {
                let files = &self.context.subject.package.files;
                for (file, spans) in files.iter().zip(self.searched_later()) {
                    for span in spans {
                        secrets.add_unconfirmed(file.raw(), span.clone());
                    }
                }
            }
            secrets.spare_domains_of(&self.contacted);
            Masks { masker, secrets }
        })
    }

    fn searched_later(&self) -> &IndexVec<FileId, Vec<Span>> {
        let files = self.context.subject.package.files.iter();
        self.mask_matches
            .searched_later
            .get_or_init(|| files.map(|file| self.scanner.masker.matches_in(file.raw())).collect())
    }

    /// The package's secrets, or `None` if finding them would take a search that nothing has
    /// needed.
    pub(super) fn into_secrets(mut self) -> Option<Secrets> {
        if self.mask_matches.in_files.is_some() {
            self.masks();
        }
        self.masks.take().map(|masks| masks.secrets)
    }

    /// Prepares a package's text for quoting. `also` are further spans to mask.
    pub(super) fn quoter<'t>(&'t self, text: &'t str, also: Vec<Span>) -> Quoter<'t> {
        self.masks().quoter(text, also).sparing(&self.contacted)
    }

    /// Prepares a file for quoting, without searching it again. `also` are further spans to mask.
    pub(super) fn quoter_of_file(&self, id: FileId, mut also: Vec<Span>) -> Quoter<'_> {
        let text = self.context.subject.file(id).raw();
        let matches = match &self.mask_matches.in_files {
            Some(in_files) => in_files.get(&id),
            None => Some(&self.searched_later()[id]),
        };
        also.extend(matches.into_iter().flatten().cloned());
        self.masks().quoter_of_searched(text, also).sparing(&self.contacted)
    }

    /// Masks and escapes a one-line message that may hold text from a package.
    pub(super) fn safe_message(&self, message: &str) -> String {
        self.quoter(message, Vec::new()).one_line()
    }

    /// Masks and escapes a message that ends with a `value` which code has put together.
    pub(super) fn safe_action(&self, message: &str, value: &str) -> String {
        let start = message.strip_suffix(value).map_or(message.len(), str::len);
        let carried = self.masks().secrets.carried_spans_in(message);
        let carried = carried.filter(|span| span.start >= start);
        self.quoter(message, Vec::new()).and_values(carried).one_line()
    }

    /// Masks only secrets in a name or a version, which may resemble personal data as `4.8.0.76`
    /// does.
    pub(super) fn safe_name(&self, name: &str) -> String {
        escape(&self.masks().path(name)).into_owned()
    }

    pub(super) fn safe_path(&self, file: FileId) -> String {
        self.safe_name(&self.context.subject.file(file).path)
    }
}
