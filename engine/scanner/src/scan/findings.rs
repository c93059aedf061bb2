//! Writes judged hits as findings: one for each rule and file.

use std::cmp::Reverse;
use std::collections::HashMap;

use soulsieve_base::progress::{self, Task};
use soulsieve_base::{Location, Related, Severity, Stage, limits};
use soulsieve_package::FileId;
use soulsieve_rules::hit::Passage;
use soulsieve_text::span::Span;
use soulsieve_text::{Encoding, Lines, Text, escape, fold, is_disguised};

use super::Scan;
use super::actions::Narrator;
use super::excerpt::Quoter;
use super::judge::Judged;
use crate::finding::{Finding, fingerprint};

/// How many details a message gives before it counts the rest.
const DETAILS_IN_MESSAGE: usize = 3;
/// How many locations of a finding come with the lines around them.
const LOCATIONS_IN_CONTEXT: usize = 5;
/// The one code of all findings by a model.
const SEMANTIC_CODE: &str = "SEMANTIC";

#[derive(Default)]
pub(super) struct Written {
    pub(super) standing: Vec<Finding>,
    pub(super) set_aside: Vec<Finding>,
    pub(super) former_fingerprints: Vec<(String, String)>,
}

pub(super) fn write(scan: &Scan<'_>, mut judged: Vec<Judged>) -> Written {
    judged.sort_by_key(|one| {
        (
            one.hit.file,
            one.rule,
            Reverse(one.severity),
            one.hit.span.as_ref().map(|span| span.start),
        )
    });
    let mut written = Written::default();
    let mut listed = 0;
    for in_file in judged.chunk_by(|a, b| a.hit.file == b.hit.file) {
        let mut writer = FileWriter::new(scan, &judged, in_file);
        for hits in in_file
            .chunk_by(|a, b| a.rule == b.rule && a.severity.is_some() == b.severity.is_some())
        {
            let list = if hits[0].severity.is_some() {
                &mut written.standing
            } else {
                &mut written.set_aside
            };
            let room = if listed < limits::PACKAGE_LOCATIONS { limits::LOCATIONS } else { 1 };
            listed += hits.len().min(room);
            list.push(writer.finding(hits, room));
        }
        written.former_fingerprints.append(&mut writer.former_fingerprints);
    }
    progress::begin(Task::Package);
    written
}

struct FileWriter<'a> {
    scan: &'a Scan<'a>,
    /// The hits of every file, in the order of the files.
    all: &'a [Judged],
    narrator: Narrator<'a>,
    path: Option<String>,
    /// Absent when no hit points into the file.
    file: Option<(Quoter<'a>, Lines<'a>)>,
    /// Many hits may share one large payload, which is masked once.
    payloads: HashMap<*const Text, Quoter<'a>>,
    former_fingerprints: Vec<(String, String)>,
}

/// Prepares a file for quoting. `hits` are all of the file's.
fn open<'a>(scan: &'a Scan<'a>, file: FileId, hits: &[Judged]) -> Option<(Quoter<'a>, Lines<'a>)> {
    let text = scan.context.subject.file(file).text.as_deref()?.raw();
    // These may be encoded or disguised, and so beyond the masker's own patterns.
    let secrets = hits
        .iter()
        .filter(|one| scan.rules[one.rule].definition.mask)
        .filter_map(|one| one.hit.span.clone());
    Some((scan.quoter_of_file(file, secrets.collect()), Lines::new(text)))
}

impl<'a> FileWriter<'a> {
    fn new(scan: &'a Scan<'a>, all: &'a [Judged], hits: &[Judged]) -> Self {
        let file = hits[0].hit.file;
        let is_quoted = hits.iter().any(|one| one.hit.span.is_some());
        progress::begin(file.map_or(Task::Package, |file| Task::Text(file.raw())));
        Self {
            scan,
            all,
            narrator: Narrator::new(scan),
            path: file.map(|file| scan.shown_path(file)),
            file: file.filter(|_| is_quoted).and_then(|file| open(scan, file, hits)),
            payloads: HashMap::new(),
            former_fingerprints: Vec::new(),
        }
    }

    fn related(&self, (file, span): &(FileId, Span)) -> Option<Box<Related>> {
        let from = self.all.partition_point(|one| one.hit.file < Some(*file));
        let to = self.all.partition_point(|one| one.hit.file <= Some(*file));
        let (quoter, lines) = open(self.scan, *file, &self.all[from..to])?;
        let file = self.scan.shown_path(*file);
        Some(Box::new(Related::new(file, lines.locate(span, quoter.excerpt(span)))))
    }

