//! Findings and pack problems with their source and carets.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use soulsieve_engine::{Finding, Location, Problem, escape};

const LOCATIONS_SHOWN: usize = 3;

pub fn finding(finding: &Finding, level: Level<'_>) -> String {
    let mut group = Group::with_title(level.primary_title(&finding.message).id(&finding.code));
    let path = finding.file.as_deref().unwrap_or_default();
    if finding.locations.is_empty() && !path.is_empty() {
        group = group.element(Origin::path(path));
    }
    for location in finding.locations.iter().take(LOCATIONS_SHOWN) {
        let label = location.detail.as_deref().filter(|detail| *detail != finding.message);
        group = with_location(group, path, location, label);
        if let Some(decoded) = &location.decoded {
            group = group.element(Level::NOTE.with_name("reads as").message(decoded));
        }
    }
    let unshown = finding.occurrences.saturating_sub(LOCATIONS_SHOWN);
    let notes = [
        (
            "note",
            Some(format!("and {unshown} more in this file"))
                .filter(|_| unshown > 0 && !finding.locations.is_empty()),
        ),
        ("context", finding.reason.clone()),
        ("fix", finding.fix.clone()),
    ];
    let notes = notes
        .into_iter()
        .filter_map(|(name, text)| Some(Level::NOTE.with_name(name).message(text?)));
    render(group.elements(notes))
}

pub fn problem(problem: &Problem) -> String {
    let group = Group::with_title(Level::ERROR.primary_title(&problem.message));
    let path = problem.path.to_string_lossy();
    let path = escape(&path);
    render(match &problem.location {
        Some(location) => with_location(group, &path, location, None),
        None => group.element(Origin::path(&*path)),
    })
}

/// The origin is given apart, because masking and escaping move the columns of the excerpt.
fn with_location<'a>(
    group: Group<'a>,
    path: &'a str,
    at: &'a Location,
    label: Option<&'a str>,
) -> Group<'a> {
    let excerpt = &at.excerpt;
    let flagged = excerpt.before.len()..excerpt.before.len() + excerpt.text.len();
    let source = Snippet::source(format!("{}{}{}", excerpt.before, excerpt.text, excerpt.after));
    group.element(Origin::path(path).line(at.line).char_column(at.column)).element(
        source.line_start(at.line).annotation(AnnotationKind::Primary.span(flagged).label(label)),
    )
}

fn render(group: Group<'_>) -> String {
    Renderer::styled().term_width(140).render(&[group])
}
