//! Shows one rule at work on one package: what it read, what matched, and what became of each hit.
//!
//! The scan runs as it always does, and keeps its record of each hit. Each pattern is then tried again by itself.

mod actions;
mod patterns;

use serde::Serialize;
use soulsieve_base::Severity;
use soulsieve_behaviour::Analysis;
use soulsieve_matcher::RuleId;
use soulsieve_package::{FileId, Package};
use soulsieve_rules::hit::{Hit, Verdict};
use soulsieve_text::{Lines, escape};

use super::judge::{self, Judged, Ruling};
use super::{RuleHit, Scan, Scanner};

const HITS_SHOWN: usize = 20;

/// One rule on one package. Its texts are masked and escaped.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub rule: String,
    pub title: String,
    /// What kept the rule, or a part of it, from running.
    pub notes: Vec<String>,
    pub files: Vec<TracedFile>,
    pub fields: Vec<TraceNode>,
    pub facts: Vec<TraceNode>,
    pub flows: Vec<TraceNode>,
    /// Where data that the rule is about is not followed further.
    pub stops: Vec<TraceNode>,
    pub hits: Vec<TracedHit>,
    /// How many more hits there are.
    pub more_hits: usize,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TracedFile {
    pub file: String,
    /// For a payload, how it was hidden.
    pub decoded_from: Option<String>,
    /// The lines of the folded text, or of a long one those in which some part matches.
    pub folded: Vec<String>,
    pub patterns: Vec<TraceNode>,
}

/// Something that was tried, and how that went.
#[derive(Debug, Serialize)]
pub struct TraceNode {
    pub what: String,
    /// Whether it speaks for a hit. `None` if it is only shown.
    pub met: Option<bool>,
    pub note: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<TraceNode>,
}

#[derive(Debug, Serialize)]
pub struct TracedHit {
    pub place: String,
    pub text: String,
    pub checks: Vec<Decision>,
    /// `None` if it is not reported.
    pub severity: Option<Severity>,
    pub outcome: String,
}

/// What one step of judging made of a hit.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub check: String,
    pub group: Option<String>,
    pub sets_aside: bool,
    /// `None` if it leaves the hit as it is.
    pub verdict: Option<String>,
}

impl TraceNode {
    fn new(what: impl AsRef<str>, met: Option<bool>, note: impl Into<String>) -> Self {
        Self { what: escape(what.as_ref()).into_owned(), met, note: note.into(), parts: Vec::new() }
    }
}

impl Scanner {
    /// Shows one rule at work on a package. `None` if no rule of this id is in use.
    pub fn trace(&self, id: &str, package: &Package) -> Option<Trace> {
        let id = self.rule(id)?.id;
        let rule = self.rules.rules.position(|rule| rule.definition.id == id)?;
        Some(Scan::analysed_by(Analysis::with_stops, self, &self.rehearse(package)).trace(rule))
    }
}

