//! What a scan shows of its package: quoted text, paths, and the parts that were not checked.

use std::cell::OnceCell;
use std::collections::HashMap;

use index_vec::IndexVec;
use soulsieve_base::{Incomplete, Severity};
use soulsieve_matcher::{Prefilter, RuleId};
use soulsieve_package::{Excluded, FileId};
use soulsieve_rules::hit::{Hit, file_of};
use soulsieve_rules::pack::Rule;
use soulsieve_text::escape;
use soulsieve_text::span::Span;

use super::excerpt::Quoter;
use super::judge::Judged;
use super::{Masks, RuleHit, Scan, Secrets};

/// What the search has seen of the masking rules.
#[derive(Default)]
pub(super) struct Matched {
    /// Their matches in each file's own text, if no masking rule was left out of the search.
    in_files: Option<HashMap<FileId, Vec<Span>>>,
    secrets: Secrets,
    /// Otherwise they are searched for, but only once something is to be shown.
    searched_later: OnceCell<IndexVec<FileId, Vec<Span>>>,
}

/// Something that was not checked. It is put into words last, when the package's secrets are known.
#[derive(PartialEq)]
pub(super) struct Gap {
    rule: Option<RuleId>,
    file: Option<FileId>,
    why: String,
    /// Hosts that `why` may name unmasked.
    spared: Vec<String>,
}

