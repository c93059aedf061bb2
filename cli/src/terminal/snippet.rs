//! Findings and pack problems with their source and carets.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use soulsieve_engine::{Finding, Location, Problem, escape};

use super::style::GUTTER;

const LOCATIONS_SHOWN: usize = 3;

pub fn finding(finding: &Finding, level: Level<'_>) -> String {
    let code = finding
        .category
        .as_ref()
        .map_or(finding.code.clone(), |check| format!("{}/{check}", finding.code));
    let mut parts =
        vec![render(Group::with_title(level.clone().primary_title(&finding.message).id(&code)))];
    let path = finding.file.as_deref().unwrap_or_default();
    if finding.locations.is_empty() && !path.is_empty() {
        parts.push(origin(path));
    }
    for location in finding.locations.iter().take(LOCATIONS_SHOWN) {
        let label = location.detail.as_deref().filter(|detail| *detail != finding.message);
        parts.push(excerpt(path, location, level.clone(), label));
        let related = location.related.iter();
        parts.extend(related.map(|other| {
            excerpt(&other.file, &other.location, level.clone(), Some("against this"))
        }));
        parts.extend((1..).zip(&location.steps).map(|(number, step)| {
            note(
                &format!("step {number}"),
                &format!("{} ({}:{})", step.message, step.file, step.line),
            )
        }));
        parts.extend(location.decoded.as_deref().map(|decoded| note("reads as", decoded)));
        parts.extend(location.reason.as_deref().map(|reason| note("context", reason)));
    }
    if finding.locations.is_empty() {
        parts.extend(finding.reason.as_deref().map(|reason| note("context", reason)));
    } else if finding.occurrences > LOCATIONS_SHOWN {
        parts.push(note(
            "note",
            &format!("and {} more in this file", finding.occurrences - LOCATIONS_SHOWN),
        ));
    }
    parts.extend(
        finding
            .replaced_by
            .as_ref()
            .map(|id| note("note", &format!("this rule is deprecated in favour of {id}"))),
    );
    parts.extend(finding.triage.map(|view| note("model's view", &format!("{view} of 100"))));
    parts.extend(finding.fix.as_deref().map(|fix| note("fix", fix)));
    parts.join("\n")
}

pub fn problem(problem: &Problem, level: Level<'_>) -> String {
    let path = problem.path.to_string_lossy();
    let place = match &problem.location {
        Some(location) => excerpt(&escape(&path), location, level.clone(), None),
        None => origin(&escape(&path)),
    };
    format!("{}\n{place}", render(Group::with_title(level.primary_title(&problem.message))))
}

/// The renderer would count the column in the excerpt, which masking and escaping have changed.
fn excerpt(path: &str, at: &Location, level: Level<'_>, label: Option<&str>) -> String {
    let text = &at.excerpt;
    let flagged =
        AnnotationKind::Primary.span(text.before.len()..text.before.len() + text.text.len());
    let source = Snippet::source(format!("{}{}{}", text.before, text.text, text.after));
    let group = Group::with_level(level)
        .element(source.line_start(at.line).annotation(flagged.label(label)));
    format!("{}\n{}", origin(&format!("{path}:{}:{}", at.line, at.column)), render(group))
}

fn origin(place: &str) -> String {
    format!(" {GUTTER}-->{GUTTER:#} {place}")
}

fn note(name: &str, text: &str) -> String {
    format!("  {GUTTER}={GUTTER:#} {name}: {text}")
}

fn render(group: Group<'_>) -> String {
    Renderer::styled().term_width(140).render(&[group])
}
