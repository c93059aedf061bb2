//! Which packages changed verdict or behaviour between two runs, and why.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rusqlite::Row;
use serde::Serialize;
use soulsieve_scanner::{Behaviour, Report};

use crate::{Fallible, Fault, Run, Store, StoreError};

/// A package whose verdict or behaviour differs between two runs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Change {
    /// The package's name.
    pub package: String,
    /// How the verdict or the behaviour changed.
    pub kind: ChangeKind,
    /// What caused the change.
    pub cause: Cause,
    /// Its report in the first run.
    pub before: Option<Report>,
    /// Its report in the second run.
    pub after: Option<Report>,
    /// The hosts that its new content links to and the old did not, where both runs kept those.
    pub new_links: Vec<String>,
}

/// How a verdict changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// The package was `ok` and is not, or was only incomplete and has errors.
    NewlyFailing,
    /// The package has become `ok`.
    NewlyPassing,
    /// The package neither newly fails nor newly passes, but has another grade.
    GradeMoved,
    /// The outcome and the grade are as before, but other rules give errors or warnings.
    FindingsChanged,
    /// The package is only in the second run.
    Appeared,
    /// The package is only in the first run.
    Vanished,
    /// Its verdict is the same, but its new content does something, or links to a host, that the
    /// old did not.
    BehaviourChanged,
}

/// What differs between the two scans of a package.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// The package's files, or its kind.
    Content,
    /// The packs, the engine, the model or their options.
    Rules,
    /// Both the content and the rules.
    Both,
    /// Neither the content nor the rules, but waivers, or a part that could be checked only once.
    Other,
    /// A run was imported from JSON lines, which do not say what was scanned.
    Unknown,
}

impl Change {
    /// Whether the package newly fails, or has appeared and is not `ok`.
    pub fn is_a_new_failure(&self) -> bool {
        match (&self.before, &self.after) {
            (None, Some(report)) => !report.ok,
            _ => self.kind == ChangeKind::NewlyFailing,
        }
    }

    /// What the package's new content does that the old did not.
    pub fn new_behaviour(&self) -> Behaviour {
        new_behaviour(&self.before, &self.after, self.cause)
    }

    /// The codes of errors and warnings that only the second run has.
    pub fn gained(&self) -> Vec<&str> {
        codes(&self.after).difference(&codes(&self.before)).copied().collect()
    }

    /// The codes of errors and warnings that only the first run has.
    pub fn lost(&self) -> Vec<&str> {
        codes(&self.before).difference(&codes(&self.after)).copied().collect()
    }
}

fn new_behaviour(before: &Option<Report>, after: &Option<Report>, cause: Cause) -> Behaviour {
    let (Some(old), Some(new)) = (before, after) else { return Behaviour::default() };
    // A report from before behaviour was recorded has no threat either.
    let predates_behaviour = old.threat.is_none() && old.behaviour.is_empty();
    let has_same_content = matches!(cause, Cause::Rules | Cause::Other);
    if predates_behaviour || has_same_content {
        return Behaviour::default();
    }
    new.behaviour.since(&old.behaviour)
}

/// The hosts that only `after` has. Both lists have one host on each line.
fn new_links(before: Option<String>, after: Option<String>) -> Vec<String> {
    let Some((before, after)) = before.zip(after) else { return Vec::new() };
    let known: BTreeSet<&str> = before.lines().collect();
    after.lines().filter(|host| !known.contains(host)).map(String::from).collect()
}

fn codes(report: &Option<Report>) -> BTreeSet<&str> {
    let findings = report.iter().flat_map(|report| report.errors.iter().chain(&report.warnings));
    findings.map(|finding| finding.code.as_str()).collect()
}

/// The changes between two finished runs, not yet read.
#[derive(Debug)]
pub struct Changes<'a> {
    store: &'a Store,
    old: &'a Run,
    new: &'a Run,
}

impl Store {
    /// Fails if a run is unfinished, since its missing packages would seem to have vanished.
    pub fn diff<'a>(&'a self, old: &'a Run, new: &'a Run) -> Result<Changes<'a>, StoreError> {
        match [old, new].into_iter().find(|run| run.finished.is_none()) {
            Some(run) => Err(Fault::Unfinished(run.id).at(&self.path)),
            None => Ok(Changes { store: self, old, new }),
        }
    }
}