impl Scan<'_> {
    pub(super) fn note_masked_hits(&mut self, hits: &[RuleHit]) {
        let runs = |(id, rule): (RuleId, &Rule)| {
            // A semantic rule has no patterns that a second search could find.
            let masks_by_pattern =
                rule.definition.mask && rule.definition.matches.semantic.is_none();
            !masks_by_pattern || self.applies[id] && rule.definition.when.is_everywhere()
        };
        let is_whole = self.gaps.is_empty()
            && self.quota.exceeded.is_empty()
            && self.scanner.masker.uses_the_scanners_patterns()
            && self.scanner.prefilter == Prefilter::On
            && self.rules.iter_enumerated().all(runs);
        let mut in_files: HashMap<_, Vec<_>> = HashMap::new();
        for (_, hit) in hits.iter().filter(|(rule, _)| self.rules[*rule].definition.mask) {
            let Some(passage) = &hit.passage else { continue };
            self.matched.secrets.add_unconfirmed(passage.text.raw(), passage.focus.clone());
            if let Some(file) = hit.file.filter(|_| passage.encoding.is_none() && !passage.folded) {
                in_files.entry(file).or_default().extend(hit.span.clone());
            }
        }
        self.matched.in_files = is_whole.then_some(in_files);
    }

    pub(super) fn confirm_secrets(&mut self, judged: &[Judged]) {
        for one in judged {
            if one.severity >= Some(Severity::Warning) && self.rules[one.rule].definition.mask {
                self.confirm_secret(&one.hit);
            }
        }
        self.masks.take();
    }

    fn confirm_secret(&mut self, hit: &Hit) {
        let context = self.context.clone();
        let value = match (&hit.passage, hit.file.zip(hit.span.clone())) {
            (Some(passage), _) => passage.raw(&passage.focus),
            (None, Some((file, span))) => {
                soulsieve_text::span::slice(context.subject.file(file).raw(), span)
            }
            (None, None) => return,
        };
        self.matched.secrets.add_confirmed(value);
    }

    pub(super) fn masks(&self) -> &Masks {
        self.masks.get_or_init(|| {
            let masker = self.scanner.masker.clone();
            let mut secrets = self.matched.secrets.clone();
            if self.matched.in_files.is_none() {
                for (file, spans) in
                    self.context.subject.package.files.iter().zip(self.searched_later())
                {
                    spans.iter().for_each(|span| secrets.add_unconfirmed(file.raw(), span.clone()));
                }
            }
            secrets.spare_domains_of(&self.contacted);
            Masks { masker, secrets }
        })
    }

    fn searched_later(&self) -> &IndexVec<FileId, Vec<Span>> {
        let files = self.context.subject.package.files.iter();
        self.matched
            .searched_later
            .get_or_init(|| files.map(|file| self.scanner.masker.matches_in(file.raw())).collect())
    }

    /// `None` if finding them would take a search that nothing has needed.
    pub(super) fn into_secrets(mut self) -> Option<Secrets> {
        if self.matched.in_files.is_some() {
            self.masks();
        }
        self.masks.take().map(|masks| masks.secrets)
    }

    /// Prepares a package's text for quoting. `also` are further spans to mask.
    pub(super) fn quoter<'t>(&'t self, text: &'t str, also: Vec<Span>) -> Quoter<'t> {
        self.masks().quoter(text, also).sparing(&self.contacted)
    }

    /// The same for a file, whose search need not be repeated.
    pub(super) fn quoter_of_file(&self, id: FileId, mut also: Vec<Span>) -> Quoter<'_> {
        let text = self.context.subject.file(id).raw();
        let matches = self
            .matched
            .in_files
            .as_ref()
            .map_or_else(|| Some(&self.searched_later()[id]), |in_files| in_files.get(&id));
        also.extend(matches.into_iter().flatten().cloned());
        self.masks().quoter_of_searched(text, also).sparing(&self.contacted)
    }

    /// A one-line message that may hold text from a package.
    pub(super) fn safe_message(&self, message: &str) -> String {
        one_line(&self.quoter(message, Vec::new()), message)
    }

    /// The same for a message that ends with a value which code has put together.
    pub(super) fn safe_action(&self, message: &str, value: &str) -> String {
        let start = message.strip_suffix(value).map_or(message.len(), str::len);
        let carried = self.masks().secrets.carried_spans_in(message);
        let carried = carried.filter(|span| span.start >= start);
        one_line(&self.quoter(message, Vec::new()).and_values(carried), message)
    }

    /// A name or a version, which may only resemble personal data, as `4.8.0.76` does.
    pub(super) fn safe_name(&self, name: &str) -> String {
        escape(&self.masks().path(name)).into_owned()
    }

    pub(super) fn shown_path(&self, file: FileId) -> String {
        self.safe_name(&self.context.subject.file(file).path)
    }

    pub(super) fn give_up(&mut self, rule: Option<RuleId>, file: Option<FileId>, why: &str) {
        self.add_gap(Gap { rule, file, why: why.to_owned(), spared: Vec::new() });
    }

    /// `servers` are the user's own, and no personal data of the package.
    pub(super) fn give_up_on_audit(&mut self, file: Option<FileId>, why: &str, servers: &[String]) {
        let mut spared = servers.to_vec();
        spared.sort();
        self.add_gap(Gap { rule: None, file, why: format!("not audited: {why}"), spared });
    }

    fn add_gap(&mut self, gap: Gap) {
        if self.gaps.last() != Some(&gap) {
            self.gaps.push(gap);
        }
    }

    /// Names what lay past a limit.
    pub(super) fn note_gaps(&mut self) {
        let context = self.context.clone();
        for gap in &context.analysis.gaps {
            self.give_up(None, Some(file_of(gap.file)), &gap.limit.to_string());
        }
        for (file, why) in &context.inventory.gaps {
            self.give_up(None, Some(*file), why);
        }
        for (file, why) in context.subject.refusals() {
            self.give_up(None, Some(file), &why.to_string());
        }
        for (rule, file) in std::mem::take(&mut self.quota.exceeded) {
            self.give_up(Some(rule), file, "it has too many hits, and the rest were dropped");
        }
    }

    /// All that was not checked. A file that the operator has accepted goes to `excluded` instead.
    pub(super) fn write_gaps(&self, excluded: &mut Vec<Excluded>) -> Vec<Incomplete> {
        let package = &self.context.subject.package;
        let of_loading = package.unread.iter().map(|part| self.masks().incomplete(part));
        let mut parts: Vec<_> =
            self.gaps.iter().map(|gap| self.write_gap(gap)).chain(of_loading).collect();
        for accepted in &package.accepted {
            let before = parts.len();
            let file = Some(self.masks().path(&accepted.file));
            // A rule that was dropped from the whole package has missed the other files too.
            parts.retain(|part| part.file != file || part.rule.is_some());
            excluded.extend((parts.len() < before).then(|| accepted.clone()));
        }
        for one in excluded {
            one.file = self.masks().path(&one.file);
        }
        parts
    }

    fn write_gap(&self, gap: &Gap) -> Incomplete {
        let spared = if gap.spared.is_empty() { &self.contacted } else { &gap.spared };
        let why = one_line(&self.masks().quoter(&gap.why, Vec::new()).sparing(spared), &gap.why);
        let file = gap.file.map(|file| self.shown_path(file));
        let rule = gap.rule.map(|rule| self.rules[rule].definition.id.clone());
        let mut part = match &rule {
            Some(id) => Incomplete::new(file, format!("rule {id} could not finish: {why}")),
            None => Incomplete::new(file, why),
        };
        part.rule = rule;
        part
    }
}

fn one_line(quoter: &Quoter<'_>, message: &str) -> String {
    escape(&quoter.clipped(0..message.len())).into_owned()
}
