//! Turns judged hits into findings.
//!
//! The hits of one rule in one file make one finding, and each hit is a location of it. Hits that
//! were set aside make a separate, suppressed finding.

use std::cmp::Reverse;
use std::collections::HashMap;

use soulsieve_base::progress::{self, Task};
use soulsieve_base::{Location, Related, Severity, Stage, Threat, limits};
use soulsieve_package::FileId;
use soulsieve_rules::hit::Passage;
use soulsieve_rules::pack::RuleDefinition;
use soulsieve_text::span::Span;
use soulsieve_text::{Encoding, Lines, Text, escape, fold, is_disguised};

use super::Scan;
use super::actions::BehaviourWriter;
use super::excerpt::Quoter;
use super::judge::JudgedHit;
use crate::finding::{Finding, fingerprint};

/// How many details a message gives before it counts the rest.
const DETAILS_IN_MESSAGE: usize = 3;
/// How many locations of a finding come with the lines around them.
const LOCATIONS_IN_CONTEXT: usize = 5;
/// The one code of all findings by a model.
const SEMANTIC_CODE: &str = "SEMANTIC";

/// A longer payload is shown only where it matched.
const LONGEST_WHOLE_PAYLOAD: usize = 300;

/// The findings of one package.
#[derive(Default)]
pub(super) struct Findings {
    /// The errors, warnings and info.
    pub(super) active: Vec<Finding>,
    pub(super) suppressed: Vec<Finding>,
    /// See [`Private::former_fingerprints`](crate::report::Private::former_fingerprints).
    pub(super) former_fingerprints: Vec<(String, String)>,
}

pub(super) fn write(scan: &Scan<'_>, mut judged_hits: Vec<JudgedHit>) -> Findings {
    judged_hits.sort_by_key(|judged| {
        let start = judged.hit.span.as_ref().map(|span| span.start);
        (judged.hit.file, judged.rule, Reverse(judged.severity), start)
    });
    let mut findings = Findings::default();
    let mut locations_listed = 0;
    for file_hits in judged_hits.chunk_by(|a, b| a.hit.file == b.hit.file) {
        let mut writer = FindingWriter::new(scan, &judged_hits, file_hits);
        for hits in file_hits.chunk_by(are_in_one_finding) {
            let most_locations =
                if locations_listed < limits::PACKAGE_LOCATIONS { limits::LOCATIONS } else { 1 };
            locations_listed += hits.len().min(most_locations);
            let finding = writer.finding(hits, most_locations);
            if hits[0].severity.is_some() {
                findings.active.push(finding);
            } else {
                findings.suppressed.push(finding);
            }
        }
        findings.former_fingerprints.append(&mut writer.former_fingerprints);
    }
    progress::begin(Task::Package);
    findings
}

/// Two hits in a file share a finding if they have one rule, and both or neither were set aside.
fn are_in_one_finding(a: &JudgedHit, b: &JudgedHit) -> bool {
    a.rule == b.rule && a.severity.is_some() == b.severity.is_some()
}

/// A file that is ready for quoting.
struct QuotableFile<'a> {
    quoter: Quoter<'a>,
    lines: Lines<'a>,
}

impl<'a> QuotableFile<'a> {
    /// `file_hits` must be all hits in the file. Returns `None` if the file has no text.
    fn new(scan: &'a Scan<'a>, file: FileId, file_hits: &[JudgedHit]) -> Option<Self> {
        let text = scan.context.subject.file(file).text.as_deref()?.raw();
        // A secret may be encoded or disguised, so that the masker's own patterns would miss it.
        let secrets = file_hits
            .iter()
            .filter(|judged| scan.rules[judged.rule].definition.mask)
            .filter_map(|judged| judged.hit.span.clone());
        Some(Self { quoter: scan.quoter_of_file(file, secrets.collect()), lines: Lines::new(text) })
    }

    fn locate(&self, span: &Span) -> Location {
        self.lines.locate(span, self.quoter.excerpt(span))
    }
}

/// Writes the findings of one file, or those about the whole package.
struct FindingWriter<'a> {
    scan: &'a Scan<'a>,
    /// The hits of every file, in the order of the files.
    package_hits: &'a [JudgedHit],
    behaviour_writer: BehaviourWriter<'a>,
    path: Option<String>,
    /// Absent when no hit points into the file.
    file: Option<QuotableFile<'a>>,
    /// Many hits may share one large payload, which is masked once.
    payload_quoters: HashMap<*const Text, Quoter<'a>>,
    former_fingerprints: Vec<(String, String)>,
}