impl Changes<'_> {
    /// Hands over each change in the order of the packages' names, until `visit` breaks. `visit`
    /// must not use the store.
    pub fn for_each(
        self,
        mut visit: impl FnMut(Change) -> ControlFlow<()>,
    ) -> Result<(), StoreError> {
        let Self { store, old, new } = self;
        store.with(|connection| {
            let mut query = connection.prepare(
                "SELECT package, (SELECT report FROM results WHERE id = was),
                    (SELECT report FROM results WHERE id = now), differs,
                    (SELECT hosts FROM dossiers WHERE id = had), (SELECT hosts FROM dossiers WHERE id = has)
                FROM (
                    SELECT a.package, a.ordinal, a.result AS was, b.result AS now, a.content != b.content AS differs,
                        a.dossier AS had, b.dossier AS has
                    FROM entries a LEFT JOIN entries b ON (b.run, b.package, b.ordinal) = (?2, a.package, a.ordinal)
                    WHERE a.run = ?1 AND (a.result IS NOT b.result OR a.dossier != b.dossier)
                    UNION ALL
                    SELECT package, ordinal, NULL, result, NULL, NULL, NULL FROM entries b WHERE run = ?2 AND NOT EXISTS
                        (SELECT 1 FROM entries a WHERE (a.run, a.package, a.ordinal) = (?1, b.package, b.ordinal))
                ) ORDER BY package, ordinal",
            )?;
            let mut rows = query.query([old.id, new.id])?;
            while let Some(row) = rows.next()? {
                if let Some(change) = change_in(row, old, new)?
                    && visit(change).is_break()
                {
                    break;
                }
            }
            Ok(())
        })
    }
}

/// Reads one row of the query in [`Changes::for_each`]. Returns `None` if nothing has changed that
/// is worth reporting.
fn change_in(row: &Row<'_>, old: &Run, new: &Run) -> Fallible<Option<Change>> {
    let (package, old_json, new_json, content_differs, old_hosts, new_hosts): (
        String,
        _,
        _,
        _,
        _,
        _,
    ) = row.try_into()?;
    let new_links = new_links(old_hosts, new_hosts);
    let restore = |run: &Run, json: Option<String>| {
        json.map(|json| run.plan.restore(&json, package.clone(), 0)).transpose()
    };
    let before = restore(old, old_json)?;
    let after = restore(new, new_json)?;
    let cause = if before.is_none() || after.is_none() {
        Cause::Content
    } else {
        cause_of(content_differs, old.plan.setup != new.plan.setup)
    };
    let kind = match verdict_change(&before, &after) {
        Some(kind) => kind,
        None if new_links.is_empty() && new_behaviour(&before, &after, cause).is_empty() => {
            return Ok(None);
        }
        None => ChangeKind::BehaviourChanged,
    };
    Ok(Some(Change { package, kind, cause, before, after, new_links }))
}

/// `content_differs` is `None` if a run does not say what was scanned.
fn cause_of(content_differs: Option<bool>, setup_differs: bool) -> Cause {
    match (content_differs, setup_differs) {
        (None, _) => Cause::Unknown,
        (Some(true), true) => Cause::Both,
        (Some(true), false) => Cause::Content,
        (Some(false), true) => Cause::Rules,
        (Some(false), false) => Cause::Other,
    }
}

fn verdict_change(before: &Option<Report>, after: &Option<Report>) -> Option<ChangeKind> {
    Some(match (before, after) {
        (None, _) => ChangeKind::Appeared,
        (_, None) => ChangeKind::Vanished,
        (Some(old), Some(new)) if new.fails_anew(old) => ChangeKind::NewlyFailing,
        (Some(old), Some(new)) if new.ok && !old.ok => ChangeKind::NewlyPassing,
        (Some(old), Some(new)) if new.grade != old.grade => ChangeKind::GradeMoved,
        _ if codes(before) != codes(after) => ChangeKind::FindingsChanged,
        _ => return None,
    })
}
