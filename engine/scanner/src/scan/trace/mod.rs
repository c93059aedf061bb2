//! Shows one rule at work on one package: what it read, what matched, and what became of each hit.
//!
//! The scan runs as it always does, and keeps its log of each hit. Each pattern is then tried again
//! by itself.

mod actions;
mod patterns;

use serde::Serialize;
use soulsieve_base::Severity;
use soulsieve_behaviour::Analysis;
use soulsieve_matcher::RuleId;
use soulsieve_package::{FileId, Package};
use soulsieve_rules::hit::{Hit, Verdict};
use soulsieve_text::{Lines, escape};

use super::judge::{JudgeStep, JudgedHit, LogEntry};
use super::{RuleHit, Scan, Scanner};

const HITS_SHOWN: usize = 20;

/// One rule on one package. Its texts are masked and escaped.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Trace {
    /// The rule's id.
    pub rule: String,
    /// The rule's title.
    pub title: String,
    /// What kept the rule, or a part of it, from running.
    pub notes: Vec<String>,
    /// The files and payloads in which most of the rule's patterns match.
    pub files: Vec<TracedFile>,
    /// Each of the rule's field checks, on each document that it reads.
    pub fields: Vec<TraceNode>,
    /// The facts of the package's code, with those that come closest to the rule first.
    pub facts: Vec<TraceNode>,
    /// The flows of the package's code, with those that come closest to the rule first.
    pub flows: Vec<TraceNode>,
    /// Where data that the rule is about is not followed further.
    pub stops: Vec<TraceNode>,
    /// The rule's first hits, and what became of each.
    pub hits: Vec<TracedHit>,
    /// How many more hits there are.
    pub more_hits: usize,
}

/// How a rule's patterns fare in one file, or in one payload of a file.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TracedFile {
    /// The file, relative to the package.
    pub file: String,
    /// For a payload, how it was hidden.
    pub decoded_from: Option<String>,
    /// The lines of the folded text. Of a long text, these are only the lines in which some part
    /// matches.
    pub folded: Vec<String>,
    /// Each of the rule's patterns and lists of indicators.
    pub patterns: Vec<TraceNode>,
}

/// Something that was tried, and how that went.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TraceNode {
    /// What was tried, such as a pattern or a fact.
    pub what: String,
    /// Whether the result speaks for a hit. `None` if the node is only shown.
    pub met: Option<bool>,
    /// What matched, or why nothing did. It may be empty.
    pub note: String,
    /// The results of the single parts of a phrase.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<TraceNode>,
}

/// One hit of the traced rule, and how it was judged.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TracedHit {
    /// `FILE:LINE`, a file, or `the package`.
    pub place: String,
    /// The hit's detail, or else the text that matched.
    pub text: String,
    /// What each step of judging made of the hit, in order.
    pub checks: Vec<Decision>,
    /// The severity with which the hit is reported, or `None` if it is not reported.
    pub severity: Option<Severity>,
    /// What became of the hit, in words.
    pub outcome: String,
}