impl<'a> FindingWriter<'a> {
    fn new(scan: &'a Scan<'a>, package_hits: &'a [JudgedHit], file_hits: &[JudgedHit]) -> Self {
        let file = file_hits[0].hit.file;
        let is_quoted = file_hits.iter().any(|judged| judged.hit.span.is_some());
        progress::begin(file.map_or(Task::Package, |file| Task::Text(file.raw())));
        Self {
            scan,
            package_hits,
            behaviour_writer: BehaviourWriter::new(scan),
            path: file.map(|file| scan.safe_path(file)),
            file: file
                .filter(|_| is_quoted)
                .and_then(|file| QuotableFile::new(scan, file, file_hits)),
            payload_quoters: HashMap::new(),
            former_fingerprints: Vec::new(),
        }
    }

    /// `hits` come gravest first. The gravest decide the finding's severity, confidence and threat.
    fn finding(&mut self, hits: &'a [JudgedHit], most_locations: usize) -> Finding {
        let first_hit = &hits[0];
        let rule = &self.scan.rules[first_hit.rule].definition;
        let is_semantic = rule.matches.semantic.is_some();
        let locations = self.locations(rule, &hits[..hits.len().min(most_locations)]);
        let mut finding = Finding {
            code: if is_semantic { SEMANTIC_CODE.to_owned() } else { rule.id.clone() },
            category: is_semantic.then(|| rule.id.clone()),
            message: self.message(hits).unwrap_or_else(|| escape(&rule.title).into_owned()),
            severity: first_hit.severity.unwrap_or(rule.severity),
            confidence: None,
            threat: None,
            triage: None,
            file: self.path.clone(),
            line: locations.first().map(|first| first.line),
            column: locations.first().map(|first| first.column),
            occurrences: hits.len(),
            steps: locations.first().map(|first| first.steps.clone()).unwrap_or_default(),
            locations,
            reason: first_hit.reason.as_deref().map(|reason| self.scan.safe_message(reason)),
            replaced_by: rule.replaced_by.as_deref().map(|id| escape(id).into_owned()),
            fix: Some(escape(rule.fix.trim()).into_owned()).filter(|fix| !fix.is_empty()),
            tags: rule.tags.clone(),
        };
        if is_about_harm(rule) {
            let gravest = hits.iter().take_while(|judged| judged.severity == first_hit.severity);
            finding.confidence = gravest.clone().map(|judged| judged.confidence).max();
            finding.threat = highest_threat(gravest);
            // The severity caps the threat, and the rule's id supplies a threat that is missing.
            finding.threat = Some(finding.supported_threat());
        }
        finding
    }

    /// Joins the hits' details. Returns `None` if no hit has a detail.
    fn message(&self, hits: &[JudgedHit]) -> Option<String> {
        let mut details: Vec<&str> =
            hits.iter().filter_map(|judged| judged.hit.detail.as_deref()).collect();
        details.dedup();
        if details.is_empty() {
            return None;
        }
        let shown = details.iter().take(DETAILS_IN_MESSAGE);
        let mut parts: Vec<String> = shown.map(|detail| self.scan.safe_message(detail)).collect();
        let more = details.len() - parts.len();
        if more > 0 {
            parts.push(format!("and {more} more"));
        }
        Some(parts.join("; "))
    }

    fn locations(&mut self, rule: &RuleDefinition, hits: &'a [JudgedHit]) -> Vec<Location> {
        // The lines next to a secret often hold another secret, or the rest of the same one.
        let may_show_context = is_about_harm(rule) && !rule.mask;
        let mut locations = Vec::new();
        for judged in hits {
            let with_context = may_show_context
                && judged.severity >= Some(Severity::Warning)
                && locations.len() < LOCATIONS_IN_CONTEXT;
            let Some(mut location) = self.location(judged, with_context) else { continue };
            if with_context {
                location.addresses = self.scan.addresses_behind(&judged.hit);
            }
            locations.push(location);
        }
        locations
    }

