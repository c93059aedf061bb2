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
        parts.extend(details_of(location, &level));
    }
    if finding.locations.is_empty() {
        if let Some(reason) = &finding.reason {
            parts.push(note("context", reason));
        }
    } else if finding.occurrences > LOCATIONS_SHOWN {
        let more = finding.occurrences - LOCATIONS_SHOWN;
        parts.push(note("note", &format!("and {more} more in this file")));
    }
    if let Some(id) = &finding.replaced_by {
        parts.push(note("note", &format!("this rule is deprecated in favour of {id}")));
    }
    if let Some(view) = finding.triage {
        parts.push(note("model's view", &format!("{view} of 100")));
    }
    if let Some(fix) = &finding.fix {
        parts.push(note("fix", fix));
    }
    parts.join("\n")
}

/// What follows the excerpt of a location.
fn details_of(location: &Location, level: &Level<'_>) -> Vec<String> {
    let mut parts = Vec::new();
    if let Some(other) = &location.related {
        parts.push(excerpt(&other.file, &other.location, level.clone(), Some("against this")));
    }
    for (number, step) in (1..).zip(&location.steps) {
        let text = format!("{} ({}:{})", step.message, step.file, step.line);
        parts.push(note(&format!("step {number}"), &text));
    }
    if let Some(decoded) = &location.decoded {
        parts.push(note("reads as", decoded));
    }
    if let Some(reason) = &location.reason {
        parts.push(note("context", reason));
    }
    parts
}

pub fn problem(problem: &Problem, level: Level<'_>) -> String {
    let path = problem.path.to_string_lossy();
    let place = match &problem.location {
        Some(location) => excerpt(&escape(&path), location, level.clone(), None),
        None => origin(&escape(&path)),
    };
    format!("{}\n{place}", render(Group::with_title(level.primary_title(&problem.message))))
}

/// Renders the source with its carets. The line with the file and column is written here, because
/// the renderer would count the column in the excerpt, which masking and escaping have changed.
fn excerpt(path: &str, location: &Location, level: Level<'_>, label: Option<&str>) -> String {
    let text = &location.excerpt;
    let flagged =
        AnnotationKind::Primary.span(text.before.len()..text.before.len() + text.text.len());
    let source = Snippet::source(format!("{}{}{}", text.before, text.text, text.after));
    let group = Group::with_level(level)
        .element(source.line_start(location.line).annotation(flagged.label(label)));
    format!(
        "{}\n{}",
        origin(&format!("{path}:{}:{}", location.line, location.column)),
        render(group)
    )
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