impl Scan<'_> {
    fn trace(mut self, rule: RuleId) -> Trace {
        let definition = &self.rules[rule].definition;
        let mut trace = Trace {
            rule: definition.id.clone(),
            title: escape(&definition.title).into_owned(),
            notes: self.obstacles(rule),
            ..Trace::default()
        };
        self.explained = Some(rule);
        let own = |hits: &[RuleHit]| -> Vec<Hit> {
            hits.iter().filter(|(other, _)| *other == rule).map(|(_, hit)| hit.clone()).collect()
        };
        let mut hits = self.find_hits();
        let of_patterns = own(&hits);
        self.run_package_rules(&mut hits);
        let mut candidates = own(&hits);
        candidates.extend(of_patterns);
        candidates
            .sort_by_key(|hit| (hit.file, hit.span.as_ref().map(|span| (span.start, span.end))));
        candidates.dedup_by(|later, earlier| is_at(later, earlier) && later.detail.is_none());
        let mut judged = self.judge(hits);
        // Of two hits at one place, the one that is reported is shown.
        judged.sort_by_key(|one| !one.is_reported());
        self.confirm_secrets(&judged);

        (trace.facts, trace.flows) = self.trace_actions(rule);
        trace.stops = self.trace_stops(rule);
        trace.files = self.trace_patterns(rule, &judged);
        trace.fields = self.trace_fields(rule);
        trace.more_hits = candidates.len().saturating_sub(HITS_SHOWN);
        let shown = candidates.iter().take(HITS_SHOWN);
        trace.hits = shown.map(|hit| self.trace_hit(rule, hit, &judged)).collect();
        let unfinished = self.write_gaps(&mut Vec::new()).into_iter();
        let unfinished =
            unfinished.filter(|part| part.rule.as_ref().is_none_or(|id| *id == trace.rule));
        trace.notes.extend(unfinished.map(|part| part.message));
        trace
    }

    fn obstacles(&self, rule: RuleId) -> Vec<String> {
        let definition = &self.rules[rule].definition;
        let package = &self.context.subject.package;
        let mut notes = Vec::new();
        if definition.matches.semantic.is_some() {
            notes.push("a language model answers this rule; try it with `scan --semantic`".into());
        }
        if !self.applies[rule] {
            notes.push(format!(
                "its `when` does not admit this package, which is a {}",
                package.kind
            ));
        }
        if !self.rules[rule].behaviour.is_empty() && self.context.analysis.facts.is_empty() {
            notes.push(
                "no code here does anything; a script is known by its name, such as run.sh, and a command in prose by its backticks".into(),
            );
        }
        let (admitted, refused): (Vec<_>, Vec<_>) =
            package.files.indices().partition(|&file| definition.when.admits(&package.files[file]));
        if let Some(&first) = refused.first() {
            let role = package.files[first].role.name();
            let others = match refused.len() - 1 {
                0 => String::new(),
                _ if admitted.is_empty() => ", nor any other file".into(),
                more => format!(", nor {more} more"),
            };
            let path = self.shown_path(first);
            notes.push(format!("its `when` does not admit {path}, whose role is {role}{others}"));
        }
        notes
    }

    /// Each field check, with what stands at its path.
    fn trace_fields(&self, rule: RuleId) -> Vec<TraceNode> {
        let rule = &self.rules[rule];
        let wanted = rule.parts().flat_map(|part| &part.matches.field);
        let documents = self.documents(&rule.definition.when);
        if documents.is_empty() && !rule.fields.is_empty() {
            let why = "it has no document to read: the manifest, or the files that `when` names";
            return vec![TraceNode::new("field", Some(false), why)];
        }
        let each = wanted
            .zip(&rule.fields)
            .flat_map(|one| documents.iter().map(move |document| (one, document)));
        let steps = each.take(HITS_SHOWN).map(|((wanted, check), (file, root))| {
            let breaches = check.breaches(root).unwrap_or_default();
            let found = root.get(wanted.path.split(".*").next().unwrap_or_default());
            let note = match (breaches.first(), found.value()) {
                (Some((_, why)), _) => self.safe_message(why),
                (None, Some(value)) => {
                    format!("it is there, of type {}, and breaks no constraint", value.type_name())
                }
                (None, None) => "it is absent, which only `required` minds".into(),
            };
            TraceNode::new(
                format!("{} in {}", wanted.path, self.shown_path(*file)),
                Some(!breaches.is_empty()),
                note,
            )
        });
        steps.collect()
    }

    fn place(&self, file: FileId, offset: Option<usize>) -> String {
        let line =
            offset.map(|at| Lines::new(self.context.subject.file(file).raw()).position(at).line);
        format!(
            "{}{}",
            self.shown_path(file),
            line.map(|line| format!(":{line}")).unwrap_or_default()
        )
    }

    fn decision(&self, rule: RuleId, Ruling { step, verdict }: &Ruling) -> Decision {
        let (name, group) = match *step {
            judge::Step::YieldsToCode => ("yields-to-code", None),
            judge::Step::Proof => ("needs-proof", None),
            judge::Step::Preview => ("status", None),
            judge::Step::Check(index) => {
                let check = &self.rules[rule].checks[index];
                (&*check.name, check.group.as_deref())
            }
        };
        Decision {
            check: escape(name).into_owned(),
            group: group.map(|group| escape(group).into_owned()),
            sets_aside: verdict.as_ref().is_some_and(|it| it.at_most.is_none()),
            verdict: verdict.as_ref().map(|verdict| self.safe_message(&in_words(verdict))),
        }
    }

    fn outcome(&self, one: &Judged) -> String {
        let verdict = match (one.record.left_to, one.severity) {
            (Some(rival), Some(_)) if rival == one.rule => {
                return "left to a hit that overlaps it".into();
            }
            (Some(rival), Some(_)) => {
                return format!(
                    "left to {}, which judges the same text",
                    self.rules[rival].definition.id
                );
            }
            (_, Some(severity)) => format!("reported as {severity}"),
            (_, None) => "set aside".into(),
        };
        one.reason
            .iter()
            .fold(verdict, |verdict, why| format!("{verdict}: {}", self.safe_message(why)))
    }

    fn trace_hit(&mut self, rule: RuleId, hit: &Hit, judged: &[Judged]) -> TracedHit {
        let own = judged.iter().find(|one| one.rule == rule && is_at(&one.hit, hit));
        // A script takes over its rule's hits, so those that it drops have no record yet.
        let dropped = own.is_none().then(|| self.judge_one(rule, hit.clone(), true));
        let rulings = own.into_iter().chain(&dropped).flat_map(|one| &one.record.rulings);
        let checks = rulings.map(|ruling| self.decision(rule, ruling)).collect();
        let outcome = match own.or(dropped.as_ref().filter(|one| one.severity.is_none())) {
            Some(one) => self.outcome(one),
            None => "its script did not report it".into(),
        };
        let text = hit.passage.as_ref().map(|passage| {
            let secret = self.rules[rule].definition.mask.then(|| passage.focus.clone());
            let quoter = self.quoter(passage.text.raw(), Vec::from_iter(secret));
            escape(&quoter.clipped(passage.span.clone())).into_owned()
        });
        TracedHit {
            place: hit.file.map_or("the package".into(), |file| {
                self.place(file, hit.span.as_ref().map(|span| span.start))
            }),
            text: hit
                .detail
                .as_deref()
                .map(|detail| self.safe_message(detail))
                .or(text)
                .unwrap_or_default(),
            checks,
            severity: own.filter(|one| one.is_reported()).and_then(|one| one.severity),
            outcome,
        }
    }
}

fn is_at(hit: &Hit, other: &Hit) -> bool {
    (hit.file, &hit.span) == (other.file, &other.span)
}

fn in_words(Verdict { at_most, reason, .. }: &Verdict) -> String {
    match at_most {
        None => format!("sets it aside: {reason}"),
        Some(Severity::Error) => format!("proves it: {reason}"),
        Some(severity) => format!("lowers it to {severity}: {reason}"),
    }
}