    /// `room` is how many locations it may list.
    fn finding(&mut self, hits: &'a [Judged], room: usize) -> Finding {
        let rule = &self.scan.rules[hits[0].rule].definition;
        let is_semantic = rule.matches.semantic.is_some();
        let is_about_harm =
            is_semantic || rule.threat.is_some() || Stage::of(&rule.id).is_about_security();
        let mut locations = Vec::new();
        for one in hits.iter().take(room) {
            // Next to one secret there is often another, or the rest of itself.
            let has_context =
                is_about_harm && !rule.mask && one.severity >= Some(Severity::Warning);
            let with_context = has_context && locations.len() < LOCATIONS_IN_CONTEXT;
            let Some(mut location) = self.location(one, with_context) else { continue };
            if with_context {
                location.addresses = self.scan.addresses_behind(&one.hit);
            }
            locations.push(location);
        }
        let gravest = || hits.iter().take_while(|one| one.severity == hits[0].severity);
        let finding = Finding {
            code: if is_semantic { SEMANTIC_CODE.to_owned() } else { rule.id.clone() },
            category: is_semantic.then(|| rule.id.clone()),
            message: self.message(hits).unwrap_or_else(|| escape(&rule.title).into_owned()),
            severity: hits[0].severity.unwrap_or(rule.severity),
            confidence: gravest().map(|one| one.confidence).max().filter(|_| is_about_harm),
            // A hit without a threat of its own has that of its rule's code, which no check has lowered.
            threat: gravest()
                .map(|one| one.threat)
                .collect::<Option<Vec<_>>>()
                .and_then(|all| all.into_iter().max()),
            triage: None,
            file: self.path.clone(),
            line: locations.first().map(|first| first.line),
            column: locations.first().map(|first| first.column),
            occurrences: hits.len(),
            steps: locations.first().map(|first| first.steps.clone()).unwrap_or_default(),
            locations,
            reason: hits[0].reason.as_deref().map(|reason| self.scan.safe_message(reason)),
            replaced_by: rule.replaced_by.as_deref().map(|id| escape(id).into_owned()),
            fix: Some(escape(rule.fix.trim()).into_owned()).filter(|fix| !fix.is_empty()),
            tags: rule.tags.clone(),
        };
        Finding { threat: is_about_harm.then(|| finding.supported_threat()), ..finding }
    }

    fn message(&self, hits: &[Judged]) -> Option<String> {
        let mut details: Vec<&str> =
            hits.iter().filter_map(|one| one.hit.detail.as_deref()).collect();
        details.dedup();
        let shown =
            details.iter().take(DETAILS_IN_MESSAGE).map(|detail| self.scan.safe_message(detail));
        let more = details.len().checked_sub(DETAILS_IN_MESSAGE).filter(|&more| more > 0);
        shown
            .chain(more.map(|more| format!("and {more} more")))
            .reduce(|all, next| format!("{all}; {next}"))
    }

    fn location(&mut self, one: &'a Judged, with_context: bool) -> Option<Location> {
        let (quoter, lines) = self.file.as_ref()?;
        let span = one.hit.span.as_ref()?;
        let mut location = lines.locate(span, quoter.excerpt(span));
        let rule = &self.scan.rules[one.rule].definition;
        let [text, check] = quoter.essence(span);
        let detail = one.hit.detail.as_deref().map(|detail| self.scan.safe_message(detail));
        // Missing fields all point at one brace, and only their details tell them apart.
        let about = detail.as_deref().filter(|_| one.hit.passage.is_none()).unwrap_or_default();
        location.severity = one.severity;
        let around = with_context.then(|| Box::new(quoter.around(span)));
        location.around = around.filter(|lines| **lines != Default::default());
        let fingerprint_of = |text: &str| fingerprint([&*rule.id, text, &check, about]);
        let current = fingerprint_of(&text);
        if one.severity >= Some(Severity::Warning) {
            let former =
                quoter.essences_with_fewer_masks(span).into_iter().filter(|former| *former != text);
            self.former_fingerprints
                .extend(former.map(|text| (current.clone(), fingerprint_of(&text))));
            location.basis = self.scan.basis_of(one);
        }
        location.fingerprint = Some(current);
        let listed =
            || Some(format!("on the list {}", escape(self.scan.list_behind(one.rule, &one.hit)?)));
        location.detail = detail.or_else(listed);
        location.value = one.hit.refused.as_deref().map(|value| self.scan.safe_message(value));
        if let Some(passage) = one.hit.passage.as_ref().filter(|_| !rule.mask) {
            location.decoded = self.decoded(passage, &location);
        }
        location.reason = one.reason.as_deref().map(|reason| self.scan.safe_message(reason));
        location.related = one.hit.related.as_ref().and_then(|related| self.related(related));
        if let Some(flow) = one.hit.evidence.and_then(|evidence| evidence.flow) {
            location.steps = self.narrator.steps(&self.scan.context.analysis.flows[flow]);
        }
        Some(location)
    }

    /// What the passage reads as, where the excerpt does not show it.
    fn decoded(&mut self, passage: &'a Passage, location: &Location) -> Option<String> {
        let plain = match passage.encoding {
            Some(encoding) => {
                let quoter = (self.payloads.entry(&raw const *passage.text))
                    .or_insert_with(|| self.scan.quoter(passage.text.raw(), Vec::new()));
                // An encoded payload is shown whole: none of it can be read in the excerpt.
                let is_respelled =
                    !encoding.nests() || matches!(encoding, Encoding::Escapes | Encoding::Percent);
                let whole = 0..passage.text.raw().len();
                quoter.clipped(if is_respelled || whole.len() > 300 {
                    passage.span.clone()
                } else {
                    whole
                })
            }
            None if passage.folded => {
                let raw = self.file.as_ref()?.0.clipped(passage.span.clone());
                let folded = Some(fold(&raw).text).filter(|folded| is_disguised(&raw, folded))?;
                // Folding joins up a token that the masks did not know in pieces.
                let joined: String =
                    raw.chars().filter(|c| c.is_ascii() || c.is_alphanumeric()).collect();
                let masked = self.scan.quoter(&joined, Vec::new()).clipped(0..joined.len());
                if masked == joined { folded } else { fold(&masked).text }
            }
            None => return None,
        };
        Some(escape(&plain).into_owned()).filter(|plain| *plain != location.excerpt.text)
    }
}