/// What one step of judging made of a hit.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Decision {
    /// The name of the context check or step.
    pub check: String,
    /// The group of context checks that the check belongs to.
    pub group: Option<String>,
    /// Whether the step sets the hit aside.
    pub sets_aside: bool,
    /// The step's verdict in words, or `None` if the step leaves the hit as it is.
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
        Some(Scan::analysed_by(Analysis::with_barriers, self, &self.dry_run(package)).trace(rule))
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
        self.traced_rule = Some(rule);
        let hits_of_rule = |hits: &[RuleHit]| -> Vec<Hit> {
            hits.iter().filter(|(other, _)| *other == rule).map(|(_, hit)| hit.clone()).collect()
        };
        let mut hits = self.find_hits();
        let of_patterns = hits_of_rule(&hits);
        self.run_package_rules(&mut hits);
        let mut candidates = hits_of_rule(&hits);
        candidates.extend(of_patterns);
        candidates
            .sort_by_key(|hit| (hit.file, hit.span.as_ref().map(|span| (span.start, span.end))));
        candidates.dedup_by(|later, earlier| is_at(later, earlier) && later.detail.is_none());
        let mut judged_hits = self.judge(hits);
        // Of two hits at one place, the one that is reported is shown.
        judged_hits.sort_by_key(|judged| !judged.is_reported());
        self.confirm_secrets(&judged_hits);

        (trace.facts, trace.flows) = self.trace_actions(rule);
        trace.stops = self.trace_stops(rule);
        trace.files = self.trace_patterns(rule, &judged_hits);
        trace.fields = self.trace_fields(rule);
        trace.more_hits = candidates.len().saturating_sub(HITS_SHOWN);
        let shown = candidates.iter().take(HITS_SHOWN);
        trace.hits = shown.map(|hit| self.trace_hit(rule, hit, &judged_hits)).collect();
        let unfinished = self.write_gaps(&mut Vec::new()).into_iter();
        let unfinished =
            unfinished.filter(|part| part.rule.as_ref().is_none_or(|id| *id == trace.rule));
        trace.notes.extend(unfinished.map(|part| part.message));
        trace
    }

    /// The reasons why the rule, or a part of it, cannot run on this package.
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
            let path = self.safe_path(first);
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
        let pairs = wanted
            .zip(&rule.fields)
            .flat_map(|check| documents.iter().map(move |document| (check, document)));
        let nodes = pairs.take(HITS_SHOWN).map(|((wanted, check), (file, root))| {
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
                format!("{} in {}", wanted.path, self.safe_path(*file)),
                Some(!breaches.is_empty()),
                note,
            )
        });
        nodes.collect()
    }

    fn place(&self, file: FileId, offset: Option<usize>) -> String {
        let path = self.safe_path(file);
        let Some(offset) = offset else { return path };
        let line = Lines::new(self.context.subject.file(file).raw()).position(offset).line;
        format!("{path}:{line}")
    }

    fn decision(&self, rule: RuleId, LogEntry { step, verdict }: &LogEntry) -> Decision {
        let (name, group) = match *step {
            JudgeStep::YieldsToCode => ("yields-to-code", None),
            JudgeStep::Proof => ("needs-proof", None),
            JudgeStep::Preview => ("status", None),
            JudgeStep::Check(index) => {
                let check = &self.rules[rule].checks[index];
                (&*check.name, check.group.as_deref())
            }
        };
        Decision {
            check: escape(name).into_owned(),
            group: group.map(|group| escape(group).into_owned()),
            sets_aside: verdict.as_ref().is_some_and(|verdict| verdict.at_most.is_none()),
            verdict: verdict.as_ref().map(|verdict| self.safe_message(&describe_verdict(verdict))),
        }
    }

    fn outcome(&self, judged: &JudgedHit) -> String {
        let verdict = match (judged.log.duplicate_of, judged.severity) {
            (Some(other_rule), Some(_)) if other_rule == judged.rule => {
                return "left to a hit that overlaps it".into();
            }
            (Some(other_rule), Some(_)) => {
                return format!(
                    "left to {}, which judges the same text",
                    self.rules[other_rule].definition.id
                );
            }
            (_, Some(severity)) => match judged.threat.filter(|_| severity == Severity::Error) {
                Some(threat) => format!("reported as error, with the threat {threat}"),
                None => format!("reported as {severity}"),
            },
            (_, None) => "set aside".into(),
        };
        match &judged.reason {
            Some(why) => format!("{verdict}: {}", self.safe_message(why)),
            None => verdict,
        }
    }

    fn trace_hit(&mut self, rule: RuleId, hit: &Hit, judged_hits: &[JudgedHit]) -> TracedHit {
        let own = judged_hits.iter().find(|judged| judged.rule == rule && is_at(&judged.hit, hit));
        // A script takes over its rule's hits, so the hits that it drops have not been judged yet.
        let dropped = own.is_none().then(|| self.judge_hit(rule, hit.clone(), true));
        let entries = own.into_iter().chain(&dropped).flat_map(|judged| &judged.log.entries);
        let checks = entries.map(|entry| self.decision(rule, entry)).collect();
        let outcome = match own.or(dropped.as_ref().filter(|judged| judged.severity.is_none())) {
            Some(judged) => self.outcome(judged),
            None => "its script did not report it".into(),
        };
        let text = hit.passage.as_ref().map(|passage| {
            let secret = self.rules[rule].definition.mask.then(|| passage.focus.clone());
            let quoter = self.quoter(passage.text.raw(), secret.into_iter().collect());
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
            severity: own.filter(|judged| judged.is_reported()).and_then(|judged| judged.severity),
            outcome,
        }
    }
}

fn is_at(hit: &Hit, other: &Hit) -> bool {
    (hit.file, &hit.span) == (other.file, &other.span)
}

fn describe_verdict(Verdict { at_most, reason, .. }: &Verdict) -> String {
    match at_most {
        None => format!("sets it aside: {reason}"),
        Some(Severity::Error) => format!("proves it: {reason}"),
        Some(severity) => format!("lowers it to {severity}: {reason}"),
    }
}