    /// Returns `None` for a hit about a whole file or package.
    fn location(&mut self, judged: &'a JudgedHit, with_context: bool) -> Option<Location> {
        let scan = self.scan;
        let hit = &judged.hit;
        let file = self.file.as_ref()?;
        let span = hit.span.as_ref()?;
        let rule = &scan.rules[judged.rule].definition;

        let mut location = file.locate(span);
        location.severity = judged.severity;
        if with_context {
            let around = file.quoter.around(span);
            if around != Default::default() {
                location.around = Some(Box::new(around));
            }
        }

        let detail = hit.detail.as_deref().map(|detail| scan.safe_message(detail));
        // Missing fields all point at one brace, and only their details tell them apart.
        let distinction = detail.as_deref().filter(|_| hit.passage.is_none()).unwrap_or_default();
        let [masked_lines, checksum] = file.quoter.fingerprint_parts(span);
        let fingerprint_of = |lines: &str| fingerprint([&*rule.id, lines, &checksum, distinction]);
        let current = fingerprint_of(&masked_lines);
        if judged.severity >= Some(Severity::Warning) {
            for former_lines in file.quoter.lines_with_fewer_masks(span) {
                if former_lines != masked_lines {
                    self.former_fingerprints.push((current.clone(), fingerprint_of(&former_lines)));
                }
            }
            location.basis = scan.basis_of(judged);
        }
        location.fingerprint = Some(current);

        location.detail = detail.or_else(|| {
            let list = scan.indicator_list_of(judged.rule, hit)?;
            Some(format!("on the list {}", escape(list)))
        });
        location.value = hit.refused.as_deref().map(|value| scan.safe_message(value));
        if !rule.mask
            && let Some(passage) = &hit.passage
        {
            location.decoded = self.decoded(passage, &location);
        }
        location.reason = judged.reason.as_deref().map(|reason| scan.safe_message(reason));
        location.related = hit.related.as_ref().and_then(|(file, span)| self.related(*file, span));
        if let Some(flow) = hit.evidence.and_then(|evidence| evidence.flow) {
            location.steps = self.behaviour_writer.steps(&scan.context.analysis.flows[flow]);
        }
        Some(location)
    }

    /// Quotes the second place that a hit rests on, which may be in another file.
    fn related(&self, file: FileId, span: &Span) -> Option<Box<Related>> {
        let from = self.package_hits.partition_point(|judged| judged.hit.file < Some(file));
        let to = self.package_hits.partition_point(|judged| judged.hit.file <= Some(file));
        let quotable = QuotableFile::new(self.scan, file, &self.package_hits[from..to])?;
        Some(Box::new(Related::new(self.scan.safe_path(file), quotable.locate(span))))
    }

    /// What an encoded or disguised passage reads as, unless the excerpt shows that already.
    fn decoded(&mut self, passage: &'a Passage, location: &Location) -> Option<String> {
        let plain = match passage.encoding {
            Some(encoding) => self.quote_payload(passage, encoding),
            None if passage.folded => self.quote_undisguised(passage)?,
            None => return None,
        };
        Some(escape(&plain).into_owned()).filter(|plain| *plain != location.excerpt.text)
    }

    fn quote_payload(&mut self, passage: &'a Passage, encoding: Encoding) -> String {
        let payload = passage.text.raw();
        let quoter = self
            .payload_quoters
            .entry(&raw const *passage.text)
            .or_insert_with(|| self.scan.quoter(payload, Vec::new()));
        let is_respelled =
            !encoding.nests() || matches!(encoding, Encoding::Escapes | Encoding::Percent);
        if is_respelled || payload.len() > LONGEST_WHOLE_PAYLOAD {
            quoter.clipped(passage.span.clone())
        } else {
            // An encoded payload is shown whole, because none of it can be read in the excerpt.
            quoter.clipped(0..payload.len())
        }
    }

    /// The folded form of a passage. Returns `None` if the passage is not disguised.
    fn quote_undisguised(&self, passage: &Passage) -> Option<String> {
        let raw = self.file.as_ref()?.quoter.clipped(passage.span.clone());
        let folded = fold(&raw).text;
        if !is_disguised(&raw, &folded) {
            return None;
        }
        // Folding may join up a token that the masks missed while it was in pieces.
        let joined: String = raw.chars().filter(|c| c.is_ascii() || c.is_alphanumeric()).collect();
        let masked = self.scan.quoter(&joined, Vec::new()).clipped(0..joined.len());
        Some(if masked == joined { folded } else { fold(&masked).text })
    }
}

/// False for a rule about form or quality, whose findings have no confidence and no threat.
fn is_about_harm(rule: &RuleDefinition) -> bool {
    rule.matches.semantic.is_some()
        || rule.threat.is_some()
        || Stage::of(&rule.id).is_about_security()
}

/// Returns `None` if any hit has no threat of its own. No check has lowered that hit's threat, so
/// the finding gets the threat that follows from the rule's id.
fn highest_threat<'a>(hits: impl Iterator<Item = &'a JudgedHit>) -> Option<Threat> {
    let mut highest = None;
    for judged in hits {
        highest = highest.max(Some(judged.threat?));
    }
    highest
}
